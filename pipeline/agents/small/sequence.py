"""Sequence diagrams from a small model."""

from diagram.edits import Edit, Proposal
from diagram.sequence.edits import AddParticipant, AddSteps, Begin, Branch, End, NewMessage, NewStep
from diagram.sequence.model import SequenceDiagram
from diagram.summary import element_names
from pipeline.agents.consulting import Answer, Proposed, Task
from pipeline.agents.small.conditions import condition_in, source_of, stretches
from pipeline.agents.small.dialect import Dialect
from pipeline.agents.small.passage import Passage, capitalised
from pipeline.agents.small.shapes import NAME, PHRASE, Sieve, one_of, record, room, titled, up_to
from pipeline.models.base import JsonSchema

_ANSWERS = (
    r"returns?|repl(?:y|ies)|responds?|answers?|confirms?|confirmation|acknowledges?|result"
    r"|antwortet|bestätigt|liefert"
)


class Party(Proposal):
    name: str
    kind: str = "system"


class Elements(Answer):
    title: str = ""
    participants: list[Party]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        parties = up_to(room(task, 0.5, 8), record(name=NAME, kind=one_of(["person", "system"])))
        return titled("SmallSequenceElements", title=NAME, participants=parties)

    def proposed(self, task: Task) -> Proposed:
        sieve = Sieve(task, self.title)
        for party in self.participants:
            if name := sieve.admit(party.name):
                sieve.proposed.edits.append(_participant(name, person=party.kind == "person"))
        return sieve.proposed


class Said(Proposal):
    sender: str
    says: str
    receiver: str


class Relations(Answer):
    messages: list[Said]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        party = one_of(element_names(task.diagram))
        message = record(sender=party, says=PHRASE, receiver=party)
        return titled("SmallSequenceRelations", messages=up_to(room(task, 1.3, 20), message))

    def proposed(self, task: Task) -> Proposed:
        proposed, passage = Proposed(), Passage(task.text)
        sentences = passage.sentences()
        guarded: list[tuple[str, NewMessage]] = []
        waiting: list[tuple[str, str]] = []
        index = 0
        for sender, says, receiver in dict.fromkeys(
            (said.sender, said.says, said.receiver) for said in self.messages
        ):
            if not (task.translated or passage.supports(says)):
                proposed.unfounded.append(says)
                continue
            message = NewMessage(source=sender, target=receiver, label=says)
            if (receiver, sender) in waiting and Passage(says).has(_ANSWERS):
                message.kind = "reply"
                waiting.remove((receiver, sender))
            else:
                waiting.append((sender, receiver))
            index = source_of(f"{sender} {says}", sentences, index)
            guarded.append((condition_in(sentences[index]), message))
        proposed.edits += [AddSteps(steps=_framed(branches)) for branches in stretches(guarded)]
        return proposed


def _framed(branches: dict[str, list[NewMessage]]) -> list[NewStep]:
    if "" in branches:
        return list(branches[""])
    (guard, messages), *others = branches.items()
    steps: list[NewStep] = [Begin(step="begin", operator="alt" if others else "opt", guard=guard)]
    steps += messages
    for guard, messages in others:
        steps += [Branch(step="branch", guard=guard), *messages]
    return [*steps, End(step="end")]


def _participant(name: str, *, person: bool) -> Edit:
    if Passage(name).has("database|db|datenbank"):
        return AddParticipant(name=name, kind="database")
    return AddParticipant(name=name, kind="actor" if person else "participant")


def _add(diagram: SequenceDiagram, name: str, said: Passage) -> Edit:
    return _participant(name, person=said.has("actor|akteur"))


def _connect(diagram: SequenceDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    where = "start" if said.has("first|beginning|zuerst|anfang") else "end"
    message = NewMessage(source=source, target=target, label=words)
    return AddSteps.model_validate({"where": where, "steps": [message]})


DIALECT = Dialect(_add, _connect, capitalised)
