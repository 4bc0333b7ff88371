"""Step 2: the relations, messages, flows or transitions between the reviewed elements."""

from diagram.summary import element_names, outline
from diagram.types import Diagram
from pipeline.drafting.applying import Task
from pipeline.drafting.brief import Brief, Draft
from pipeline.drafting.repeats import without_repeats
from pipeline.drafting.shapes import SHAPES
from pipeline.intake.documents import Progress
from pipeline.llm.asking import Asker
from pipeline.long_texts import Part, parts_for, through
from pipeline.method import method_for


async def relate(
    asker: Asker,
    diagram: Diagram,
    brief: Brief,
    on_progress: Progress = lambda _: None,
    *,
    is_part: bool = False,
) -> Draft:
    """The answer can only add lines and control nodes, so the review of step 1 stands.

    With `is_part`, the brief is not all the text behind the diagram.
    """
    if not element_names(diagram):
        return Draft(diagram)
    prompt, shape = f"{diagram.type}-architect", SHAPES[diagram.type].relations

    async def read(so_far: Diagram, part: Part) -> Draft:
        material = {
            "requirements": part.text,
            **brief.context,
            "diagram": outline(so_far),
            "part_of_the_text": part.place,
        }
        task = Task(so_far, part.text, is_part=is_part or bool(part.place))
        draft = await method_for(asker).consult(
            asker, prompt, material, shape, task, can_divide=part.is_divisible
        )
        return Draft(without_repeats(so_far, draft.diagram), draft.notices)

    parts = await parts_for(asker, diagram.type, brief, outline(diagram))
    return await through(parts, diagram, read, on_progress)
