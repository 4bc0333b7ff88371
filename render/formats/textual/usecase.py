"""A use case diagram while it is being read."""

import re

from diagram.usecase.model import Actor, Relation, RelationKind, System, UseCase, UseCaseDiagram
from render.formats.textual.draft import Draft
from render.formats.textual.log import Log

_KEYWORD = re.compile(
    r"(?:<<|«)? ?(?:(includes?|uses)|(extends?)|(generali[sz]es))(?: ?(?:>>|»)|$)(?:\\n|<br>| )?",
    re.IGNORECASE,
)


def split_keyword(label: str) -> tuple[RelationKind | None, str]:
    """The kind that a still encoded label names, and the rest of the label."""
    keyword = _KEYWORD.match(label)
    if not keyword or label.lower() == "uses":
        return None, label
    kind: RelationKind = "include" if keyword[1] else "extend" if keyword[2] else "inheritance"
    return kind, label[keyword.end() :]


def actors_on_the_right(relations: list[Relation]) -> set[str]:
    """Authors put a secondary actor at the end of its lines, and never at the start."""
    associations = [relation for relation in relations if relation.kind == "association"]
    return {each.target for each in associations} - {each.source for each in associations}


class UseCaseDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.systems: dict[str, System] = {}
        self.elements: dict[str, Actor | UseCase] = {}
        self.relations: list[Relation] = []
        # By id, where the source says whether an actor is primary.
        self.primary: dict[str, bool] = {}

    def finish(self) -> UseCaseDiagram:
        actors = [each for each in self.elements.values() if isinstance(each, Actor)]
        actor_ids = {actor.id for actor in actors}
        right = actors_on_the_right([r for r in self.relations if {r.source, r.target} - actor_ids])
        for actor in actors:
            actor.primary = self.primary.get(actor.id, actor.id not in right)
        # Use case diagrams always run from left to right.
        self.direction = "auto" if self.direction == "right" else self.direction
        return UseCaseDiagram(
            systems=list(self.systems.values()),
            actors=actors,
            use_cases=[each for each in self.elements.values() if isinstance(each, UseCase)],
            relations=self.relations,
            **self.common(),
        )
