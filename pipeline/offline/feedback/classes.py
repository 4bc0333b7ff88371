"""What the verbs of feedback mean in a class diagram."""

from diagram.classes.edits import AddClass
from diagram.classes.model import ClassDiagram, ClassKind
from diagram.edits import Edit
from pipeline.offline.english.relations import connect
from pipeline.offline.feedback.dialect import Dialect, Verb
from pipeline.offline.feedback.wishes.classes import FORMS
from pipeline.offline.spelling import class_name
from pipeline.text.matching import Passage


def _add(diagram: ClassDiagram, name: str, said: Passage) -> Edit:
    kinds: tuple[ClassKind, ...] = ("interface", "abstract", "enum")
    return AddClass(name=name, kind=next((kind for kind in kinds if said.has(kind)), "class"))


def _verbs(diagram: ClassDiagram, mentioned: list[str], said: Passage) -> list[Verb]:
    if not mentioned:
        return ["add"]
    if said.has("methode?[sn]?|operations?"):
        return ["give_method"]
    owns = said.has(r"ha(?:s|ve|t|ben)|needs?|gets?|give|add .+ to|missing|lacks?|brauch\w+")
    counted = said.has("many|several|multiple|more|mehrere|viele")
    if said.has("attribute?s?|fields?") or (owns and not counted and not mentioned[1:]):
        return ["give_attribute"]
    return ["connect"]


DIALECT = Dialect(_verbs, _add, connect, class_name, forms=FORMS)
