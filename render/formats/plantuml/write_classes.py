"""Class diagrams as PlantUML."""

import re
from collections.abc import Container
from functools import partial
from itertools import pairwise

from diagram.core.notice import Notice
from diagram.types.classes.edits import STRUCTURAL
from diagram.types.classes.model import (
    Attribute,
    ClassDiagram,
    Method,
    NaryAssociation,
    Relation,
    UmlClass,
)
from render.formats.plantuml.text import decode, escape
from render.formats.plantuml.writer import PlantUmlWriter, stereotype
from render.formats.textual.classes import KINDS, End
from render.formats.textual.log import Log
from render.formats.textual.members import Member, read_members
from render.formats.textual.write_members import (
    end_text,
    escapes,
    label_text,
    left_to_right,
    member_text,
    plainest,
)
from render.formats.textual.writer import inside

_KEYWORDS = {
    "class": "class",
    "abstract": "abstract class",
    "interface": "interface",
    "enum": "enum",
}
_decode = partial(decode, log=Log())


def _member(member: Member, classes: Container[str], *, in_enum: bool) -> str:
    flags = ""
    if not isinstance(member, str):
        flags = "{static} " * member.static
        flags += "{abstract} " * (isinstance(member, Method) and member.abstract)
    texts = (member_text(member, way) for way in escapes(escape, "{}"))
    # PlantUML takes any line with a parenthesis for a method.
    is_field = isinstance(member, Attribute)
    spellings = (
        flags + "{field} " * (is_field and bool({*"()"} & {*text})) + text for text in texts
    )
    return plainest(
        member, spellings, partial(read_members, decode=_decode, classes=classes, in_enum=in_enum)
    )


def _end(end: End) -> str:
    return end_text(end, r"\n", escapes(escape, '"{}'), _decode)


def _qualifier(end: End) -> str:
    return end.qualifier and f"[{escape(end.qualifier, also='[]')}]"


def relation_label(relation: Relation) -> str:
    angles = "".join(char for char in relation.label[:1] + relation.label[-1:] if char in '"<>')
    text = label_text(relation, partial(escape, also="{}" + angles))
    mark = {"forward": " >", "backward": " <", "none": ""}[relation.reading]
    return text and f": {text}" + mark * (relation.kind in STRUCTURAL and bool(relation.label))


_UNNAMEABLE = Notice("A constraint on generalisations, dependencies or parallel lines is left out.")


class ClassWriter(PlantUmlWriter[ClassDiagram]):
    def write_body(self) -> None:
        self.write_direction()
        if any(isinstance(p, Attribute | Method) and p.visibility for p in self.diagram.parts()):
            self.line("skinparam classAttributeIconSize 0")
        self.gap()
        self._contents(None)
        self.gap()
        for relation in self.diagram.relations:
            self._relation(relation)
        for association in self.diagram.nary_associations:
            self._nary(association)
        self._constraints()
        self.write_notes()

    def _constraints(self) -> None:
        relations = {relation.id: relation for relation in self.diagram.relations}
        # A pair of classes means the last association between the two.
        solid = (
            r for r in relations.values() if r.kind in ("association", "aggregation", "composition")
        )
        nameable = {*{frozenset((r.source, r.target)): r.id for r in solid}.values()}
        for rule in self.diagram.constraints:
            if not nameable.issuperset(rule.targets):
                self.lose(_UNNAMEABLE)
                continue
            joined = (relations[id_] for id_ in rule.targets)
            pairs = (f"({self.alias(r.source)}, {self.alias(r.target)})" for r in joined)
            for first, second in pairwise(pairs):
                self.line(first, "..", second, f": {{{escape(rule.text, also='{}')}}}")

    def _contents(self, package: str | None) -> None:
        for inner in inside(self.diagram.packages, "parent", package):
            with self.block("package", self.declared(inner), self.take_fill(inner.id), "{"):
                self._contents(inner.id)
        for each in inside(self.diagram.classes, "package", package):
            self._class(each)

    def _class(self, each: UmlClass) -> None:
        # A stereotype that reads like a kind must not become one.
        guarded = each.stereotype[:1] if each.stereotype.lower() in KINDS else ""
        head = (
            _KEYWORDS[each.kind],
            self.declared(each, "" if re.fullmatch(r"\w+<[\w, ]+>", each.name) else "<"),
            stereotype(each.stereotype, guarded),
            self.take_fill(each.id),
        )
        if each.literals and each.kind != "enum":
            self.lose(Notice("Literals outside an enumeration become attributes."), each.id)
        members: list[Member] = [*filter(None, each.literals), *each.attributes, *each.methods]
        if not (members or each.constraint):
            self.line(*head)
            return
        with self.block(*head, "{"):
            if each.constraint:
                self.line(f"{{{escape(each.constraint, also='{}')}}}")
            for member in members:
                self.line(
                    _member(
                        member, self.names, in_enum=each.kind == "enum" or isinstance(member, str)
                    )
                )

    def _relation(self, relation: Relation) -> None:
        left, arrow, right = left_to_right(relation, self)
        names = self.alias(left.element), self.alias(right.element)
        ends = (_qualifier(left), _end(left)), (_end(right), _qualifier(right))
        self.line(names[0], *ends[0], arrow, *ends[1], names[1], relation_label(relation))
        if relation.association_class:
            self.line(f"({names[0]}, {names[1]}) ..", self.alias(relation.association_class))

    def _nary(self, association: NaryAssociation) -> None:
        alias = self.alias(association.id)
        if association.name:
            self.lose(Notice("The name of an n-ary association is not drawn."), association.id)
        self.line("diamond", self.declared(association) if association.name else alias)
        for end in association.ends:
            self.line(
                alias, "--", _end(End("", "", end.multiplicity, end.role)), self.alias(end.target)
            )
        if association.association_class:
            self.line(alias, "..", self.alias(association.association_class))
