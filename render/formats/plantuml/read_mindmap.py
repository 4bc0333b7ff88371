"""PlantUML's mind maps and work breakdown structures."""

import re
from typing import ClassVar

from diagram.types.mindmap import Form, MindmapDiagram
from render.formats.plantuml.reader import PlantUmlReader
from render.formats.textual.lines import Line
from render.formats.textual.log import Log
from render.formats.textual.mindmap import MindmapDraft
from render.formats.textual.reader import Grammar

# The marks that give its depth, its colour, and the signs for its side and for "no box".
_TOPIC = re.compile(
    r"([-*+#]+?)(?![-*+]|#(?!\w*+\]))(?:\[(#\w++)\])?[<>_]{0,2}(?:\(\w++\))?(:| |(?=\w))(.*)"
)
_STEREOTYPE = re.compile(r" ?<<[^<>]*+>>$")


class MindmapReader(PlantUmlReader):
    grammar = Grammar("plantuml", "outline", "setting")
    form: ClassVar[Form] = "mindmap"
    draft: MindmapDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = MindmapDraft(log)
        # Markdown's lists give the depth by indenting.
        self._by_indent = not any(re.match(r"[-*+#]{2}", line.text) for line in lines)

    def take(self, text: str) -> None:
        if re.fullmatch("(?:left|right) side", text):
            self.log.styling(text)
        elif found := _TOPIC.fullmatch(text):
            self._topic(*found.groups(""))
        else:
            super().take(text)

    def _topic(self, marks: str, colour: str, joint: str, text: str) -> None:
        depth = self.log.line.indent if self._by_indent else len(marks)
        rows = [text]
        if joint == ":" and not _STEREOTYPE.sub("", text).endswith(";"):
            rows += [
                *(line.text for line in self.lines_until(".*;(?: ?<<.*>>)?")),
                self.log.line.text,
            ]
        if _STEREOTYPE.search(rows[-1]):
            self.log.styling("<<…>>")
        rows[-1] = _STEREOTYPE.sub("", rows[-1]).removesuffix(";" if joint == ":" else "")
        topic = self.draft.topic(depth, "\n".join(map(self.text, rows)))
        if colour:
            self.draft.fill(topic.id, colour)

    def finish(self) -> MindmapDiagram:
        return self.draft.finish(self.form)


class BreakdownReader(MindmapReader):
    form = "tree"
