"""What flows through the graph, and what it needs from outside."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from diagram.core.base import Position, Style
from diagram.core.notice import Notice
from diagram.types import Diagram, DiagramType
from pipeline.agents.intent import Intent
from pipeline.drafting.brief import Brief
from pipeline.drafting.questions import Question
from pipeline.drawer import Drawer
from pipeline.intake.origins import Origin
from pipeline.llm.asking import Asker, Usage
from pipeline.text.actions import Action
from render.options import Format, Rendered

# The review that the graph rests at; `new` is before the first one.
Stage = Literal["new", "elements", "relations", "final", "saved"]
ALL_REVIEWS: tuple[Stage, ...] = ("elements", "relations", "final")
Agent = Literal["intent", "import", "analyst", "architect", "generator", "validator", "refiner"]


@dataclass(frozen=True)
class Approve:
    # Also skip the reviews that follow.
    finish: bool = False


@dataclass(frozen=True)
class Feedback:
    text: str
    # The files that came with it.
    added: Brief | None = None
    origin: Origin = field(default_factory=Origin)
    # Those of the review, which it may answer.
    questions: tuple[Question, ...] = ()
    # What it asks for, where its own words do not say so alone.
    wish: str = ""
    # The conductor's answer to it, as JSON.
    edits: str = ""


@dataclass(frozen=True)
class Show:
    """Go on from this diagram, with no model call: an earlier version, or another view."""

    diagram: Diagram
    stage: Stage


Decision = Approve | Feedback | Show


@dataclass(frozen=True)
class Step:
    """What one agent made of the diagram."""

    agent: Agent
    stage: Stage
    diagram: Diagram
    usage: Usage


@dataclass
class State:
    brief: Brief
    stage: Stage = "new"
    # None asks the intent agent.
    type: DiagramType | None = None
    diagram: Diagram | None = None
    # The view and the colour switch for a new diagram.
    style: Style = field(default_factory=Style)
    # Where the elements stood in the last picture.
    positions: tuple[Position, ...] = ()
    skipped_reviews: tuple[Stage, ...] = ()
    # Whether the first step drew the lines too.
    has_lines: bool = False

    decision: Decision | None = None
    repairs_left: int = 0
    # Whether the last agent left the diagram in need of a new picture.
    changed: bool = False

    # What was detected, if the type was not given.
    intent: Intent | None = None
    action: Action = "create"
    # What else of a long text could be drawn; see `Analysis`.
    areas: tuple[tuple[int, str], ...] = ()
    steps: tuple[Step, ...] = ()
    notices: tuple[Notice, ...] = ()
    faults: tuple[Notice, ...] = ()
    rendered: Rendered | None = None

    @property
    def draft(self) -> Diagram:
        assert self.diagram is not None, "no agent has drafted a diagram yet"
        return self.diagram


@dataclass(frozen=True)
class Tools:
    asker: Asker
    drawer: Drawer
    # Of the final diagram; a draft is only a PNG.
    formats: tuple[Format, ...] = ("png", "uxf")
    on_progress: Callable[[Agent | Notice], None] = lambda _: None
    # The folder with the operator's templates.
    templates: Path | None = None
    # Whether somebody is there to answer a question.
    can_ask: bool = False
