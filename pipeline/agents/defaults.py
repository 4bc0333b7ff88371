"""What a plan needs and its text does not give: a start date, lanes or steps. Each is named."""

import asyncio
import math
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from diagram.core.edits import Edit, apply_edits
from diagram.core.notice import Notice
from diagram.types import Diagram
from diagram.types.activity.edits import AddLane, Change, InsertAction
from diagram.types.flowchart import FlowchartDiagram
from diagram.types.gantt.model import GanttDiagram
from diagram.types.gantt.schedule import with_start
from pipeline.drafting.brief import Brief, Draft
from pipeline.llm.asking import Asker, UnusableAnswerError
from pipeline.llm.schemas import one_of, record, titled
from pipeline.templates.library import load_library
from pipeline.text.matching import Passage

# With fewer steps, a text names a process and does not describe it.
_STEPS_OF_A_PROCESS = 3
# A longer text with no steps in it is about something else.
_MOST_CHARACTERS_READ = 2000


class LaneChoice(BaseModel):
    done_by: dict[str, str]


async def with_defaults(asker: Asker, diagram: Diagram, brief: Brief, folder: Path | None) -> Draft:
    """`folder` holds the operator's templates."""
    if isinstance(diagram, GanttDiagram) and diagram.tasks:
        dated, notices = with_start(diagram, date.today())
        return Draft(dated, tuple(notices))
    if not isinstance(diagram, FlowchartDiagram):
        return Draft(diagram)
    library = await asyncio.to_thread(load_library, folder)
    template = library.process_for(brief.requirements[:_MOST_CHARACTERS_READ], asker.language)
    if template is None or not isinstance(template.diagram, FlowchartDiagram):
        return Draft(diagram)
    if len(diagram.nodes) < _STEPS_OF_A_PROCESS:
        filled = _with_steps(diagram, template.diagram)
        said = Notice(
            "The text gives few steps, so I filled in the template {name}.", name=template.name
        )
    else:
        filled = diagram if diagram.lanes else await _with_lanes(asker, diagram, template.diagram)
        said = Notice(
            "The text names no roles, so the lanes are from the template {name}.",
            name=template.name,
        )
    return Draft(filled, (said,) if filled is not diagram else ())


def _with_steps(own: FlowchartDiagram, usual: FlowchartDiagram) -> FlowchartDiagram:
    """The team's steps take the place of those like them; others come first."""
    filled = usual.model_copy(deep=True, update={"title": own.title or usual.title})
    free = [node for node in filled.nodes if node.kind == "action"]
    first, lanes = free[0].id if free else "", {lane.id: lane.name for lane in own.lanes}
    edits: list[Edit] = [AddLane(name=name) for name in lanes.values()]
    for step in own.nodes:
        words, lane = Passage(step.name), lanes.get(step.lane or "", "")
        twin = max(free, key=lambda node: words.share(node.name), default=None)
        if twin and words.share(twin.name) > 0.5:
            free.remove(twin)
            twin.name, twin.evidence, twin.suggested = step.name, step.evidence, False
            edits += [Change(target=twin.id, field="lane", value=lane)] * bool(lane)
        elif first:
            edits.append(InsertAction(name=step.name, where="before", anchor=first, lane=lane))
        else:
            return own
    # A lane that both have is refused as a repeat, and is the team's.
    filled = apply_edits(filled, edits).diagram
    for each in filled.lanes:
        each.suggested &= not any(Passage(name).names(each.name) for name in lanes.values())
    return filled


async def _with_lanes(
    asker: Asker, own: FlowchartDiagram, usual: FlowchartDiagram
) -> FlowchartDiagram:
    roles = [lane.name for lane in usual.lanes]
    if len(roles) < 2 or len(own.nodes) > (asker.abilities().most_entries or math.inf):
        return own
    choices = record(**{node.name: one_of(roles) for node in own.nodes})
    material = {"usual": _who_does_what(usual), "steps": "\n".join(n.name for n in own.nodes)}
    try:
        schema = titled(LaneChoice.__name__, done_by=choices)
        done_by = (await asker.ask("lanes", material, LaneChoice, schema=schema)).done_by
    except UnusableAnswerError:
        return own
    chosen = {node.id: role for node in own.nodes if (role := done_by.get(node.name)) in roles}
    used = [role for role in roles if role in chosen.values()]
    if len(used) < 2:
        return own
    edits: list[Edit] = [AddLane(name=role) for role in used]
    edits += [Change(target=id_, field="lane", value=role) for id_, role in chosen.items()]
    filled = apply_edits(own, edits).diagram
    filled.suggestion_legend = usual.suggestion_legend
    for lane in filled.lanes:
        lane.suggested = True
    return filled


def _who_does_what(process: FlowchartDiagram) -> str:
    steps = [node for node in process.nodes if node.kind == "action"]
    return "\n".join(
        f"{lane.name}: {', '.join(step.name for step in steps if step.lane == lane.id)}"
        for lane in process.lanes
    )
