"""What the verbs of feedback mean in a state diagram."""

from diagram.edits import Edit
from diagram.state.edits import AddState, AddTransition
from diagram.state.model import StateDiagram
from pipeline.offline.feedback.conditions import event_in
from pipeline.offline.feedback.dialect import Dialect, Verb
from pipeline.offline.feedback.wishes.state import FORMS
from pipeline.text.matching import Passage, capitalised


def _add(diagram: StateDiagram, name: str, said: Passage) -> Edit:
    return AddState(name=name)


def _connect(diagram: StateDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    return AddTransition(source=source, target=target, trigger=event_in(said) or words)


def _verbs(diagram: StateDiagram, mentioned: list[str], said: Passage) -> list[Verb]:
    return ["connect" if mentioned else "add"]


DIALECT = Dialect(_verbs, _add, _connect, capitalised, forms=FORMS)
