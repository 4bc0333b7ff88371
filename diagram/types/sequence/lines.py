"""One short line for each item of a sequence diagram."""

from diagram.core.base import Item
from diagram.core.naming import Names, arrow, bracketed, detailed, guillemets, labelled
from diagram.core.notice import Notice
from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    Participant,
    Reference,
    StepNote,
)

_MESSAGE_KINDS: Names = {
    "async": Notice("asynchronous"),
    "reply": Notice("reply"),
    "create": "«create»",
}


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Participant):
        kind = "" if item.kind == "participant" else item.kind
        box = item.box and Notice("in {name}", name=item.box)
        return detailed(f"{item.name} {guillemets(kind)}".strip(), box)
    if isinstance(item, Message):
        source, target = (names[end] if end else "●" for end in (item.source, item.target))
        return detailed(arrow(source, target, item.label), _MESSAGE_KINDS.get(item.kind, ""))
    if isinstance(item, Fragment):
        guards = " / ".join(bracketed(operand.guard) for operand in item.operands if operand.guard)
        return labelled(item.operator, f"{item.label} {guards}".strip())
    if isinstance(item, LifelineEvent):
        name = names[item.participant]
        return {
            "activate": Notice("{name} becomes active", name=name),
            "deactivate": Notice("{name} becomes idle", name=name),
            "destroy": Notice("{name} is destroyed", name=name),
        }[item.step]
    if isinstance(item, Divider):
        return labelled(Notice("divider"), item.text)
    assert isinstance(item, StepNote | Reference)
    sort = Notice("note") if isinstance(item, StepNote) else "ref"
    return detailed(labelled(sort, item.text), *(names[id_] for id_ in item.participants))
