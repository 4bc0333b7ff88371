"""A sequence diagram as the script of one UMLSequenceAllInOne element, which UMLet lays out."""

from collections.abc import Sequence

from diagram.notice import Notice
from diagram.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    MessageKind,
    Participant,
    Reference,
    Step,
    StepNote,
)
from render.formats.uxf.document import UxfElement, write_document
from render.formats.uxf.markup import GUARD, escape
from render.scene import Rect
from render.sequence.timeline import Timeline, guard_text
from render.text import clean

_ARROWS: dict[MessageKind, str] = {"sync": "->>>", "async": "->", "reply": ".>", "create": ".>"}
_EVENTS = {"activate": "on", "deactivate": "off", "destroy": "destroy"}


def write_sequence_uxf(timeline: Timeline) -> tuple[bytes, list[Notice]]:
    script = _Script(timeline)
    script.add(timeline.steps)
    # UMLet works out the true size on opening.
    box = Rect(20, 20, 140 * len(timeline.participants) + 40, 30 * len(script.lines) + 100)
    warnings = []
    if script.uses_plain_text:
        warnings.append(
            Notice(
                "UMLet's sequence diagrams have no notes, dividers or symbols for participants "
                "other than actors, so the UMLet file shows them as plain text."
            )
        )
    if timeline.fills and not timeline.monochrome:
        warnings.append(Notice("UMLet's sequence diagrams cannot colour single participants."))
    return write_document([UxfElement("UMLSequenceAllInOne", box, tuple(script.lines))]), warnings


def _quoted(text: str, special: str) -> str:
    """UMLet wants a backslash before the `special` characters of each place, and no others."""
    table = {ord(char): "\\" + char for char in "\\" + special}
    lines = clean(text).strip().split("\n")
    return "\\n".join(escape(line.strip()).translate(table) for line in lines)


class _Script:
    """Each line of the body is one tick."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._unborn = set(timeline.creations)
        self._destroyed: set[str] = set()
        self._fragments = 0
        # The participants whose events can no longer join the last line; None if no event can.
        self._busy: set[str] | None = None
        self.uses_plain_text = False
        title = _quoted(timeline.title, "")
        self.lines = [f"title={title}"] if title else []
        self.lines += map(self._declaration, timeline.participants)

    def add(self, steps: Sequence[Step]) -> None:
        for step in steps:
            match step:
                case Message():
                    self._message(step)
                case LifelineEvent():
                    self._event(step)
                case Fragment():
                    self._fragment(step)
                case Reference():
                    self._line(f"ref={self._span(step)} : {_quoted(step.text, ';') or GUARD}")
                case StepNote() | Divider():
                    self.uses_plain_text = True
                    self._text(step, step.text if step.step == "note" else f"== {step.text} ==")

    def _id(self, participant: str) -> str:
        return f"p{self._timeline.columns[participant] + 1}"

    def _span(self, step: Step) -> str:
        first, last = self._timeline.span(step)
        return f"p{first + 1} p{last + 1}"

    def _line(self, line: str) -> None:
        self.lines.append(line)
        self._busy = None

    def _declaration(self, participant: Participant) -> str:
        name = _quoted(participant.name, "~|") or GUARD
        if participant.kind not in ("participant", "actor"):
            self.uses_plain_text = True
            name = f"«{participant.kind}»\\n{name}"
        flags = " ACTOR" * (participant.kind == "actor")
        flags += " CREATED_LATER" * (participant.id in self._unborn)
        return f"obj={name}~{self._id(participant.id)}{flags}"

    def _message(self, message: Message) -> None:
        source = self._id(message.source) if message.source else "found"
        target = self._id(message.target) if message.target else "lost"
        label = _quoted(message.label, ";")
        duration = " +" if source == target else ""
        self._line(source + _ARROWS[message.kind] + target + duration + (label and f" : {label}"))
        if duration:
            self._line("tick=")
        self._busy = self._unborn & {message.target}
        self._unborn -= self._busy

    def _event(self, event: LifelineEvent) -> None:
        if event.step == "destroy":
            if not self._timeline.is_last(event):
                self._text(event, "«destroyed»")
                return
            self._destroyed.add(event.participant)
        command = f"{_EVENTS[event.step]}={self._id(event.participant)}"
        if self._busy is None or event.participant in self._busy:
            self.lines.append(command)
            self._busy = set()
        elif self.lines[-1] == "tick=":
            self.lines[-1] = command
        else:
            self.lines[-1] += f"; {command}"
        self._busy.add(event.participant)

    def _fragment(self, fragment: Fragment) -> None:
        self._fragments += 1
        id_ = f"f{self._fragments}"
        operator = _quoted(self._timeline.heading(fragment), ";~")
        self._line(f"combinedFragment={operator}~{id_} {self._span(fragment)}")
        for index, operand in enumerate(fragment.operands):
            if index:
                self._line(f"..={id_}")
            length = len(self.lines)
            self._text(fragment, guard_text(operand))
            self.add(operand.steps)
            if len(self.lines) == length:
                self._line("tick=")
        self._line(f"--={id_}")

    def _text(self, step: Step, text: str) -> None:
        """On the step's first lifeline, or the nearest that exists at this time."""
        if quoted := _quoted(text, ";"):
            first, last = self._timeline.span(step)
            columns = self._timeline.columns
            lifeline = min(
                (id_ for id_ in columns if id_ not in self._unborn),
                key=lambda id_: (
                    id_ in self._destroyed,
                    max(first - columns[id_], columns[id_] - last, 0),
                ),
            )
            self._line(f"{self._id(lifeline)}:{quoted}")
