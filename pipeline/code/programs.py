"""The parsed files of a program: where each thing stands, and what uses what."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from diagram.core.notice import Notice
from pipeline.code.definitions import Definition, Unit, Variable, read_unit
from pipeline.code.files import SourceFile
from pipeline.code.languages import language_of
from pipeline.code.modules import Modules
from pipeline.code.names import Meaning, Names
from pipeline.code.type_names import Held, base_name, held_by, tidy
from pipeline.code.whole import Path, left_out, shared_start

# The share of all definitions that makes a family of languages the main one.
_MAIN = 0.8
# What uses something, what it uses, and the line that says so.
Use = tuple[Unit, Meaning, int]


class Program:
    def __init__(self, files: Sequence[SourceFile], *, with_calls: bool = False) -> None:
        self.units: list[Unit] = []
        self._too_deep: list[str] = []
        for file in files:
            try:
                if language := language_of(file.path):
                    self.units.append(read_unit(file, language, with_calls=with_calls))
            except RecursionError:
                self._too_deep.append(file.path)
        self.modules = Modules(self.units, files)
        self.names = Names(self.units, self.modules)
        # A mere new name for a number or a list is no class, unless it has methods.
        self.types = [
            t for t in self.names.types if "plain" not in t.mark.said or t.members or t.literals
        ]
        self._drawn = set(self.types)
        packages: dict[str, list[Path]] = {}
        for unit in self.units:
            for namespace in unit.namespaces * bool(unit.definitions):
                packages.setdefault(namespace[0], []).append(_package(unit, namespace))
        sizes = Counter(unit.namespace[0] for unit in self.units for _ in unit.definitions)
        # Beside it, the others stand in a package each.
        self._main = next((f for f, size in sizes.items() if size > _MAIN * sizes.total()), "")
        self._roots: dict[str, Path] = {
            family: shared_start([p for p in paths if p[1:]] or paths)
            for family, paths in packages.items()
        }

    @property
    def unread(self) -> list[str]:
        return [unit.file.text for unit in self.units if unit.has_errors]

    @property
    def notices(self) -> list[Notice]:
        """Complete only once the names have been looked up."""
        broken = [*(unit.file.path for unit in self.units if unit.has_errors), *self._too_deep]
        return [
            *left_out(
                Notice("Files with syntax that I cannot read, so parts may be missing"), broken
            ),
            *left_out(
                Notice("Names that could mean several classes, and so have no line"),
                sorted(self.names.ambiguous),
            ),
        ]

    def path_of(self, unit: Unit, namespace: Path, *, by_file: bool) -> Path:
        """Below what all of its language's files share, so the name of a checkout is no part."""
        root = self._roots.get(namespace[0], namespace[:1])
        steps = (namespace if by_file else _package(unit, namespace))[len(root) :]
        return steps if namespace[0] == self._main else (root[-1] if root[2:] else root[0], *steps)

    @property
    def title(self) -> str:
        """The package that holds it all, or else the folder."""
        (family, *steps), *others = self._roots.values() or [("",)]
        if others or not (steps and self.units):
            return ""
        is_package = family == "python" or self.units[0].language.namespace == "declared"
        return steps[-1] if is_package else steps[0]

    def type_of(self, variable: Variable, owner: Definition) -> tuple[str, Unit | None]:
        """As it is written, also as the result of the function that makes it, and where that is."""
        holder, _, name = variable.made.rpartition(".")
        if variable.type or not name:
            return variable.type, None
        is_own = holder in ("self", "this") and owner.is_type
        makers = (
            self.names.inside(owner, name)
            if is_own
            else self.names.meanings(variable.made, variable.unit, owner)
        )
        function = next((m for m in makers if isinstance(m, Definition) and not m.is_type), None)
        return (tidy(function.mark["returns"]), function.unit) if function else ("", None)

    def held(self, variable: Variable, owner: Definition) -> list[tuple[Definition, str]]:
        """Our types that it holds, each with its multiplicity."""
        count = "*" if variable.is_many else "0..1" if variable.is_optional else "1"
        written, where = self.type_of(variable, owner)
        # Django names a class's own type so.
        text = owner.name if written == "self" else written or variable.made

        def own(held: Held) -> Definition | None:
            return self.names.type_named(held, where or variable.unit, owner)

        found = ((own(held), held.multiplicity) for held in held_by(text, count, own))
        return [(type_, count) for type_, count in found if type_ in self._drawn]

    def parents(self, child: Definition) -> list[Definition]:
        declared = [parent for parent in self.names.parents(child) if parent in self._drawn]
        return [*dict.fromkeys((*declared, *self._implemented.get(child, ())))]

    @cached_property
    def uses(self) -> list[Use]:
        """By imports, bases, and the types of fields, parameters and results."""
        names, found = self.names, list[Use]()
        for unit in self.units:
            for entry in (each for each in unit.imports if each.is_dependency):
                found += ((unit, meaning, entry.line) for meaning in names.imported(unit, entry))
            for defined in unit.definitions:
                types = (names.type_named(held, unit, defined) for held in _mentioned(defined))
                found += ((unit, type_, defined.mark.line) for type_ in types if type_)
        return found

    @cached_property
    def popularity(self) -> Counter[Meaning]:
        """By how many other files each thing is used."""
        pairs = {(u, m) for u, m, _ in self.uses if not (isinstance(m, Definition) and m.unit is u)}
        return Counter(meaning for _, meaning in pairs)

    @cached_property
    def _implemented(self) -> dict[Definition, list[Definition]]:
        """The interfaces whose methods a type has, where that is all it takes."""
        types = [each for each in self.types if each.unit.language.is_structural]
        methods = {
            t: {_signature(m) for up in self.names.lineage(t) for m in up.methods()} for t in types
        }
        having: dict[Path, list[Definition]] = {}
        for type_ in (each for each in types if each.kind != "interface"):
            for signature in methods[type_]:
                having.setdefault(signature, []).append(type_)
        found: dict[Definition, list[Definition]] = {}
        for wanted in (each for each in types if each.kind == "interface" and methods[each]):
            # An interface from elsewhere inside it has methods that we do not know.
            if all(
                len(i.mark.all("base")) == len(self.names.parents(i))
                for i in self.names.lineage(wanted)
            ):
                rarest = min((having.get(each, []) for each in methods[wanted]), key=len)
                for type_ in (each for each in rarest if methods[wanted] <= methods[each]):
                    found.setdefault(type_, []).append(wanted)
        return found


def _package(unit: Unit, namespace: Path) -> Path:
    return (namespace[0], *unit.path[:-1]) if unit.language.namespace == "file" else namespace


def _mentioned(defined: Definition) -> Iterator[Held]:
    yield from map(base_name, defined.mark.all("base"))
    variables = (*defined.fields.values(), *defined.parameters)
    made = (text for mark in defined.mark.children for text in (mark["made"], mark["type"]))
    for text in {tidy(defined.mark["returns"]), *(v.type for v in variables), *made} - {""}:
        yield from held_by(text)


def _signature(method: Definition) -> Path:
    """Without the names of packages, which differ from file to file."""
    given = (parameter.type + "..." * parameter.is_many for parameter in method.parameters)
    types = (t.replace("interface{}", "any") for t in (*given, tidy(method.mark["returns"])))
    return method.name, *(re.sub(r"\w+\.(?!\.)|(?<=[(,]) ?\w+ (?=\S)|[() ]", "", t) for t in types)
