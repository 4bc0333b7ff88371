"""What the writers of all Mermaid diagram types share."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable

from diagram.core.base import Element, Link
from diagram.core.notice import Notice
from render.formats.textual.writer import D, Writer

_DIRECTIONS = {"right": "LR", "down": "TB"}


def _yaml_string(text: str) -> str:
    """Front matter is YAML, where Mermaid's entities do not work."""
    special = (
        r'["\\%`<@\x00-\x1f\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u205f\u2060\u3000\ufeff]| (?= )'
    )
    return '"' + re.sub(special, lambda match: f"\\u{ord(match[0]):04x}", text) + '"'


class MermaidWriter(Writer[D]):
    language = "Mermaid"
    indentation = "    "

    @abstractmethod
    def header(self) -> str: ...

    @abstractmethod
    def write_body(self) -> None: ...

    def title(self) -> str:
        return self.diagram.title

    def settings(self) -> list[str]:
        """The lines of the front matter that say how it looks."""
        if self.diagram.style.monochrome:
            self.lose(Notice("The switch to black and white is left out."))
        return []

    def write_diagram(self) -> None:
        if any(getattr(element, "partition", "") for element in self.elements.values()):
            self.lose(Notice("Partitions are left out."))
        title = [f"title: {_yaml_string(self.title())}"] if self.diagram.title else []
        if front_matter := title + self.settings():
            self.lines += ["---", *front_matter, "---"]
        links = (item for item in self.diagram.items() if isinstance(item, Link))
        for element, count in Counter(k.source for k in links if k.source == k.target).items():
            if count > 1:
                self.lose(Notice("Of several lines to itself, only the last is drawn."), element)
        self.line(self.header())
        with self.indented():
            self.write_body()

    def write_direction(self) -> None:
        if direction := _DIRECTIONS.get(self.diagram.layout.direction):
            self.line("direction", direction)

    def write_fills(self, elements: Iterable[Element]) -> None:
        for element in elements:
            if fill := self.take_fill(element.id):
                self.line("style", self.alias(element.id), f"fill:{fill}")
