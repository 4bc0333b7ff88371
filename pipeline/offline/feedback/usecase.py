"""What the verbs of feedback mean in a use case diagram."""

import re

from diagram.edits import Edit
from diagram.usecase.edits import AddActor, AddRelation, AddUseCase
from diagram.usecase.model import RelationKind, UseCaseDiagram
from pipeline.offline.feedback.dialect import Dialect, Verb
from pipeline.offline.feedback.wishes.usecase import FORMS
from pipeline.text.matching import Passage, capitalised, singular

_CAN = r"can|may|should|must|kann|können"
_KINDS: dict[RelationKind, str] = {
    "include": r"includes?|beinhaltet|umfasst",
    "extend": r"extends?|erweitert",
}


def _kind_stated(source: str, target: str, sentence: Passage) -> RelationKind:
    for kind, verb in _KINDS.items():
        left, *right = re.split(rf"\b(?:{verb})\b", sentence.text, maxsplit=1)
        if right and Passage(left).names(source) and Passage(right[0]).names(target):
            return kind
    return "association"


def _add(diagram: UseCaseDiagram, name: str, said: Passage) -> Edit:
    called_actor = said.has("actors?|akteur") and not re.search(_CAN, said.before(name))
    if called_actor or re.match(rf"(?:also )?(?:{_CAN})\b", said.after(name)):
        return AddActor(name=singular(name))
    return AddUseCase(name=name)


def _connect(diagram: UseCaseDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    return AddRelation(source=source, target=target, kind=_kind_stated(source, target, said))


def _verbs(diagram: UseCaseDiagram, mentioned: list[str], said: Passage) -> list[Verb]:
    return ["connect" if mentioned or said.has(_CAN) else "add"]


DIALECT = Dialect(_verbs, _add, _connect, capitalised, forms=FORMS)
