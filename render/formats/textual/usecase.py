"""A use case diagram while it is being read."""

import re

from diagram.types.usecase import (
    POINT_PREFIX,
    POINTS_HEADING,
    Actor,
    Relation,
    RelationKind,
    System,
    UseCase,
    UseCaseDiagram,
)
from render.formats.textual.draft import Draft
from render.formats.textual.log import Log

_KEYWORD = re.compile(
    r"(?:<<|«)? ?(?:(includes?|uses)|(extends?)|(speciali[sz]es))(?: ?(?:>>|»)|$)(?:\\n|<br>| )?",
    re.IGNORECASE,
)


_POINTS = re.compile(rf"\n(?:-++\n)?{POINTS_HEADING}:?\n", re.IGNORECASE)


def name_with_points(case: UseCase) -> str:
    return "\n".join(
        (case.name, *[POINTS_HEADING] * bool(case.extension_points), *case.extension_points)
    )


def label_with_point(relation: Relation) -> str:
    point = relation.extension_point and POINT_PREFIX + relation.extension_point
    return "\n".join(filter(None, (relation.label, point)))


def split_keyword(label: str) -> tuple[RelationKind | None, str]:
    """The kind that a still encoded label names, and the rest of the label."""
    keyword = _KEYWORD.match(label)
    if not keyword or label.lower() == "uses":
        return None, label
    kind: RelationKind = "include" if keyword[1] else "extend" if keyword[2] else "inheritance"
    return kind, label[keyword.end() :]


def keyword_guard(label: str) -> str:
    """The character to escape, so that a label is not read as a keyword."""
    return label[0] if split_keyword(label)[0] else ""


def oriented(diagram: UseCaseDiagram) -> list[Relation]:
    """The relations, with those that have no arrow running from left to right."""
    side = {actor.id: -1 if actor.primary else 1 for actor in diagram.actors}
    return [
        r.model_copy(update={"source": r.target, "target": r.source})
        if r.kind == "association"
        and not r.directed
        and side.get(r.source, 0) > side.get(r.target, 0)
        else r
        for r in diagram.relations
    ]


def actors_on_the_right(relations: list[Relation], actors: list[Actor]) -> set[str]:
    """Authors put a secondary actor at the end of its lines to use cases, never at the start.

    Without an arrow, that only counts where something else sets the use case off.
    """
    ids = {actor.id for actor in actors}
    associations = [r for r in relations if r.kind == "association" and {r.source, r.target} - ids]
    set_off = {r.source if r.kind in ("extend", "inheritance") else r.target for r in relations}
    primary = {r.target for r in associations if not r.directed and r.source not in set_off}
    return {r.target for r in associations} - {r.source for r in associations} - primary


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
        for case in (each for each in self.elements.values() if isinstance(each, UseCase)):
            if (found := _POINTS.search(case.name)) and found.start():
                points = case.name[found.end() :].split("\n")
                case.name, case.extension_points = case.name[: found.start()], points
        for extend in (relation for relation in self.relations if relation.kind == "extend"):
            label, has_point, point = extend.label.rpartition(POINT_PREFIX)
            if has_point:
                extend.label, extend.extension_point = label.rstrip(), point
        right = actors_on_the_right(self.relations, actors)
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
