"""A program's packages with what they use of each other, as a package or a component diagram."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator

from diagram.core.base import Evidence
from diagram.types.architecture.model import (
    ComponentDiagram,
    Connection,
    ConnectionKind,
    Group,
    PackageDiagram,
    Service,
    StructureDiagram,
)
from pipeline.code.definitions import Definition, Unit
from pipeline.code.names import Meaning
from pipeline.code.programs import Program
from pipeline.code.whole import Path, Recipe, Whole, evidence_at, id_of

# With fewer folders, they say too little, and files take their place.
_FEWEST_FOLDERS = 4
_MOST_INTERFACES = 6
_TOP = "(top level)"


def set_level(recipe: Recipe, program: Program, units: Collection[Unit], most: int) -> None:
    """The deepest at which these files make no more than `most` boxes, and at least two."""

    def paths(by_file: bool) -> set[Path]:
        spaces = ((u, namespace) for u in units if u.definitions for namespace in u.namespaces)
        return {program.path_of(*pair, by_file=by_file) for pair in spaces}

    recipe.by_file = len(paths(False)) < _FEWEST_FOLDERS
    found, recipe.depth = paths(recipe.by_file), 0
    for depth in range(1, max(map(len, found), default=0) + 1):
        count = len({path[:depth] for path in found})
        if count > most and recipe.depth:
            break
        recipe.depth = depth * (count > 1)


def structure(program: Program, recipe: Recipe, *, as_components: bool) -> Whole:
    boxes = _Boxes(program, recipe)
    diagram: StructureDiagram = ComponentDiagram() if as_components else PackageDiagram()
    diagram.title, needs = program.title, boxes.needs()
    whole = Whole(diagram, {id_of(path): path for path in sorted(boxes.found)}, program.notices)
    for id_, path in whole.paths.items():
        name, where = ".".join(path) or _TOP, boxes.found[path]
        if as_components:
            diagram.services.append(Service(id=id_, name=name, kind="component", evidence=where))
        else:
            diagram.groups.append(Group(id=id_, name=name, kind="package", evidence=where))
    for interface, providers, users in _interfaces(program, boxes.of_file) if as_components else ():
        where, home = (
            evidence_at(interface.unit.file, interface.mark.line),
            boxes.of_file(interface.unit),
        )
        whole.paths[id_ := id_of(home, interface.steps)] = home
        diagram.services.append(
            Service(id=id_, name=interface.name, kind="interface", evidence=where)
        )
        users &= boxes.found.keys()
        diagram.connections += (_line(id_of(p), id_, "provides", where) for p in sorted(providers))
        diagram.connections += (_line(id_of(u), id_, "requires", where) for u in sorted(users))
    diagram.connections += (
        _line(id_of(a), id_of(b), "dependency", needs[a, b]) for a, b in sorted(needs)
    )
    return whole


class _Boxes:
    """Those that define something. A file that only passes names on is none."""

    def __init__(self, program: Program, recipe: Recipe) -> None:
        self._program, self._recipe = program, recipe
        self.found: dict[Path, list[Evidence]] = {}
        for unit in program.units:
            if unit.definitions and self.of_file(unit) not in self.found:
                self.found[self.of_file(unit)] = evidence_at(
                    unit.file, unit.definitions[0].mark.line
                )

    def of_file(self, unit: Unit) -> Path:
        path = self._program.path_of(unit, unit.namespaces[0], by_file=self._recipe.by_file)
        return path[: self._recipe.depth]

    def needs(self) -> dict[tuple[Path, Path], list[Evidence]]:
        """Each with the first line that says so."""
        found = {}
        for unit, meaning, line in self._program.uses:
            files = (
                [meaning.unit]
                if isinstance(meaning, Definition)
                else self._program.modules.files.get(meaning, [])
            )
            for pair in ((self.of_file(unit), self.of_file(file)) for file in files[:1]):
                if pair[0] != pair[1] and pair not in found and {*pair} <= self.found.keys():
                    found[pair] = evidence_at(unit.file, line)
        return found


def _line(source: str, target: str, kind: ConnectionKind, where: list[Evidence]) -> Connection:
    return Connection(
        id=id_of(source, target, kind), source=source, target=target, kind=kind, evidence=where
    )


def _interfaces(
    program: Program, box: Callable[[Unit], Path]
) -> Iterator[tuple[Definition, set[Path], set[Path]]]:
    """The most used of those that one component implements for another."""
    providers: dict[Meaning, set[Path]] = defaultdict(set)
    for type_ in (each for each in program.types if each.kind != "interface"):
        for parent in (each for each in program.parents(type_) if each.kind == "interface"):
            providers[parent].add(box(type_.unit))
    users: dict[Definition, set[Path]] = defaultdict(set)
    for unit, meaning, _ in program.uses:
        if isinstance(meaning, Definition) and box(unit) not in providers.get(meaning, {box(unit)}):
            users[meaning].add(box(unit))
    counts = Counter({interface: len(boxes) for interface, boxes in users.items()})
    for interface, _ in counts.most_common(_MOST_INTERFACES):
        yield interface, providers[interface], users[interface]
