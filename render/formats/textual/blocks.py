"""Finding diagram source in a text that may also hold prose and code fences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from render.formats.textual.lines import Line, split_lines

Language = Literal["plantuml", "mermaid"]

# Three hyphens, or what a chat client makes of them.
FRONT_MATTER = re.compile("---|[–—]-?")

_FENCE_LANGUAGES: dict[str, Language] = {
    "plantuml": "plantuml",
    "puml": "plantuml",
    "mermaid": "mermaid",
    "mmd": "mermaid",
}
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+) ?\{?((?:\w[\w+-]*+)?)\}?")
_FIRST_LINE = (
    r"@start[a-z]++(?: [\w.-]++)?|(?:class|sequence|state|er)Diagram(?:-v2)?"
    r"|(?:flowchart|graph) (?:TB|TD|BT|LR|RL);?"
)
_OPENING = re.compile(
    rf"(?:(?<!`)(`{{3,}}+(?:plantuml|puml|mermaid|mmd)?) ?|(?<=: )(?=.))({_FIRST_LINE}|---)?$"
)
_CLOSING = re.compile(
    r"(?<!`)(?=@enduml|```)(@enduml)? ?(`{3,}+)?((?<=uml)@startuml.*|(?<=`) .*)?$"
)
_START = re.compile(r"@start(?!up)[a-z]++(?![^ ({])", re.IGNORECASE)
_PLANTUML_KINDS = re.compile(
    "@start(uml|mindmap|gantt|wbs|json|yaml|salt|ditaa|dot|ebnf|regex|math|latex|chen|nwdiag"
    "|chronology|files|board|git|creole|chart|hcl)",
    re.IGNORECASE,
)
# First lines that no prose has.
_HEADER = re.compile(
    r"(?:(?:class|sequence|state|er|requirement)Diagram(?:-v2)?|gitGraph|quadrantChart|zenuml"
    r"|C4(?:Context|Container|Component|Dynamic|Deployment)|[a-z]++-beta"
    r"|(?:flowchart(?:-elk)?|graph) (?:TB|TD|BT|LR|RL))"
    r"(?: ?(?:;|%%|$)| (?=.*(?:--|->|==>|\{)))"
)
# First lines that are ordinary words too, with what the next line must hold.
_WORD_HEADERS = (
    (re.compile("(flowchart|graph);?"), re.compile(r"-->|==>|-\.-|^subgraph |^\w++[\[({]")),
    (
        re.compile("gantt"),
        re.compile(
            r"^(?:title|dateFormat|section|excludes|axisFormat) |: ?[\w, -]*\d{4}-\d\d-\d\d"
        ),
    ),
    (re.compile("journey|timeline"), re.compile("^(title|dateFormat|section) ")),
    (re.compile("pie( showData)?( title .*)?"), re.compile('^title |^".*" ?: ?[0-9]')),
    (re.compile("mindmap|kanban"), re.compile(r"^\w*+[(\[]")),
)


@dataclass(frozen=True)
class Block:
    language: Language
    opening: Line
    # PlantUML: what is between the markers. Mermaid: all, from the front matter on.
    lines: list[Line]
    # Whether a marker or a fence says where it ends.
    closed: bool


def find_blocks(text: str) -> list[Block]:
    lines = list(_separated(split_lines(text)))
    blocks, index, floor, fenced = [], 0, 0, False
    while index < len(lines):
        line = lines[index]
        fence = _FENCE.fullmatch(line.text)
        fenced = not fenced if fence else fenced
        language = _FENCE_LANGUAGES.get(fence[1].lower()) if fence else None
        if _PLANTUML_KINDS.match(line.text) and _START.match(line.text):
            end = _find(lines, index + 1, r"@end[a-z]++$|@startuml|`{3}")
            closed = end < len(lines) and lines[end].text.lower().startswith("@end")
            body = lines[index + 1 : end]
            inner = next((each for each in body if _PLANTUML_KINDS.match(each.text)), None)
            if inner and line.text.lower().startswith("@startuml"):
                # Some put @startuml around another kind.
                line, body = inner, [each for each in body if each is not inner]
            blocks.append(Block("plantuml", line, body, closed))
        elif language and not _has_own_start(lines, index + 1):
            end = _find(lines, index + 1, "`{3}|~{3,}+$")
            blocks.append(Block(language, line, lines[index + 1 : end], closed=True))
        elif _is_header(lines, index):
            end = index + 1
            while end < len(lines) and not _ends_mermaid(lines[end], line):
                end += 1
            if end < len(lines) and _is_header(lines, end):
                end = _preamble_start(lines, end, index + 1)
            start = _preamble_start(lines, index, floor)
            blocks.append(Block("mermaid", line, lines[start:end], closed=fenced))
        else:
            index += 1
            continue
        index = floor = end
    return blocks


def _separated(lines: list[Line]) -> Iterator[Line]:
    """Puts each fence and marker on a line of its own; chat clients join them to other text."""
    in_source = False
    for line in lines:
        pieces = _pieces(line.text, in_source=in_source)
        for piece in pieces:
            if _FENCE.fullmatch(piece) or piece.lower() == "@enduml":
                in_source = False
            elif _HEADER.match(piece) or _PLANTUML_KINDS.match(piece):
                in_source = True
        yield from map(line.saying, pieces)


def _pieces(text: str, *, in_source: bool) -> list[str]:
    if _FENCE.fullmatch(text) and not _HEADER.match(text.lstrip("`")):
        return [text]
    if one_line := re.fullmatch(r"`*+ ?(@startuml) ((?=.*(?:->|--|\{)).*) (@enduml) ?`*+", text):
        return list(one_line.groups())
    marker = (_CLOSING if in_source else _OPENING).search(text)
    pieces = (text[: marker.start()], *marker.groups("")) if marker else (text,)
    return [piece.strip() for piece in pieces if piece.strip()] or [""]


def _find(lines: list[Line], start: int, pattern: str) -> int:
    found = (i for i in range(start, len(lines)) if re.match(pattern, lines[i].text, re.IGNORECASE))
    return next(found, len(lines))


def _has_own_start(lines: list[Line], start: int) -> bool:
    end = _find(lines, start, "@start|`{3}|~{3,}+$")
    return end < len(lines) and bool(_PLANTUML_KINDS.match(lines[end].text))


def _is_header(lines: list[Line], index: int) -> bool:
    text = lines[index].text
    if _HEADER.match(text):
        return True
    for header, follower in _WORD_HEADERS:
        if header.fullmatch(text):
            after = _find(lines, index + 1, "(?!%%).")
            return after < len(lines) and bool(follower.search(lines[after].text))
    return False


def _ends_mermaid(line: Line, header: Line) -> bool:
    starts_another = _PLANTUML_KINDS.match(line.text) or _HEADER.match(line.text)
    return bool(
        _FENCE.fullmatch(line.text) or (starts_another and line.indented <= header.indented)
    )


def _preamble_start(lines: list[Line], header: int, floor: int) -> int:
    """Front matter, directives and comments stand before a Mermaid diagram's first line."""
    start = header
    while start > floor and lines[start - 1].text[:2] in ("", "%%"):
        start -= 1
    if start > floor and FRONT_MATTER.fullmatch(lines[start - 1].text):
        for index in range(start - 2, floor - 1, -1):
            line = lines[index]
            if line.text == lines[start - 1].text:
                return index
            if line.text and not line.indented and not re.match(r"\w++:|#", line.text):
                break
    return start
