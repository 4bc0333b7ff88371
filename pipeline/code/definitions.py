"""What one file defines and imports, in the same terms for every language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pipeline.code.files import SourceFile
from pipeline.code.languages import Language
from pipeline.code.marks import TYPES, Mark, marks_in
from pipeline.code.type_names import base_name, tidy
from pipeline.code.whole import Path

ALL, DEFAULT = "*", "default"
# With one of these, a constructor's parameter is a field too.
_MAKES_A_FIELD = {"val", "var", "private", "protected", "public", "readonly"}
_INFERRED = ("", "var")


class Import(NamedTuple):
    module: str
    # Empty for the module itself.
    name: str
    alias: str
    line: int
    is_global: bool = False


@dataclass(eq=False)
class Unit:
    """A parsed file."""

    file: SourceFile
    language: Language
    # Its family, and then the steps of its package or its path.
    namespace: Path
    has_errors: bool
    imports: list[Import] = field(default_factory=list)
    # All, however deep.
    definitions: list["Definition"] = field(default_factory=list)
    # The names of its typed constants, by that type.
    constants: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def path(self) -> Path:
        return tuple(self.file.path.split("/"))

    @cached_property
    def namespaces(self) -> list[Path]:
        """Those of its definitions. Only C# has several."""
        return [*dict.fromkeys(each.namespace for each in self.definitions)] or [self.namespace]


@dataclass(slots=True)
class Variable:
    name: str
    # As it is written. Where it is not, `made` may tell.
    type: str
    made: str
    modifiers: set[str]
    # Where it stands.
    unit: Unit
    line: int
    is_many: bool = False
    is_optional: bool = False


@dataclass(eq=False, slots=True)
class Definition:
    """A type or a function."""

    kind: str
    name: str
    unit: Unit
    namespace: Path
    outer: "Definition | None"
    mark: Mark
    modifiers: set[str]
    fields: dict[str, Variable] = field(default_factory=dict)
    parameters: list[Variable] = field(default_factory=list)
    # A function's parameters and variables, with each value that they are given.
    known: dict[str, list[Variable]] = field(default_factory=dict)
    # Its methods, and the types and functions in it.
    members: dict[str, list["Definition"]] = field(default_factory=dict)
    literals: list[str] = field(default_factory=list)
    # Itself, and the further parts of a type that is written in several places.
    parts: list["Definition"] = field(default_factory=list)
    # Of a method that stands outside its type.
    receiver: Variable | None = None

    @property
    def is_type(self) -> bool:
        return self.kind != "function"

    @property
    def steps(self) -> Path:
        """Its name inside its namespace."""
        return (*self.outer.steps, self.name) if self.outer else (self.name,)

    def methods(self) -> Iterator["Definition"]:
        return (m for named in self.members.values() for m in named if not m.is_type)


def read_unit(file: SourceFile, language: Language, *, with_calls: bool) -> Unit:
    root, has_errors = marks_in(file.text.encode(errors="replace"), language, with_calls=with_calls)
    *folders, name = file.path.split("/")
    stem = name.rpartition(".")[0]
    steps = {
        "file": (*folders, *[stem] * (stem != language.index)),
        "folder": folders,
        "declared": re.findall(r"\w+", root["package"]),
    }[language.namespace]
    unit = Unit(file, language, (language.family, *steps), has_errors)
    _gather(root, unit, unit.namespace, None, set())
    return unit


def _variables(mark: Mark, unit: Unit, known: Mapping[str, list[Variable]]) -> Iterator[Variable]:
    """One that is set to one of the `known` has its type."""
    models = [each for name in mark.all("copied") for each in known.get(name, ())[-3:]]
    copied = next((each.type for each in models if each.type), "")
    written = tidy(mark["type"])
    made = next((m for m in mark.all("made") if m.rpartition(".")[2][:1].isupper()), mark["made"])
    made = made or next((each.made for each in reversed(models) if each.made), "")
    is_new = made.rpartition(".")[2].lstrip("_")[:1].isupper()
    type_ = (
        written
        if written not in _INFERRED
        else ""
        if is_new and not (copied and mark["made"])
        else copied
    )
    flags = "many" in mark.said, "optional" in mark.said or "Nullable" in _modifiers(mark)
    for name in mark.all("name") or [""] * (mark.kind == "parameter"):
        yield Variable(tidy(name), type_, tidy(made), _modifiers(mark), unit, mark.line, *flags)


def _modifiers(mark: Mark) -> set[str]:
    """Of `@abc.abstractmethod` and `@Column(name)`, the last word before any bracket."""
    words = {t.partition("(")[0].rpartition(".")[2].strip("@ ") for t in mark.all("modifier")}
    return words | {"get"} if "computed" in mark.said else words


