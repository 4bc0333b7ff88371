"""Entity-relationship diagrams in Mermaid's crow's foot notation."""

import re
from typing import Any

from diagram.types.er import Cardinality, Entity, ErDiagram, keys_of
from render.formats.mermaid.plan_writer import PlanWriter
from render.formats.mermaid.text import code, defused
from render.picture.theme import WHITE

# As written at the left end of a line, and at the right.
FEET: dict[Cardinality, tuple[str, str]] = {
    "1": ("||", "||"),
    "0..1": ("|o", "o|"),
    "0..*": ("}o", "o{"),
    "1..*": ("}|", "|{"),
}
# The default layout, with its right angles, gives up on large diagrams.
_MOST_SQUARE_LINES = 120
# Mermaid wants a type for every attribute.
_BLANK = code("\u200b")


class ErWriter(PlanWriter[ErDiagram]):
    def header(self) -> str:
        return "erDiagram"

    def variables(self) -> dict[str, str]:
        rows = {"rowOdd": WHITE, "rowEven": self.theme.container.pale, "tertiaryColor": WHITE}
        return super().variables() | rows

    def config(self) -> dict[str, Any]:
        is_large = len(self.diagram.relationships) > _MOST_SQUARE_LINES
        layout = {"layout": "dagre"} if is_large else {}
        return {**layout, "er": {"nodeSpacing": 60, "rankSpacing": 60}}

    def write_body(self) -> None:
        self.write_direction()
        for entity in self.diagram.entities:
            self._entity(entity)
        for link in self.diagram.relationships:
            feet = FEET[link.source_multiplicity][0], FEET[link.target_multiplicity][1]
            joint = (".." if link.dashed else "--").join(feet)
            label = f'"{defused(link.label)}"'
            self.line(self.alias(link.source), joint, self.alias(link.target), ":", label)
        self.write_fills(self.diagram.entities)
        self.lose_notes()

    def _entity(self, entity: Entity) -> None:
        name = defused(entity.name, coded="%\\") or _BLANK
        head = f'{self.alias(entity.id)}["{name}"]'
        if not entity.attributes:
            self.line(head)
            return
        with self.block(head, "{"):
            for column in entity.attributes:
                words = (_word(column.type), _word(column.name))
                remark = " ".join(filter(None, ("NOT NULL" * column.not_null, column.comment)))
                self.line(*words, ", ".join(keys_of(column)), remark and f'"{defused(remark)}"')


def _word(text: str) -> str:
    """Bare where Mermaid takes it so, since older versions know no other way."""
    if re.fullmatch(
        r"(?!(?:pk|fk|uk)\b)[a-z][a-z\d]*(?:_[a-z\d]+)*(?:\(\d+\))?", text, re.I | re.A
    ):
        return text
    return f"`{defused(text) or _BLANK}`"
