"""Reading one PlantUML diagram, of whichever type it is."""

import re
from copy import deepcopy

from diagram.core.notice import Notice
from diagram.types import Diagram
from render.formats.plantuml.preprocessor import preprocess
from render.formats.plantuml.read_activity import ActivityReader
from render.formats.plantuml.read_classes import ClassReader
from render.formats.plantuml.read_legacy_activity import LegacyActivityReader
from render.formats.plantuml.read_sequence import SequenceReader
from render.formats.plantuml.read_state import ACTIVITY_MARK, StateReader, StateStyleActivityReader
from render.formats.plantuml.read_usecase import UseCaseReader
from render.formats.plantuml.reader import PlantUmlReader
from render.formats.textual.blocks import Block
from render.formats.textual.lines import Line, SourceError, Unclosed, Unsupported
from render.formats.textual.log import Log

# Source does not name its type. Like PlantUML, take the first reader that accepts every line.
_READERS: tuple[type[PlantUmlReader], ...] = (
    SequenceReader,
    ClassReader,
    UseCaseReader,
    StateReader,
    ActivityReader,
    LegacyActivityReader,
)
_OTHER_KINDS = {
    "component": r"(component|port(in|out)?) |\[[^]*]++\]( ?[-.<]| as |$)",
    "deployment": r"(node|artifact|cloud|storage|agent|stack|file) [\w\"]",
    "object": r"(object|map|json) [\w\"]",
    "timing": r"(robust|concise|clock|binary|analog) [\w\"]",
    "C4": r"(Person|System|Container|Component)\w*+\(",
    "ArchiMate": "archimate ",
    "salt": "salt$",
    "nwdiag": r"nwdiag ?\{",
    "ditaa": r"ditaa\b",
}
# An apostrophe after a space, outside quotes and labels, that does not open a 'quoted name'.
_TRAILING_COMMENT = re.compile(r"""(?:"[^"]*+"|[^"':])++(?<= )'(?!\S[^']*+'(?!\w))""")


def read(block: Block) -> tuple[Diagram, list[Notice]]:
    marker = re.match(r"@start(\w+)", block.opening.text.lower())
    if marker and marker[1] != "uml":
        raise Unsupported(block.opening, marker[1])
    failures: list[tuple[int, SourceError]] = []
    preprocessor_log = Log()
    lines = preprocess(block.lines, preprocessor_log)
    marked = any(line.text == ACTIVITY_MARK for line in block.lines)
    for reader in (StateStyleActivityReader,) if marked else _READERS:
        log = deepcopy(preprocessor_log)
        try:
            diagram = reader(lines, log).read()
        except SourceError as error:
            # These two come from a reader that accepted every line before them.
            failures.append((log.line.number + isinstance(error, Unclosed | Unsupported), error))
            continue
        warnings = log.warnings()
        if marker and not block.closed:
            warnings.append(_cut_off(block.opening))
        return diagram, warnings
    raise _likeliest(failures)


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
