"""What the writers of all PlantUML diagram types share."""

from abc import abstractmethod

from diagram.core.base import Element
from render.formats.plantuml.text import escape, quote
from render.formats.textual.writer import D, Writer

_DIRECTIONS = {"right": "left to right direction", "down": "top to bottom direction"}


def label(text: str) -> str:
    """Quotes around a label, and an angle at its end, would be read as syntax."""
    syntax = "".join(char for char in text[:1] + text[-1:] if char in '"<>')
    return text and f": {escape(text, also=syntax)}"


def stereotype(text: str, also: str = "") -> str:
    return text and f"<<{escape(text, also='<>(' + also)}>>"


class PlantUmlWriter(Writer[D]):
    language = "PlantUML"
    indentation = "  "

    @abstractmethod
    def write_body(self) -> None: ...

    def write_diagram(self) -> None:
        self.line("@startuml")
        if title := self.diagram.title:
            # PlantUML refuses a title without a letter or digit.
            self.line("title", escape(title, '"<>' if any(map(str.isalnum, title)) else title))
        if self.diagram.style.monochrome:
            self.line("skinparam monochrome true")
        self.write_body()
        if not self.lines[-1]:
            self.lines.pop()
        self.line("@enduml")

    def write_direction(self) -> None:
        if direction := _DIRECTIONS.get(self.diagram.layout.direction):
            self.line(direction)

    def declared(self, element: Element, also: str = "") -> str:
        alias = self.alias(element.id)
        return alias if alias == element.name else f"{quote(element.name, also)} as {alias}"

    def write_notes(self) -> None:
        self.gap()
        for note in self.diagram.notes:
            alias = self.alias(note.id, "N")
            self.line("note", quote(note.text), "as", alias)
            for target in self.note_targets(note, Element, None):
                self.line(alias, "..", self.alias(target))

    def write_state_notes(self, allowed: type) -> None:
        """In state syntax, a note cannot be the end of a line."""
        self.gap()
        for note in self.diagram.notes:
            if targets := self.note_targets(note, allowed, 1):
                self.line("note right of", self.alias(targets[0]), label(note.text) or ":")
            else:
                self.line("note", quote(note.text), "as", self.alias(note.id, "N"))
