"""What one file defines and imports, in the same terms for every language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pipeline.code.files import SourceFile
from pipeline.code.languages import Language
from pipeline.code.marks import TYPES, Mark, marks_in
from pipeline.code.type_names import tidy
from pipeline.code.whole import Path

ALL, DEFAULT = "*", "default"
# With one of these, a constructor's parameter is a field too.
_MAKES_A_FIELD = {"val", "var", "private", "protected", "public", "readonly"}
_MOST_MADE = 5
_INFERRED = ("", "var")
# Captures that say what a decorator of Python's does.
_FLAGS = {"computed": "property", "setter": "setter"}


class Import(NamedTuple):
    module: str
    # Empty for the module itself.
    name: str
    # Empty where it goes by the last step of its path.
    alias: str
    line: int
    is_global: bool = False
    is_dependency: bool = True


@dataclass(eq=False)
class Unit:
    """A parsed file."""

    file: SourceFile
    language: Language
    # Its family, and then the steps of its package or its path.
    namespace: Path
    has_errors: bool
    # As it says itself.
    package: str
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
    # Only set in a method.
    is_own: bool = False
    is_declared: bool = False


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
    unit = Unit(file, language, (language.family, *steps), has_errors, root["package"])
    _gather(root, unit, unit.namespace, None, set())
    return unit


def _variables(mark: Mark, unit: Unit, known: Mapping[str, list[Variable]]) -> Iterator[Variable]:
    type_, made = _type_and_maker(mark, known)
    modifiers, names = _modifiers(mark), mark.all("name")
    for name in names or ([""] if mark.kind == "parameter" else []):
        variable = Variable(tidy(name), type_, made, {*modifiers}, unit, mark.line)
        variable.is_many = "many" in mark.said or name in mark.all("array") or "vararg" in modifiers
        variable.is_optional = "optional" in mark.said or "Nullable" in modifiers
        variable.is_own = mark.kind == "own"
        yield variable


def _type_and_maker(mark: Mark, known: Mapping[str, list[Variable]]) -> tuple[str, str]:
    """One that is set to one of the `known` has its type, or that of its latest value."""
    calls = [*mark.all("made"), *(text for inner in mark.children for text in inner.all("lazily"))]
    made = tidy(max(calls, key=_names_a_class, default="") + mark["arguments"])
    if (written := tidy(mark["type"] or mark["unnamed"])) not in _INFERRED:
        return written, made
    models = [each for name in mark.all("copied") for each in known.get(name, ())[-3:]]
    if not made and models and _names_a_class(models[-1].made):
        return "", models[-1].made
    copied = next((each.type for each in models if each.type), "")
    return copied, made or (models[-1].made if models else "")


def _names_a_class(called: str) -> bool:
    return called.rpartition(".")[2].lstrip("_")[:1].isupper()


def _modifiers(mark: Mark) -> set[str]:
    """Of `@abc.abstractmethod` and `@Column(name)`, the last word before any bracket."""
    words = {t.partition("(")[0].rpartition(".")[2].strip("@ ") for t in mark.all("modifier")}
    return words | {word for flag, word in _FLAGS.items() if flag in mark.said}


def _gather(
    holder: Mark, unit: Unit, namespace: Path, outer: Definition | None, given: set[str]
) -> None:
    """`given` are modifiers that hold for all that is directly inside."""
    for mark in holder.children:
        is_member = holder.kind in (*TYPES, "statics")
        if mark.kind == "import":
            counts = holder.kind != "demo" and "global" not in mark.all("modifier")
            unit.imports += (entry._replace(is_dependency=counts) for entry in _imports(mark))
        elif mark.kind == "namespace":
            _gather(mark, unit, (*namespace, *re.findall(r"\w+", mark["name"])), None, set())
        elif mark.kind == "constants" and not outer:
            _constants(mark, unit)
        elif mark.kind in TYPES and (mark["name"] or "default" in mark.said):
            _define(mark, unit, namespace, outer, given)
        elif mark.kind == "function" or "callable" in mark.said:
            is_stray = holder.kind == "nameless" or (outer and outer.is_type and not is_member)
            if mark["name"] and not is_stray:
                _define(mark, unit, namespace, outer, given)
        else:
            _variable(mark, unit, outer, given if is_member else None, holder)
            _gather(mark, unit, namespace, outer, {"static"} if mark.kind == "statics" else set())


def _define(
    mark: Mark, unit: Unit, namespace: Path, outer: Definition | None, given: set[str]
) -> None:
    kind, modifiers = mark.kind if mark.kind in TYPES else "function", _modifiers(mark) | given
    if kind == "class":
        kind = next((word for word in ("enum", "abstract") if word in modifiers), kind)
    # What a file exports without a name goes by the file's.
    name = mark["name"].strip("`") or unit.namespace[-1]
    defined = Definition(kind, name, unit, namespace, outer, mark, modifiers)
    defined.parts, defined.literals = [defined], [tidy(text) for text in mark.all("literal")]
    unit.definitions.append(defined)
    if outer:
        outer.members.setdefault(name, []).append(defined)
    _gather(mark, unit, namespace, defined, set())
    if rest := mark["rest_name"]:
        defined.parameters.append(Variable(rest, mark["rest_type"], "", set(), unit, mark.line))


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
            _add_field(owner, variable, is_declared=bool(mark["type"]))


def _add_field(owner: Definition, new: Variable, *, is_declared: bool) -> None:
    """A declared type counts, or else the first that can be told, or each class that is made."""
    known = owner.fields.setdefault(new.name, new)
    made = [*dict.fromkeys((*known.made.split(" | "), new.made))]
    if not known.is_declared and (is_declared or not (known.type or known.made)):
        known.type, known.made, known.is_many = new.type, new.made, new.is_many
    elif not (known.type or new.type) and all(map(_names_a_class, made)):
        known.made = " | ".join(made[:_MOST_MADE])
    known.is_declared |= is_declared


def _imports(mark: Mark) -> Iterator[Import]:
    module, is_global = mark["module"] or mark["path"], "global" in mark.all("modifier")
    bindings = [child for child in mark.children if child.kind == "binding"]
    for binding in bindings:
        name = DEFAULT if "default" in binding.said else binding["name"]
        yield Import(module, name, binding["alias"] or name, binding.line)
    if "all" in mark.said:
        yield Import(module, ALL, "", mark.line, is_global)
    elif not bindings:
        # Python binds a module under its whole path.
        alias = mark["alias"] or mark["module"]
        yield Import(
            mark.all("path")[-1] if mark["path"] else module, "", alias, mark.line, is_global
        )


def _constants(block: Mark, unit: Unit) -> None:
    type_ = ""
    for constant in block.children:
        # One with no value of its own repeats the line before it.
        type_ = constant["type"] if "valued" in constant.said else type_
        unit.constants.setdefault(type_, []).extend(n for n in constant.all("name") if n != "_")
