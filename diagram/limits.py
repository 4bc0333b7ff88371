"""Refusing a diagram that is too large to draw."""

from diagram.core.base import BaseDiagram, Element, Note, Part
from diagram.core.notice import Notice, UserError
from diagram.types.sequence.model import Fragment, LifelineEvent, Operand, SequenceDiagram


def check_size(diagram: BaseDiagram, max_elements: int, max_relations: int, max_depth: int) -> None:
    """Notes count as elements, and the steps of a sequence as relations."""
    faults = []
    items = diagram.items()
    elements = sum(isinstance(item, Element | Note) for item in items)
    events = sum(isinstance(item, LifelineEvent) for item in items)
    # Each message may start one bar and end one without being counted again.
    relations = max(len(items) - elements - events, events // 2)
    if elements > max_elements:
        faults.append(
            Notice(
                "The diagram has {count} elements; the limit is {limit}. Split it into several.",
                count=elements,
                limit=max_elements,
            )
        )
    if relations > max_relations:
        faults.append(
            Notice(
                "The diagram has {count} relations or steps; the limit is {limit}. "
                "Split it into several.",
                count=relations,
                limit=max_relations,
            )
        )
    if (depth := max(_fragment_depth(diagram), _containment_depth(diagram))) > max_depth:
        faults.append(
            Notice(
                "The diagram is nested {count} deep; the limit is {limit}. "
                "Move the inner parts to a diagram of their own.",
                count=depth,
                limit=max_depth,
            )
        )
    if faults:
        raise UserError(*faults)


def _fragment_depth(part: Part) -> int:
    if isinstance(part, Fragment):
        return 1 + max(map(_fragment_depth, part.operands))
    if isinstance(part, SequenceDiagram | Operand):
        return max(map(_fragment_depth, part.steps), default=0)
    return 0


def _containment_depth(diagram: BaseDiagram) -> int:
    children: dict[str | None, list[str]] = {}
    for element in diagram.elements():
        children.setdefault(getattr(element, "parent", None), []).append(element.id)
    depth, level = 0, children.pop(None, [])
    while level := [child for id_ in level for child in children.pop(id_, [])]:
        depth += 1
    return depth
