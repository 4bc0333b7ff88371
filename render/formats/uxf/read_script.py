"""A sequence diagram from the script of a UMLSequenceAllInOne element."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from diagram.core.base import Item, Note
from diagram.core.editor import lists_in
from diagram.core.naming import bare_guard, is_bracketed
from diagram.core.notice import Notice, UserError
from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    MessageKind,
    Operand,
    Operator,
    Participant,
    ParticipantKind,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)
from render.formats.uxf.comments import PREFIX, remarks_in
from render.formats.uxf.markup import unstyled
from render.formats.uxf.sheet import digest
from render.timeline import Timeline, walk

DEEPEST = 50
_FLAGS = ("ACTOR", "CREATED_LATER", "ACTIVE", "EXECUTION")
_OPEN_ENDS = ("found", "lost", "gate")
_EVENTS = {"on": "activate", "off": "deactivate", "destroy": "destroy"}
_END = r"([A-Za-z][A-Za-z0-9]*+)(?:\.[A-Za-z0-9]++)?"
_TEXT = r" *+(?::(.*))?"
_SETTING = re.compile(r"(bg|fg|lt|lw|layer|group|transparency|font\w+|autoTick|overrideIds)=")
_DECLARATION = re.compile(r"((?:[^\\~]|\\.)*+)(?:~(.*))?")


class Command(NamedTuple):
    text: str
    # Whether it shares its line, and so its tick, with the one before.
    follows: bool = False
    # A comment, or what the model has no place for.
    is_foreign: bool = False


@dataclass
class Block:
    """A step, or one part of a fragment, with the bars and ticks that follow it."""

    item: Item | None
    part: str = ""
    commands: list[Command] = field(default_factory=list)


class ScriptReader:
    def __init__(self, lines: Sequence[str]) -> None:
        self.diagram = SequenceDiagram()
        self.remarks = {remark.id: remark for remark in remarks_in(lines)}
        self.header: list[str] = []
        self.blocks = [Block(None)]
        # In the order of the script, with those that the diagram only implies.
        self.steps: list[Step] = []
        self.unread: list[str] = []
        # By item id: its name in the script, its declaration, and the digest that finds it again.
        self.handles: dict[str, str] = {}
        self.declarations: dict[str, str] = {}
        self.marks: dict[str, str] = {}
        self._noted: dict[str, deque[str]] = defaultdict(deque)
        for remark in self.remarks.values():
            self._noted[remark.text].append(remark.id)
        self._participants: dict[str, str] = {}
        self._unborn: set[str] = set()
        self._open: list[Fragment] = []
        self._command = ""
        self._rules: dict[str, Callable[..., bool]] = {
            r"tick=\s*\d*": lambda: True,
            r"(on|off|destroy)=(.+)": self._event,
            r"combinedFragment=((?:[^\\~]|\\.)*+)(?:~(\w*)(.*))?": self._fragment,
            r"(\.\.|--)(?:= *(\w*))?": self._divide,
            rf"ref=([\w, ]*+){_TEXT}": self._reference,
            rf"{_END} *+(<<<|<)?([-.])(>>>|>)? *+{_END}(?: *+[-+]\d*+)?{_TEXT}": self._message,
            r"(?:(?:stateI|i)nvariant=)?(\w+) *:(.*)": self._text,
        }
        for line in lines:
            if not line.startswith(PREFIX):
                self._line(line)
        for description in self.diagram.notes:
            # So that it stands at the top.
            description.targets = [each.id for each in self.diagram.participants]
        self.has_bars = any(step.step == "activate" for step in walk(self.diagram.steps))
        self._take_numbers()
        self._take_implied_bars()
        self._take_notes()

    def _line(self, line: str) -> None:
        text = line.strip()
        is_aside = not text or line.startswith("//") or bool(_SETTING.match(text))
        at_top = len(self.blocks) == 1 and not self.blocks[0].commands
        if text.startswith(("title=", "desc=", "obj=")) or (is_aside and at_top):
            self.header.append(line)
            self._declare(*text.partition("=")[::2])
        elif is_aside:
            self.blocks[-1].commands.append(Command(line, is_foreign=bool(text)))
        else:
            for index, command in enumerate(_split(line, ";")):
                self._command = command.strip()
                known = not self._command or self._obey()
                self.blocks[-1].commands.append(Command(command, index > 0, not known))
                self.unread += [] if known else [self._command]

    def _obey(self) -> bool:
        for pattern, rule in self._rules.items():
            if found := re.fullmatch(pattern, self._command):
                return rule(*found.groups(""))
        return False

    def _id(self, mark: str) -> str:
        mark = digest(mark, length=6)
        if self._noted[mark]:
            id_ = self._noted[mark].popleft()
        else:
            id_ = "i" + digest(mark, len(self.marks), length=7)
            while id_ in self.marks or id_ in self.remarks:
                id_ = "i" + digest(id_, length=7)
        self.marks[id_] = mark
        return id_

    def _declare(self, key: str, value: str) -> None:
        if key == "title":
            self.diagram.title = _plain(value)
        elif key == "desc" and _plain(value):
            self.diagram.notes.append(Note(id=self._id("desc"), text=_plain(value)))
        for entry in _split(value, "|") if key == "obj" else ():
            found = _DECLARATION.fullmatch(entry.strip())
            name, words = (_plain(found[1]), (found[2] or "").split()) if found else (entry, [])
            default = f"id{len(self.diagram.participants) + 1}"
            handle = words[0] if words and words[0] not in _FLAGS else default
            kind: ParticipantKind = "actor" if "ACTOR" in words else "participant"
            for other in get_args(ParticipantKind):
                if name.startswith(f"«{other}»\n"):
                    kind, name = other, name.partition("\n")[2]
            id_ = self._id(f"obj {handle}")
            self.diagram.participants.append(Participant(id=id_, name=name or handle, kind=kind))
            self._participants.setdefault(default, id_)
            self._participants[handle] = id_
            self.handles[id_], self.declarations[id_] = handle, entry
            self._unborn |= {id_} if "CREATED_LATER" in words else set()
            if "EXECUTION" in words:
                event = LifelineEvent(id=self._id(f"on {handle}"), step="activate", participant=id_)
                self.diagram.steps.append(event)

    def _add(self, step: Step) -> bool:
        step.id = self._id(self._command)
        (self._open[-1].operands[-1] if self._open else self.diagram).steps.append(step)
        self.steps.append(step)
        if not isinstance(step, LifelineEvent):
            self.blocks.append(Block(step))
        return True

    def _among(self, handles: str) -> list[str] | None:
        named = [self._participants.get(handle) for handle in handles.replace(",", " ").split()]
        return None if None in named else [id_ for id_ in dict.fromkeys(named) if id_]

    def _event(self, event: str, handles: str) -> bool:
        for id_ in self._among(handles) or ():
            self._add(LifelineEvent.model_validate({"step": _EVENTS[event], "participant": id_}))
        return bool(self._among(handles))

    def _fragment(self, heading: str, handle: str, _span: str) -> bool:
        check_depth(len(self._open))
        fragment = fragment_named(_plain(heading))
        self._add(fragment)
        self._open.append(fragment)
        self.handles[fragment.id] = handle
        return True

    def _divide(self, sign: str, handle: str) -> bool:
        named = [f for f in self._open if not handle or self.handles[f.id] == handle]
        if not named:
            return False
        fragment = named[-1]
        if sign == "..":
            self.blocks.append(Block(fragment, f"operand {len(fragment.operands)}"))
            fragment.operands.append(Operand())
        else:
            self.blocks.append(Block(fragment, "end"))
            self._open = [other for other in self._open if other is not fragment]
        return True

    def _reference(self, handles: str, text: str) -> bool:
        among = self._among(handles)
        return among is not None and self._add(Reference(text=_plain(text), participants=among))

    def _message(self, left: str, back: str, line: str, head: str, right: str, text: str) -> bool:
        ends = (right, left) if back else (left, right)
        source, target = (self._participants.get(end) for end in ends)
        known = all(end in self._participants or end in _OPEN_ENDS for end in ends)
        if bool(back) == bool(head) or not known or not (source or target):
            return False
        kind: MessageKind = "reply" if line == "." else "sync" if len(back + head) > 1 else "async"
        label = _plain(text)
        if target in self._unborn or (kind == "reply" and label == "«create»"):
            kind, label = "create", label.removeprefix("«create»").strip()
            self._unborn -= {target}
        return self._add(Message(source=source, target=target, kind=kind, label=label))

    def _text(self, handle: str, raw: str) -> bool:
        id_, raw, text = self._participants.get(handle), raw.strip(), _plain(raw)
        if id_ is None:
            return False
        operand = self._open[-1].operands[-1] if self._open else None
        if operand and not (operand.steps or operand.guard) and raw[:1] + raw[-1:] == "[]":
            operand.guard = bare_guard(text) if is_bracketed(text) else text[1:-1]
            self.blocks.append(Block(self._open[-1], f"guard {len(self._open[-1].operands)}"))
            return True
        if raw == "«destroyed»":
            return self._add(LifelineEvent(step="destroy", participant=id_))
        if raw.startswith("== ") and raw.endswith(" =="):
            return self._add(Divider(text=text[2:-2].strip()))
        return self._add(StepNote(text=text, participants=[id_]))

    def _take_numbers(self) -> None:
        messages = [step for step in walk(self.diagram.steps) if isinstance(step, Message)]
        numbers = [re.match(rf"{n}\.(?: |$)", m.label) for n, m in enumerate(messages, 1)]
        if messages and all(numbers):
            self.diagram.numbered = True
            for message in messages:
                message.label = message.label.partition(".")[2].strip()
                if message.label == "«create»":
                    message.kind, message.label = "create", ""

    def _take_implied_bars(self) -> None:
        """Bars that merely go from each call to its reply need no steps."""
        bars = [s for s in walk(self.diagram.steps) if s.step in ("activate", "deactivate")]
        if not bars or any(bar.id in self.remarks for bar in bars):
            return
        bare = self.diagram.model_copy(deep=True)
        _remove(bare, {bar.id for bar in bars})
        if _course(bare) == _course(self.diagram):
            _remove(self.diagram, {bar.id for bar in bars})

    def _take_notes(self) -> None:
        """A script shows the diagram's notes as steps."""
        ids = {item.id for item in self.diagram.items()}
        notes = [
            Note(id=step.id, text=step.text, targets=[ref for ref in targets if ref in ids])
            for step in walk(self.diagram.steps)
            if isinstance(step, StepNote) and step.id in self.remarks
            if (targets := self.remarks[step.id].targets) is not None
        ]
        _remove(self.diagram, {note.id for note in notes})
        self.diagram.notes += notes


