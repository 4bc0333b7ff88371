"""A table of steps, their roles and what comes next as a flowchart."""

import re
from collections import Counter

from diagram.core.notice import Notice, UserError
from diagram.types.activity.model import Flow, Lane, Node
from diagram.types.flowchart import FlowchartDiagram
from pipeline.intake.tables.columns import Record, Table
from pipeline.intake.tables.references import Directory, item_id

_START = re.compile(r"start|begin|beginn|anfang", re.I)
_END = re.compile(r"end|stop|done|finish|ende|fertig", re.I)
# "yes: Pay", "yes -> Pay" and "Pay (yes)".
_LABELLED = (
    re.compile(r"(?P<label>.{1,80}?) ?(?::|-+>|=>|→) ?(?P<step>.+)"),
    re.compile(r"(?P<step>.+) [(\[](?P<label>.{1,80})[)\]]"),
)


def flowchart(table: Table) -> tuple[FlowchartDiagram, list[Notice]]:
    # A step may have a row for each of its exits.
    firsts: dict[tuple[str, str, str], Record] = {}
    first_of = {
        r.row: firsts.setdefault((r["id"], r["step"], r["lane"]), r).row for r in table.records
    }
    steps = list(firsts.values())
    directory = Directory(steps, {record.row: record["step"] for record in steps})
    nodes = [_node(record, directory) for record in steps]
    ends: dict[str, Node] = {}
    flows: list[Flow] = []
    for record in table.records:
        source = directory.id_of(first_of[record.row])
        for label, name in _exits(record, directory):
            if _END.fullmatch(name) and not directory.knows(name):
                end = Node(id=item_id(source, name), name=name, kind="final", lane=_lane(record))
                ends[end.id] = end
                flows.append(Flow(source=source, target=end.id, guard=label))
            elif (row := directory.find(name, record.row)) is not None:
                flows.append(Flow(source=source, target=directory.id_of(row), guard=label))
    if directory.faults:
        raise UserError(*directory.faults)
    labelled_exits = Counter(flow.source for flow in flows if flow.guard)
    for node in nodes:
        if labelled_exits[node.id] > 1 and node.name.endswith("?"):
            node.kind = "decision"
    roles = dict.fromkeys(filter(None, (record["lane"] for record in steps)))
    lanes = [Lane(id=item_id("lane", role), name=role) for role in roles]
    return FlowchartDiagram(lanes=lanes, nodes=[*nodes, *ends.values()], flows=flows), []


def _node(record: Record, directory: Directory) -> Node:
    node = Node(id=directory.id_of(record.row), name=record["step"], lane=_lane(record))
    if _START.fullmatch(node.name):
        node.kind = "initial"
    elif _END.fullmatch(node.name) and not directory.split(record["next"]):
        node.kind = "final"
    return node


def _lane(record: Record) -> str | None:
    return item_id("lane", record["lane"]) if record["lane"] else None


def _exits(record: Record, directory: Directory) -> list[tuple[str, str]]:
    """The label and the next step of each."""

    def labelled(entry: str) -> tuple[str, str]:
        parts = None if directory.knows(entry) else _first_match(entry)
        return (parts["label"], parts["step"]) if parts else ("", entry)

    entries = directory.split(record["next"], lambda entry: labelled(entry)[1])
    conditions = re.split(r" ?[;,] ?", record["condition"])
    if len(conditions) != len(entries):
        conditions = [record["condition"]] * len(entries)
    exits = zip(map(labelled, entries), conditions, strict=True)
    return [(label or condition, name) for (label, name), condition in exits]


def _first_match(entry: str) -> re.Match[str] | None:
    # A label never runs over the separator between two exits.
    matches = (pattern.fullmatch(entry) for pattern in _LABELLED)
    return next((m for m in matches if m and not re.search("[;,]", m["label"])), None)
