"""What a name means where it is written, across files. What is ambiguous means nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pipeline.code.definitions import ALL, DEFAULT, Definition, Import, Unit
from pipeline.code.modules import Modules, nearest
from pipeline.code.type_names import Held, base_name
from pipeline.code.whole import Path

# A definition, or a namespace.
Meaning = Definition | Path
# Declarations with one of these words are parts of one type, wherever they stand.
_IN_PARTS = {"partial", "expect", "actual"}


class Names:
    def __init__(self, units: Sequence[Unit], modules: Modules) -> None:
        self._modules = modules
        self.types: list[Definition] = []
        # The names that could mean several things.
        self.ambiguous: set[str] = set()
        self._defined: dict[tuple[Path, str], list[Definition]] = defaultdict(list)
        self._stars: dict[Unit, dict[str, list[Path]]] = {}
        self._bindings: dict[Unit, dict[str, list[Import]]] = {}
        self._global = [(u, i) for u in units for i in u.imports if i.is_global]
        self._found: dict[tuple[Unit, Path, str], list[Meaning]] = {}
        self._exported: dict[tuple[Path, str], list[Meaning]] = {}
        self._parents: dict[Definition, list[Definition]] = {}
        for unit in units:
            self._enter(unit)
        for unit in units:
            self._attach(unit)
        for type_ in (each for each in self.types if each.unit.language.kinds):
            self._settle_kind(type_)

    def type_named(self, held: Held, unit: Unit, where: Definition) -> Definition | None:
        found = [m for m in self.meanings(held.name, unit, where) if _is_type(m)]
        return self._only(held, found, unit)

    def parents(self, child: Definition) -> list[Definition]:
        if child not in self._parents:
            self._parents[child] = []
            for part in child.parts:
                for base in map(base_name, part.mark.all("base")):
                    meanings = self.meanings(base.name, part.unit, part, but=child)
                    parent = self._only(base, [m for m in meanings if _is_type(m)], part.unit)
                    if parent and parent not in self._parents[child]:
                        self._parents[child].append(parent)
        return self._parents[child]

    def lineage(self, child: Definition) -> list[Definition]:
        """Itself, and then its ancestors."""
        line = [child]
        for each in line:
            line += [parent for parent in self.parents(each) if parent not in line]
        return line

    def meanings(
        self, name: str, unit: Unit, where: Definition, but: Definition | None = None
    ) -> list[Meaning]:
        """With `but`, the name is one of its bases, and so is read outside of it."""
        first, *rest = name.split(".")
        holder = where.outer if but else where
        while holder and not self._member_types(holder, first, but):
            if first in holder.mark.all("generic"):
                return []
            holder = holder.outer
        if holder:
            return self._follow([*self._member_types(holder, first, but)], rest)
        bound = self._bindings[unit]
        prefixes = (".".join([first, *rest[:count]]) for count in range(len(rest), 0, -1))
        if dotted := next((prefix for prefix in prefixes if prefix in bound), ""):
            first, rest = dotted, rest[dotted.count(".") :]
        key = unit, where.namespace, first
        if but and but.name == first:
            return self._follow(self._visible(*key, but), rest)
        if key not in self._found:
            self._found[key] = self._visible(*key, None)
        return self._follow(self._found[key], rest)

    def inside(self, holder: Meaning, name: str) -> list[Meaning]:
        if isinstance(holder, Definition):
            named = (each.members.get(name) for each in self.lineage(holder))
            return [*next(filter(None, named), ())]
        if (holder, name) not in self._exported:
            self._exported[holder, name] = self._in_namespace(holder, name, set())
        return self._exported[holder, name]

    def imported(self, unit: Unit, entry: Import) -> list[Meaning]:
        return self._imported(unit, entry, set())

    def _enter(self, unit: Unit) -> None:
        self._bindings[unit] = defaultdict(list)
        for entry in unit.imports:
            self._bindings[unit][self._bound_name(unit, entry)].append(entry)
        for defined in unit.definitions:
            outer, name = defined.outer, defined.name
            namesakes = outer.members[name] if outer else self._defined[defined.namespace, name]
            whole = next((d for d in namesakes if d is defined or _are_one(d, defined)), defined)
            if whole is not defined:
                _merge(whole, defined)
                namesakes[:] = [each for each in namesakes if each is not defined]
            elif not (outer or defined.receiver):
                namesakes.append(defined)
            if whole is defined and defined.is_type:
                self.types.append(defined)

    def _bound_name(self, unit: Unit, entry: Import) -> str:
        if entry.name == ALL or entry.alias:
            return entry.alias or ALL
        # A folder's package says its own name.
        modules = (
            self._modules.named(unit, entry.module) if unit.language.namespace == "folder" else ()
        )
        said = (file.package for module in modules for file in self._modules.files.get(module, ()))
        return next(said, re.split(r"[/.]", entry.module)[-1])

    def _settle_kind(self, type_: Definition) -> None:
        """By its bases from a library. Only being an enumeration is passed on."""
        kinds = type_.unit.language.kinds
        for each in self.lineage(type_):
            own = {parent.name for parent in self.parents(each)}
            bases = {base_name(base).name.rpartition(".")[2] for base in each.mark.all("base")}
            for kind in filter(None, map(kinds.get, sorted(bases - own | each.modifiers))):
                if type_.kind != "enum" and (each is type_ or kind == "enum"):
                    type_.kind = kind
        if type_.kind == "enum":
            # Its literals are written as fields.
            names = [m["name"] for m in type_.mark.children if m.kind == "variable"]
            type_.literals = [name for name in names if name[:1] != "_"]
            type_.fields = {k: v for k, v in type_.fields.items() if k not in {*type_.literals}}

    def _attach(self, unit: Unit) -> None:
        """Methods and constants that stand outside their type."""
        for method in unit.definitions:
            for held in [base_name(method.receiver.type)] if method.receiver else ():
                for owner in self._defined.get((unit.namespace, held.name), ())[:1]:
                    method.outer = owner
                    owner.members.setdefault(method.name, []).append(method)
        for name, literals in unit.constants.items():
            for owner in self._defined.get((unit.namespace, name), ())[:1]:
                owner.kind, owner.literals = "enum", [*owner.literals, *literals]

    def _member_types(
        self, holder: Definition, name: str, but: Definition | None
    ) -> list[Definition]:
        """A method does not hide a type of its name. Java's nested types are inherited."""
        inherits = holder.is_type and holder.unit.language.is_like_java
        named = (
            each.members.get(name, ()) for each in (self.lineage(holder) if inherits else [holder])
        )
        return [
            d for ds in named for d in ds if d is not but and (d.is_type or not holder.is_type)
        ][:1]

    def _visible(
        self, unit: Unit, namespace: Path, name: str, but: Definition | None
    ) -> list[Meaning]:
        """At the top of a file, by the nearest rule that knows the name."""
        language, bound = unit.language, self._bindings[unit]
        beside = [d for d in self._defined.get((namespace, name), ()) if d is not but]
        if any(part.unit is unit for d in beside for part in d.parts):
            return [*beside]
        if name in bound:
            return _distinct(m for entry in bound[name] for m in self.imported(unit, entry))
        if beside:
            return [*beside]
        for length in range(len(namespace), 1, -1) if language.sees_outer_packages else ():
            if found := [m for m in self.inside(namespace[:length], name) if m is not but]:
                return found
        everywhere = [(u, e) for u, e in self._global if u.language is language and e.name == ALL]
        wild = (
            meaning
            for file, entry in (*((unit, e) for e in bound.get(ALL, ())), *everywhere)
            for holder in self.imported(file, entry)
            for meaning in self.inside(holder, name)
            if meaning is not but and (isinstance(meaning, Definition) or language.index)
        )
        is_rooted = language.namespace == "declared"
        return _distinct(wild) or [
            m for m in self.inside(namespace[:1], name) if is_rooted and m is not but
        ]

    def _follow(self, meanings: list[Meaning], steps: Iterable[str]) -> list[Meaning]:
        for step in steps:
            meanings = _distinct(m for holder in meanings for m in self.inside(holder, step))
        return meanings

    def _in_namespace(
        self, namespace: Path, name: str, seen: set[tuple[Path, str]]
    ) -> list[Meaning]:
        """What is defined there, or else what a file passes on from its own imports."""
        if found := self._defined.get((namespace, name)):
            return [*found]
        passed: list[Meaning] = []
        files = self._modules.files.get(namespace, ())
        if (namespace, name) not in seen and files and files[0].language.namespace == "file":
            seen.add((namespace, name))
            for unit in files:
                bound = self._bindings[unit]
                passed += (m for e in bound.get(name, ()) for m in self._imported(unit, e, seen))
                for module in self._by_star(unit).get(name, ()) if name not in bound else ():
                    passed += self._in_namespace(module, name, seen)
        inner = (*namespace, name)
        return _distinct(passed) or ([inner] if inner in self._modules.namespaces else [])

    def _by_star(self, unit: Unit) -> dict[str, list[Path]]:
        """For each name that its imports of everything bring, where that is defined or imported."""
        if unit not in self._stars:
            found = self._stars[unit] = defaultdict(list)
            files, seen = [unit], {unit}
            for file in files:
                entries = self._bindings[file].get(ALL, ())
                for module in (m for e in entries for m in self._modules.named(file, e.module)):
                    for other in (u for u in self._modules.files.get(module, ()) if u not in seen):
                        seen.add(other)
                        files.append(other)
                        for name in {*self._bindings[other], *(d.name for d in other.definitions)}:
                            found[name].append(module)
        return self._stars[unit]

    def _imported(self, unit: Unit, entry: Import, seen: set[tuple[Path, str]]) -> list[Meaning]:
        if unit.language.namespace == "declared":
            return self._follow([unit.namespace[:1]], base_name(entry.module).name.split("."))
        modules = self._modules.named(unit, entry.module)
        if entry.name in ("", ALL):
            return [*modules]
        if entry.name == DEFAULT:
            return [m for module in modules for m in self._default(module, entry.alias, seen)]
        return [m for module in modules for m in self._in_namespace(module, entry.name, seen)]

    def _default(self, module: Path, alias: str, seen: set[tuple[Path, str]]) -> list[Meaning]:
        """It is mostly imported under its own name, or is its file's only class."""
        defined = (d for unit in self._modules.files.get(module, ()) for d in unit.definitions)
        classes: list[Meaning] = [d for d in defined if d.kind in ("class", "abstract")]
        return self._in_namespace(module, alias, seen) or classes * (len(classes) == 1) or [module]

    def _only(self, held: Held, found: Sequence[Meaning], unit: Unit) -> Definition | None:
        types = [each for each in found if isinstance(each, Definition)]
        if types[1:]:
            types = [t for t in types if len(t.mark.all("generic")) == held.arity] or types
        if len({each.namespace for each in types}) == 1:
            near = nearest([each.unit.path for each in types], unit.path)
            types = [each for each in types if each.unit.path in near]
        if types[1:]:
            self.ambiguous.add(held.name)
        return types[0] if len(types) == 1 else None


def _is_type(meaning: Meaning) -> bool:
    return isinstance(meaning, Definition) and meaning.is_type


def _distinct(meanings: Iterable[Meaning]) -> list[Meaning]:
    return list(dict.fromkeys(meanings))


def _are_one(first: Definition, second: Definition) -> bool:
    """As the two branches of an `if` are, or files for two platforms."""
    is_beside = first.unit.path[:-1] == second.unit.path[:-1]
    is_together = is_beside or first.outer or first.modifiers & _IN_PARTS
    is_alike = len(first.mark.all("generic")) == len(second.mark.all("generic"))
    return first.is_type and second.is_type and is_alike and bool(is_together)


def _merge(whole: Definition, part: Definition) -> None:
    whole.parts.append(part)
    if part.kind != "interface" and whole.kind in ("class", "interface"):
        whole.kind = part.kind
    whole.fields |= {name: each for name, each in part.fields.items() if name not in whole.fields}
    whole.literals += [name for name in part.literals if name not in whole.literals]
    for name, members in part.members.items():
        whole.members.setdefault(name, []).extend(members)
        for member in members:
            member.outer = whole
