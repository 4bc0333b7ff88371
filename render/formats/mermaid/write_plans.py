"""Flowcharts and architecture diagrams, as Mermaid flowcharts."""

from itertools import product
from typing import Any

from diagram.core.base import Element
from diagram.core.notice import Notice
from diagram.types.activity.model import Node
from diagram.types.architecture.model import Service, ServiceKind, Structure
from diagram.types.flowchart import FlowchartDiagram, caption
from render.formats.mermaid.plan_writer import PlanWriter
from render.formats.mermaid.text import escape, quote, two_lines
from render.formats.mermaid.write_flowchart import LanesWriter
from render.formats.textual.writer import inside

_STEPS = {"action": "[{}]", "decision": "{{{}}}", "merge": "{{{}}}"}
_SERVICES: dict[ServiceKind, str] = {
    "database": "[({})]",
    "queue": "[[{}]]",
    "storage": "[({})]",
    "gateway": "{{{{{}}}}}",
    "client": "([{}])",
    "external": "[{}]",
    "person": "([{}])",
    "interface": "(({}))",
}


_AT_ENDS = list(product(("source", "target"), ("port", "multiplicity")))


class ProcessWriter(PlanWriter[FlowchartDiagram], LanesWriter[FlowchartDiagram]):
    def label(self, guard: str) -> str:
        return escape(guard, also="|")

    def shape(self, node: Node) -> str:
        if node.kind in ("fork", "join"):
            return "@{ shape: fork }"
        return _STEPS.get(node.kind, "([{}])").format(quote(caption(node)))


class ArchitectureWriter(PlanWriter[Structure]):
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
            is_dashed = link.asynchronous or link.kind in ("dependency", "realization")
            arrow = "<" * link.two_way + ("-.->" if is_dashed else "-->")
            if link.kind in ("link", "provides"):
                arrow = "-.-" if is_dashed else "---"
            said = link.stereotype or link.kind * (link.kind not in ("call", "link", "dependency"))
            words = said and f"«{said}»", link.label, link.technology and f"[{link.technology}]"
            # Mermaid leaves no gap between a line and its label.
            label = (text := " ".join(filter(None, words))) and f"\xa0{text}\xa0"
            if any(getattr(link, f"{end}_{what}") for end, what in _AT_ENDS):
                self.lose(Notice("Ports and multiplicities are left out."), link.source)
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
        details = filter(None, (service.technology, service.description))
        label = two_lines(service.name, "\n".join(details))
        self.line(self.alias(service.id) + _SERVICES.get(service.kind, "({})").format(label))
        if service.kind == "external" or service.external:
            self.line("style", self.alias(service.id), "stroke-dasharray:5 4")
