"""A class or an ER diagram as types with fields, which is all that code can say of it."""

import re
from dataclasses import dataclass, field

from diagram.core.editor import name_key
from diagram.core.notice import Notice
from diagram.types.classes.model import Attribute, ClassDiagram, Relation, UmlClass
from diagram.types.er import ErDiagram

_LIST = re.compile(
    r"(?i)(?:\w*list|set|collection|array|sequence) ?[<\[(](.+)[>\])]|(.+?) ?\[\*?\]"
)
_PLAIN = {
    "text": "str|string|text|n?(?:var)?char2?|character(?: varying)?|uuid|url|e?mail|",
    "whole": "int|integer|long|short|byte|(?:big|small|tiny)(?:int|serial)?|serial|natural",
    "decimal": "decimal|bigdecimal|numeric|money|currency",
    "real": "float|double|real|number|double precision",
    "flag": "bool|boolean|bit",
    "date": "date|localdate",
    "time": "time|localtime",
    "moment": "datetime2?|timestamp.*|localdatetime|instant",
    "nothing": "void|none|unit",
}


@dataclass
class Value:
    """A field, a parameter or a result."""

    name: str
    # One of the diagram's, or else a key of `_PLAIN`, or "unknown".
    type: "Type | str"
    is_many: bool = False
    is_optional: bool = False
    is_static: bool = False
    is_unique: bool = False
    # Of a line: how many of the owner the far end has.
    holders: str = "*"


@dataclass
class Operation:
    name: str
    parameters: list[Value]
    result: Value
    is_static: bool


@dataclass(eq=False)
class Type:
    name: str
    kind: str
    parents: list["Type"] = field(default_factory=list)
    fields: list[Value] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    literals: list[str] = field(default_factory=list)

    def ancestors(self) -> list["Type"]:
        found = [*self.parents]
        for each in found:
            found += [parent for parent in each.parents if parent not in found]
        return found


@dataclass
class Skeleton:
    # Parents before their children.
    types: list[Type] = field(default_factory=list)
    # What code does not say, with where that is.
    losses: dict[Notice, dict[str, None]] = field(default_factory=dict)

    def lose(self, what: Notice, *where: str) -> None:
        self.losses.setdefault(what, {})[" – ".join(where)] = None


def skeleton_of(diagram: ClassDiagram | ErDiagram) -> Skeleton:
    diagram = _as_classes(diagram) if isinstance(diagram, ErDiagram) else diagram
    skeleton = Skeleton()
    types = {c.id: Type(c.name, c.kind, literals=[*c.literals]) for c in diagram.classes}
    named = {name_key(type_.name): type_ for type_ in types.values()}
    for drawn in diagram.classes:
        _add_members(skeleton, types[drawn.id], drawn, named)
    for line in diagram.relations:
        _add_line(skeleton, line, types)
    for joint in diagram.nary_associations:
        ends = [(types[end.target], end.role) for end in joint.ends]
        name = joint.name or "".join(type_.name for type_, _ in ends)
        holder = types.setdefault(joint.association_class or joint.id, Type(name, "class"))
        holder.fields += (Value(role or _role_for(type_), type_) for type_, role in ends)
        skeleton.lose(Notice("associations that became a class with fields"), holder.name)
    for rule in diagram.constraints:
        skeleton.lose(Notice("constraints"), rule.text)
    for package in diagram.packages:
        skeleton.lose(Notice("packages"), package.name)
    skeleton.types = sorted(types.values(), key=lambda type_: len(type_.ancestors()))
    return skeleton


def is_many(multiplicity: str | None) -> bool:
    return (multiplicity or "1").rpartition("..")[2].strip() not in ("0", "1")


def plain_type(written: str) -> str:
    bare = written.partition("(")[0].strip().lower()
    return next((key for key, names in _PLAIN.items() if re.fullmatch(names, bare)), "unknown")


