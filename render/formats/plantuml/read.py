"""Reading one PlantUML diagram, of whichever type it is."""

import re
from contextlib import suppress
from copy import deepcopy

from diagram.core.notice import Notice
from diagram.types import Diagram
from render.formats.plantuml.preprocessor import preprocess
from render.formats.plantuml.read_activity import ActivityReader
from render.formats.plantuml.read_classes import ClassReader
from render.formats.plantuml.read_entities import EntityReader
from render.formats.plantuml.read_gantt import GanttReader
from render.formats.plantuml.read_legacy_activity import LegacyActivityReader
from render.formats.plantuml.read_mindmap import BreakdownReader, MindmapReader
from render.formats.plantuml.read_objects import ObjectReader
from render.formats.plantuml.read_sequence import C4SequenceReader, SequenceReader
from render.formats.plantuml.read_state import ACTIVITY_MARK, StateReader, StateStyleActivityReader
from render.formats.plantuml.read_structure import StructureReader
from render.formats.plantuml.read_usecase import UseCaseReader
from render.formats.plantuml.reader import PlantUmlReader
from render.formats.textual.blocks import Block
from render.formats.textual.lines import (
    Line,
    Misfit,
    SourceError,
    TooDeep,
    Unclosed,
    Unsupported,
    unreadable,
)
from render.formats.textual.log import Log

# Source does not name its type. Like PlantUML, take the first reader that accepts every line.
_READERS: tuple[type[PlantUmlReader], ...] = (
    C4SequenceReader,
    SequenceReader,
    ObjectReader,
    EntityReader,
    ClassReader,
    UseCaseReader,
    StateReader,
    ActivityReader,
    LegacyActivityReader,
    StructureReader,
)
_BY_MARKER: dict[str, tuple[type[PlantUmlReader], ...]] = {
    "uml": _READERS,
    "mindmap": (MindmapReader,),
    "wbs": (BreakdownReader,),
    "gantt": (GanttReader,),
}
# One faulty line in so many is passed over, up to a limit.
_LINES_PER_FAULT, _MOST_FAULTS = 8, 10
_FEWEST_LINES = 3
_OTHER_KINDS = {
    "JSON": r"json [\w\"]",
    "timing": r"(robust|concise|clock|binary|analog) [\w\"]",
    "ArchiMate": "archimate ",
    "salt": "salt$",
    "nwdiag": r"nwdiag ?\{",
    "ditaa": r"ditaa\b",
}
# An apostrophe after a space, outside quotes and labels, that does not open a 'quoted name'.
_TRAILING_COMMENT = re.compile(r"""(?:"[^"]*+"|[^"':])++(?<= )'(?!\S[^']*+'(?!\w))""")


def read(block: Block) -> tuple[Diagram, list[Notice]]:
    marker = re.match(r"@start(\w+)", block.opening.text.lower())
    if marker and marker[1] not in _BY_MARKER:
        raise Unsupported(block.opening, marker[1])
    log = Log()
    lines = preprocess(block.lines, log)
    readers = [
        reader
        for reader in _BY_MARKER[marker[1] if marker else "uml"]
        if not reader.needs or any(reader.needs.match(line.text) for line in lines)
    ]
    if any(line.text == ACTIVITY_MARK for line in block.lines):
        readers = [StateStyleActivityReader]
    try:
        diagram, log = _first_reading(readers, lines, log)
    except SourceError as error:
        count = sum(bool(line.text) for line in lines)
        # Without its marker, a text with faults may be no PlantUML at all.
        if isinstance(error, Unsupported | TooDeep) or not marker or count < _FEWEST_LINES:
            raise
        log.tolerance = min(max(count // _LINES_PER_FAULT, 1), _MOST_FAULTS)
        diagram, log = _best_reading(readers, lines, log, error)
    return diagram, log.warnings() + [_cut_off(block.opening)] * bool(marker and not block.closed)


def _first_reading(
    readers: list[type[PlantUmlReader]], lines: list[Line], so_far: Log
) -> tuple[Diagram, Log]:
    failures: list[tuple[int, SourceError]] = []
    for reader in readers:
        log = deepcopy(so_far)
        try:
            return reader(lines, log).read(), log
        except Misfit as error:
            failures.append((0, unreadable(error.line)))
        except SourceError as error:
            # This one comes from a reader that accepted every line before it.
            failures.append((log.line.number + isinstance(error, Unclosed), error))
    raise _likeliest(failures)


def _best_reading(
    readers: list[type[PlantUmlReader]], lines: list[Line], so_far: Log, error: SourceError
) -> tuple[Diagram, Log]:
    """That of the first reader which passes over the fewest lines."""
    best = None
    for reader in readers:
        log = deepcopy(so_far)
        log.tolerance = len(best[1].passed_over) - 1 if best else so_far.tolerance
        with suppress(SourceError):
            if log.tolerance > 0 and (diagram := reader(lines, log).read()).items():
                best = diagram, log
    if best is None:
        raise error
    return best


def _cut_off(opening: Line) -> Notice:
    return Notice(
        "The diagram that starts on line {number} has no @enduml, so it may have been cut off.",
        number=opening.number,
    )


def _likeliest(failures: list[tuple[int, SourceError]]) -> SourceError:
    """The error of the reader that came furthest."""
    _, error = max(failures, key=lambda failure: failure[0])
    for kind, pattern in _OTHER_KINDS.items():
        if re.match(pattern, error.line.text) and type(error) is SourceError:
            return Unsupported(error.line, kind)
    if _TRAILING_COMMENT.match(error.line.text) and type(error) is SourceError:
        notice = Notice(
            "Line {number} ends in a comment: “{line}”. In PlantUML, a comment needs its own line.",
            number=error.line.number,
            line=error.line.quoted,
        )
        return SourceError(error.line, notice)
    return error
