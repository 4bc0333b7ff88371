"""Finding diagram source in a text that may also hold prose and code fences."""

import re
from dataclasses import dataclass
from typing import Literal

from render.formats.textual.lines import Line, split_lines

Language = Literal["plantuml", "mermaid"]

_FENCE_LANGUAGES: dict[str, Language] = {
    "plantuml": "plantuml",
    "puml": "plantuml",
    "mermaid": "mermaid",
    "mmd": "mermaid",
}
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+) ?\{?([\w+-]*+)\}?")
# Chat clients put fences and markers on one line with other text.
_GLUED = re.compile(r"(`{3,}+(?:(?:plantuml|puml|mermaid|mmd)\b)?|@enduml\b)", re.IGNORECASE)
_START = re.compile(r"@start(?!up)[a-z]++(?![^ (])", re.IGNORECASE)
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
    (re.compile("gantt|journey|timeline"), re.compile("^(title|dateFormat|section) ")),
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
    lines = [part for line in split_lines(text) for part in _unglued(line)]
    blocks, index, floor, fenced = [], 0, 0, False
    while index < len(lines):
        line = lines[index]
        fence = _FENCE.fullmatch(line.text)
        fenced = not fenced if fence else fenced
        language = _FENCE_LANGUAGES.get(fence[1].lower()) if fence else None
        if _PLANTUML_KINDS.match(line.text) and _START.match(line.text):
            end = _find(lines, index + 1, r"@end[a-z]++$|@startuml|`{3}")
            closed = end < len(lines) and lines[end].text.lower().startswith("@end")
            blocks.append(Block("plantuml", line, lines[index + 1 : end], closed))
        elif language and not _has_own_start(lines, index + 1):
            end = _find(lines, index + 1, "`{3}|~{3,}+$")
            blocks.append(Block(language, line, lines[index + 1 : end], closed=True))
        elif _is_header(lines, index):
            end = index + 1
            while end < len(lines) and not _ends_mermaid(lines, end):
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


def _unglued(line: Line) -> list[Line]:
    if _FENCE.fullmatch(line.text) and not _HEADER.match(line.text.lstrip("`")):
        return [line]
    text = line.text
    # A fence in the middle of a line is text, such as a label that speaks of Markdown.
    glued = text.startswith("```") or text.endswith("```") or "@enduml" in text.lower()
    opens = re.search(r"```(?:plantuml|puml|mermaid|@startuml|\w+Diagram(?:-v2)?)$", text)
    parts = _GLUED.split(text) if glued or opens else [text]
    if len(parts) == 3 and parts[1].lower() == "@enduml" and _is_mention(parts[0], parts[2]):
        return [line]
    pieces = [piece.strip() for part in parts for piece in _split_start(part.strip())]
    if line.text.lower().startswith("@startuml ") and "@enduml" in pieces[1:2]:
        pieces[:1] = pieces[0].split(" ", 1)
    return [line.saying(piece) for piece in pieces if piece] or [line]


def _is_mention(before: str, after: str) -> bool:
    return bool(before and after and not before.lower().startswith("@startuml"))


def _split_start(text: str) -> list[str]:
    """Separates "Please draw this: @startuml"."""
    start = re.search(r"(?<=: )(@startuml|(?:class|sequence|state)Diagram(-v2)?)$", text)
    is_label = start and re.search("--|->|\\.\\.|^note ", text, re.IGNORECASE)
    return [text[: start.start()], start[0]] if start and not is_label else [text]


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


def _ends_mermaid(lines: list[Line], index: int) -> bool:
    text = lines[index].text
    return bool(_FENCE.fullmatch(text) or _PLANTUML_KINDS.match(text) or _HEADER.match(text))


def _preamble_start(lines: list[Line], header: int, floor: int) -> int:
    """Front matter, directives and comments stand before a Mermaid diagram's first line."""
    start = header
    while start > floor and lines[start - 1].text[:2] in ("", "%%"):
        start -= 1
    if start > floor and lines[start - 1].text in ("---", "—", "—-"):
        for index in range(start - 2, floor - 1, -1):
            line = lines[index]
            if line.text == lines[start - 1].text:
                return index
            if line.text and not line.indented and not re.match(r"\w++:|#", line.text):
                break
    return start
