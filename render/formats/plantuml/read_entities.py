"""PlantUML's entities with crow's feet, whose syntax is that of classes."""

import re
from collections import defaultdict
from typing import get_args

from diagram.types import Diagram
from diagram.types.classes.model import ClassDiagram, Relation, UmlClass
from diagram.types.er import Cardinality, Column, Entity, ErDiagram, Relationship
from render.formats.plantuml.read_classes import SEPARATOR, ClassReader
from render.formats.textual.columns import read_column
from render.formats.textual.lines import Line, Misfit
from render.formats.textual.log import Log
from render.formats.textual.reader import Statement

_MEANT: dict[str | None, Cardinality] = {each: each for each in get_args(Cardinality)}
_MEANT |= {"*": "0..*", "1..1": "1"}


class EntityReader(ClassReader):
    """What an ER diagram has no place for, such as a package, makes it a class diagram."""

    needs = re.compile(r"[^:]*?(?:[|}][|o]|\})[-.]|[^:]*?[-.](?:[|o][|{]|\{)")

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self._columns: dict[str, list[Column]] = defaultdict(list)
        self._dashed: set[int] = set()

    def _member(self, owner: UmlClass, text: str) -> None:
        columns = self._columns[owner.id]
        if SEPARATOR.fullmatch(text):
            # What stands above the first rule identifies it, unless a key is marked.
            if all(column.not_null for column in columns) and not any(
                c.primary_key for c in columns
            ):
                for key in columns:
                    key.primary_key, key.not_null = True, False
        elif re.search(r"\w\(\)", text.partition(":")[0]):
            raise Misfit(self.log.line)
        elif column := read_column(text, self.text):
            column.not_null &= not column.primary_key
            columns.append(column)

    def _relation(self, left: str, right: str, statement: Statement) -> None:
        super()._relation(left, right, statement)
        if "." in statement["ARROW"]:
            self._dashed.add(len(self.draft.relations) - 1)

    def finish(self) -> Diagram:
        classes = super().finish()
        assert isinstance(classes, ClassDiagram)
        if classes.packages or any(each.kind != "class" for each in classes.classes):
            raise Misfit(self.log.line)
        said = (word for each in classes.classes for word in each.stereotype.split(", "))
        for word in (word for word in said if word not in ("", "entity", "table")):
            self.log.simplified(f"<<{word}>>")
        for rule in classes.constraints:
            self.log.simplified(f"{{{rule.text}}}")
        return ErDiagram(
            entities=[
                Entity(id=each.id, name=each.name, attributes=self._columns[each.id])
                for each in classes.classes
            ],
            relationships=[self._link(*entry) for entry in enumerate(classes.relations)],
            **self.draft.common(),
        )

    def _link(self, number: int, line: Relation) -> Relationship:
        # An end with no foot is one, as in `A --{ B`.
        near, far = (
            _MEANT.get(m or "1") for m in (line.source_multiplicity, line.target_multiplicity)
        )
        is_bare = not (line.source_multiplicity or line.target_multiplicity)
        if not (near and far) or is_bare or line.kind != "association" or line.association_class:
            raise Misfit(self.log.line)
        ends = line.source, line.target
        if line.reading == "backward":
            ends, near, far = ends[::-1], far, near
        return Relationship(
            source=ends[0],
            target=ends[1],
            source_multiplicity=near,
            target_multiplicity=far,
            label=line.label,
            dashed=number in self._dashed,
        )
