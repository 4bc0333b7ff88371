"""Which call each reply answers."""

from collections.abc import Sequence

from diagram.types.sequence.model import Fragment, Message, Step


def answered_calls(steps: Sequence[Step]) -> dict[str, Message]:
    """By the id of the reply. A reply without a call is left out."""
    answered: dict[str, Message] = {}
    _follow(steps, [], answered)
    return answered


def _follow(
    steps: Sequence[Step], waiting: list[Message], answered: dict[str, Message]
) -> list[Message]:
    waiting = list(waiting)
    for step in steps:
        if isinstance(step, Fragment):
            # A call stays open if any way through the fragment leaves it open.
            ways = [_follow(operand.steps, waiting, answered) for operand in step.operands]
            if len(ways) == 1 and step.operator in ("opt", "alt", "break", "loop"):
                ways.insert(0, waiting)
            waiting = list({call.id: call for way in ways for call in way}.values())
        elif isinstance(step, Message) and step.kind != "reply":
            waiting.append(step)
        elif isinstance(step, Message):
            ends = (step.target, step.source)
            if calls := [call for call in waiting if (call.source, call.target) == ends]:
                answered[step.id] = calls[-1]
                waiting.remove(calls[-1])
    return waiting
