"""The way in. Each function takes packed files, and runs in a child process."""

from dataclasses import replace
from functools import lru_cache

from diagram.core.base import View
from diagram.core.notice import Notice, UserError
from diagram.types import Diagram, DiagramType
from diagram.types.classes.model import ClassDiagram
from pipeline.code.areas import Area, areas_of, overview
from pipeline.code.calls import CallGraph, body_of, functions_by_name
from pipeline.code.choice import Choice, Index, Read
from pipeline.code.files import SourceFile, unpacked
from pipeline.code.index import ids_by_name, index_of
from pipeline.code.packages import set_level
from pipeline.code.programs import Program
from pipeline.code.project import Project
from pipeline.code.updating import is_of, sealed, updated
from pipeline.code.whole import Recipe, Whole, left_out, recipe_of

_MOST_BOXES = {"class": 12, "package": 24, "component": 12}
# With more members in all, the picture hides parameters, and then methods.
_MANY_MEMBERS, _TOO_MANY_MEMBERS = 80, 400
_AS_MANY_CLASSES = 6
_BODIES_LENGTH = 24_000


@lru_cache(maxsize=1)
def _project(code: bytes, with_tests: bool) -> Project:
    return Project(unpacked(code), with_tests=with_tests)


def index(code: bytes, most_characters: int) -> Index:
    return index_of(_project(code, False), most_characters)


def read(code: bytes, choice: Choice, readable: int) -> Read:
    project = _project(code, choice.with_tests)
    if choice.start:
        return _bodies(project, choice.start)
    type_ = choice.type or next(iter(project.types() * (not project.is_foreign)), None)
    if not (type_ and (kind := project.kind_for(type_))):
        return Read(texts=tuple((file.path, file.text) for file in _files_for(project, choice)))
    found = _diagram(
        project, type_, Recipe(kind=kind, with_tests=choice.with_tests), choice, readable
    )
    others = [t for t in project.types() if t != type_ and project.kind_for(t) != kind]
    further = Notice(
        "These files also give other types of diagram: {types}.", types=", ".join(others)
    )
    aside = Notice(
        "Files of tests, examples and generated code are left out ({count}). Ask for them in "
        "words, or send only their folder.",
        count=project.aside,
    )
    return replace(
        found, notices=(*found.notices, *[aside] * bool(project.aside), *[further] * bool(others))
    )


def update(code: bytes, diagram: Diagram, readable: int, further: Choice | None = None) -> Read:
    """With no diagram if this is not its code."""
    recipe = recipe_of(diagram)
    project = _project(code, recipe.with_tests)
    if (kind := project.kind_for(diagram.type)) is None:
        return Read()
    if not recipe.known:
        recipe.kind = kind
        if kind == "program" and (
            diagram.type != "class" or (isinstance(diagram, ClassDiagram) and diagram.packages)
        ):
            _set_level(project, diagram.type, recipe, readable)
    whole = project.whole(diagram.type, recipe)
    if not recipe.known and len(whole.paths) <= readable:
        recipe.follows = [()]
    if not is_of(diagram, whole):
        return Read()
    new, outside = updated(
        diagram, whole, recipe, {*_chosen(whole, further).ids} if further else ()
    )
    unshown = left_out(Notice("New in the code, and outside of this selection"), outside)
    return Read(new, notices=(*unshown, *whole.notices))


def _files_for(project: Project, choice: Choice) -> list[SourceFile]:
    """Those that define what was chosen, or else all."""
    if not (choice.include and project.kind_for("class") == "program"):
        return project.files
    whole = project.whole("class", Recipe())
    sources = (e.source for id_ in _chosen(whole, choice).ids for e in whole.elements[id_].evidence)
    paths = {source.rpartition(":")[0] for source in sources}
    return [file for file in project.files if file.path in paths]


def _set_level(project: Project, type_: DiagramType, recipe: Recipe, readable: int) -> None:
    program = project.program
    units = {t.unit for t in program.types} if type_ == "class" else program.units
    set_level(recipe, program, units, _MOST_BOXES[type_])
    if type_ == "class" and recipe.by_file and len(program.types) <= readable:
        recipe.by_file = False


