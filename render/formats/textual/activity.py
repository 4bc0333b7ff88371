"""An activity diagram while it is being read."""

from collections import Counter

from diagram.types.activity.model import ActivityDiagram, Flow, Lane, Node, NodeKind
from render.formats.textual.draft import Draft
from render.formats.textual.log import Log


class ActivityDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.lanes: dict[str, Lane] = {}
        self.nodes: list[Node] = []
        self.flows: list[Flow] = []
        # The id of the lane that new nodes go into.
        self.lane: str | None = None
        self.partition = ""

    def enter_lane(self, key: str, name: str) -> Lane:
        if key not in self.lanes:
            self.lanes[key] = Lane(id=self.new_id(f"lane {key}"), name=name or key or "?")
        self.lane = self.lanes[key].id
        return self.lanes[key]

    def node(self, kind: NodeKind, name: str = "") -> Node:
        self.nodes.append(Node(id=self.new_id(name or kind), name=name, kind=kind, lane=self.lane))
        self.nodes[-1].partition = self.partition
        return self.nodes[-1]

    def settle(self, nodes: list[Node]) -> None:
        """Tells joins from forks and merges from decisions, where the source draws them alike."""
        leaving = Counter(flow.source for flow in self.flows)
        arriving = Counter(flow.target for flow in self.flows)
        for node in nodes:
            if leaving[node.id] < 2 <= arriving[node.id] and not node.name:
                gathering: dict[NodeKind, NodeKind] = {"fork": "join", "decision": "merge"}
                node.kind = gathering.get(node.kind, node.kind)

    def finish(self) -> ActivityDiagram:
        return ActivityDiagram(
            lanes=list(self.lanes.values()), nodes=self.nodes, flows=self.flows, **self.common()
        )
