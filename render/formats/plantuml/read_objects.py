"""PlantUML object diagrams, whose syntax is that of classes."""

import re
from collections import defaultdict

from diagram.types import Diagram
from diagram.types.classes.model import ClassDiagram, Relation, UmlClass
from diagram.types.objects import Object, ObjectDiagram, ObjectLink
from render.formats.plantuml.read_classes import SEPARATOR, ClassReader
from render.formats.textual.lines import Line, Misfit
from render.formats.textual.log import Log


class ObjectReader(ClassReader):
    """Among classes, or with inheritance, objects are left to the reader of classes."""

    needs = re.compile(r"(?i:object|map) [\w\"]")

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self._slots: dict[str, list[str]] = defaultdict(list)

    def _set_kind(self, declared: UmlClass, keyword: str) -> None:
        if keyword not in ("object", "map"):
            raise Misfit(self.log.line)

    def _member(self, owner: UmlClass, text: str) -> None:
        if not SEPARATOR.fullmatch(text) and (slot := self.text(text.replace(" => ", " = ", 1))):
            self._slots[owner.id].append(slot)

    def finish(self) -> Diagram:
        classes = super().finish()
        assert isinstance(classes, ClassDiagram)
        if classes.packages or classes.nary_associations or classes.constraints:
            raise Misfit(self.log.line)
        objects, links = map(self._object, classes.classes), map(self._link, classes.relations)
        return ObjectDiagram(objects=list(objects), links=list(links), **self.draft.common())

    def _object(self, box: UmlClass) -> Object:
        name, _, class_name = (part.strip() for part in box.name.partition(":"))
        if box.stereotype and class_name:
            self.log.simplified(f"<<{box.stereotype}>>")
        return Object(
            id=box.id,
            name=name or class_name or box.name,
            class_name=class_name or box.stereotype,
            slots=self._slots[box.id],
            anonymous=not name,
        )

    def _link(self, relation: Relation) -> ObjectLink:
        if relation.kind in ("inheritance", "realization") or relation.association_class:
            raise Misfit(self.log.line)
        if relation.navigable == "both":
            self.log.simplified("<-->")
        own = relation.model_dump(include=set(ObjectLink.model_fields))
        for end in ("source", "target"):
            words = getattr(relation, f"{end}_multiplicity"), own[f"{end}_role"]
            own[f"{end}_role"] = " ".join(filter(None, words))
        return ObjectLink(**own, directed=relation.navigable == "target")
