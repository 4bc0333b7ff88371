"""Object diagrams as PlantUML."""

from diagram.types.objects import ObjectDiagram
from render.formats.plantuml.text import escape, quote
from render.formats.plantuml.writer import PlantUmlWriter, label

_ARROWS = {"association": "--", "aggregation": "o--", "composition": "*--", "dependency": "..>"}
_MARKS = {"forward": ">", "backward": "<", "none": ""}


class ObjectWriter(PlantUmlWriter[ObjectDiagram]):
    def write_body(self) -> None:
        self.write_direction()
        for each in self.diagram.objects:
            name = quote(each.heading, "<")
            with self.block(
                "object", name, "as", self.alias(each.id), self.take_fill(each.id), "{"
            ):
                for slot in each.slots:
                    self.line(escape(slot, also="{}"))
        self.gap()
        for link in self.diagram.links:
            arrow = _ARROWS[link.kind] + ">" * (link.directed and link.kind != "dependency")
            near, far = (
                role and quote(role, "{}") for role in (link.source_role, link.target_role)
            )
            text = link.label and f"{label(link.label)} {_MARKS[link.reading]}".strip()
            self.line(self.alias(link.source), near, arrow, far, self.alias(link.target), text)
        self.write_notes()
