"""Mermaid flowcharts, as use case diagrams if they have actors and else as activity diagrams."""

import re
from typing import TypeVar

from diagram.core.notice import Notice
from diagram.types import Diagram
from diagram.types.activity.model import Flow, Node, NodeKind
from diagram.types.usecase import Actor, Relation, RelationKind, System, UseCase
from render.formats.mermaid.flowchart import Edge, GraphReader, Vertex
from render.formats.mermaid.text import BREAK
from render.formats.textual.activity import ActivityDraft
from render.formats.textual.draft import Draft
from render.formats.textual.lines import Line, SourceError
from render.formats.textual.log import Log
from render.formats.textual.sequence import unbracket
from render.formats.textual.usecase import UseCaseDraft, split_keyword

D = TypeVar("D", bound=Draft)

ACTOR = "«actor»"

_SHAPE_NAMES: dict[NodeKind, str] = {
    "decision": "diamond diam decision question",
    "initial": "sm-circ start small-circle",
    "final": "fr-circ stop framed-circle",
    "flow_final": "cross-circ summary crossed-circle",
    "merge": "f-circ junction filled-circle",
    "fork": "fork",
    "join": "join",
}
_KINDS = {shape: kind for kind, shapes in _SHAPE_NAMES.items() for shape in shapes.split()}
_PLAIN_SHAPES = {"rect", "rounded", "rectangle", "proc", "process"}
_ROUND_SHAPES = {"stadium", "circle", "dbl-circ", "pill", "terminal", "circ"}
_OVAL_SHAPES = {"stadium", "pill", "terminal", "rounded"}
_NOTE_SHAPES = {"brace", "brace-l", "brace-r", "braces", "comment"}
START = re.compile("start|begin|beginn|anfang|●|", re.IGNORECASE)
STOP = re.compile("end|stop|done|finish|ende|stopp|◉|", re.IGNORECASE)


