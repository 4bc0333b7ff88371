"""The rules of sequence diagrams."""

from collections.abc import Iterator, Sequence
from functools import partial

from diagram.core import faults
from diagram.core.faults import Fault, Remedy, Rule
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.sequence.calls import answered_calls
from diagram.types.sequence.edits import SequenceEditor
from diagram.types.sequence.lines import describe
from diagram.types.sequence.model import Fragment, LifelineEvent, Message, Reference, Step


def _participants(editor: SequenceEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    yield from faults.repeated_names(diagram.participants)
    busy = {end for message in _messages(editor) for end in (message.source, message.target)}
    busy |= {id_ for i in diagram.items() if isinstance(i, Reference) for id_ in i.participants}
    for participant in diagram.participants:
        if participant.id not in busy:
            yield Fault(Notice("{name} sends and receives no message.", name=participant.name))


def _fragments(editor: SequenceEditor, names: Names) -> Iterator[Fault]:
    for fragment in reversed(editor.diagram.items()):
        if not isinstance(fragment, Fragment):
            continue
        what, operands = describe(fragment, names), fragment.operands
        if not any(operand.steps for operand in operands):
            notice = Notice("The fragment “{what}” is empty.", what=what)
            yield Fault(notice, faults.removal(editor, fragment))
            continue
        if len(operands) > 1 and fragment.operator in ("opt", "loop", "break"):
            to_alt = partial(editor.set, fragment, "operator", "alt")
            yield Fault(
                Notice("The fragment “{what}” can have only one branch.", what=what),
                Remedy(Notice("It is an alt now."), to_alt) if fragment.operator == "opt" else None,
            )
        conditional = fragment.operator in ("alt", "opt", "break")
        if conditional and not all(operand.guard for operand in operands[:-1] or operands):
            yield Fault(Notice("A branch of “{what}” has no guard.", what=what))


def _messages_fit(editor: SequenceEditor, names: Names) -> Iterator[Fault]:
    answered = answered_calls(editor.diagram.steps)
    for message in _messages(editor):
        what = describe(message, names)
        if not message.source and not message.target:
            notice = Notice("“{what}” has neither sender nor receiver.", what=what)
            yield Fault(notice, faults.removal(editor, message))
        elif message.kind == "reply" and message.id not in answered:
            yield Fault(Notice("“{what}” answers no call.", what=what))


def _lifetimes(editor: SequenceEditor, names: Names) -> Iterator[Fault]:
    return _follow_lives(editor.diagram.steps, set(), set(), names)


def _follow_lives(
    steps: Sequence[Step], seen: set[str], dead: set[str], names: Names
) -> Iterator[Fault]:
    for step in steps:
        if isinstance(step, Fragment):
            ways = [(set(seen), set(dead)) for _ in step.operands]
            for operand, way in zip(step.operands, ways, strict=True):
                yield from _follow_lives(operand.steps, *way, names)
            if step.operator != "break":
                seen.update(*(way[0] for way in ways))
            if len(ways) > 1 or step.operator not in ("opt", "alt", "break"):
                dead |= set.intersection(*(way[1] for way in ways))
        elif isinstance(step, LifelineEvent) and step.step == "destroy":
            dead.add(step.participant)
            seen.discard(step.participant)
        elif isinstance(step, Message):
            ends = [end for end in dict.fromkeys((step.source, step.target)) if end]
            if step.kind == "create" and step.target:
                if step.target in seen:
                    name = names[step.target]
                    yield Fault(Notice("{name} is used before it is created.", name=name))
                dead.discard(step.target)
            for end in filter(dead.__contains__, ends):
                yield Fault(
                    Notice(
                        "“{what}” comes after {name} is destroyed.",
                        what=describe(step, names),
                        name=names[end],
                    )
                )
            seen.update(ends)


def _activations(editor: SequenceEditor, names: Names) -> Iterator[Fault]:
    activated = set()
    for event in editor.diagram.items():
        if isinstance(event, LifelineEvent):
            if event.step == "activate":
                activated.add(event.participant)
            elif event.step == "deactivate" and event.participant not in activated:
                yield Fault(
                    Notice("“{what}” ends a bar that never began.", what=describe(event, names)),
                    faults.removal(editor, event),
                )


def _messages(editor: SequenceEditor) -> list[Message]:
    return [item for item in editor.diagram.items() if isinstance(item, Message)]


RULES: tuple[Rule, ...] = (_messages_fit, _activations, _fragments, _participants, _lifetimes)
