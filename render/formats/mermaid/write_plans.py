"""Flowcharts and architecture diagrams, as Mermaid flowcharts."""

from typing import Any

from diagram.core.base import Element
from diagram.types.activity.model import Node
from diagram.types.architecture import ArchitectureDiagram, Service, ServiceKind
from diagram.types.flowchart import FlowchartDiagram, caption
from render.formats.mermaid.plan_writer import PlanWriter
from render.formats.mermaid.text import escape, quote, two_lines
from render.formats.mermaid.write_flowchart import LanesWriter
from render.formats.textual.writer import inside

_STEPS = {"action": "[{}]", "decision": "{{{}}}", "merge": "{{{}}}"}
_SERVICES: dict[ServiceKind, str] = {
    "service": "({})",
    "database": "[({})]",
    "queue": "[[{}]]",
    "storage": "[({})]",
    "gateway": "{{{{{}}}}}",
    "client": "([{}])",
    "external": "[{}]",
}


class ProcessWriter(PlanWriter[FlowchartDiagram], LanesWriter[FlowchartDiagram]):
    def label(self, guard: str) -> str:
        return escape(guard, also="|")

    def shape(self, node: Node) -> str:
        if node.kind in ("fork", "join"):
            return "@{ shape: fork }"
        return _STEPS.get(node.kind, "([{}])").format(quote(caption(node)))


class ArchitectureWriter(PlanWriter[ArchitectureDiagram]):
    def header(self) -> str:
        # Downward lines would cross the names of the groups.
        return "flowchart TD" if self.diagram.layout.direction == "down" else "flowchart LR"

    def config(self) -> dict[str, Any]:
        spacing = {"padding": 12, "nodeSpacing": 40, "rankSpacing": 40}
        # The default layout leads lines between groups through other boxes.
        return {"layout": "dagre", "flowchart": spacing}

    def write_body(self) -> None:
        self._contents(None)
        for link in self.diagram.connections:
            arrow = "<" * link.two_way + ("-.->" if link.asynchronous else "-->")
            # Mermaid leaves no gap between a line and its label.
            label = link.label and f"\xa0{link.label}\xa0"
            self.edge(link.source, arrow, escape(label, also="|"), link.target)
        self.write_notes(Element)
        self.write_fills(self.elements.values())

    def _contents(self, group: str | None) -> None:
        for inner in inside(self.diagram.groups, "parent", group):
            with self.block(self.subgraph(inner), end="end"):
                self._contents(inner.id)
        for service in inside(self.diagram.services, "group", group):
            self._service(service)

    def _service(self, service: Service) -> None:
        label = two_lines(service.name, service.technology)
        self.line(self.alias(service.id) + _SERVICES[service.kind].format(label))
        if service.kind == "external":
            self.line("style", self.alias(service.id), "stroke-dasharray:5 4")