class FlowchartReader(GraphReader):
    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self._ids: dict[str, str] = {}
        # The keys of circles that stand for actors.
        self._circles: set[str] = set()

    def element_id(self, key: str) -> str | None:
        return self._ids.get(key)

    def _has_class(self, vertex: Vertex, *names: str) -> bool:
        return any(name in names for name in self.css_classes.get(vertex.key, ()))

    def _is_actor(self, vertex: Vertex) -> bool:
        marked = vertex.label.lower().startswith((ACTOR, "<<actor>>", "👤", "fa:fa-user "))
        return (
            marked or vertex.key in self._circles or self._has_class(vertex, "actor", "secondary")
        )

    def interpret(self) -> Diagram:
        notes = {
            key: self.vertices.pop(key)
            for key, vertex in [*self.vertices.items()]
            if vertex.shape in _NOTE_SHAPES
        }
        for key in self.subgraphs:
            self.vertices.pop(key, None)
        edges = [edge for edge in self.edges if self._is_relation(edge, notes)]
        self._circles = self._actor_circles(edges)
        if self._circles or self._is_use_case_diagram(edges):
            self.draft = use_cases = self._like(UseCaseDraft(self.log))
            self._use_cases(use_cases, edges)
            self._decorate(notes)
            return use_cases.finish()
        self.draft = activity = self._like(ActivityDraft(self.log))
        self._activity(activity, edges)
        self._decorate(notes)
        return activity.finish()

    def _like(self, draft: D) -> D:
        draft.title, draft.direction = self.draft.title, self.draft.direction
        return draft

    def _is_relation(self, edge: Edge, notes: dict[str, Vertex]) -> bool:
        self.log.line = edge.line
        if "~" in edge.arrow:
            self.log.styling("~~~")
            return False
        return edge.source not in notes and edge.target not in notes

    def _refuse_subgraph_end(self, edge: Edge) -> None:
        if edge.source in self.subgraphs or edge.target in self.subgraphs:
            raise SourceError(
                edge.line,
                Notice(
                    "Line {number} connects a whole subgraph: “{line}”. Connect one of its nodes "
                    "instead.",
                    number=edge.line.number,
                    line=edge.line.quoted,
                ),
            )

    def _actor_circles(self, edges: list[Edge]) -> set[str]:
        """Circles that are joined to ovals, where nothing runs from step to step."""
        vertices = self.vertices.values()
        if any(
            self._is_actor(v) or START.fullmatch(v.label) or STOP.fullmatch(v.label)
            for v in vertices
        ):
            return set()
        circles = {vertex.key for vertex in vertices if vertex.shape in ("circle", "circ")}
        if any(v.key not in circles and v.shape not in _OVAL_SHAPES for v in vertices):
            return set()
        lines = [e for e in edges if not split_keyword(e.label)[0]]
        if any((e.source in circles) == (e.target in circles) for e in lines):
            return set()
        arrows = [e for e in lines if e.arrow.endswith(">")]
        starts = [e.source for e in arrows if e.source in circles]
        ends = {e.target for e in arrows} & circles
        # An arrow into a circle may end a flow, unless another circle fans out as an actor does.
        like_flow = ends and (ends & set(starts) or len(set(starts)) == len(starts))
        return circles if lines and not like_flow else set()

    def _is_use_case_diagram(self, edges: list[Edge]) -> bool:
        vertices = self.vertices.values()
        if any(self._has_class(v, "usecase") or v.label.startswith(ACTOR) for v in vertices):
            return True
        if any(vertex.shape in _KINDS for vertex in vertices):
            return False
        keywords = any(e.label.startswith(("«", "<<")) and split_keyword(e.label)[0] for e in edges)
        others = [vertex for vertex in vertices if not self._is_actor(vertex)]
        oval = all(vertex.shape in _ROUND_SHAPES for vertex in others)
        return keywords or (oval and len(others) < len(vertices))

    def _decorate(self, notes: dict[str, Vertex]) -> None:
        for key, vertex in notes.items():
            self.log.line = vertex.line
            self.draft.note(self.text(vertex.label), key=key)
        for edge in self.edges:
            for one, other in ((edge.source, edge.target), (edge.target, edge.source)):
                if one in notes and other in self._ids:
                    self.draft.named_notes[one].targets.append(self._ids[other])
        self.apply_fills()

    def _activity(self, draft: ActivityDraft, edges: list[Edge]) -> None:
        wrappers = {subgraph.parent for subgraph in self.subgraphs.values()}
        wrappers -= {vertex.subgraph for vertex in self.vertices.values()}
        for key, subgraph in self.subgraphs.items():
            self.log.line = subgraph.line
            if key in wrappers:
                self.log.simplified(f"subgraph {subgraph.name}")
                continue
            self._ids[key] = draft.enter_lane(key, subgraph.name).id
            if subgraph.parent and subgraph.parent not in wrappers:
                self.log.simplified("subgraph")
        sources, targets = {edge.source for edge in edges}, {edge.target for edge in edges}
        for key, vertex in self.vertices.items():
            self.log.line = vertex.line
            draft.lane = self._ids.get(vertex.subgraph or "")
            node = self._node(draft, vertex, starts=key not in targets, ends=key not in sources)
            self._ids[key] = node.id
        for edge in edges:
            self.log.line = edge.line
            self._refuse_subgraph_end(edge)
            source, target = self._ids[edge.source], self._ids[edge.target]
            guard = self.text(unbracket(edge.label))
            draft.flows.append(Flow(source=source, target=target, guard=guard))
            if edge.arrow.startswith("<"):
                draft.flows.append(Flow(source=target, target=source))
            if not edge.arrow.endswith(">") or edge.arrow[0] in "<ox":
                self.log.simplified(edge.arrow)
            elif edge.arrow.strip("->"):
                self.log.styling(edge.arrow)
        unsure = {
            self._ids[v.key] for v in self.vertices.values() if not self._has_class(v, "decision")
        }
        draft.settle([node for node in draft.nodes if node.id in unsure])

    def _node(self, draft: ActivityDraft, vertex: Vertex, *, starts: bool, ends: bool) -> Node:
        name, kind = self.text(vertex.label), _KINDS.get(vertex.shape, "action")
        if kind == "action" and not self._has_class(vertex, "action"):
            if starts and not ends and START.fullmatch(name):
                return draft.node("initial")
            if ends and not starts and STOP.fullmatch(name):
                return draft.node("final")
        if kind == "action" and vertex.shape not in _PLAIN_SHAPES:
            self.log.styling(vertex.shape)
        if kind not in ("action", "decision"):
            if vertex.label != vertex.key and name:
                self.log.simplified(name)
            name = ""
        return draft.node("merge" if self._has_class(vertex, "merge") else kind, name)

    def _use_cases(self, draft: UseCaseDraft, edges: list[Edge]) -> None:
        for key, subgraph in self.subgraphs.items():
            self._ids[key] = draft.new_id(f"system {key}")
            parent = self._ids.get(subgraph.parent or "")
            draft.systems[key] = System(id=self._ids[key], name=subgraph.name, parent=parent)
        for key, vertex in self.vertices.items():
            self.log.line = vertex.line
            self._ids[key] = draft.new_id(key)
            draft.elements[key] = self._participant(draft, vertex)
        for edge in edges:
            self.log.line = edge.line
            named, label = split_keyword(edge.label)
            kind: RelationKind = named or ("dependency" if "." in edge.arrow else "association")
            relation = Relation(
                kind=kind, source=self._ids[edge.source], target=self._ids[edge.target]
            )
            relation.label = self.text(label)
            relation.directed = kind == "association" and edge.arrow[0] + edge.arrow[-1] in (
                "->",
                "=>",
            )
            draft.relations.append(relation)

    def _participant(self, draft: UseCaseDraft, vertex: Vertex) -> Actor | UseCase:
        id_ = self._ids[vertex.key]
        label = re.sub(f"(?i)^({ACTOR}|<<actor>>|👤) ?({BREAK})?", "", vertex.label)
        marked = re.match(f"«([^«»]*+)» ?(?:{BREAK})?", label)
        stereotype = self.text(marked[1]) if marked else ""
        name = self.text(label[marked.end() if marked else 0 :]) or vertex.key
        outside = vertex.subgraph is None and vertex.shape in _PLAIN_SHAPES
        if self._is_actor(vertex) or outside:
            if self._has_class(vertex, "actor", "secondary"):
                draft.primary[id_] = not self._has_class(vertex, "secondary")
            return Actor(id=id_, name=name, stereotype=stereotype)
        system = self._ids.get(vertex.subgraph or "")
        return UseCase(id=id_, name=name, stereotype=stereotype, system=system)
