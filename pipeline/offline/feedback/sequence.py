"""What the verbs of feedback mean in a sequence diagram."""

import re

from diagram.edits import Edit
from diagram.sequence.edits import AddSteps, NewMessage
from diagram.sequence.model import SequenceDiagram
from pipeline.offline.feedback.dialect import Dialect, Verb
from pipeline.offline.feedback.wishes.sequence import FORMS, participant
from pipeline.text.matching import Passage, capitalised


def _add(diagram: SequenceDiagram, name: str, said: Passage) -> Edit:
    return participant(name, person=said.has("actor|akteur"))


def _connect(diagram: SequenceDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    where = "start" if said.has("first|beginning|zuerst|anfang") else "end"
    rest = f"{said.between(source, target) or words} {said.after(target)}"
    label = re.sub(r"\b(?:an?|the|also)\b ?| to (?:the )?$", "", rest).strip()
    message = NewMessage(source=source, target=target, label=label)
    return AddSteps.model_validate({"where": where, "steps": [message]})


def _verbs(diagram: SequenceDiagram, mentioned: list[str], said: Passage) -> list[Verb]:
    return ["connect" if mentioned and not said.has("participant|actor") else "add"]


DIALECT = Dialect(_verbs, _add, _connect, capitalised, forms=FORMS)
