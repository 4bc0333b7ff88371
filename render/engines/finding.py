"""The diagrams in a message or a file, each with its type."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache

from diagram.types import SPECS
from render.engines.catalogue import JSON, language_of, source_types, type_named, type_of_file
from render.formats.textual.blocks import Block, find_blocks

# Chat clients join a fence to the text before and after it.
_FENCED = re.compile(r"(?<!`)(`{3,}+|^~{3,}+)(.*?)(?:\1[`~]*+|\Z)", re.DOTALL | re.MULTILINE)
_PAGE = re.compile(r"<diagram\b(?:(?!</?diagram\b).)*+</diagram>", re.DOTALL)
_BLANK = re.compile(r"<root>(?:\s*+<mxCell(?:(?!vertex=)[^<>])*+>)*+\s*+</root>")
_WORDS_OF_A_MESSAGE = 40
_HEAD_LENGTH = 500
_PLAIN_LABELS = ("text", "txt")
_LABEL = re.compile(r"[ {]*+([\w+-]*+)\}?(?: +\w+=[^\n]*+)? *+\n")
_PREAMBLE = re.compile(
    r"(?:\s++|(?://|#|%|;;|')[^\n]*+|/\*.*?\*/|<\?xml[^>]*+>|<!--.*?-->)*+", re.DOTALL
)
_FRONT_MATTER = re.compile(
    r"\s*+(?:---|—-?) *+\n.*?\n[ \t]*+(?:---|—-?) *+\n|\s*+%%\{.*?\}%%", re.DOTALL
)
_MERMAID = re.compile(
    r"(?:(?i:(?:class|sequence|state|er|requirement)Diagram(?:-v2)?)|gitGraph|quadrantChart|zenuml"
    r"|C4[A-Z]\w++|\w++-beta|flowchart(?:-elk)?|graph(?= ++(?:TB|TD|BT|LR|RL)\b| *+\n)|pie)"
    r"(?=[\s;]|(?<=gitGraph):|$)(?! *+(?:[:{.]|<?-[->]))"
    r"|(?:gantt|journey|timeline|mindmap|kanban|sankey|xychart|block|packet|treemap|ishikawa"
    r"|eventmodeling)(?: (?:LR|TD|horizontal))? *+\n"
)
# By a key that only this type has. The first that fits counts.
_JSON_TYPES = {
    "vegalite": "schema/vega-lite/",
    "vega": "schema/vega/",
    "excalidraw": r'type\W++excalidraw"',
    JSON: rf'"type"\s*+:\s*+"(?:{"|".join(SPECS)})"',
}
# With how the value starts, since a table can have such a column too.
_JSON_KEYS = {
    "vega": ("marks", r"\[\s*+[{\]]"),
    "vegalite": ("mark|encoding", r"\{|.(?:arc|area|bar|circle|line|point|rect|rule|text|tick)\b"),
    "wavedrom": ("signal|reg|assign", r"\["),
}
_PLANTUML = re.compile(
    r"^[ \t]*+(?:(?:abstract |class|interface|enum|actor|participant|usecase|component|skinparam"
    r"|package|entity|!include|!theme)\b[ \t]*+[\w\"(<:]|\[\*\]|:[^\n]*;$|start$|state \w++ *+$)"
    r"|<\|--|--\|>|-->|\*--|--\*|\.\|?> |<\|?\.\.|->>",
    re.MULTILINE,
)
_D2_ONLY = re.compile(r"\b(?:shape|direction): *+\w|\bstyle[.:]|^[\w .-]++: *+[^\n{]*+\{$", re.M)
_ARROW = re.compile(r"^[ \t]*+[\w.\"]++(?: [\w.\"]++){0,3} *+(?:<?->|<-|--) *+[\w\"]", re.MULTILINE)


@dataclass(frozen=True)
class Source:
    text: str
    # None if it is to be detected, or could not be.
    type: str | None = None
    theme: str | None = None
    engine: str | None = None
    # Where it starts in its file or message, for the lines that errors name.
    first_line: int = 1


def find_sources(
    text: str, type_: str | None = None, name: str = "", added: Collection[str] = ()
) -> list[Source]:
    """`type_` is the one that the user named, `name` the file's, `added` the types of plug-ins."""
    text = re.sub("\r{1,2}\n?|[\u2028\u2029]", "\n", text.lstrip("\ufeff"))
    by_name = type_of_file(name, added)
    # Labels in these may hold a fence.
    is_whole = text.lstrip()[:1] in ("{", "<") or (by_name and not text.lstrip().startswith("`"))
    fences = [] if is_whole else list(_FENCED.finditer(text))
    if not fences:
        inline = re.fullmatch(r"\s*`([^`]+)`\s*", text)
        found = _within(Source(inline[1] if inline else text), type_, by_name)
        return [source for source in found if source.text.strip()]
    sources: list[Source] = []
    position, line = 0, 1
    for fence in fences:
        sources += _marked(Source(text[position : fence.start()], first_line=line))
        line += text.count("\n", position, fence.start())
        sources += _fenced(fence[2], line, type_, added)
        line += fence[0].count("\n")
        position = fence.end()
    sources += _marked(Source(text[position:], first_line=line))
    is_document = name or len(_FENCED.sub("", text).split()) > _WORDS_OF_A_MESSAGE
    # A document has other code too. In a message, every block is meant to be drawn.
    return (is_document and [source for source in sources if _is_sure(source, text)]) or sources


