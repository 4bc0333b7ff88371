"""Typed edits of activity diagrams."""

from typing import Any, Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.base import Item, Note
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import EditError, Editor, name_key
from diagram.core.edits import Edit
from diagram.types.activity.model import Flow, Lane, Node, Process

ActivityEditor = Editor[Process]


AddLane, AddNode, AddFlow = adding(Lane), adding(Node, ("name", "kind", "lane")), adding(Flow)
Change = changing(
    "Change one field of a node, flow or note. Nodes with one `partition` stand in a frame.",
    Node,
    Flow,
    Note,
)


class InsertAction(Edit):
    """Put a new action into the flow, directly before or after a node, and connect it."""

    op: Literal["insert_action"] = "insert_action"
    name: str = Field(min_length=1)
    where: Literal["before", "after"]
    anchor: str
    lane: str = Field("", description="Empty for that of the anchor.")

    def apply(self, editor: ActivityEditor) -> None:
        anchor, diagram, after = (
            editor.find(self.anchor, Node),
            editor.diagram,
            self.where == "after",
        )
        barred = ("final", "flow_final", "decision", "fork") if after else ("initial", "join")
        if anchor.kind in barred:
            raise EditError(f"no single place lies {self.where} this {anchor.kind} node")
        new = Node(name=self.name, lane=self.lane or anchor.lane, partition=anchor.partition)
        place = (self.where, anchor.id)
        if after:
            anchor = next((n for n in diagram.nodes if n is editor.last_placed.get(place)), anchor)
        # An action may recur elsewhere in the flow, but not directly beside itself.
        ends = [(f.source, f.target) if after else (f.target, f.source) for f in diagram.flows]
        beside = {anchor.id, *(far for near, far in ends if near == anchor.id)}
        repeats = any(
            n.id in beside and name_key(n.name) == name_key(new.name) for n in diagram.nodes
        )
        editor.add(
            new, diagram.nodes, diagram.nodes.index(anchor) + after, unique=repeats or not ends
        )
        editor.last_placed[place] = new
        if not diagram.flows:
            return
        end = "source" if after else "target"
        for flow in diagram.flows:
            if getattr(flow, end) == anchor.id:
                setattr(flow, end, new.id)
        source, target = (anchor, new) if after else (new, anchor)
        editor.connect(Flow(source=source.id, target=target.id), diagram.flows)


class SkipNode(Edit):
    """Remove a node and close the gap: what led to it leads to the node after it."""

    op: Literal["skip_node"] = "skip_node"
    frees_name = True
    target: str

    def apply(self, editor: ActivityEditor) -> None:
        node, flows = editor.find_to_remove(self.target, Node), editor.diagram.flows
        onward = {flow.target for flow in flows if flow.source == node.id} - {node.id}
        if len(onward) > 1:
            raise EditError("several flows leave it; remove all but one of them first")
        for successor in onward:
            for flow in flows:
                if flow.target == node.id and flow.source != successor:
                    flow.target = successor
        editor.remove(node)


class PutBeside(edits.PutBeside):
    """Put a node or a lane on one side of another."""

    def place(self, editor: Editor[Any], moved: Item, anchor: Item) -> None:
        if isinstance(moved, Lane) and isinstance(anchor, Lane):
            self.reorder(editor.diagram.lanes, moved, anchor)
        else:
            super().place(editor, moved, anchor)


EDITS: tuple[type[Edit], ...] = (
    InsertAction,
    AddNode,
    AddLane,
    AddFlow,
    edits.AddNote,
    SkipNode,
    edits.Remove,
    edits.Rename,
    Change,
    PutBeside,
    edits.Arrange,
    *edits.COMMON_EDITS,
)
