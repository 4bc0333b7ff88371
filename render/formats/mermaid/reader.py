"""What the readers of all Mermaid diagram types share."""

import re
from abc import abstractmethod

from render.formats.mermaid.text import decode
from render.formats.textual.draft import Draft
from render.formats.textual.lines import Line, unquote
from render.formats.textual.log import Log
from render.formats.textual.reader import Reader, Statement

_FILL = re.compile(r"\bfill: ?([#\w]++)")


class MermaidReader(Reader):
    draft: Draft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__([part for line in lines for part in self.statements(line)], log)
        # Styles may name an element before it appears, so they are applied at the end.
        self._fills: list[tuple[Line, str, str]] = []
        self._class_fills: dict[str, tuple[Line, str]] = {}
        self.css_classes: dict[str, list[str]] = {}

    def statements(self, line: Line) -> list[Line]:
        return [line]

    @abstractmethod
    def element_id(self, key: str) -> str | None: ...

    def text(self, raw: str) -> str:
        return decode(raw, self.log)

    def name(self, raw: str) -> str:
        return self.text(unquote(raw.strip()))

    def set_direction(self, direction: str) -> None:
        self.draft.direction = "right" if direction in ("LR", "RL") else "down"
        if direction in ("RL", "BT"):
            self.log.styling(direction)

    def is_nested(self) -> bool:
        return False

    def on_direction(self, statement: Statement) -> None:
        if self.is_nested():
            self.log.styling("direction")
        else:
            self.set_direction(statement["DIRECTION"])

    def on_title(self, statement: Statement) -> None:
        self.draft.title = self.text(statement["REST"])

    def on_accessibility(self, statement: Statement) -> None:
        self.log.simplified(statement["ACCESSIBILITY"])
        if statement["REST"].startswith("{") and not statement["REST"].endswith("}"):
            for _ in self.lines_until(".*}"):
                self.log.simplified(statement["ACCESSIBILITY"])

    def _fill(self, statement: Statement, keyword: str) -> str:
        fill = _FILL.search(statement["REST"])
        if statement["REST"].rstrip(";") != (fill[0] if fill else ""):
            self.log.styling(keyword)
        return fill[1] if fill else ""

    def on_style(self, statement: Statement) -> None:
        if fill := self._fill(statement, "style"):
            self._fills += [(self.log.line, key, fill) for key in split_list(statement["IDS"])]

    def on_class_definition(self, statement: Statement) -> None:
        if fill := self._fill(statement, "classDef"):
            self._class_fills |= dict.fromkeys(split_list(statement["IDS"]), (self.log.line, fill))

    def on_css_class(self, statement: Statement) -> None:
        for key in split_list(unquote(statement["IDS"])):
            self.classify(key, statement["REST"].rstrip(";"))

    def classify(self, key: str, css_class: str) -> None:
        if css_class:
            self.css_classes.setdefault(key, []).append(css_class.lstrip(":"))

    def on_hyperlink(self, statement: Statement) -> None:
        self.log.not_followed(statement["LINK"])

    def on_styling(self, statement: Statement) -> None:
        self.log.styling(statement["STYLING"])

    def apply_fills(self) -> None:
        by_class = [
            (self._class_fills[name][0], key, self._class_fills[name][1])
            for key, names in self.css_classes.items()
            for name in names
            if name in self._class_fills
        ]
        for line, key, fill in by_class + self._fills:
            self.log.line = line
            if element := self.element_id(key):
                self.draft.fill(element, fill)
            else:
                self.log.styling("style")


def split_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def split_at_semicolons(line: Line) -> list[Line]:
    """A semicolon ends a statement, unless it is in quotes or brackets or ends an entity."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(
        r'"[^"]*+"|\|[^|]*+\||[#&]\w{1,30};(?<!#[\da-f]{6};)|[][(){};]', line.text
    ):
        depth = max(0, depth + (mark[0] in "[({") - (mark[0] in "])}"))
        if mark[0] == ";" and not depth:
            parts.append(line.text[start : mark.start()])
            start = mark.end()
    return [line.saying(part) for part in (*parts, line.text[start:])]
