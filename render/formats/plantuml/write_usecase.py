"""Use case diagrams as PlantUML."""

from diagram.types.usecase import Relation, UseCaseDiagram
from render.formats.plantuml.text import escape
from render.formats.plantuml.writer import PlantUmlWriter, stereotype
from render.formats.textual.usecase import (
    actors_on_the_right,
    keyword_guard,
    label_with_point,
    name_with_points,
    oriented,
)
from render.formats.textual.writer import inside


class UseCaseWriter(PlantUmlWriter[UseCaseDiagram]):
    def write_body(self) -> None:
        down = self.diagram.layout.direction == "down"
        self.line("top to bottom direction" if down else "left to right direction")
        self.gap()
        relations = oriented(self.diagram)
        right = actors_on_the_right(relations, self.diagram.actors)
        for actor in self.diagram.actors:
            # PlantUML does not draw tags. This one says what the lines do not.
            tag = "$primary" if actor.primary else "$secondary"
            implied = actor.primary != (actor.id in right) and actor.stereotype.lower() not in (
                "primary",
                "secondary",
            )
            self.line(
                "actor",
                self.declared(actor),
                stereotype(actor.stereotype),
                "" if implied else tag,
                self.take_fill(actor.id),
            )
        self._contents(None)
        self.gap()
        for relation in relations:
            self._relation(relation)
        self.write_notes()

    def _contents(self, system: str | None) -> None:
        for inner in inside(self.diagram.systems, "parent", system):
            with self.block("rectangle", self.declared(inner), self.take_fill(inner.id), "{"):
                self._contents(inner.id)
        for each in inside(self.diagram.use_cases, "system", system):
            fill = self.take_fill(each.id)
            whole = each.model_copy(update={"name": name_with_points(each)})
            self.line("usecase", self.declared(whole), stereotype(each.stereotype), fill)

    def _relation(self, relation: Relation) -> None:
        source, target = self.alias(relation.source), self.alias(relation.target)
        text = escape(label_with_point(relation), also='"<>' + keyword_guard(relation.label))
        if relation.kind in ("include", "extend"):
            text = f"<<{relation.kind}>> {text}".rstrip()
        if relation.kind == "inheritance":
            ends = (target, "<|--", source)
        elif relation.kind == "association":
            ends = (source, "-->" if relation.directed else "--", target)
        else:
            ends = (source, "..>", target)
        self.line(*ends, text and f": {text}")