def _add_members(skeleton: Skeleton, owner: Type, drawn: UmlClass, named: dict[str, Type]) -> None:
    def value(name: str, written: str, count: str = "") -> Value:
        listed = _LIST.fullmatch(written)
        inner = (listed[1] or listed[2] if listed else written).rstrip("?")
        type_ = named.get(name_key(inner)) or plain_type(inner)
        if type_ == "unknown":
            skeleton.lose(Notice("types that I do not know"), inner)
        is_optional = count.startswith("0") or written.endswith("?")
        return Value(name, type_, bool(listed) or is_many(count), is_optional)

    for attribute in drawn.attributes:
        owner.fields.append(own := value(attribute.name, attribute.type, attribute.multiplicity))
        own.is_static, own.is_unique = attribute.static, attribute.constraint in ("id", "unique")
        own.type = "unknown" if own.type == "nothing" else own.type
        if attribute.constraint or attribute.default or attribute.derived:
            skeleton.lose(Notice("constraints"), f"{drawn.name}.{attribute.name}")
    for method in drawn.methods:
        parameters = [value(each.name, each.type) for each in method.parameters]
        for each in parameters:
            each.type = "unknown" if each.type == "nothing" else each.type
        result = value("", method.return_type or "void")
        owner.operations.append(Operation(method.name, parameters, result, method.static))
    if drawn.constraint:
        skeleton.lose(Notice("constraints"), drawn.name)


def _add_line(skeleton: Skeleton, line: Relation, types: dict[str, Type]) -> None:
    source, target = types.get(line.source), types.get(line.target)
    if not (source and target):
        return
    names = source.name, target.name
    if line.kind == "dependency":
        skeleton.lose(Notice("dependencies"), *names)
    elif line.kind in ("inheritance", "realization"):
        is_odd = "enum" in (source.kind, target.kind) or source.kind == "interface" != target.kind
        if is_odd or source in (target, *target.ancestors()):
            skeleton.lose(Notice("inheritance that the language does not allow"), *names)
        elif target not in source.parents:
            source.parents.append(target)
    elif holder := types.get(line.association_class or ""):
        roles = (line.source_role, source), (line.target_role, target)
        holder.fields += (Value(role or _role_for(type_), type_) for role, type_ in roles)
        skeleton.lose(Notice("associations that became a class with fields"), *names)
    else:
        _add_association(line, source, target)
        if line.kind != "association":
            skeleton.lose(Notice("that a whole owns its parts"), *names)
        if line.constraint or line.source_constraint or line.target_constraint:
            skeleton.lose(Notice("constraints"), *names)
        skeleton.lose(Notice("the names of associations, their other direction and exact bounds"))


def _add_association(line: Relation, source: Type, target: Type) -> None:
    """One field, at the end that can hold it."""
    near, far, role = line.source_multiplicity, line.target_multiplicity, line.target_role
    near = near or ("1" if line.kind == "composition" else None)
    if (line.navigable == "source" and target.kind != "enum") or source.kind == "enum":
        source, target, near, far, role = target, source, far, near, line.source_role
    many, optional = is_many(far), (far or "").startswith(("0", "*"))
    name = role or _role_for(target) + ("List" if many else "")
    source.fields.append(Value(name, target, many, optional, holders=near or "*"))


def _role_for(type_: Type) -> str:
    return type_.name[:1].lower() + type_.name[1:]


def _as_classes(diagram: ErDiagram) -> ClassDiagram:
    def attribute(name: str, type_: str, *, is_needed: bool) -> Attribute:
        return Attribute(name=name, type=type_, multiplicity="" if is_needed else "0..1")

    classes = ClassDiagram()
    for entity in diagram.entities:
        own = [
            attribute(c.name, c.type, is_needed=c.not_null or c.primary_key)
            for c in entity.attributes
        ]
        classes.classes.append(UmlClass(id=entity.id, name=entity.name, attributes=own))
    ends = {"source", "target", "source_multiplicity", "target_multiplicity"}
    classes.relations = [
        Relation(**each.model_dump(include=ends)) for each in diagram.relationships
    ]
    return classes
