"""State diagrams from a small model."""

from diagram.edits import Edit, Proposal
from diagram.state.edits import AddState, AddTransition
from diagram.state.model import StateDiagram
from diagram.summary import element_names
from pipeline.agents.consulting import Answer, Proposed, Task
from pipeline.agents.small.dialect import Dialect
from pipeline.agents.small.passage import Passage, capitalised, same_name
from pipeline.agents.small.shapes import NAME, PHRASE, Sieve, one_of, record, room, titled, up_to
from pipeline.models.base import JsonSchema


class Elements(Answer):
    title: str = ""
    states: list[str]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        return titled("SmallStateElements", title=NAME, states=up_to(room(task, 1, 12), NAME))

    def proposed(self, task: Task) -> Proposed:
        sieve = Sieve(task, self.title)
        states = [state for state in self.states if not same_name(state, [self.title])]
        sieve.proposed.edits += [AddState(name=n) for s in states if (n := sieve.admit(s))]
        return sieve.proposed


class Step(Proposal):
    before: str
    event: str
    after: str


class Relations(Answer):
    transitions: list[Step]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        state = one_of(element_names(task.diagram))
        step = record(before=state, event=PHRASE, after=state)
        return titled("SmallStateRelations", transitions=up_to(room(task, 1.2, 20), step))

    def proposed(self, task: Task) -> Proposed:
        assert isinstance(task.diagram, StateDiagram)
        proposed, passage = Proposed(), Passage(task.text)
        if not any(state.kind == "initial" for state in task.diagram.states):
            names = element_names(task.diagram)
            first, start = names[0], "start point" if same_name("start", names) else "start"
            proposed.edits += [
                AddState(name=start, kind="initial"),
                AddTransition(source=start, target=first),
            ]
        seen: set[tuple[str, str]] = set()
        for step in self.transitions:
            # One line for a pair of states, and one outcome for an event.
            keys = {(step.before, step.after), (step.before, step.event)}
            if step.before == step.after or keys & seen:
                continue
            if task.translated or passage.supports(step.event):
                seen |= keys
                proposed.edits.append(
                    AddTransition(source=step.before, target=step.after, trigger=step.event)
                )
            else:
                proposed.unfounded.append(f"{step.before} → {step.after}")
        return proposed


def _add(diagram: StateDiagram, name: str, said: Passage) -> Edit:
    return AddState(name=name)


def _connect(diagram: StateDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    return AddTransition(source=source, target=target, trigger=words)


DIALECT = Dialect(_add, _connect, capitalised)
