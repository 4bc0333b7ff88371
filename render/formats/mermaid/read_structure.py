"""Mermaid's C4 and architecture diagrams."""

import re
from typing import ClassVar

from diagram.types import Diagram
from diagram.types.architecture.model import Connection
from render.formats.mermaid.reader import MermaidReader
from render.formats.textual.c4 import C4Calls
from render.formats.textual.calls import Call
from render.formats.textual.lines import Line, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar
from render.formats.textual.structure import Box, StructureDraft

_BOX = re.compile(
    r"(group|service|junction) ([\w-]++) ?(?:\(([^()]*+)\))? ?(?:\[(.*)\])?(?: in ([\w-]++))?"
)
_SIDE = r"([\w-]++)(\{group\})?"
_LINE = re.compile(rf"{_SIDE} ?: ?[LRTB] ?(<?)-(?:\[(.*)\])?-(>?) ?[LRTB] ?: ?{_SIDE}")
_ICONS = {"database": "database", "disk": "storage", "internet": "gateway", "cloud": "cloud"}


class _StructureReader(MermaidReader):
    grammar = Grammar("mermaid", "outline", "setting")
    draft: StructureDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = StructureDraft(log)

    def element_id(self, key: str) -> str | None:
        return None


class C4Reader(_StructureReader):
    numbered: ClassVar[bool] = False

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self._calls = C4Calls(self.draft, self.text, numbered=self.numbered)

    def take(self, text: str) -> None:
        call = Call.at(text)
        if text == "}":
            self.draft.nesting.close()
        elif not call or text[call.end :].strip() not in ("", "{"):
            super().take(text)
        else:
            opens = text.endswith("{") or (self.peek() == "{" and bool(next(self.lines())))
            if not self._calls.take(call, opens=opens):
                raise unreadable(self.log.line)

    def finish(self) -> Diagram:
        return self.draft.finish("c4")


class DynamicReader(C4Reader):
    numbered = True


class ArchitectureReader(_StructureReader):
    def take(self, text: str) -> None:
        if box := _BOX.fullmatch(text):
            self._box(*box.groups(""))
        elif line := _LINE.fullmatch(text):
            left, at_left_group, tail, label, head, right, at_right_group = line.groups("")
            ends = [self._end(left, at_left_group), self._end(right, at_right_group)]
            source, target = ends[::-1] if tail and not head else ends
            link = Connection(source=source, target=target, label=self.name(label))
            link.kind, link.two_way = "call" if tail or head else "link", bool(tail and head)
            self.draft.connections.append(link)
        else:
            super().take(text)

    def _box(self, word: str, key: str, icon: str, title: str, holder: str) -> None:
        if word == "junction":
            self.log.simplified(word)
        word = {"junction": "interface", "group": "group"}.get(word) or _ICONS.get(icon, "service")
        # An icon from a pack names a product, as "logos:redis" does.
        box = Box(word, self.name(title), icon.partition(":")[2].replace("-", " "))
        parent = self._end(holder, "") if holder else None
        self.draft.declare(key, box).parent = parent

    def _end(self, key: str, at_group: str) -> str:
        if key not in self.draft.boxes:
            raise unreadable(self.log.line)
        box = self.draft.boxes[key]
        return (at_group and box.parent) or box.id

    def finish(self) -> Diagram:
        return self.draft.finish("architecture")
