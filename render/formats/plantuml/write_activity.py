"""Activity diagrams as PlantUML: structured where the flow nests, else in state syntax."""

from collections import Counter

from diagram.core.notice import Notice, UserError
from diagram.types.activity.model import ActivityDiagram, Node
from render.formats.plantuml.flow_graph import Edge, FlowGraph, without_merges
from render.formats.plantuml.read_activity import ActivityReader
from render.formats.plantuml.read_state import ACTIVITY_MARK, STATE_KINDS, STEREOTYPES
from render.formats.plantuml.text import escape, quote
from render.formats.plantuml.writer import PlantUmlWriter, label
from render.formats.textual.lines import MAX_DEPTH, split_lines
from render.formats.textual.log import Log
from render.formats.textual.writer import Written, inside

_TERMINALS = {"initial": "start", "final": "stop", "flow_final": "end"}


def write_activity(diagram: ActivityDiagram) -> Written:
    try:
        return _StructuredWriter(diagram).write()
    except _NotNested:
        return _StateStyleWriter(diagram).write()


class _NotNested(Exception):
    pass


def _test(text: str) -> str:
    return f"({escape(text, also='()')})"


def _guard(keyword: str, edge: Edge) -> str:
    return edge.guard and f"{keyword} ({escape(edge.guard, also='()[]')})".lstrip()


class _StructuredWriter(PlantUmlWriter[ActivityDiagram]):
    def __init__(self, diagram: ActivityDiagram) -> None:
        super().__init__(diagram)
        ids, self._edges = without_merges(diagram)
        self._nodes = {node.id: node for node in diagram.nodes if node.id in ids}
        starts = self._nodes.keys() - {edge.target for edge in self._edges}
        if len(starts) != 1:
            raise _NotNested
        self._start = starts.pop()
        self._graph = FlowGraph(self._start, self._edges)
        if self._graph.rank.keys() != self._nodes.keys():
            raise _NotNested
        self._unwritten_loops = [edge for edge in self._edges if self._graph.closes_loop(edge)]
        self._written: list[str] = []
        self._lane: str | None = None
        self._partition = ""
        self._notes: dict[str, list[str]] = {}

    def write_body(self) -> None:
        self.lose_direction()
        for note in self.diagram.notes:
            targets = self.note_targets(note, Node, 1)
            if targets and self.elements[targets[0]] not in self._actions():
                raise _NotNested
            keyword = "note right" if targets else "floating note left"
            owner = targets[0] if targets else self._start
            self._notes.setdefault(owner, []).append(f"{keyword}: {escape(note.text)}")
        for lane in self.diagram.lanes:
            fill = self.take_fill(lane.id)
            alias, title = self.alias(lane.id), escape(lane.name, also="|")
            self.line("|" + (fill and f"{fill}|") + f"{alias}|", "" if alias == title else title)
        self._sequence(self._start, None, 0)
        self._check()

    def _actions(self) -> list[Node]:
        return [node for node in self._nodes.values() if node.kind == "action"]

    def _check(self) -> None:
        """Reads the source back: whatever does not nest shows up as a different graph."""
        try:
            reader = ActivityReader(split_lines("\n".join(self.lines[1:])), Log())
            reader.read()
        except UserError:
            raise _NotNested from None
        ids, edges = without_merges(reader.draft.finish())
        same = dict(zip(ids, self._written, strict=False))
        read = Counter(Edge(same.get(s, ""), same.get(t, ""), guard) for s, t, guard in edges)
        homeless = self.diagram.lanes and not all(node.lane for node in self._actions())
        if (
            len(ids) != len(self._written)
            or read != Counter(self._edges)
            or homeless
            or self._notes
        ):
            raise _NotNested

    def _enter(self, node: Node) -> None:
        if node.id in self._written and node.kind not in ("final", "flow_final"):
            raise _NotNested
        self._written.append(node.id)
        self._switch_lane(node)

    def _switch_lane(self, node: Node) -> None:
        if node.lane and node.lane != self._lane:
            self._lane = node.lane
            self.line(f"|{self.alias(node.lane)}|")

    def _sequence(self, current: str | None, stop: str | None, depth: int) -> bool:
        """Writes the flow from `current` up to `stop`, and says whether it gets there."""
        if depth > MAX_DEPTH:
            raise _NotNested
        outer = self._partition
        while current is not None and current != stop:
            node = self._nodes[current]
            self._enter_partition(node.partition or outer, outer)
            loops = [edge for edge in self._unwritten_loops if edge.target == current]
            if loops:
                current = self._loop(node, loops, depth)
            elif node.kind == "decision":
                current = self._decision(node, stop, depth)
            elif node.kind == "fork":
                current = self._fork(node, stop, depth)
            else:
                self._simple(node)
                current = self._onward(node)
        self._enter_partition(outer, outer)
        return current is not None

    def _enter_partition(self, name: str, outer: str) -> None:
        """`outer` was open before this branch began, so it cannot be closed here."""
        if name != self._partition:
            self.lines += ["}"] * (self._partition != outer)
            self.lines += [f"partition {quote(name, '#')} {{"] * (name != outer)
            self._partition = name

    def _branch(self, start: str, stop: str | None, depth: int) -> bool:
        with self.indented():
            return self._sequence(start, stop, depth + 1)

    def _simple(self, node: Node, prefix: str = "") -> None:
        self._enter(node)
        if node.kind == "action":
            fill = self.take_fill(node.id)
            self.line(prefix, f":{escape(node.name, also=';') or ' '};", fill and f"<<{fill}>>")
        elif node.kind in _TERMINALS:
            self.line(_TERMINALS[node.kind])
        else:
            raise _NotNested
        for note in self._notes.pop(node.id, ()):
            self.line(note)

    def _onward(self, node: Node) -> str | None:
        leaving = self._graph.leaving[node.id]
        if leaving:
            self._arrow(leaving[0])
        elif node.kind not in ("final", "flow_final"):
            self.line("detach")
        return leaving[0].target if leaving else None

    def _arrow(self, edge: Edge) -> None:
        if edge.guard:
            self.line(f"-> [{escape(edge.guard, also='[];')}];")

    def _decision(self, node: Node, stop: str | None, depth: int) -> str | None:
        self._enter(node)
        leaving, meeting = self._graph.leaving[node.id], self._graph.meeting_point(node.id, stop)
        if len(leaving) < 2:  # PlantUML crashes on a switch without cases
            raise _NotNested
        if len(leaving) == 2:
            openings = [
                ("if", _test(node.name), _guard("then", leaving[0]) or "then"),
                (_guard("else", leaving[1]) or "else",),
            ]
        else:
            self.line("switch", _test(node.name))
            openings = [(_guard("case", edge) or "case ( )",) for edge in leaving]
        arrives = False
        for opening, edge in zip(openings, leaving, strict=True):
            self.line(*opening)
            arrives |= self._branch(edge.target, meeting, depth)
        self.line("endif" if len(leaving) == 2 else "endswitch")
        return meeting if arrives else None

    def _fork(self, node: Node, stop: str | None, depth: int) -> str | None:
        self._enter(node)
        meeting = self._graph.meeting_point(node.id, stop)
        if meeting is None or meeting == stop or self._nodes[meeting].kind != "join":
            raise _NotNested
        for index, edge in enumerate(self._graph.leaving[node.id]):
            self.line("fork again" if index else "fork")
            with self.indented():
                self._arrow(edge)
            self._branch(edge.target, meeting, depth)
        self._enter(self._nodes[meeting])
        self.line("end fork")
        return self._onward(self._nodes[meeting])

    def _loop(self, head: Node, loops: list[Edge], depth: int) -> str:
        leaving = self._graph.leaving[head.id]
        inward = [edge for edge in leaving if head.id in self._graph.ahead(edge, head.id)]
        if head.kind != "decision" or len(leaving) != 2 or len(inward) != 1:
            return self._repeat(head, max(loops, key=lambda e: self._graph.rank[e.source]), depth)
        self._unwritten_loops = [edge for edge in self._unwritten_loops if edge not in loops]
        self._enter(head)
        self.line("while", _test(head.name), _guard("is", inward[0]))
        self._branch(inward[0].target, head.id, depth)
        outward = next(edge for edge in leaving if edge != inward[0])
        self.line("endwhile", _guard("", outward))
        return outward.target

    def _repeat(self, head: Node, back: Edge, depth: int) -> str:
        self._unwritten_loops.remove(back)
        backward = self._nodes[back.source]
        if backward.kind == "action":
            back = self._graph.arriving[backward.id][0]
        test = self._nodes[back.source]
        outward = [edge for edge in self._graph.leaving[test.id] if edge != back]
        if test.kind != "decision" or len(outward) != 1:
            raise _NotNested
        self._switch_lane(head)
        self.line("repeat")
        self._branch(head.id, test.id, depth)
        if backward is not test:
            self._simple(backward, "backward")
        self._enter(test)
        self.line("repeat while", _test(test.name), _guard("is", back), _guard("not", outward[0]))
        return outward[0].target


