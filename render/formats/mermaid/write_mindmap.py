"""Hierarchies: a Mermaid mind map, or a flowchart of boxes for the other forms."""

from typing import Any

from diagram.core.base import Colour
from diagram.core.notice import Notice
from diagram.types.mindmap import MindmapDiagram, Topic
from render.formats.mermaid.plan_writer import PlanWriter
from render.formats.mermaid.text import BREAK, defused, two_lines
from render.formats.textual.writer import Written, inside

_BRANCH_COLOURS: tuple[Colour, ...] = ("blue", "green", "orange", "purple", "teal", "red", "yellow")
# Mermaid numbers the colours of a mind map's centre and branches from 0 to 11.
_SCALE = range(12)


def write_mindmap(diagram: MindmapDiagram) -> Written:
    return (_MindmapWriter if diagram.form == "mindmap" else _TreeWriter)(diagram).write()


class _TreeWriter(PlanWriter[MindmapDiagram]):
    def header(self) -> str:
        return "flowchart LR" if self.diagram.runs_right else "flowchart TD"

    def config(self) -> dict[str, Any]:
        return {"flowchart": {"padding": 10, "nodeSpacing": 20, "rankSpacing": 40}}

    def write_body(self) -> None:
        topics = self.diagram.topics
        for topic in topics:
            self.line(f"{self.alias(topic.id)}({two_lines(topic.name, topic.role)})")
        for topic in topics:
            if topic.parent:
                self.edge(topic.parent, "---", "", topic.id)
        self.write_fills(topics)
        self.lose_notes()


class _MindmapWriter(PlanWriter[MindmapDiagram]):
    def header(self) -> str:
        return "mindmap"

    def variables(self) -> dict[str, str]:
        theme, variables = self.theme, super().variables()
        for number in _SCALE:
            tone = theme.tone(_BRANCH_COLOURS[(number - 1) % len(_BRANCH_COLOURS)])
            variables |= {f"cScale{number}": tone.fill, f"cScaleLabel{number}": theme.text}
        return variables | {"git0": theme.tone("grey").fill, "gitBranchLabel0": theme.text}

    def config(self) -> dict[str, Any]:
        return {"layout": "tidy-tree"}

    def write_body(self) -> None:
        if self.diagram.layout.direction != "auto":
            self.lose(Notice("A mind map has no direction. Ask for a tree to turn it."))
        roots = inside(self.diagram.topics, "parent", None)
        if len(roots) == 1:
            self._branch(roots[0])
        else:
            self.line(f'{self.alias("/centre", "centre")}("{_label(self.diagram.title or "…")}")')
            with self.indented():
                for root in roots:
                    self._branch(root)
        self.lose_notes()

    def _branch(self, topic: Topic) -> None:
        label = BREAK.join(map(_label, filter(None, (topic.name, topic.role))))
        self.line(f'{self.alias(topic.id)}("{label}")')
        with self.indented():
            for child in inside(self.diagram.topics, "parent", topic.id):
                self._branch(child)


def _label(text: str) -> str:
    return defused(text) or " "
