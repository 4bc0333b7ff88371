"""The names in a code base: listed for a model to choose from, and looked up again."""

from collections import defaultdict
from collections.abc import Iterable

from pipeline.code.calls import functions_by_name
from pipeline.code.choice import Index
from pipeline.code.project import Project
from pipeline.code.whole import Recipe, Whole

_MOST_FUNCTIONS = 80


def index_of(project: Project, most_characters: int) -> Index:
    types = project.types()
    kinds = {project.kind_for(type_): type_ for type_ in reversed(types)}
    wholes = [
        project.whole(t, Recipe(kind=kind, depth=99, by_file=True))
        for kind, t in kinds.items()
        if kind
    ]
    has_program = "program" in kinds
    room = most_characters * 2 // 3 // max(len(wholes), 1)
    parts = [_listed(whole, room) for whole in reversed(wholes)]
    if has_program:
        parts.append(_functions(project, most_characters - sum(map(len, parts))))
    if project.aside:
        parts.append(f"Not listed: {project.aside} files of tests, examples and generated code.")
    names = {name for whole in wholes for name in ids_by_name(whole)}
    if has_program and "package" in types:
        names |= {*ids_by_name(project.whole("package", Recipe(depth=99, by_file=True)))}
    functions = functions_by_name(project.program) if has_program else {}
    single = (
        name for name, found in functions.items() if len({(f.unit, f.outer) for f in found}) == 1
    )
    return Index(
        tuple(types),
        "\n\n".join(parts),
        frozenset(names),
        frozenset(single),
        sum(len(file.text) for file in project.files),
    )


def ids_by_name(whole: Whole) -> dict[str, list[str]]:
    """By each name, each path above it, and both together, in lower case."""
    found = defaultdict(list)
    for id_, path in whole.paths.items():
        name = whole.elements[id_].name
        keys = {
            name,
            ".".join((*path, name)),
            *(".".join(path[:n]) for n in range(1, len(path) + 1)),
        }
        for key in {key.lower() for key in keys}:
            found[key].append(id_)
    return found


def _listed(whole: Whole, room: int) -> str:
    """The most connected elements, under their paths."""
    parents = defaultdict(list)
    for line in whole.lines:
        if getattr(line, "kind", "") in ("inheritance", "realization"):
            parents[line.source].append(whole.elements[line.target].name)
    entries = {
        id_: whole.elements[id_].name + f"({', '.join(parents[id_])})" * bool(parents[id_])
        for id_ in whole.ranked(whole.paths)
    }
    head = f"The elements of the {whole.diagram.type} diagram, by package, with their parents:"
    return _grouped(
        head, ((".".join(whole.paths[id_]), text) for id_, text in entries.items()), room
    )


def _functions(project: Project, room: int) -> str:
    program = project.program
    found = [f for unit in program.units for f in unit.definitions if not f.is_type]
    found = [f for f in found if not (f.outer and not f.outer.is_type) and f.name[:1] not in "_#"]
    found.sort(key=lambda f: -program.popularity[f.outer or f])
    owners = (f.outer.name if f.outer else f.namespace[-1] for f in found)
    pairs = dict.fromkeys(zip(owners, (f.name for f in found), strict=True))
    return _grouped("Functions, by class or module:", pairs, room, _MOST_FUNCTIONS)


def _grouped(head: str, entries: Iterable[tuple[str, str]], room: int, most: int = 10**6) -> str:
    groups: dict[str, list[str]] = defaultdict(list)
    unlisted = 0
    for group, entry in entries:
        cost = len(entry) + 2 + (len(group) + 2) * (group not in groups)
        if cost <= room and len(groups.get(group, ())) < most:
            room -= cost
            groups[group].append(entry)
        else:
            unlisted += 1
    lines = (
        f"{group or '(top level)'}: {', '.join(names)}" for group, names in sorted(groups.items())
    )
    return "\n".join((head, *lines, *[f"… and {unlisted} more."] * bool(unlisted)))