def _diagram(
    project: Project, type_: DiagramType, recipe: Recipe, choice: Choice, readable: int
) -> Read:
    is_classes = recipe.kind == "program" and type_ == "class"
    if recipe.kind == "program" and not is_classes:
        # To choose among packages, or to see all, they are taken one by one.
        is_fine = choice.include or choice.exclude or choice.area == 0
        set_level(
            recipe, project.program, project.program.units, 10**6 if is_fine else _MOST_BOXES[type_]
        )
    whole = project.whole(type_, recipe)
    areas, notices = areas_of(whole, readable), []
    if (choice.area or 0) >= len(areas):
        raise UserError(
            Notice(
                "There is no area {number}; the code has {count}.",
                number=choice.area or 0,
                count=len(areas) - 1,
            )
        )
    area = _chosen(whole, choice, areas[choice.area or 0])
    ids, recipe.follows = area.ids, area.paths
    if choice.area != 0 and len(ids) > readable * (1 if area in areas else 2):
        ids = overview(whole, ids, area.parts, readable)
        recipe.follows, recipe.with_members = [], False
        notices.append(
            Notice(
                "This is an overview: the {shown} most connected of {count} elements. `focus NAME` "
                "shows one with its neighbours.",
                shown=len(ids),
                count=len(area.ids),
            )
        )
    if is_classes:
        whole = _boxed(project, whole, ids, recipe, is_large=bool(areas[1:]))
    diagram = whole.cut(ids, with_members=recipe.with_members)
    diagram.title = ": ".join(filter(None, (diagram.title, area.title)))
    notices += _with_fitting_view(diagram) if isinstance(diagram, ClassDiagram) else ()
    offered = {
        a.number: a.title
        for a in (*area.parts, *areas[0].parts, areas[0])
        if areas[1:] and a.number != choice.area
    }
    return Read(
        sealed(diagram, whole, recipe), (), (*notices, *whole.notices), tuple(offered.items())
    )


def _chosen(whole: Whole, choice: Choice, area: Area | None = None) -> Area:
    area = area or Area("", [*whole.paths], [()])
    if not (choice.include or choice.exclude):
        return area
    known = ids_by_name(whole)
    named, unwanted = (
        [i for n in names for i in known.get(n.lower(), ())]
        for names in (choice.include, choice.exclude)
    )
    near = [other for id_ in named for other in whole.neighbours[id_]] * choice.with_neighbours
    wanted = {*named, *near} if choice.include else {*area.ids}
    wanted -= {*unwanted}
    ids = [id_ for id_ in area.ids if id_ in wanted]
    if not ids:
        raise UserError(Notice("Nothing in the code fits these words. Name a class or a package."))
    # A package that is there in full stays so.
    partial = {path for id_, path in whole.paths.items() if id_ not in wanted}
    above = {path[:length] for path in partial for length in range(len(path) + 1)}
    paths = sorted({whole.paths[id_] for id_ in ids} - above)
    return Area(", ".join(choice.include[:3]) * choice.with_neighbours, ids, paths)


def _boxed(
    project: Project, whole: Whole, ids: list[str], recipe: Recipe, *, is_large: bool
) -> Whole:
    """In packages of the depth that suits these classes."""
    program, shown = project.program, {*ids}
    units = {t.unit for t, id_ in zip(program.types, whole.paths, strict=True) if id_ in shown}
    set_level(recipe, program, units, _MOST_BOXES["class"])
    recipe.by_file &= is_large and not recipe.with_members
    if (
        len(
            {
                program.path_of(u, u.namespaces[0], by_file=recipe.by_file)[: recipe.depth]
                for u in units
            }
        )
        == 1
    ):
        recipe.depth = 0
    return project.whole("class", recipe) if recipe.depth else whole


def _with_fitting_view(diagram: ClassDiagram) -> list[Notice]:
    counts = [len(each.attributes) + len(each.methods) for each in diagram.classes]
    parameters = sum(len(method.parameters) for each in diagram.classes for method in each.methods)
    # One tall class makes a picture as large as many small ones do.
    count = max(sum(counts), _AS_MANY_CLASSES * max(counts) * (max(counts) > _MANY_MEMBERS / 2))
    if count + parameters / 2 <= _MANY_MEMBERS or not any(each.methods for each in diagram.classes):
        return []
    diagram.style.view = View(parameter_details=False, methods=count <= _TOO_MANY_MEMBERS)
    return [
        Notice(
            "There are many members, so the picture hides details. In a chat, `view all` shows "
            "them."
        )
    ]


def _bodies(project: Project, start: str) -> Read:
    program = Program(project.files, with_calls=True)
    texts, unread, room = list[tuple[str, str]](), [], _BODIES_LENGTH
    for function in CallGraph(program).reached(functions_by_name(program)[start]):
        name, body = ".".join(function.steps), body_of(function)
        if len(body) <= room or not texts:
            texts.append(
                (function.unit.file.path, f"{name}, from line {function.mark.line}:\n{body}")
            )
            room -= len(body)
        else:
            unread.append(name)
    read = left_out(Notice("Functions that I read"), [text.partition(",")[0] for _, text in texts])
    return Read(
        texts=tuple(texts),
        notices=(*read, *left_out(Notice("Functions further down, which I did not read"), unread)),
    )
