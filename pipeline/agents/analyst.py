"""Step 1: the elements of the diagram."""

from diagram.types import MODELS, DiagramType
from pipeline.agents.brief import Brief, Draft
from pipeline.agents.catalogue import shapes_for
from pipeline.agents.consulting import Task, consult
from pipeline.asking import Asker


async def analyse(asker: Asker, type: DiagramType, brief: Brief) -> Draft:
    """A text with nothing to model gives a diagram with no elements."""
    empty = MODELS[type]()
    if not brief.requirements.strip():
        return Draft(empty)
    material = {"requirements": brief.requirements}
    if not asker.abilities().small:
        material |= {"known_names": "\n".join(brief.known_names), "detail": brief.detail}
    task = Task(empty, brief.requirements, brief.known_names, asker.language != "auto")
    return await consult(asker, f"{type}-analyst", material, shapes_for(asker, type).elements, task)
