"""Reading one Mermaid diagram: its preamble, its first line, and where prose takes over."""

import json
import re
from collections.abc import Iterator

from diagram.core.notice import Notice
from diagram.types import Diagram
from render.formats.mermaid.read_classes import ClassReader
from render.formats.mermaid.read_er import ErReader
from render.formats.mermaid.read_flowchart import FlowchartReader
from render.formats.mermaid.read_gantt import GanttReader
from render.formats.mermaid.read_mindmap import MindmapReader
from render.formats.mermaid.read_sequence import SequenceReader
from render.formats.mermaid.read_state import StateReader
from render.formats.mermaid.read_structure import ArchitectureReader, C4Reader, DynamicReader
from render.formats.mermaid.reader import MermaidReader
from render.formats.textual.blocks import FRONT_MATTER, Block
from render.formats.textual.lines import (
    Line,
    SourceError,
    Unclosed,
    Unsupported,
    unquote,
    unreadable,
)
from render.formats.textual.log import Log

_READERS: dict[str, type[MermaidReader]] = {
    "classdiagram": ClassReader,
    "sequencediagram": SequenceReader,
    "statediagram": StateReader,
    "flowchart": FlowchartReader,
    "graph": FlowchartReader,
    "erdiagram": ErReader,
    "gantt": GanttReader,
    "mindmap": MindmapReader,
    "architecture": ArchitectureReader,
    **dict.fromkeys(("c4context", "c4container", "c4component", "c4deployment"), C4Reader),
    "c4dynamic": DynamicReader,
}
_HEADER = re.compile(r"(\w++)(?:-\w++)?(?: (TB|TD|BT|LR|RL)\b)? ?;?(.*)")
_DIAGRAM_LIKE = re.compile(r"--|->|\.\.[>|]|[{}]$|^(end$|class |participant |state )")


def read(block: Block) -> tuple[Diagram, list[Notice]]:
    try:
        return _read(block.lines, block.opening)
    except SourceError as error:
        if block.closed or isinstance(error, Unclosed | Unsupported):
            raise
        index = next(i for i, line in enumerate(block.lines) if line.number >= error.line.number)
        if not _is_prose(block.lines, index):
            raise
        diagram, warnings = _read(block.lines[:index], block.opening)
        if not error.line.text.startswith("#"):
            notice = Notice(
                "I took the text from line {number} on for prose: “{line}”",
                number=error.line.number,
                line=error.line.quoted,
            )
            warnings.append(notice)
        return diagram, warnings


def _is_prose(lines: list[Line], index: int) -> bool:
    """Without a fence, a diagram ends at a heading, or at text that stands apart from it."""
    if index < 2 or lines[index].indented:
        return False
    if re.match("#++ ", lines[index].text):
        return True
    apart = not lines[index - 1].text or lines[index - 1].indented
    return apart and not any(_DIAGRAM_LIKE.search(line.text) for line in lines[index:])


def _read(lines: list[Line], opening: Line) -> tuple[Diagram, list[Notice]]:
    log = Log()
    rest = _without_comments(lines, log)
    first = next((line for line in rest if line.text), opening)
    title = ""
    if FRONT_MATTER.fullmatch(first.text):
        title = _front_matter(first, rest, log)
        first = next((line for line in rest if line.text), first)
    header = _HEADER.fullmatch(first.text)
    if not header:
        raise unreadable(first)
    if header[1].lower() not in _READERS:
        names_a_kind = not header[3] or header[1] == "pie"
        raise Unsupported(first, header[1]) if names_a_kind else unreadable(first)
    reader = _READERS[header[1].lower()]([first.saying(header[3]), *rest], log)
    reader.draft.title, log.line = title, first
    # Every flowchart names a direction, and downwards is what we draw anyway.
    if header[2] and header[2] not in ("TB", "TD"):
        reader.set_direction(header[2])
    return reader.read(), log.warnings()


def _without_comments(lines: list[Line], log: Log) -> Iterator[Line]:
    directive = None
    for line in lines:
        if directive or line.text.startswith("%%{"):
            log.line = line
            log.styling("%%{…}%%")
            directive = None if "}%%" in line.text else directive or line
        elif not line.text.startswith("%%"):
            comment = re.match(r'(?:"[^"]*+"|[^"%:]|%(?!%))*+(?=%%)', line.text)
            yield line.saying(comment[0]) if comment else line
    if directive:
        raise Unclosed(directive)


def _front_matter(opening: Line, lines: Iterator[Line], log: Log) -> str:
    title = ""
    for log.line in lines:
        text = log.line.text
        if text == opening.text:
            return title
        if text.startswith("title:") and log.line.indented == opening.indented:
            title = _scalar(text.removeprefix("title:").strip())
        elif text:
            log.styling("config")
    raise Unclosed(opening)


def _scalar(value: str) -> str:
    if value.startswith("'") and value.endswith("'"):
        return value[1:-1].replace("''", "'")
    try:
        return (
            str(json.loads(value)).encode(errors="replace").decode() if value[:1] == '"' else value
        )
    except ValueError:
        return unquote(value)
