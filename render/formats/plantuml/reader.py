"""What the readers of all PlantUML diagram types share."""

import re
from typing import ClassVar

from diagram.types import Diagram
from render.formats.plantuml.hiding import changes_content, without_hidden
from render.formats.plantuml.text import decode
from render.formats.textual.draft import Draft
from render.formats.textual.lines import Line, Unclosed, unquote, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Reader, Statement

END_NOTE = "end ?[hr]?note"


def stereotype_text(raw: str) -> str:
    inner = raw[1:-1] if raw.startswith("«") else raw[2:-2]
    return inner.strip()


def is_dashed(arrow: str) -> bool:
    return bool(re.search(r"\.|dashed|dotted", arrow))


class PlantUmlReader(Reader):
    draft: Draft
    # If set, it is tried only where a line starts so.
    needs: ClassVar[re.Pattern[str] | None] = None

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self._hiding: list[Line] = []

    def read(self) -> Diagram:
        diagram = super().read()
        if self._hiding:
            return without_hidden(diagram, self._hiding, self.draft.ids, self.log)
        return diagram

    def text(self, raw: str) -> str:
        return decode(raw, self.log)

    def name(self, raw: str) -> str:
        return self.text(unquote(raw))

    def label(self, statement: Statement) -> str:
        return self.text(statement["LABEL"][1:])

    def paragraph(self, end: str) -> str:
        rows = [self.text(line.text) for line in self.lines_until(end)]
        return "\n".join(rows).strip("\n")

    def note_text(self, statement: Statement) -> str:
        self.decorate(statement)
        if statement["LABEL"]:
            return self.label(statement)
        if statement["TEXT"]:
            return self.name(statement["TEXT"])
        return self.paragraph("}" if statement["OPEN"] else END_NOTE)

    def key_and_name(self, name: str, alias: str) -> tuple[str, str]:
        """`"Shown" as key` and `key as "Shown"` mean the same."""
        if alias and unquote(alias) != alias and unquote(name) == name:
            name, alias = alias, name
        key = unquote(alias or name)
        if not key:
            raise unreadable(self.log.line)
        return key, self.name(name) or key

    def stereotypes(self, statement: Statement) -> list[str]:
        """Still encoded, and without the coloured spot of `<< (S,#FF7700) Singleton >>`."""
        texts = []
        for raw in map(stereotype_text, statement.all("STEREOTYPE")):
            if spot := re.match(r"\(\w ?(,[^()]*+)?\)", raw):
                self.log.styling(spot[0])
            texts.append(raw[spot.end() if spot else 0 :].strip())
        return [text for text in texts if text]

    def decorate(self, statement: Statement, element: str | None = None) -> None:
        """Takes the colour of `element`, and reports the statement's other decoration."""
        for colour in statement.all("COLOUR"):
            if element:
                self.draft.fill(element, colour.removesuffix(":"))
            else:
                self.log.styling(colour)
        if statement["URL"]:
            self.log.not_followed("[[…]]")

    def skip_stereotypes(self, statement: Statement) -> None:
        for stereotype in statement.all("STEREOTYPE"):
            self.log.simplified(stereotype)

    def is_visible(self, arrow: str) -> bool:
        """Reports the arrow's styling. A hidden line only moves things about."""
        for hint in re.findall(r"\[[^][]*+\]|(?<=[-.=\]])[A-Za-z]++(?=[-.=\[])", arrow):
            self.log.styling(hint if hint.startswith("[") else f"-{hint}-")
        return "hidden" not in arrow

    def on_title(self, statement: Statement) -> None:
        rest = statement["REST"]
        self.draft.title = self.name(rest) if rest else self.paragraph("end ?title")

    def on_legend(self, statement: Statement) -> None:
        rest = statement["REST"]
        self.draft.note(self.name(rest) if rest else self.paragraph("end ?legend"))

    def on_margin(self, statement: Statement) -> None:
        word, rest = statement["MARGIN"].split()[-1].lower(), statement["REST"].lstrip(": ")
        if word in ("caption", "mainframe") and rest and not self.draft.title:
            self.draft.title = self.name(rest)
            return
        self.log.simplified(word)
        if not rest:
            for _ in self.lines_until(f"end ?{word}"):
                self.log.simplified(word)

    def on_skinparam(self, statement: Statement) -> None:
        rest = statement["REST"]
        if rest.lower() == "monochrome true":
            self.draft.monochrome = True
            return
        if rest.lower() != "classattributeiconsize 0":  # asks for the signs that we draw anyway
            self.log.styling("skinparam")
        opening, depth = self.log.line, rest.count("{") - rest.count("}")
        while depth > 0 or self.peek() == "{":
            line = next(self.lines(), None)
            if line is None:
                raise Unclosed(opening)
            self.log.styling("skinparam")
            depth += line.text.count("{") - line.text.count("}")

    def on_style(self, statement: Statement) -> None:
        self.log.styling("<style>")
        if not statement["REST"].lower().endswith("</style>"):
            self._skip_until(".*</style>", "<style>")

    def on_sprite(self, statement: Statement) -> None:
        self.log.styling("sprite")
        if statement["REST"].endswith("{"):
            self._skip_until("}", "sprite")

    def _skip_until(self, end: str, what: str) -> None:
        for _ in self.lines_until(end):
            self.log.styling(what)

    def on_direction(self, statement: Statement) -> None:
        self.draft.direction = "right" if statement["DIRECTION"][0] in "lL" else "down"

    def on_styling(self, statement: Statement) -> None:
        if changes_content(self.log.line.text):
            self._hiding.append(self.log.line)
        # We never draw an empty description.
        elif self.log.line.text != "hide empty description":
            self.log.styling(statement["STYLING"].strip())

    def on_floating_note(self, statement: Statement) -> None:
        self.draft.note(self.note_text(statement), key=unquote(statement["ALIAS"]))
