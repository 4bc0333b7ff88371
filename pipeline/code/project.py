"""A code base, and the diagrams that it gives with no model."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from diagram.core.notice import Notice
from diagram.types import DiagramType
from pipeline.code.classes import class_diagram
from pipeline.code.files import Kind, SourceFile
from pipeline.code.packages import structure
from pipeline.code.programs import Program
from pipeline.code.whole import Recipe, Whole, left_out

# What each type is made from. Of all that there is, the first is drawn unless another is asked for.
SOURCES: tuple[tuple[DiagramType, Kind], ...] = (
    ("class", "program"),
    ("er", "sql"),
    ("class", "schema"),
    ("deployment", "kubernetes"),
    ("architecture", "compose"),
    ("package", "program"),
    ("component", "program"),
    ("deployment", "compose"),
    ("architecture", "kubernetes"),
)


class Project:
    def __init__(self, files: Sequence[SourceFile], *, with_tests: bool) -> None:
        has_own = any(not file.is_aside and file.kind != "text" for file in files)
        self.files = [file for file in files if with_tests or not (file.is_aside and has_own)]
        self.aside = len(files) - len(self.files)
        self._counts = Counter(file.kind for file in self.files)
        self._schemas: dict[tuple[DiagramType, Kind], Whole] = {}

    @cached_property
    def program(self) -> Program:
        return Program(self.files)

    @property
    def is_foreign(self) -> bool:
        """Whether most of it is in languages that we do not parse."""
        return self._counts["other"] > self._counts["program"]

    def kind_for(self, type_: DiagramType) -> Kind | None:
        return next((k for t, k in SOURCES if t == type_ and self._gives(t, k)), None)

    def types(self) -> list[DiagramType]:
        return [*dict.fromkeys(type_ for type_, kind in SOURCES if self._gives(type_, kind))]

    def whole(self, type_: DiagramType, recipe: Recipe) -> Whole:
        if recipe.kind != "program":
            return self._schema(type_, recipe.kind)
        if type_ == "class":
            whole = class_diagram(self.program, recipe)
        else:
            whole = structure(self.program, recipe, as_components=type_ == "component")
        others = [file.path for file in self.files if file.kind == "other"]
        whole.notices += left_out(Notice("Files in other languages, which are left out"), others)
        return whole

    def _gives(self, type_: DiagramType, kind: Kind) -> bool:
        if not self._counts[kind] or (kind == "program" and self.is_foreign):
            return False
        if kind != "program":
            return bool(self._schema(type_, kind).paths)
        if type_ == "class":
            return bool(self.program.types)
        return len({unit.namespaces[0] for unit in self.program.units if unit.definitions}) > 1

    def _schema(self, type_: DiagramType, kind: Kind) -> Whole:
        """Their libraries are slow to import, and most code needs none of them."""
        if (type_, kind) not in self._schemas:
            files = [file for file in self.files if file.kind == kind]
            if kind == "sql":
                from pipeline.code.schemas.sql import er_diagram

                whole = er_diagram(files)
            elif kind == "schema":
                from pipeline.code.schemas.json_schema import schema_diagram

                whole = schema_diagram(files)
            else:
                from pipeline.code.schemas import compose, kubernetes

                read = (
                    compose.compose_diagram if kind == "compose" else kubernetes.kubernetes_diagram
                )
                whole = read(files, as_deployment=type_ == "deployment")
            self._schemas[type_, kind] = whole
        return self._schemas[type_, kind]
