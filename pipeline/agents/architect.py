"""Step 2: the relations, messages, flows or transitions between the reviewed elements."""

from diagram.summary import element_names, outline
from diagram.types import Diagram
from pipeline.agents.brief import Brief, Draft
from pipeline.agents.catalogue import shapes_for
from pipeline.agents.consulting import Task, consult
from pipeline.agents.repeats import without_repeats
from pipeline.asking import Asker


async def relate(asker: Asker, diagram: Diagram, brief: Brief) -> Draft:
    """The answer can only add lines and control nodes, so the review of step 1 stands."""
    names = element_names(diagram)
    if not names:
        return Draft(diagram)
    task = Task(diagram, brief.requirements)
    shape = shapes_for(asker, diagram.type).relations
    material = {"requirements": brief.requirements}
    material |= (
        {"names": ", ".join(names)} if asker.abilities().small else {"diagram": outline(diagram)}
    )
    draft = await consult(asker, f"{diagram.type}-architect", material, shape, task)
    return Draft(without_repeats(diagram, draft.diagram), draft.notices)
