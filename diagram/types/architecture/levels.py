"""What one level of a C4 model shows."""

from diagram.core.linking import rewrite_references
from diagram.types.architecture.model import C4Diagram, Connection, Level

_CLOSED: dict[Level, tuple[str, ...]] = {
    "context": ("system", "container"),
    "container": ("container",),
    "component": (),
}
# Of the lines that become one.
_MOST_LABELS = 2


def at_its_level(diagram: C4Diagram) -> C4Diagram:
    """Closed groups are empty, and the lines of what they held end on them."""
    shown, holders = diagram.model_copy(deep=True), diagram.holders()
    closed = {group.id for group in diagram.groups if group.kind in _CLOSED[diagram.level]}
    stand_ins: dict[str, str] = {}
    for id_, holder in holders.items():
        while holder:
            stand_ins |= {id_: holder} if holder in closed else {}
            holder = holders[holder]
    shown.groups = [group for group in shown.groups if group.id not in stand_ins]
    shown.services = [service for service in shown.services if service.id not in stand_ins]
    hidden = set(stand_ins)
    shown.notes = [n for n in shown.notes if not (n.targets and hidden.issuperset(n.targets))]
    lines: dict[object, list[Connection]] = {}
    for line in shown.connections:
        ends = stand_ins.get(line.source, line.source), stand_ins.get(line.target, line.target)
        if ends == (line.source, line.target):
            lines[line.id] = [line]
        elif ends[0] == ends[1]:
            stand_ins[line.id] = ends[0]
        else:
            lines.setdefault(ends, []).append(line)
            stand_ins[line.id] = lines[ends][0].id
    shown.connections = list(map(_as_one, lines.values()))
    stand_ins |= {note.id: note.id for note in diagram.notes if note not in shown.notes}
    layout = shown.layout
    layout.pinned = [pin for pin in layout.pinned if pin.element not in stand_ins]
    layout.previous = [was for was in layout.previous if was.element not in stand_ins]
    layout.placements = [w for w in layout.placements if not {w.element, w.of} & stand_ins.keys()]
    shown.style.fills = [fill for fill in shown.style.fills if fill.element not in stand_ins]
    rewrite_references(shown, lambda ref: stand_ins.get(ref, ref))
    return shown


def _as_one(lines: list[Connection]) -> Connection:
    first = lines[0]
    for field in ("label", "technology"):
        texts = list(dict.fromkeys(filter(None, (getattr(line, field) for line in lines))))
        setattr(first, field, ", ".join(texts[:_MOST_LABELS] + ["…"] * bool(texts[_MOST_LABELS:])))
    first.asynchronous = all(line.asynchronous for line in lines)
    first.two_way = any(line.two_way for line in lines)
    return first
