"""A class diagram from its elements."""

from typing import Literal

from diagram.types.classes.edits import STRUCTURAL
from diagram.types.classes.model import (
    Attribute,
    ClassDiagram,
    ClassKind,
    Constraint,
    Method,
    NaryAssociation,
    NaryEnd,
    Package,
    Relation,
    RelationKind,
    UmlClass,
)
from diagram.types.classes.notation import split_constraint
from render.formats.uxf.members import visible_and_hidden
from render.formats.uxf.panel import stereotypes_and_name
from render.formats.uxf.reader import Reader
from render.formats.uxf.sheet import Piece, container_of
from render.formats.uxf.wires import End, Wire

CLASSES = ("UMLClass", "UMLInterface")
_KEYWORDS: dict[str, ClassKind] = {
    "interface": "interface",
    "enumeration": "enum",
    "enum": "enum",
    "abstract": "abstract",
}
_NAVIGABLE: dict[tuple[bool, bool], Literal["none", "source", "target", "both"]] = {
    (False, False): "none",
    (True, False): "source",
    (False, True): "target",
    (True, True): "both",
}


class ClassReader(Reader[ClassDiagram]):
    def read_items(self) -> None:
        sheet, diagram = self.sheet, self.diagram
        packages, classes = sheet.named("UMLPackage"), sheet.named(*CLASSES)
        diagram.packages = [
            Package(id=sheet.take(p), name=p.panel.name, parent=container_of(p, packages))
            for p in packages
        ]
        diagram.classes = [self._class(piece, packages) for piece in classes]
        names = {uml_class.name for uml_class in diagram.classes}
        for uml_class, piece in zip(diagram.classes, classes, strict=True):
            noted, is_enum = sheet.members.get(piece.id, ()), uml_class.kind == "enum"
            members = visible_and_hidden(piece.panel, noted, sheet.view, names, is_enum)
            uml_class.literals = [member for member in members if isinstance(member, str)]
            uml_class.attributes = [member for member in members if isinstance(member, Attribute)]
            uml_class.methods = [member for member in members if isinstance(member, Method)]
        diagram.relations = [self._relation(wire) for wire in self.between(classes + packages)]
        for diamond in sheet.of_kind("decision"):
            self._nary(diamond)
        self._association_classes(classes)
        self._constraints()

    def _class(self, piece: Piece, packages: list[Piece]) -> UmlClass:
        stereotypes, name = stereotypes_and_name(piece.panel.name)
        kind: ClassKind = "interface" if piece.kind == "UMLInterface" else "class"
        if any(row.line.italic and "«" not in row.line.text for row in piece.panel.heading):
            kind = "abstract"
        if bare := name.replace("{abstract}", "").strip():
            kind, name = "abstract" if bare != name else kind, bare
        name, constraint = split_constraint(name) if split_constraint(name)[0] else (name, "")
        if keyword := next((word for word in stereotypes if word.lower() in _KEYWORDS), None):
            kind = _KEYWORDS[keyword.lower()]
            stereotypes.remove(keyword)
        return UmlClass(
            id=self.sheet.take(piece),
            name=name,
            kind=kind,
            stereotype=", ".join(stereotypes),
            package=container_of(piece, packages),
            constraint=constraint,
        )

    def _relation(self, wire: Wire) -> Relation:
        kind, source, target = _meaning(wire)
        arrows = (end.head in ("open", "filled_triangle") for end in (source, target))
        relation = Relation(
            id=self.take(wire),
            kind=kind,
            source=source.on.id,
            target=target.on.id,
            source_multiplicity=source.multiplicity or None,
            target_multiplicity=target.multiplicity or None,
            source_qualifier=source.qualifier,
            target_qualifier=target.qualifier,
            navigable="none" if kind == "dependency" else _NAVIGABLE[next(arrows), next(arrows)],
        )
        relation.label, relation.constraint = split_constraint(wire.label)
        relation.source_role, relation.source_constraint = split_constraint(source.role)
        role, constraint = split_constraint(target.role)
        if kind in ("inheritance", "realization") and constraint:
            relation.generalisation_set, relation.constraint = role, constraint
        else:
            relation.target_role, relation.target_constraint = role, constraint
        if relation.label and kind in STRUCTURAL:
            relation.reading = wire.reading(source)
        return relation

    def _constraints(self) -> None:
        relations = {relation.id for relation in self.diagram.relations}
        for wire in (wire for wire in self.wires if wire.is_tie):
            ends, text = (
                [self.item_at(end) or "" for end in wire.ends],
                split_constraint(wire.label)[1],
            )
            if text and len(relations.intersection(ends)) == 2:
                self.diagram.constraints.append(
                    Constraint(id=self.take(wire), text=text, targets=ends)
                )

    def _nary(self, diamond: Piece) -> None:
        legs = [
            (wire, far)
            for wire, far in self.leaving(diamond)
            if not wire.dashed and far.on.kind in CLASSES and self.sheet.is_item(far.on)
        ]
        if len(legs) < 2:
            return
        id_ = self.sheet.take(diamond)
        ends = []
        for index, (wire, far) in enumerate(legs):
            self.take(wire, id_, str(index))
            ends.append(
                NaryEnd(target=far.on.id, multiplicity=far.multiplicity or None, role=far.role)
            )
        nary = NaryAssociation(id=id_, name=self.caption(diamond), ends=ends)
        self.diagram.nary_associations.append(nary)

    def _association_classes(self, classes: list[Piece]) -> None:
        associations: dict[str | None, Relation | NaryAssociation] = {
            **{relation.id: relation for relation in self.diagram.relations},
            **{nary.id: nary for nary in self.diagram.nary_associations},
        }
        for wire in (wire for wire in self.wires if wire.is_tie):
            for near, far in (wire.ends, wire.ends[::-1]):
                association = associations.get(self.item_at(far))
                if near.on in classes and association and not association.association_class:
                    association.association_class = near.on.id
                    self.take(wire, association.id, "class")


def _meaning(wire: Wire) -> tuple[RelationKind, End, End]:
    heads = wire.first.head, wire.last.head
    if "triangle" in heads:
        return "realization" if wire.dashed else "inheritance", *wire.toward("triangle")
    if "diamond" in heads or "filled_diamond" in heads:
        whole, part = wire.ends if "diamond" in heads[0] else wire.ends[::-1]
        return "aggregation" if whole.head == "diamond" else "composition", whole, part
    source, target = wire.toward("open", "filled_triangle")
    if heads[0] == heads[1] and wire.reading(source) == "backward":
        source, target = target, source
    return "dependency" if wire.dashed else "association", source, target
