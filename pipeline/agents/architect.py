"""Step 2: the relations, messages, flows or transitions between the reviewed elements."""

from diagram.base import Item, Link
from diagram.classes.model import NaryAssociation
from diagram.editor import Editor, name_key
from diagram.sequence.model import Message
from diagram.summary import element_names, outline
from diagram.types import Diagram
from pipeline.agents.brief import Brief, Draft
from pipeline.agents.catalogue import shapes_for
from pipeline.agents.consulting import Task, consult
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
    return Draft(_without_repeats(diagram, draft.diagram), draft.notices)


def _without_repeats(reviewed: Diagram, related: Diagram) -> Diagram:
    """Where the model says again what the team has drawn, the team's version stays."""
    editor = Editor(related)
    known = {item.id for item in reviewed.items()}
    items = editor.diagram.items()
    fresh = [item for item in items if item.id not in known]
    top_level = {step.id for step in getattr(reviewed, "steps", [])}
    for old in (item for item in items if item.id in known):
        if twin := next((new for new in fresh if _says_the_same(old, new)), None):
            fresh.remove(twin)
            if old.id in top_level:
                # The model knows where in the whole sequence the team's message belongs.
                home, index = editor.home_of(old)
                del home[index]
                home, index = editor.home_of(twin)
                home.insert(index, old)
            editor.remove(twin)
    return editor.diagram


def _says_the_same(old: Item, new: Item) -> bool:
    if isinstance(old, NaryAssociation) and isinstance(new, NaryAssociation):
        return {end.target for end in old.ends} == {end.target for end in new.ends}
    if not (isinstance(old, Link | Message) and isinstance(new, Link | Message)):
        return False
    texts = {name_key(getattr(i, "label", "") or getattr(i, "guard", "")) for i in (old, new)}
    return len(texts - {""}) < 2 and _joins(old) == _joins(new)


def _joins(line: Link | Message) -> object:
    """Equal for two lines that join the same elements in a like way."""
    if isinstance(line, Message) or not hasattr(line, "kind"):
        return line.source, line.target
    return {line.source, line.target}, line.kind in ("inheritance", "realization")
