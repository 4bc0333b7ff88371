"""What to do about one message of a thread, as typed actions. It costs one model call."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import Field, create_model
from pydantic.alias_generators import to_pascal

from diagram.core.base import FROM_CODE
from diagram.core.edits import Proposal
from diagram.types import Diagram, DiagramType, DraftedType
from diagram.types.source import SourceDiagram
from pipeline.agents.refiner import with_background
from pipeline.drafting.applying import Answer, plain_schema, schema_of
from pipeline.drafting.brief import Brief
from pipeline.drafting.questions import Question
from pipeline.drafting.shapes import SHAPES
from pipeline.llm.asking import Asker
from pipeline.llm.prompting import bundled_prompt

_MOST_ACTIONS = 6
_MOST_DOCUMENTS = 20
Number = Annotated[int, Field(description="Its number in `diagrams`, or 0 for one just drawn.")]


class Change(Proposal):
    do: Literal["change", "propose"]
    diagram: Number = 0
    wish: str = ""

    @property
    def edits_as_json(self) -> str:
        """For `refine`. Only the diagram in focus has them."""
        written = self.model_dump(mode="json", include={"edits", "remarks"})
        return json.dumps(written) if any(written.values()) else ""


class Run(Proposal):
    do: Literal["command"]
    diagram: Number = 0
    name: str
    argument: str = ""


class Draw(Proposal):
    do: Literal["draw"]
    type: DraftedType | Literal["auto"] = "auto"
    about: str = ""


class Excerpt(Proposal):
    do: Literal["excerpt"]
    diagram: Number = 0
    title: str
    names: list[str]
    formats: list[Literal["svg", "pdf", "drawio", "xmi"]] = []


class Say(Proposal):
    do: Literal["say", "look_up"]
    text: str = Field(min_length=1)
    asks: bool = Field(False, description="Whether it asks or offers something.")


class Signal(Proposal):
    do: Literal["apply_proposal", "dismiss_proposal", "not_seen"]


Action = Change | Run | Draw | Excerpt | Say | Signal


class Decision(Answer):
    language: Literal["en", "de", "other"]
    actions: list[Action]


@dataclass(frozen=True)
class Thread:
    """What the conductor sees."""

    # The one in focus, with its requirements and its review's questions.
    diagram: Diagram | None
    brief: Brief
    questions: Sequence[Question]
    # The commands, the other diagrams, the recent messages and the new one, by tag.
    texts: Mapping[str, str]


def can_conduct(asker: Asker) -> bool:
    abilities = asker.abilities()
    return abilities.judges and not abilities.narrow_schemas


async def conduct(asker: Asker, thread: Thread, fault_of: Callable[[Action], str]) -> Decision:
    """`fault_of` says why an action cannot be carried out, for the model to mend."""
    shape = _shape(thread.diagram.type if thread.diagram else None)
    schema = plain_schema(schema_of(shape))
    if thread.diagram and thread.diagram.type == "gantt":
        schema["description"] = f"Today is {date.today():%A, %Y-%m-%d}."
    # A team's own rules for feedback, answers and replies keep their effect.
    guides = ["refiner"] * bool(thread.diagram) + ["tutor"]
    guides += ["listener"] * (asker.prompt_text("listener") != bundled_prompt("listener"))

    def faults(decision: Decision) -> list[str]:
        too_many = (
            [f"Give at most {_MOST_ACTIONS} actions."] if decision.actions[_MOST_ACTIONS:] else []
        )
        return [*too_many, *filter(None, map(fault_of, decision.actions))]

    # Whatever stands in a file, or in a discussion with bots in it, must never become an action.
    withheld, typed = thread.brief.sourced.parted(
        lambda origin: bool(origin.file or origin.message)
    )
    names = dict.fromkeys(origin.file or "a discussion" for origin in withheld.origins)
    is_source = isinstance(thread.diagram, SourceDiagram)
    names |= {"the diagram's source": None} if is_source else {}
    names |= {"a code base": None} if thread.diagram and FROM_CODE in thread.diagram.opaque else {}
    texts = {"documents": ", ".join(list(names)[:_MOST_DOCUMENTS]), **thread.texts}
    material = with_background(
        asker,
        None if is_source else thread.diagram,
        thread.brief.about(typed),
        thread.questions,
        texts,
    )
    return await asker.ask(
        "conductor", material, shape, check=faults, schema=schema, lasting=1, guides=guides
    )


@cache
def _shape(type_: DiagramType | None) -> type[Decision]:
    kinds: list[type[Proposal]] = [Run, Draw, Say]
    if type_ in SHAPES:
        edits: Any = SHAPES[type_].edits.model_fields["edits"].annotation
        change = create_model("Change", __base__=Change, edits=(edits, []), remarks=(list[str], []))
        kinds += [change, Excerpt, Signal]
    elif type_:
        kinds += [Change, Excerpt, Signal]
    action: Any = Annotated[reduce(or_, kinds), Field(discriminator="do")]
    title = f"{to_pascal(type_ or 'first')}Actions"
    return create_model(title, __base__=Decision, actions=(list[action], ...))
