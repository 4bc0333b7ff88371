"""An imported script, with only the lines of changed steps written anew."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from diagram.types.sequence.calls import answered_calls
from diagram.types.sequence.model import Fragment, Participant, SequenceDiagram
from render.formats.uxf.comments import Corrections, correct, uncommented
from render.formats.uxf.document import without_code
from render.formats.uxf.read_script import Command, ScriptReader
from render.formats.uxf.script_comments import true_ids
from render.formats.uxf.sequence import Script
from render.timeline import Timeline, walk

_Key = tuple[str, str]


class ScriptReviser:
    def __init__(self, diagram: SequenceDiagram, lines: Sequence[str]) -> None:
        self._lines, self._theirs = uncommented(lines), ScriptReader(lines)
        self._base = self._theirs.diagram
        correct(self._base, Corrections(), self._theirs.remarks)
        calls = answered_calls(self._base.steps).values()
        # Who has drawn calls and replies without bars does not want any.
        implied = self._theirs.has_bars or all(call.kind != "sync" for call in calls)
        self.timeline = Timeline(diagram, implied)
        handles = dict(self._theirs.handles)
        for item in diagram.items():
            if item.id not in handles and isinstance(item, Participant | Fragment):
                names = (f"{'f' if isinstance(item, Fragment) else 'p'}{n}" for n in count(1))
                handles[item.id] = next(name for name in names if name not in handles.values())
        self._old = _Written(Timeline(self._base, implied), handles)
        self._new = _Written(self.timeline, handles)

    def revised(self) -> tuple[str, ...] | None:
        """None if the change cannot be worked into their lines."""
        if self._old.lines == self._new.lines:
            return self._lines
        lines = [*self._header()]
        for command in self._body():
            if command.follows:
                lines[-1] += ";" + command.text
            else:
                lines.append(command.text)
        # A command from the middle of a line may now begin one.
        if without_code("\n".join(lines))[1]:
            return None
        is_right = self._keeps_numbered_handles() and self._says_the_same(ScriptReader(lines))
        return tuple(lines) if is_right else None

    def _keeps_numbered_handles(self) -> bool:
        """UMLet calls the third lifeline `id3`, wherever it stood before."""
        handles = (self._theirs.handles.get(p.id, "") for p in self.timeline.participants)
        numbered = ((n, h) for n, h in enumerate(handles, 1) if re.fullmatch(r"id\d+", h))
        return all(handle == f"id{number}" for number, handle in numbered)

    def _says_the_same(self, merged: ScriptReader) -> bool:
        described = {self._description} if self._keeps_description() else set()
        wanted = [step for step in walk(self.timeline.steps) if step.id not in described]
        found = set(true_ids(merged, self.timeline).values())
        written = {id_ for id_, _ in self._new.blocks}
        complete = all(step.id in found for step in wanted if step.id in written - {""})
        return complete and len(merged.unread) <= len(self._theirs.unread)

    @property
    def _description(self) -> str:
        """The id of the note that `desc=` has become."""
        notes = (note.id for note in self._base.notes if note.id not in self._theirs.remarks)
        return next(notes, "/")

    def _keeps_description(self) -> bool:
        key = self._description, ""
        said = (script.says(key) or [] for script in (self._old, self._new))
        old, new = ([command.text.partition(":")[2] for command in each[:1]] for each in said)
        return bool(old) and old == new

    def _header(self) -> Iterator[str]:
        old, new = self._old.reader, self._new.reader
        retitled = old.diagram.title != new.diagram.title
        recast = list(self._old.declarations.items()) != list(self._new.declarations.items())
        if retitled:
            yield from (line for line in new.header if line.startswith("title="))
        cast = list(self._declarations())
        for line in self._theirs.header:
            key = line.strip().partition("=")[0]
            if key == "obj" and recast:
                yield from cast
                cast = []
            elif not (
                retitled if key == "title" else key == "desc" and not self._keeps_description()
            ):
                yield line

    def _declarations(self) -> Iterator[str]:
        for id_, entry in self._new.declarations.items():
            theirs = self._theirs.declarations.get(id_, "")
            flags = "".join(re.findall(" (?:ACTIVE|EXECUTION)", theirs.partition("~")[2]))
            yield "obj=" + (theirs if self._old.declarations.get(id_) == entry else entry + flags)

    def _body(self) -> Iterator[Command]:
        theirs = {(b.item.id if b.item else "", b.part): b.commands for b in self._theirs.blocks}
        # What we cannot read outlasts the step before it.
        heirs: dict[_Key, list[Command]] = {}
        last: _Key = ("", "")
        before = dict(zip(list(theirs)[1:], theirs, strict=False))
        for key, commands in theirs.items():
            if key in self._new.blocks:
                last = key
            else:
                heirs.setdefault(last, []).extend(c for c in commands if c.is_foreign)
        previous: _Key | None = None
        for key, commands in self._new.blocks.items():
            is_description = key == (self._description, "") and self._keeps_description()
            if is_description or self._old.says(key) == self._new.says(key):
                block, joins = theirs.get(key, []), previous == before.get(key)
            elif key in theirs and _differ_in_text(self._old.says(key), commands):
                first, *rest = theirs[key]
                block = [first._replace(text=_with_text(first.text, commands[0].text)), *rest]
                joins = previous == before.get(key)
            else:
                ticks = not any(command.text == "tick=" for command in commands)
                rest = [c for c in theirs.get(key, ()) if c.is_foreign or (ticks and _is_gap(c))]
                block, joins = [*commands, *(c._replace(follows=False) for c in rest)], False
            yield from (
                c._replace(follows=c.follows and (n > 0 or joins)) for n, c in enumerate(block)
            )
            yield from (command._replace(follows=False) for command in heirs.get(key, ()))
            previous = key if block == theirs.get(key) and not heirs.get(key) else None


class _Written:
    """The script that we would write, in their handles."""

    def __init__(self, timeline: Timeline, handles: Mapping[str, str]) -> None:
        self.lines = Script(timeline, handles).lines
        self.reader = ScriptReader(self.lines)
        ids = true_ids(self.reader, timeline)
        self.declarations = {ids[id_]: text for id_, text in self.reader.declarations.items()}
        self.blocks = {
            (
                ids.get(block.item.id, block.item.id) if block.item else "",
                block.part,
            ): block.commands
            for block in self.reader.blocks
        }

    def says(self, key: _Key) -> list[Command] | None:
        return self.blocks.get(key)


def _differ_in_text(old: Sequence[Command] | None, new: Sequence[Command]) -> bool:
    """Whether only what follows the colon of the step has changed."""
    if not (old and new) or old[1:] != new[1:] or new[0].text.startswith("combinedFragment="):
        return False
    return old[0].text.partition(":")[0].strip() == new[0].text.partition(":")[0].strip()


def _with_text(theirs: str, ours: str) -> str:
    """Their command keeps its duration, its local handles and its keyword."""
    return theirs.partition(":")[0] + "".join(ours.partition(":")[1:])


def _is_gap(command: Command) -> bool:
    return not command.text.strip() or command.text.strip().startswith("tick=")
