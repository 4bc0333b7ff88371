"""Activity and use case diagrams, which Mermaid lacks, as flowcharts that look the part."""

from abc import abstractmethod
from typing import TypeVar

from diagram.core.base import Element
from diagram.core.naming import bracketed
from diagram.core.notice import Notice
from diagram.types.activity.model import ActivityDiagram, Node, NodeKind, Process
from diagram.types.usecase import Actor, Relation, UseCase, UseCaseDiagram
from render.formats.mermaid.read_flowchart import ACTOR, START, STOP
from render.formats.mermaid.text import BREAK, escape, quote
from render.formats.mermaid.writer import MermaidWriter
from render.formats.textual.usecase import (
    keyword_guard,
    label_with_point,
    name_with_points,
    oriented,
)
from render.formats.textual.writer import D, inside

P = TypeVar("P", bound=Process)

_SHAPES: dict[NodeKind, str] = {
    "initial": "sm-circ",
    "final": "fr-circ",
    "flow_final": "cross-circ",
    "fork": "fork",
    "join": "join",
}
_KEYWORDS = {"include": "«include»", "extend": "«extend»", "inheritance": "«specializes»"}


class FlowchartWriter(MermaidWriter[D]):
    def subgraph(self, element: Element) -> str:
        return f"subgraph {self.alias(element.id)}[{quote(element.name)}]"

    def edge(self, source: str, arrow: str, text: str, target: str) -> None:
        self.line(self.alias(source), arrow + (text and f'|"{text}"|'), self.alias(target))

    def write_notes(self, allowed: type | tuple[type, ...]) -> None:
        for note in self.diagram.notes:
            self.line(f"{self.alias(note.id, 'N')}@{{ shape: braces, label: {quote(note.text)} }}")
            for target in self.note_targets(note, allowed, None):
                self.edge(note.id, "-.-", "", target)


class LanesWriter(FlowchartWriter[P]):
    @abstractmethod
    def shape(self, node: Node) -> str: ...

    @abstractmethod
    def label(self, guard: str) -> str: ...

    def header(self) -> str:
        return "flowchart LR" if self.diagram.layout.direction == "right" else "flowchart TD"

    def write_body(self) -> None:
        for lane in self.diagram.lanes:
            self.lose(Notice("Swimlanes become boxes."))
            with self.block(self.subgraph(lane), end="end"):
                self._nodes(lane.id)
        self._nodes(None)
        for flow in self.diagram.flows:
            self.edge(flow.source, "-->", self.label(flow.guard), flow.target)
        self.write_notes(Node)
        self.write_fills(self.elements.values())

    def _nodes(self, lane: str | None) -> None:
        for node in inside(self.diagram.nodes, "lane", lane):
            self.line(self.alias(node.id) + self.shape(node))


class ActivityWriter(LanesWriter[ActivityDiagram]):
    def label(self, guard: str) -> str:
        return bracketed(escape(guard, also="[]|"))

    def shape(self, node: Node) -> str:
        if node.kind == "action":
            like_terminal = START.fullmatch(node.name) or STOP.fullmatch(node.name)
            return f"({quote(node.name)})" + ":::action" * bool(like_terminal)
        if node.kind == "decision":
            return f"{{{quote(node.name)}}}" + ":::decision" * (not node.name)
        if node.kind == "merge":
            return '{" "}:::merge'
        return f"@{{ shape: {_SHAPES[node.kind]} }}"


class UseCaseWriter(FlowchartWriter[UseCaseDiagram]):
    def header(self) -> str:
        return "flowchart TD" if self.diagram.layout.direction == "down" else "flowchart LR"

    def write_body(self) -> None:
        for actor in self.diagram.actors:
            self.lose(Notice("Actors become boxes marked «actor»."))
            rank = "actor" if actor.primary else "secondary"
            self.line(f'{self.alias(actor.id)}["{ACTOR}{BREAK}{_label(actor)}"]:::{rank}')
        self._contents(None)
        for relation in oriented(self.diagram):
            self._relation(relation)
        self.write_notes(Element)
        self.write_fills(self.elements.values())

    def _contents(self, system: str | None) -> None:
        for inner in inside(self.diagram.systems, "parent", system):
            with self.block(self.subgraph(inner), end="end"):
                self._contents(inner.id)
        for each in inside(self.diagram.use_cases, "system", system):
            label = _label(each.model_copy(update={"name": name_with_points(each)}))
            self.line(f'{self.alias(each.id)}(["{label}"]):::usecase')

    def _relation(self, relation: Relation) -> None:
        text = escape(label_with_point(relation), also="|" + keyword_guard(relation.label))
        text = f"{_KEYWORDS.get(relation.kind, '')} {text}".strip()
        arrow = "-->" if relation.directed else "---"
        if relation.kind == "inheritance":
            self.lose(Notice("A generalisation becomes an arrow marked «specializes»."))
            arrow = "-->"
        elif relation.kind != "association":
            arrow = "-.->"
        self.edge(relation.source, arrow, text, relation.target)


def _label(element: Actor | UseCase) -> str:
    stereotype = element.stereotype and f"«{escape(element.stereotype)}»{BREAK}"
    return stereotype + escape(element.name, also="👤")