def check_depth(open_fragments: int) -> None:
    if open_fragments >= DEEPEST:
        raise UserError(
            Notice(
                "The fragments of the UMLet file are nested more than {limit} deep. Close each "
                "where it ends.",
                limit=DEEPEST,
            )
        )


def fragment_named(heading: str) -> Fragment:
    for operator in get_args(Operator):
        if found := re.match(rf"{operator}\b", heading, re.IGNORECASE):
            label = heading[found.end() :].strip()
            return Fragment(operator=operator, label=label, operands=[Operand()])
    return Fragment(operator="group", label=heading, operands=[Operand()])


def _remove(diagram: SequenceDiagram, ids: set[str]) -> None:
    for _, home in list(lists_in(diagram)):
        home[:] = [part for part in home if getattr(part, "id", None) not in ids]


def _course(diagram: SequenceDiagram) -> list[tuple[str, str]]:
    return [(s.step, getattr(s, "participant", "")) for s in walk(Timeline(diagram).steps)]


def _split(text: str, separator: str) -> Iterator[str]:
    return (found[0] for found in re.finditer(rf"(?:[^\\{separator}]|\\.?)++", text))


def _plain(quoted: str) -> str:
    text = re.sub(r"\\(.)", lambda found: "\n" if found[1] == "n" else found[1], quoted)
    return "\n".join(unstyled(line.strip()).text for line in text.split("\n")).strip()
