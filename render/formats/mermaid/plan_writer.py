"""What the writers of plans share: Mermaid's settings for our look, and lines between nodes."""

import json
from typing import Any

from diagram.core.notice import Notice
from render.formats.mermaid.text import as_title
from render.formats.mermaid.write_flowchart import FlowchartWriter
from render.formats.textual.writer import D
from render.picture.theme import WHITE, Theme


class PlanWriter(FlowchartWriter[D]):
    def __init__(self, diagram: D) -> None:
        super().__init__(diagram)
        self.theme = Theme(diagram.style.monochrome)

    def variables(self) -> dict[str, str]:
        theme = self.theme
        return {
            "primaryColor": theme.tone().fill,
            "primaryBorderColor": theme.tone().border,
            "primaryTextColor": theme.text,
            "lineColor": theme.line,
            "clusterBkg": theme.container.pale,
            "clusterBorder": theme.container.border,
            "edgeLabelBackground": WHITE,
        }

    def config(self) -> dict[str, Any]:
        """What the type needs beside the colours."""
        return {}

    def title(self) -> str:
        return as_title(self.diagram.title)

    def settings(self) -> list[str]:
        config = {"theme": "base", "themeVariables": self.variables(), **self.config()}
        return ["config:", *(f"  {key}: {json.dumps(value)}" for key, value in config.items())]

    def take_fill(self, id_: str) -> str:
        fill = super().take_fill(id_)
        return "" if self.theme.monochrome else fill

    def lose_notes(self) -> None:
        if self.diagram.notes:
            self.lose(Notice("Notes are left out."))