class _StateStyleWriter(PlantUmlWriter[ActivityDiagram]):
    """State syntax holds any graph, and draws it much like an activity."""

    def write_body(self) -> None:
        self.line(ACTIVITY_MARK)
        self.line("hide empty description")
        self.write_direction()
        self.gap()
        for lane in self.diagram.lanes:
            self.lose(Notice("This flow does not nest, so its swimlanes become boxes."))
            with self.block("state", self.declared(lane), "<<lane>>", self.take_fill(lane.id), "{"):
                self._write_nodes(lane.id)
        if any(node.partition for node in self.diagram.nodes):
            self.lose(Notice("Partitions are left out."))
        self._write_nodes(None)
        self.gap()
        for flow in self.diagram.flows:
            guard = flow.guard and f": [{escape(flow.guard, also='[]/')}]"
            self.line(self.alias(flow.source), "-->", self.alias(flow.target), guard)
        self.write_state_notes(Node)

    def _write_nodes(self, lane: str | None) -> None:
        for node in inside(self.diagram.nodes, "lane", lane):
            alias, fill = self.alias(node.id), self.take_fill(node.id)
            if node.kind == "action":
                self.line("state", self.declared(node), fill)
                continue
            asks = node.kind == "decision" and node.name
            role = f"<<{node.kind}>>" if node.kind in ("merge", "flow_final") else ""
            stereotype = f"<<{STEREOTYPES[STATE_KINDS[node.kind]]}>>"
            self.line("state", alias, stereotype, "<<question>>" if asks else role, fill)
            if asks:
                self.line("note left of", alias, label(node.name))
            if node.kind == "flow_final":
                self.lose(
                    Notice("This flow does not nest, so a flow final looks like a final node.")
                )
