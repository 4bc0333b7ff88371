"""A sequence diagram as the script of one UMLSequenceAllInOne element, which UMLet lays out."""

from collections.abc import Mapping, Sequence

from diagram.core.notice import Notice
from diagram.types.sequence.model import (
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
from render.formats.uxf.document import SCRIPT, UxfElement
from render.formats.uxf.markup import GUARD, escape
from render.scene import Rect
from render.text import clean
from render.timeline import Timeline, guard_text

_ARROWS: dict[MessageKind, str] = {"sync": "->>>", "async": "->", "reply": ".>", "create": ".>"}
_EVENTS = {"activate": "on", "deactivate": "off", "destroy": "destroy"}


def script_element(timeline: Timeline, lines: Sequence[str]) -> UxfElement:
    # UMLet works out the true size on opening.
    box = Rect(20, 20, 140 * len(timeline.participants) + 40, 30 * len(lines) + 100)
    return UxfElement(SCRIPT, box, tuple(lines))


def _quoted(text: str, special: str) -> str:
    """UMLet wants a backslash before the `special` characters of each place, and no others."""
    table = {ord(char): "\\" + char for char in "\\" + special}
    lines = clean(text).strip().split("\n")
    return "\\n".join(escape(line.strip()).translate(table) for line in lines)


class Script:
    """Each line of the body is one tick. `handles` names lifelines and fragments by id."""

    def __init__(self, timeline: Timeline, handles: Mapping[str, str] | None = None) -> None:
        self._timeline, self._handles = timeline, handles or {}
        self._unborn = set(timeline.creations)
        self._destroyed: set[str] = set()
        self._fragments = 0
        # The participants whose events can no longer join the last line; None if no event can.
        self._busy: set[str] | None = None
        self._uses_plain_text = False
        title = _quoted(timeline.title, "")
        self.lines = [f"title={title}"] if title else []
        self.lines += map(self._declaration, timeline.participants)
        self._add(timeline.steps)

    def warnings(self) -> list[Notice]:
        warnings = []
        if self._uses_plain_text:
            warnings.append(
                Notice(
                    "UMLet's sequence diagrams have no notes, dividers or symbols for participants "
                    "other than actors, so the UMLet file shows them as plain text."
                )
            )
        if self._timeline.fills and not self._timeline.monochrome:
            warnings.append(Notice("UMLet's sequence diagrams cannot colour single participants."))
        return warnings

    def _add(self, steps: Sequence[Step]) -> None:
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
                case StepNote():
                    self._uses_plain_text = True
                    self._text(step, step.text, is_note=True)
                case Divider():
                    self._uses_plain_text = True
                    self._text(step, f"== {step.text} ==")

    def _id(self, participant: str) -> str:
        return self._handles.get(participant) or f"p{self._timeline.columns[participant] + 1}"

    def _span(self, step: Step) -> str:
        participants = self._timeline.participants
        return " ".join(self._id(participants[column].id) for column in self._timeline.span(step))

    def _line(self, line: str) -> None:
        self.lines.append(line)
        self._busy = None

    def _declaration(self, participant: Participant) -> str:
        name = _quoted(participant.name, "~|") or GUARD
        if participant.kind not in ("participant", "actor"):
            self._uses_plain_text = True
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
        id_ = self._handles.get(fragment.id, f"f{self._fragments}")
        operator = _quoted(self._timeline.heading(fragment), ";~")
        self._line(f"combinedFragment={operator}~{id_} {self._span(fragment)}")
        for index, operand in enumerate(fragment.operands):
            if index:
                self._line(f"..={id_}")
            length = len(self.lines)
            self._text(fragment, guard_text(operand))
            self._add(operand.steps)
            if len(self.lines) == length:
                self._line("tick=")
        self._line(f"--={id_}")

    def _text(self, step: Step, text: str, is_note: bool = False) -> None:
        """On the step's first lifeline, or the nearest that exists at this time."""
        if quoted := _quoted(text, ";"):
            # So that it is not read back as a guard, a divider or a destruction.
            quoted = GUARD * (is_note and quoted[0] in "[=«") + quoted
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
