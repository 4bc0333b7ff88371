"""Mermaid's mind maps."""

import re

from diagram.types.mindmap import MindmapDiagram
from render.formats.mermaid.reader import MermaidReader
from render.formats.mermaid.text import undefused
from render.formats.textual.lines import Line, unreadable
from render.formats.textual.log import Log
from render.formats.textual.mindmap import MindmapDraft
from render.formats.textual.reader import Grammar

_SHAPED = re.compile(r"[^][(){}]*+(?:\(\(|\)\)|\{\{|[\[()])(.*?)(?:\)\)|\(\(|\}\}|[])(])")


class MindmapReader(MermaidReader):
    grammar = Grammar("mermaid", "outline", "setting")
    draft: MindmapDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = MindmapDraft(log)
        self._margin: int | None = None

    def element_id(self, key: str) -> str | None:
        return None

    def take(self, text: str) -> None:
        if text.startswith("::"):
            self.log.styling(text.partition("(")[0])
            return
        indent = self.log.line.indent
        # It has one centre. What stands no deeper than that is something else.
        if self._margin is not None and indent <= self._margin:
            raise unreadable(self.log.line)
        self._margin = indent if self._margin is None else self._margin
        if text.count('"') % 2 and '"`' in text:
            rows = [text, *(line.text for line in self.lines_until('.*`".*')), self.log.line.text]
            text = "<br>".join(rows)
        shaped = _SHAPED.fullmatch(text)
        # "Costs (net)" has a space, which an id has not.
        is_plain = (
            not shaped
            or " " in text[: shaped.start(1)]
            or (text.endswith(")") and bool(re.match(r"[^(\"]*\).*\(", shaped[1])))
        )
        self.draft.topic(
            indent, undefused(self.name(text if is_plain or not shaped else shaped[1]))
        )

    def finish(self) -> MindmapDiagram:
        return self.draft.finish("mindmap")
