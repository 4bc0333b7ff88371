"""Use case diagrams from a small model."""

import re
from itertools import permutations

from diagram.edits import Edit
from diagram.usecase.edits import AddActor, AddRelation, AddUseCase
from diagram.usecase.model import RelationKind, UseCaseDiagram
from pipeline.agents.consulting import Answer, Proposed, Task
from pipeline.agents.small.dialect import Dialect
from pipeline.agents.small.passage import Passage, capitalised, same_name
from pipeline.agents.small.shapes import NAME, PHRASE, Sieve, one_of, record, room, titled, up_to
from pipeline.models.base import JsonSchema

_KINDS: dict[RelationKind, str] = {
    "include": r"includes?|beinhaltet|umfasst",
    "extend": r"extends?|erweitert",
}


class Elements(Answer):
    system: str = ""
    actors: list[str]
    use_cases: list[str]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        actors, use_cases = up_to(room(task, 0.5, 8), NAME), up_to(room(task, 2, 16), PHRASE)
        return titled("SmallUseCaseElements", system=NAME, actors=actors, use_cases=use_cases)

    def proposed(self, task: Task) -> Proposed:
        sieve = Sieve(task, self.system)
        edits = sieve.proposed.edits
        actors = [actor for actor in self.actors if not same_name(actor, [self.system])]
        edits += [AddActor(name=name) for actor in actors if (name := sieve.admit(actor))]
        edits += [AddUseCase(name=n) for u in self.use_cases if (n := sieve.admit(u, phrase=True))]
        return sieve.proposed


class Relations(Answer):
    done_by: dict[str, str]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        diagram = _diagram(task)
        actor = one_of(actor.name for actor in diagram.actors)
        use_cases = diagram.use_cases if diagram.actors else []
        return titled("SmallUseCaseRelations", done_by=record(**{u.name: actor for u in use_cases}))

    def proposed(self, task: Task) -> Proposed:
        diagram, sentences = _diagram(task), Passage(task.text).sentences()
        names = [use_case.name for use_case in diagram.use_cases]
        relations = [
            AddRelation(source=source, target=target, kind=kind)
            for sentence in sentences
            for source, target in permutations(filter(sentence.names, names), 2)
            if (kind := _kind_stated(source, target, sentence)) != "association"
        ]
        parts = {r.target if r.kind == "include" else r.source for r in relations}
        for name in names:
            # The model names one actor, but several may do the same thing in different sentences.
            stated = [
                actor.name
                for actor in diagram.actors
                if any(_does(actor.name, name, diagram, sentence) for sentence in sentences)
            ]
            chosen = [self.done_by[name]] if name in self.done_by and name not in parts else []
            relations += [AddRelation(source=actor, target=name) for actor in stated or chosen]
        return Proposed(list(relations))


def _does(actor: str, use_case: str, diagram: UseCaseDiagram, sentence: Passage) -> bool:
    present = [other.name for other in diagram.actors if sentence.names(other.name)]
    verb = use_case.split()[0]
    return (
        present == [actor]
        and sentence.names(use_case)
        and sentence.between(actor, verb) is not None
    )


def _kind_stated(source: str, target: str, sentence: Passage) -> RelationKind:
    for kind, verb in _KINDS.items():
        left, *right = re.split(rf"\b(?:{verb})\b", sentence.text, maxsplit=1)
        if right and Passage(left).names(source) and Passage(right[0]).names(target):
            return kind
    return "association"


def _diagram(task: Task) -> UseCaseDiagram:
    assert isinstance(task.diagram, UseCaseDiagram)
    return task.diagram


def _add(diagram: UseCaseDiagram, name: str, said: Passage) -> Edit:
    acts = said.has("actors?|akteur") or re.match(r"can|may|kann|können", said.after(name))
    is_actor = acts and not (said.has("use cases?") or said.before(name).endswith(("can", "also")))
    return AddActor(name=name) if is_actor else AddUseCase(name=name)


def _connect(diagram: UseCaseDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    return AddRelation(source=source, target=target, kind=_kind_stated(source, target, said))


DIALECT = Dialect(_add, _connect, capitalised)
