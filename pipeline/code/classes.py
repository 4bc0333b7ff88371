"""A program's types as a class diagram."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from diagram.types.classes.model import (
    Attribute,
    ClassDiagram,
    ClassKind,
    Method,
    Package,
    Parameter,
    Relation,
    UmlClass,
    Visibility,
)
from pipeline.code.definitions import Definition, Variable
from pipeline.code.programs import Program
from pipeline.code.type_names import held_by, tidy
from pipeline.code.whole import Path, Recipe, Whole, evidence_at, id_of

_VISIBILITIES: dict[str, Visibility] = {
    "public": "public",
    "protected": "protected",
    "private": "private",
    "internal": "package",
}
_STATIC = {"static", "const", "staticmethod", "classmethod"}
_ABSTRACT = {"abstract", "abstractmethod"}
_GETTERS = {"property", "cached_property"}
_UNSHOWN = {"overload", "setter", "deleter"}
_LONGEST_TYPE = 80


def class_diagram(program: Program, recipe: Recipe) -> Whole:
    paths = {t: program.path_of(t.unit, t.namespace, by_file=True) for t in program.types}
    boxes = {
        t: program.path_of(t.unit, t.namespace, by_file=recipe.by_file)[: recipe.depth]
        for t in program.types
    }
    keys = {t: (*paths[t], *t.steps, len(t.mark.all("generic"))) for t in program.types}
    taken = Counter(keys.values())
    ids = {t: id_of(key, t.unit.path * (taken[key] > 1)) for t, key in keys.items()}
    names, diagram = _names(boxes), ClassDiagram(title=program.title)
    whole = Whole(diagram, {ids[type_]: path for type_, path in paths.items()})
    for box, first in {box: t for t, box in reversed(boxes.items()) if box}.items():
        where = evidence_at(first.unit.file, first.mark.line)
        diagram.packages.append(Package(id=id_of(box), name=".".join(box), evidence=where))
    diagram.packages.sort(key=lambda package: package.name)
    for type_, id_ in ids.items():
        drawn = _class(type_, program)
        drawn.id, drawn.name = id_, names[type_]
        drawn.package = id_of(boxes[type_]) if boxes[type_] else None
        diagram.classes.append(drawn)
        diagram.relations += _inheritances(type_, program, ids)
        for line, says_all in _associations(type_, program, ids):
            diagram.relations.append(line)
            whole.repeats |= {line.id: line.target_role} if says_all else {}
        whole.uses[id_] = program.popularity[type_] + len(drawn.methods) / 5
    whole.notices, whole.unread = program.notices, program.unread
    return whole


def _names(boxes: dict[Definition, Path]) -> dict[Definition, str]:
    """Namesakes in one box say as much more as tells them apart."""
    names = {type_: type_.name for type_ in boxes}
    ways: tuple[Callable[[Definition], str], ...] = (
        lambda t: (
            ".".join(t.steps) + f"<{', '.join(t.mark.all('generic'))}>" * bool(t.mark["generic"])
        ),
        lambda t: ".".join((t.namespace[-1], *t.steps)),
        lambda t: ".".join((*t.unit.path[-3:-1], t.namespace[-1], *t.steps)),
        lambda t: f"{t.name} ({t.unit.file.path})",
    )
    for longer in ways:
        counts = Counter((boxes[type_], name) for type_, name in names.items())
        names |= {t: longer(t) for t, name in names.items() if counts[boxes[t], name] > 1}
    return names


def _class(type_: Definition, program: Program) -> UmlClass:
    drawn = UmlClass(
        name=type_.name, kind=cast(ClassKind, type_.kind), literals=[*dict.fromkeys(type_.literals)]
    )
    drawn.evidence = [
        e for part in type_.parts for e in evidence_at(part.unit.file, part.mark.line)
    ]
    attributes = {
        v.name: _attribute(replace(v, type=program.type_of(v, type_)[0]), type_)
        for v in _own_fields(type_, program)
    }
    methods: dict[object, Method] = {}
    for function in sorted(type_.methods(), key=lambda m: (m.unit.path, m.mark.start)):
        if function.modifiers & _GETTERS:
            result = tidy(function.mark["returns"])
            returned = Variable(function.name, result, "", function.modifiers, function.unit, 0)
            attributes[function.name] = _attribute(returned, type_)
        elif not function.modifiers & _UNSHOWN:
            method = _method(function, type_)
            # Where a name cannot be overloaded, the last one is the real one.
            types = tuple(p.type for p in function.parameters if type_.unit.language.is_like_java)
            methods[method.name, types] = method
    drawn.attributes, drawn.methods = [*attributes.values()], [*methods.values()]
    is_abstract = any(method.abstract for method in drawn.methods)
    drawn.kind = "abstract" if drawn.kind == "class" and is_abstract else drawn.kind
    return drawn


def _own_fields(type_: Definition, program: Program) -> Iterator[Variable]:
    """Not those that it only sets again, or that a property stands for."""
    ancestors = [up for up in program.names.lineage(type_)[1:] if up.kind != "interface"]
    for name, variable in type_.fields.items():
        inherited = [up.fields[name] for up in ancestors if name in up.fields]
        members = (member for up in (type_, *ancestors) for member in up.members.get(name, ()))
        is_property = variable.is_own and any(member.modifiers & _GETTERS for member in members)
        is_again = any(
            (variable.is_own or "private" not in each.modifiers)
            and variable.type in ("", each.type)
            for each in inherited
        )
        if not (is_again or is_property or (name.startswith("__") and name.endswith("__"))):
            yield variable


def _visibility(name: str, modifiers: set[str], owner: Definition) -> Visibility:
    said = next((seen for word, seen in _VISIBILITIES.items() if word in modifiers), None)
    language = owner.unit.language
    is_open = owner.kind == "interface" and language.is_like_java
    return said or ("public" if is_open else language.visibility(name))


def _type_text(variable: Variable) -> str:
    # A call makes an object only if it names a class, and classes have capitals.
    is_class = re.fullmatch(r"(?:\w+\.)*[A-Z]\w*[a-z]\w*(?:<.*>)?", variable.made)
    return _short(variable.type or (variable.made if is_class else ""))


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TYPE else text[: _LONGEST_TYPE - 1] + "…"


def _is_static(variable: Variable, owner: Definition) -> bool:
    is_constant = owner.kind == "interface" and variable.unit.language.query == "java"
    return bool(variable.modifiers & _STATIC) or is_constant or "ClassVar" in variable.type


def _attribute(variable: Variable, owner: Definition) -> Attribute:
    return Attribute(
        name=variable.name.removeprefix("#") or "#",
        type=re.sub(r"^(?:\w+\.)?ClassVar\[(.*)\]$", r"\1", _type_text(variable)),
        visibility=_visibility(variable.name, variable.modifiers, owner),
        static=_is_static(variable, owner),
        derived=bool(variable.modifiers & _GETTERS),
        multiplicity="*" if variable.is_many else "0..1" * variable.is_optional,
    )


def _method(function: Definition, owner: Definition) -> Method:
    skipped = owner.unit.language.passes_self and "staticmethod" not in function.modifiers
    return Method(
        name=function.name.removeprefix("#") or "#",
        parameters=[
            Parameter(
                name=p.name or p.type or "_", type=_short(p.type + "..." * p.is_many) * bool(p.name)
            )
            for p in function.parameters[skipped:]
        ],
        return_type=_short(tidy(function.mark["returns"])),
        visibility=_visibility(function.name, function.modifiers, owner),
        static=bool(function.modifiers & _STATIC),
        abstract=bool(function.modifiers & _ABSTRACT),
    )


def _inheritances(
    child: Definition, program: Program, ids: dict[Definition, str]
) -> Iterator[Relation]:
    for parent in program.parents(child):
        yield Relation(
            id=id_of(ids[child], ids[parent]),
            kind="realization" if parent.kind == "interface" != child.kind else "inheritance",
            source=ids[child],
            target=ids[parent],
            evidence=evidence_at(child.unit.file, child.mark.line),
        )


def _associations(
    owner: Definition, program: Program, ids: dict[Definition, str]
) -> Iterator[tuple[Relation, bool]]:
    """Each with whether it says all that its field does."""
    for variable in (
        v
        for v in _own_fields(owner, program)
        if not (_is_static(v, owner) or v.modifiers & _GETTERS)
    ):
        held, role = program.held(variable, owner), variable.name.removeprefix("#")
        for target, multiplicity in dict(held).items():
            line = Relation(
                id=id_of(ids[owner], ids[target], role),
                source=ids[owner],
                target=ids[target],
                target_role=role,
                target_multiplicity=multiplicity,
                navigable="target",
                evidence=evidence_at(variable.unit.file, variable.line),
            )
            yield line, len([*held_by(program.type_of(variable, owner)[0])]) <= len(held)
