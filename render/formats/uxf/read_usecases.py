"""A use case diagram from its elements."""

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
from render.formats.uxf.panel import stereotypes_and_name
from render.formats.uxf.reader import Reader
from render.formats.uxf.sheet import DIAGRAM, Piece, container_of
from render.formats.uxf.wires import Wire
from render.scene import BOUNDARY_ID

_KEYWORD = re.compile(r"«\s*(include|extend|use)s?\s*»|^(include|extend)s?$", re.IGNORECASE)
_FRAMES = ("UMLGeneric", "UMLPackage", "UMLFrame", "UMLClass")


class UseCaseReader(Reader[UseCaseDiagram]):
    def read_items(self) -> None:
        sheet, diagram = self.sheet, self.diagram
        cases = sheet.named("UMLUseCase")
        frames = [frame for frame in sheet.of_kind(*_FRAMES) if not _is_boxed_actor(frame)]
        systems = [
            frame
            for frame in frames
            if frame.panel.name and (frame.kind == "UMLGeneric" or any(map(frame.holds, cases)))
        ]
        stand_in = next((frame for frame in frames if frame.element.id == BOUNDARY_ID), None)
        if stand_in and cases and set(systems) <= {stand_in}:
            sheet.give(stand_in, DIAGRAM, BOUNDARY_ID)
            diagram.title, systems = stand_in.panel.name, []
        diagram.systems = [
            System(id=sheet.take(s), name=s.panel.name, parent=container_of(s, systems))
            for s in systems
        ]
        for piece in cases:
            stereotypes, name = stereotypes_and_name(piece.panel.name)
            case = UseCase(id=sheet.take(piece), name=name, stereotype=", ".join(stereotypes))
            below = [row.line.text.strip() for rows in piece.panel.compartments[1:] for row in rows]
            if below and below[0].lower().rstrip(":") == POINTS_HEADING:
                case.extension_points = list(filter(None, below[1:]))
            case.system = container_of(piece, systems)
            diagram.use_cases.append(case)
        actors = [
            p
            for p in sheet.named("UMLActor", *_FRAMES)
            if p.kind == "UMLActor" or _is_boxed_actor(p)
        ]
        middle = sum(case.box.centre.x for case in cases) / (len(cases) or 1)
        for piece in actors:
            stereotypes, name = stereotypes_and_name(piece.panel.name)
            actor = Actor(id=sheet.take(piece), name=name, stereotype=", ".join(stereotypes))
            actor.primary = not cases or piece.box.centre.x <= middle
            diagram.actors.append(actor)
        diagram.relations = [self._relation(w) for w in self.between(cases + actors + systems)]

    def _relation(self, wire: Wire) -> Relation:
        heads, label = (wire.first.head, wire.last.head), wire.label
        source, target = wire.toward("open", "triangle", "filled_triangle")
        kind: RelationKind = "dependency" if wire.dashed else "association"
        if "triangle" in heads:
            kind = "inheritance"
        elif keyword := _KEYWORD.search(label):
            kind = "extend" if "extend" in keyword[0].lower() else "include"
            label = _KEYWORD.sub("", label, 1).strip()
        label, _, point = label.partition(POINT_PREFIX) if kind == "extend" else (label, "", "")
        return Relation(
            id=self.take(wire),
            kind=kind,
            source=source.on.id,
            target=target.on.id,
            label=label.strip(),
            extension_point=point,
            directed=kind == "association" and source.head == "none" != target.head,
        )


def _is_boxed_actor(piece: Piece) -> bool:
    return piece.panel.name.lower().startswith("«actor»")
