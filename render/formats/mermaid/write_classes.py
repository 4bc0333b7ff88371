"""Class diagrams as Mermaid."""

import re
from collections.abc import Iterator
from functools import partial

from diagram.core.base import Element
from diagram.core.notice import Notice
from diagram.types.classes.model import (
    ClassDiagram,
    Method,
    NaryAssociation,
    Package,
    Relation,
    UmlClass,
)
from render.formats.mermaid.read_classes import NARY, read_member
from render.formats.mermaid.text import BREAK, code, decode, escape, quote
from render.formats.mermaid.writer import MermaidWriter
from render.formats.textual.classes import KINDS, End, split_reading_mark
from render.formats.textual.log import Log
from render.formats.textual.members import Member
from render.formats.textual.write_members import (
    end_text,
    escapes,
    label_text,
    left_to_right,
    member_text,
    plainest,
)
from render.formats.textual.writer import inside

_ANNOTATIONS = {"abstract": "abstract", "interface": "interface", "enum": "enumeration"}
_decode = partial(decode, log=Log())


def _with_tildes(text: str) -> str:
    """Mermaid's notation for `List<int>`, which it draws correctly one level deep."""
    return re.sub(rf"(?<=\w){code('<')}([A-Za-z0-9 ,.]++)>", r"~\1~", text)


def _spellings(member: Member) -> Iterator[str]:
    # Mermaid takes any line with a closing parenthesis for a method.
    ways = escapes(escape, "{}~$()")
    for way in (lambda text: _with_tildes(ways[0](text)), *ways):
        text = member_text(member, way)
        text = text.replace("): ", ") ", 1) if isinstance(member, Method) else text
        # Mermaid would take a brace for the end of the class.
        text = text.replace("{", code("{")).replace("}", code("}"))
        if isinstance(member, str):
            yield text
        else:
            abstract = isinstance(member, Method) and member.abstract
            yield text + ("$" if member.static else "*" * abstract)


def _end(end: End) -> str:
    return end_text(end, BREAK, escapes(escape, "{}"), _decode)


class ClassWriter(MermaidWriter[ClassDiagram]):
    def header(self) -> str:
        return "classDiagram"

    def write_body(self) -> None:
        self.write_direction()
        self._contents(None)
        for relation in self.diagram.relations:
            self._relation(relation)
        for association in self.diagram.nary_associations:
            self._nary(association)
        if self.diagram.constraints or any(each.constraint for each in self.diagram.classes):
            self.lose(Notice("Constraints of classes and between relations are left out."))
        for note in self.diagram.notes:
            targets = self.note_targets(note, (UmlClass, NaryAssociation), 1)
            self.line("note", *(f"for {self.alias(id_)}" for id_ in targets), quote(note.text))
        self.write_fills([*self.diagram.classes, *self.diagram.nary_associations])

    def _declared(self, element: Element) -> str:
        alias = self.alias(element.id)
        return alias if alias == element.name else f"{alias}[{quote(element.name)}]"

    def _is_empty(self, package: Package) -> bool:
        inner = inside(self.diagram.packages, "parent", package.id)
        classes = inside(self.diagram.classes, "package", package.id)
        return not classes and all(map(self._is_empty, inner))

    def _contents(self, package: str | None) -> None:
        for inner in inside(self.diagram.packages, "parent", package):
            if self._is_empty(inner):
                self.lose(Notice("Packages without classes are left out."), inner.id)
                continue
            with self.block("namespace", self._declared(inner), "{"):
                self._contents(inner.id)
        for each in inside(self.diagram.classes, "package", package):
            self._class(each)

    def _class(self, each: UmlClass) -> None:
        guarded = each.stereotype[:1] if each.stereotype.lower() in (*KINDS, NARY) else ""
        annotations = _ANNOTATIONS.get(each.kind), escape(each.stereotype, also=">{}\n" + guarded)
        rows = [f"<<{annotation}>>" for annotation in annotations if annotation]
        if len(rows) > 1:
            self.lose(Notice("A stereotype is not drawn beside the kind of a class."), each.id)
        if each.literals and each.kind != "enum":
            self.lose(Notice("Literals outside an enumeration become attributes."), each.id)
        members: list[Member] = [*filter(None, each.literals), *each.attributes, *each.methods]
        for member in members:
            if isinstance(member, Method) and member.static and member.abstract:
                self.lose(Notice("A static method is no longer marked as abstract."), each.id)
                member = member.model_copy(update={"abstract": False})
            in_enum = each.kind == "enum" or isinstance(member, str)
            read = partial(read_member, decode=_decode, classes=self.names, in_enum=in_enum)
            rows.append(plainest(member, _spellings(member), read))
        if not rows:
            self.line("class", self._declared(each))
            return
        with self.block("class", self._declared(each), "{"):
            for row in rows:
                self.line(row)

    def _relation(self, relation: Relation) -> None:
        ids = relation.source, relation.target
        if any(isinstance(self.elements.get(id_), Package) for id_ in ids):
            self.lose(Notice("Relations of packages are left out."), *ids)
            return
        left, arrow, right = left_to_right(relation, self)
        syntax = ":{}" + ">" * bool(split_reading_mark(relation.label)[0])
        label = label_text(relation, partial(escape, also=syntax))
        if left.qualifier or right.qualifier:
            self.lose(Notice("Qualifiers are left out."), relation.source)
        self.line(
            self.alias(left.element),
            _end(left),
            arrow,
            _end(right),
            self.alias(right.element),
            label and f": {label}" + " <" * (relation.reading == "backward"),
        )
        if tied := relation.association_class:
            self.lose(Notice("An association class is tied to both ends by dashed lines."), tied)
            for end in dict.fromkeys(ids):
                self.line(self.alias(tied), "..>", self.alias(end))

    def _nary(self, association: NaryAssociation) -> None:
        self.lose(Notice("An n-ary association is drawn as a box."), association.id)
        alias = self.alias(association.id)
        with self.block("class", self._declared(association) if association.name else alias, "{"):
            self.line(f"<<{NARY}>>")
        for end in association.ends:
            self.line(
                alias, "--", _end(End("", "", end.multiplicity, end.role)), self.alias(end.target)
            )
        if association.association_class:
            self.line(alias, "..", self.alias(association.association_class))