def detect(text: str) -> str | None:
    """The type, if the source is marked as one beyond doubt."""
    if text.lstrip().startswith("{"):
        keys = {t: rf"\b(?:{k})[\"'”]?\s*+:\s*+(?:{value})" for t, (k, value) in _JSON_KEYS.items()}
        patterns = (*_JSON_TYPES.items(), *keys.items())
        return next((type_ for type_, mark in patterns if re.search(mark, text)), JSON)
    head = _head(text)
    if re.match(r"(?i)@start[a-z]", head):
        return "plantuml"
    found = (name for name, opening in _openings() if opening.match(head))
    return next(found, "mermaid" if _MERMAID.match(head) else None)


def is_flowchart(mermaid: str) -> bool:
    return _head(mermaid).startswith(("flowchart", "graph"))


def _head(text: str) -> str:
    """What follows front matter and comments: little, so that no pattern can take long."""
    start = 0
    while front := _FRONT_MATTER.match(text, start):
        start = front.end()
    preamble = _PREAMBLE.match(text, start)
    return text[preamble.end() if preamble else start :][:_HEAD_LENGTH]


def guess(text: str) -> str | None:
    """For the languages whose source needs no first line."""
    if _D2_ONLY.search(text) and _ARROW.search(text):
        return "d2"
    if _PLANTUML.search(text):
        return "plantuml"
    # "a -> b: text" is both. We can draw it as PlantUML with nothing installed.
    return "d2" if _D2_ONLY.search(text) else "plantuml" if _ARROW.search(text) else None


def _is_sure(source: Source, document: str) -> bool:
    if source.type == JSON:
        return bool(re.search(_JSON_TYPES[JSON], source.text))
    return bool(source.type) and (
        source.type != guess(source.text)
        or bool(detect(source.text))
        or f"```{source.type}" in document
    )


@cache
def _openings() -> list[tuple[str, re.Pattern[str]]]:
    return [(t.name, re.compile(t.opening)) for t in source_types().values() if t.opening]


def _fenced(body: str, line: int, type_: str | None, added: Collection[str]) -> list[Source]:
    label = _LABEL.match(body)
    named = type_named(label[1], added) if label else None
    # On Slack the first line of the source follows the fence at once, as in "```gantt".
    if label and label[1] and _MERMAID.match(body) and not detect(body[label.end() :]):
        label, named = None, "mermaid"
    # There the closing fence follows at once too, and a word that names no type is source.
    elif label and label[1] not in ("", *_PLAIN_LABELS) and not named:
        rest = body[label.end() :]
        if not (body.rstrip(" ").endswith("\n") or detect(rest)) and (type_ or guess(body)):
            label = None
    if label and (named or not detect(body)):
        body, line = body[label.end() :], line + 1
        if label[1] and not (named or type_ or detect(body)) and label[1] not in _PLAIN_LABELS:
            return []
    if not body.strip():
        return []
    source = Source(body.lstrip("\n"), first_line=line + len(body) - len(body.lstrip("\n")))
    return _within(source, named or type_, None)


def _within(source: Source, named: str | None, by_name: str | None) -> list[Source]:
    detected = detect(source.text)
    # A kind of UML can be written in Mermaid too, and a Gantt chart in PlantUML.
    is_open = language_of(named or by_name or "mermaid") in ("mermaid", "plantuml")
    if detected == "drawio" and (pages := _PAGE.findall(source.text))[1:]:
        return [
            Source(f"<mxfile>{page}</mxfile>", detected)
            for page in pages
            if not _BLANK.search(page)
        ]
    if not is_open:
        # JSON with no mark of its own may be a plug-in's.
        return [
            replace(source, type=named or (by_name if detected == JSON else detected) or by_name)
        ]
    if detected in (None, "mermaid", "plantuml") and (marked := _marked(source)):
        is_one = len(marked) == 1 and detected == marked[0].type == "mermaid"
        found = [replace(source, type=detected)] if is_one else marked
    else:
        found = [replace(source, type=detected or named or by_name or guess(source.text))]
    return [replace(s, type=named) if named and s.type == language_of(named) else s for s in found]


def _marked(source: Source) -> list[Source]:
    """PlantUML and Mermaid that stand in prose, or one after the other."""
    rows = source.text.split("\n")
    return [
        Source(text, block.language, first_line=source.first_line + first - 1)
        for block in find_blocks(source.text)
        for first, text in _cut(block, rows)
    ]


def _cut(block: Block, rows: list[str]) -> Iterator[tuple[int, str]]:
    """The block as it was typed: `Block` has lost the indentation."""
    lines = [block.opening, *(line for line in block.lines if line.text)]
    first, last = min(line.number for line in lines), max(line.number for line in lines)
    own = rows[first - 1 : last]
    if first == last:
        own = [line.text for line in lines[block.language == "mermaid" :]]
    else:
        if first == block.opening.number and " ".join(own[0].split()) != block.opening.text:
            own[0] = block.opening.text
        own[-1] = own[-1].partition("@enduml")[0]
    if block.language == "plantuml" and block.closed:
        kind = re.match(r"@start([a-z]+)", block.opening.text.lower())
        own.append(f"@end{kind[1] if kind else 'uml'}")
    yield first, "\n".join(own)
