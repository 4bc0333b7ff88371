"""A class diagram while it is being read."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Literal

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
from render.formats.textual.draft import Draft
from render.formats.textual.lines import Line, unquote, unreadable
from render.formats.textual.log import Log
from render.formats.textual.members import Decode, Member

Head = Literal["", "arrow", "triangle", "aggregation", "composition"]

KINDS: dict[str, ClassKind] = {
    "interface": "interface",
    "abstract": "abstract",
    "enum": "enum",
    "enumeration": "enum",
}
_BOUND = r"(?:\d++|\*|[nNmM]|[Mm]any|one)"
_MULTIPLICITY = re.compile(rf"\[?{_BOUND}(?: ?(?:\.++|[-,…]) ?{_BOUND})*+[*+]?\]?")
_READING_MARK = re.compile("^[<>] | [<>]$|^[<>]$")
_SET = re.compile(r"\{set ([^{}]++)\}")


@dataclass
class End:
    element: str
    head: Head = ""
    multiplicity: str | None = None
    role: str = ""
    constraint: str = ""
    qualifier: str = ""


def read_end(text: str, line_break: str, decode: Decode) -> tuple[str | None, str, str]:
    """The multiplicity, the role and the constraint in the quoted text at a line's end."""
    text, constraint = split_constraint(text.strip())
    first, broken, second = (part.strip() for part in text.partition(line_break))
    if broken:
        swap = _MULTIPLICITY.fullmatch(second) and not _MULTIPLICITY.fullmatch(first)
        readings = [(second, first) if swap else (first, second)]
    else:
        splits = [(text, ""), text.partition(" ")[::2], text.rpartition(" ")[::-2]]
        readings = [(a, b) for a, b in splits if _MULTIPLICITY.fullmatch(a)] or [("", text)]
    multiplicity, role = readings[0]
    (multiplicity, first), (role, second) = map(split_constraint, (multiplicity, role.strip()))
    constraints = ", ".join(filter(None, (first, second, constraint)))
    return decode(multiplicity) or None, decode(role), decode(constraints)


def split_reading_mark(label: str) -> tuple[str, str]:
    """The `<` or `>` that says which way a still encoded label reads, and the rest of it."""
    mark = _READING_MARK.search(label)
    if not mark:
        return "", label
    return mark[0].strip(), label[: mark.start()] + label[mark.end() :]


class ClassDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.packages: dict[str, Package] = {}
        self.classes: dict[str, UmlClass] = {}
        self.relations: list[Relation] = []
        # Ids of the classes that stand for the diamond of an n-ary association.
        self.diamonds: set[str] = set()
        # By diamond, the class that is tied to it.
        self._diamond_classes: dict[str, str] = {}
        # Read last, because a later line may still make the class an enumeration.
        self._bodies: list[tuple[UmlClass, Line, str]] = []
        self.constraints: list[Constraint] = []

    def add_class(self, key: str, name: str, package: str | None) -> UmlClass:
        self.classes[key] = UmlClass(id=self.new_id(key), name=name or key, package=package)
        return self.classes[key]

    def add_member(self, owner: UmlClass, text: str) -> None:
        self._bodies.append((owner, self.log.line, text))

    def stereotype(self, owner: UmlClass, raw: str, decode: Decode) -> None:
        kind = KINDS.get(raw.lower())
        if kind and owner.kind in ("class", kind):
            owner.kind = kind
        elif text := decode(raw):
            owner.stereotype = ", ".join(filter(None, (owner.stereotype, text)))

    def relate(
        self, left: End, right: End, *, dashed: bool, label: str = "", decode: Decode = str
    ) -> None:
        """`label` is still encoded."""
        if dashed and self._tie_to_diamond(left, right):
            return
        kind, source, target = _kind_and_direction(left, right, dashed=dashed)
        mark, label = split_reading_mark(label)
        backwards = target is {">": left, "<": right}.get(mark)
        if backwards and kind == "association" and source.head == target.head:
            source, target, backwards = target, source, False
        named = _SET.search(label) if target.head == "triangle" else None
        label, constraint = split_constraint(
            unquote(label.replace(named[0], "") if named else label).strip()
        )
        relation = Relation(
            kind=kind,
            source=source.element,
            target=target.element,
            source_multiplicity=source.multiplicity,
            target_multiplicity=target.multiplicity,
            source_role=source.role,
            target_role=target.role,
            source_constraint=source.constraint,
            target_constraint=target.constraint,
            source_qualifier=source.qualifier,
            target_qualifier=target.qualifier,
            label=decode(label),
            constraint=decode(constraint),
            generalisation_set=decode(named[1]) if named else "",
        )
        if kind in ("association", "aggregation", "composition"):
            if target.head == "arrow":
                relation.navigable = "both" if source.head == "arrow" else "target"
            if relation.label:
                # Without a mark, nobody has said which way it reads.
                relation.reading = "backward" if backwards else "forward" if mark else "none"
            exact = not dashed and target.head in ("", "arrow")
        else:
            exact = not source.head and bool(target.head)
        if not exact:
            self.log.simplified(self.log.line.text)
        self.relations.append(relation)

    def _tie_to_diamond(self, left: End, right: End) -> bool:
        for diamond, other in ((left, right), (right, left)):
            if diamond.element in self.diamonds and diamond.element not in self._diamond_classes:
                self._diamond_classes[diamond.element] = other.element
                return True
        return False

    def finish(
        self, read: Callable[[str, Container[str], bool], list[Member]], decode: Decode
    ) -> ClassDiagram:
        class_names = {each.name for each in self.classes.values()}
        for owner, line, text in self._bodies:
            self.log.line = line
            rest, constraint = split_constraint(text)
            if not rest and constraint not in ("static", "field", "method"):
                owner.constraint = decode(constraint)
                continue
            members = read(text, class_names, owner.kind == "enum")
            if not members:
                self.log.pass_over(unreadable(line))
            owner.attributes += [member for member in members if isinstance(member, Attribute)]
            owner.methods += [member for member in members if isinstance(member, Method)]
            owner.literals += [member for member in members if isinstance(member, str)]
        nary = self._nary_associations()
        return ClassDiagram(
            packages=list(self.packages.values()),
            classes=[each for each in self.classes.values() if each.id not in nary],
            relations=[r for r in self.relations if r.source not in nary and r.target not in nary],
            nary_associations=list(nary.values()),
            constraints=self.constraints,
            **self.common(),
        )

    def _nary_associations(self) -> dict[str, NaryAssociation]:
        """A diamond with fewer than two lines, or one to another diamond, stays a class."""
        ends: dict[str, list[NaryEnd]] = {diamond: [] for diamond in self.diamonds}
        for r in self.relations:
            for near, far, multiplicity, role in (
                (r.source, r.target, r.target_multiplicity, r.target_role),
                (r.target, r.source, r.source_multiplicity, r.source_role),
            ):
                if near in ends:
                    end = NaryEnd(target=far, multiplicity=multiplicity, role=role or r.label)
                    ends[near].append(end)
        nary = {
            each.id: NaryAssociation(
                id=each.id,
                name="" if re.fullmatch(r"(?i)dia(mond)?[\d_]*", each.name) else each.name,
                ends=ends[each.id],
                association_class=self._diamond_classes.get(each.id),
            )
            for each in self.classes.values()
            if len(ends.get(each.id, ())) > 1 and not any(e.target in ends for e in ends[each.id])
        }
        self.relations += [
            Relation(kind="dependency", source=tied, target=diamond)
            for diamond, tied in self._diamond_classes.items()
            if diamond not in nary
        ]
        return nary


def _kind_and_direction(left: End, right: End, *, dashed: bool) -> tuple[RelationKind, End, End]:
    for near, far in ((left, right), (right, left)):
        if far.head == "triangle":
            return "realization" if dashed else "inheritance", near, far
    for near, far in ((left, right), (right, left)):
        if near.head == "aggregation" or near.head == "composition":
            return near.head, near, far
    source, target = (right, left) if left.head and not right.head else (left, right)
    return "dependency" if dashed else "association", source, target
