"""One round of repairs for the faults that code cannot mend."""

from collections.abc import Sequence

from diagram.core.notice import Notice
from diagram.rules import check
from diagram.summary import outline
from diagram.types import Diagram
from pipeline.drafting.applying import Task, consult
from pipeline.drafting.brief import Brief, Draft
from pipeline.drafting.shapes import SHAPES
from pipeline.intake.passages import relevant
from pipeline.llm.asking import Asker, UnusableAnswerError


async def repair(asker: Asker, diagram: Diagram, faults: Sequence[Notice], brief: Brief) -> Draft:
    """The diagram comes back unchanged unless the repair leaves it with fewer rule faults."""
    before = len(check(diagram))
    # A small model removes faults by inventing lines, which is worse than showing them.
    if not faults or not before or not asker.abilities("validation").judges:
        return Draft(diagram)
    drawn = outline(diagram)
    material = {
        "requirements": relevant(brief.requirements, drawn, asker.abilities("validation")),
        "diagram": drawn,
        "faults": "\n".join(map(str, faults)),
    }
    shape = SHAPES[diagram.type].repairs
    task = Task(diagram, brief.requirements)
    try:
        draft = await consult(asker, "validator", material, shape, task, role="validation")
    except UnusableAnswerError:
        return Draft(diagram)
    return draft if len(check(draft.diagram)) < before else Draft(diagram)