def _gather(
    holder: Mark, unit: Unit, namespace: Path, outer: Definition | None, given: set[str]
) -> None:
    """`given` are modifiers that hold for all that is directly inside."""
    for mark in holder.children:
        is_member = holder.kind in (*TYPES, "statics")
        if mark.kind == "import":
            unit.imports += _imports(mark)
        elif mark.kind == "namespace" and unit.language.namespace == "declared":
            _gather(mark, unit, (*namespace, *re.findall(r"\w+", mark["name"])), None, set())
        elif mark.kind == "constants" and not outer:
            _constants(mark, unit)
        elif mark.kind in TYPES and mark["name"]:
            _define(mark, unit, namespace, outer, given)
        elif mark.kind == "function" or "callable" in mark.said:
            if (
                mark["name"]
                and (is_member or not (outer and outer.is_type))
                and holder.kind != "nameless"
            ):
                _define(mark, unit, namespace, outer, given)
        else:
            _variable(mark, unit, outer, given if is_member else None, holder)
            _gather(mark, unit, namespace, outer, {"static"} if mark.kind == "statics" else set())


def _define(
    mark: Mark, unit: Unit, namespace: Path, outer: Definition | None, given: set[str]
) -> None:
    kind, modifiers = mark.kind if mark.kind in TYPES else "function", _modifiers(mark) | given
    said = [base_name(base).name.rpartition(".")[2] for base in mark.all("base")] + [*modifiers]
    implied = {unit.language.kinds.get(word) for word in said} | modifiers
    if kind == "class":
        kind = next((word for word in ("enum", "interface", "abstract") if word in implied), kind)
    name = mark["name"].strip("`")
    defined = Definition(kind, name, unit, namespace, outer, mark, modifiers)
    defined.parts, defined.literals = [defined], [tidy(text) for text in mark.all("literal")]
    unit.definitions.append(defined)
    if outer:
        outer.members.setdefault(name, []).append(defined)
    _gather(mark, unit, namespace, defined, set())
    if rest := mark["rest_name"]:
        defined.parameters.append(Variable(rest, mark["rest_type"], "", set(), unit, mark.line))
    if kind == "enum" and unit.language.kinds:
        # Its literals are written as fields.
        own = [m["name"] for m in mark.children if m.kind == "variable" and m["name"][:1] != "_"]
        defined.literals = [name for name in own if defined.fields.pop(name, None)]


def _variable(
    mark: Mark, unit: Unit, outer: Definition | None, given: set[str] | None, holder: Mark
) -> None:
    """With `given` it stands directly in a type."""
    if outer is None or mark.kind not in ("variable", "parameter", "own"):
        return
    owner = outer if outer.is_type else outer.outer
    for variable in _variables(mark, unit, outer.known):
        if mark.kind != "own":
            outer.known.setdefault(variable.name, []).append(variable)
        variable.modifiers |= given or set()
        is_field = mark.kind == "own" or (mark.kind == "variable" and given is not None)
        if holder.kind == "receiver":
            outer.receiver = variable
        elif mark.kind == "parameter" and holder is outer.mark:
            outer.parameters.append(variable)
            is_field = bool(variable.modifiers & _MAKES_A_FIELD)
            if "record" in outer.modifiers:
                is_field, variable.modifiers = True, {"public"}
        if is_field and owner and owner.is_type and variable.name:
            known = owner.fields.setdefault(variable.name, variable)
            if not (known.type or (known.made and not variable.type)):
                known.type, known.made, known.is_many = (
                    variable.type,
                    variable.made,
                    variable.is_many,
                )


def _imports(mark: Mark) -> Iterator[Import]:
    module, is_global = mark["module"] or mark["path"], "global" in mark.all("modifier")
    bindings = [child for child in mark.children if child.kind == "binding"]
    for binding in bindings:
        name = DEFAULT if "default" in binding.said else binding["name"]
        yield Import(module, name, binding["alias"] or name, binding.line)
    if "all" in mark.said:
        yield Import(module, ALL, "", mark.line, is_global)
    elif not bindings:
        # In `x/yaml.v3` and `x/redis/v9` the package's name is not the last step.
        last = re.split(r"[/.]", re.sub(r"[/.]v\d+$", "", module))[-1]
        path = mark.all("path")[-1] if mark["path"] else module
        yield Import(
            path, "", mark["alias"] or (last if mark["path"] else module), mark.line, is_global
        )


def _constants(block: Mark, unit: Unit) -> None:
    type_ = ""
    for constant in block.children:
        # One with no value of its own repeats the line before it.
        type_ = constant["type"] if "valued" in constant.said else type_
        unit.constants.setdefault(type_, []).extend(n for n in constant.all("name") if n != "_")
