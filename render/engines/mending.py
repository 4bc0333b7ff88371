"""Undoing what chat clients do to pasted source, and mending known mistakes by rule."""

import re
import textwrap
from collections.abc import Callable

from render.engines.catalogue import XML_LANGUAGES

Rule = Callable[[str], str]

# Joiners stay: emoji and several scripts need them.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f]")
_QUOTED = r'"[^"\n]*+"'
_BRACKETED = r"\[[^\]\n]*+\]|\([^)\n]*+\)|\|[^|\n]*+\|(?![>{o])"
# Where a line is drawing or data, a dash or a quote is no syntax.
_WITH_ARROWS = ("mermaid", "plantuml", "graphviz", "d2", "blockdiag", "seqdiag", "actdiag")
_ART = ("ditaa", "goat", "svgbob", *XML_LANGUAGES, "bpmn")
_LONG_ARROW = r"-?[—–]-?(?=[>|*]|o\b|x\b)|(?<=[<|*])[—–]-?"


def undo_typography(text: str, language: str) -> str:
    """Only what is syntax: a label keeps its dashes and its quotes. Lines keep their numbers."""
    text = _UNSEEN.sub("", text)
    if language in (*XML_LANGUAGES, "bpmn"):
        return text
    text = _outside(_QUOTED, _SPACES.pattern, " ")(text)
    if language not in _ART and '"' not in text:
        # A client changes all quotes or none.
        is_json = text.lstrip().startswith("{")
        starts = "" if is_json or language in ("graphviz", "d2") else r"(?<![^\[({|=,\n])( *+)"
        text = re.sub(rf"{starts or '()'}[“„”]([^“„”\n]*+)[“”]", r'\1"\2"', text)
    if language in _WITH_ARROWS:
        dashes = "-" if language in ("graphviz", "d2") else "--"
        labels = rf"{_QUOTED}|{_BRACKETED}|:[^\n]*+"
        text = _outside(labels, "(?<=[-—–])»", ">>")(text)
        text = _outside(labels, "«(?=[-—–])", "<<")(text)
        text = _outside(labels, _LONG_ARROW, dashes)(text)
    if language == "graphviz" and not re.search(r"--|= *+<", text):
        # Graphviz would take the dash for a node's name, and draw no line.
        text = _outside(rf"{_QUOTED}|{_BRACKETED}", "[—–]", "--")(text)
    return text


def mend(text: str, language: str) -> str:
    """For source that an engine has refused. A rule changes only what cannot be right."""
    for rule in (*_FOR_ALL, *_RULES.get(_kind(text, language), ()), *_RULES.get(language, ())):
        text = rule(text)
    return text


def _kind(text: str, language: str) -> str:
    header = re.search(
        r"(?im)^[ \t]*+(flowchart|graph|(?:class|sequence|state|er)diagram|pie)\b", text
    )
    return (
        header[1].lower().replace("graph", "flowchart") if header and language == "mermaid" else ""
    )


def _sub(pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Rule:
    return lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE)


def _outside(skipped: str, pattern: str, replacement: str) -> Rule:
    both = f"(?P<skipped>{skipped})|{pattern}"
    return _sub(both, lambda found: found["skipped"] or replacement)


def _balanced(opens: str, closes: str, closer: str) -> Rule:
    """Closes at the end what was left open."""

    def rule(text: str) -> str:
        bare = re.sub(_QUOTED, "", text)
        missing = len(re.findall(opens, bare, re.M)) - len(re.findall(closes, bare, re.M))
        if not 0 < missing <= 10:
            return text
        body, marker, rest = text.rstrip().partition("\n@end")
        return body + f"\n{closer}" * missing + marker + rest

    return rule


def _unescaped(text: str) -> str:
    """Source that was copied from a web page, or out of a JSON string."""
    if "\n" not in text.strip() and "\\n" in text:
        text = text.replace("\\n", "\n").replace('\\"', '"')
    if re.search(r"[-=.]&gt;|&lt;[-|]", text):
        for name, char in (("lt", "<"), ("gt", ">"), ("quot", '"'), ("amp", "&")):
            text = text.replace(f"&{name};", char)
    return text


def _without_closing_prose(text: str) -> str:
    body, gap, last = text.rstrip().rpartition("\n\n")
    is_prose = re.fullmatch(r"[^\W\d][^{}\[\]<>|=]*[.!?]", last) and "--" not in last
    return body if gap and is_prose and len(last.split()) > 3 else text


_SHAPES = {"([": "])", "[[": "]]", "[(": ")]", "((": "))", "{{": "}}", "[": "]", "(": ")", "{": "}"}
_NODE = re.compile(rf"{_QUOTED}|(?<=\w)({'|'.join(map(re.escape, _SHAPES))})|(?<=[->=.])( ?\|)")
_AFTER_NODE = r"(?=\s*+(?:$|;|&|:::|[<ox]?(?:--|==|-\.|~~)))"


def _quoted_labels(text: str) -> str:
    return "\n".join(map(_quoted_labels_in, text.split("\n")))


def _quoted_labels_in(line: str) -> str:
    """A flowchart's label needs quotes if it holds brackets, a bar or a quote."""
    position = 0
    while len(line) < 2000 and (found := _NODE.search(line, position)):
        position = found.end()
        if not found.lastindex:
            continue
        closer = re.escape(_SHAPES[found[1]]) + _AFTER_NODE if found[1] else r"\|"
        if not (end := re.compile(closer).search(line, position)):
            continue
        label = line[position : end.start()]
        if re.search(r'[][(){}|"@]', label) and not re.fullmatch(rf"{_QUOTED}|[/\\].*[/\\]", label):
            label = '"' + label.replace('"', "#quot;") + '"'
        line = line[:position] + label + line[end.start() :]
        position += len(label) + len(end[0])
    return line


def _header_case(found: re.Match[str]) -> str:
    return f"{found[1]}{found[2].lower()}Diagram"


_BRACES = _balanced(r"\{[ \t]*+$", r"^[ \t]*+\}", "}")
_CURLY = _outside(_QUOTED, "[“”„]", '"')
_SLASH_COMMENT = r"^([ \t]*+)(?://|#(?= ))"
_JSON = (
    _CURLY,
    _outside(r'"(?:[^"\\]|\\.)*+"', r"//[^\n]*+", ""),
    _outside(r'"(?:[^"\\]|\\.)*+"', r",(?=\s*+[}\]])", ""),
)
_FRAGMENTS = r"^[ \t]*+(?:alt|opt|loop|par|critical|break|rect|box|group)\b"
_FOR_ALL: tuple[Rule, ...] = (_unescaped,)
_RULES: dict[str, tuple[Rule, ...]] = {
    "mermaid": (
        _sub(r"\A\s*+mermaid[ \t]*+$", ""),
        _sub(r"^[ \t]*+@(?:start|end)uml[ \t]*+$", ""),
        _sub(r"(?i)^([ \t]*+)(class|sequence|state|er) ?diagram\b", _header_case),
        _sub(r"\A(?:—-?|–)$((?:\n.*)*?\n)(?:—-?|–)$", r"---\1---"),
        _sub(_SLASH_COMMENT, r"\1%%"),
        lambda text: textwrap.dedent(text) if text.lstrip().startswith("---") else text,
        _without_closing_prose,
    ),
    "flowchart": (
        _sub(r"(?i)^([ \t]*+)(flowchart|graph)\b", lambda found: found[1] + found[2].lower()),
        _sub(r"(?<=flowchart )(td|tb|lr|rl|bt)\b", lambda found: found[1].upper()),
        _sub(r"(-->\|[^|\n]*+\|)>", r"\1"),
        # Mermaid has no arrow that only points left.
        _sub(
            r"^([ \t]*+)([^\n<]*[^\s<]) *+<--(\|[^|\n]*+\|)? *+((?:(?!--)[^\n])++)$",
            r"\1\4 -->\3 \2",
        ),
        _quoted_labels,
        # What a client makes of "---", and of the dashes before a line's words.
        _outside(rf"{_QUOTED}|{_BRACKETED}", r"[—–](?=-| [\w ,?!]++--)", "--"),
        _outside(
            rf"{_QUOTED}|{_BRACKETED}|\{{[^}}\n]*+\}}", r"(?<![-.=<])(?:->|=>|→|⟶|[—–])(?!>)", "-->"
        ),
        # "end" closes a subgraph, so no node can have that name.
        _sub(r"((?:-->|---|\|) *+)end\b(?![^\n|]*\|)", r"\1End"),
        _sub(r"^([ \t]*+)end(?=[\[({]| *+--)", r"\1End"),
        _sub(r'^([ \t]*+subgraph )([^\n"\[]*[()][^\n"\[]*)$', r'\1"\2"'),
        _balanced(r"^[ \t]*+subgraph\b", r"^[ \t]*+end[ \t;]*+$", "end"),
    ),
    "sequencediagram": (
        _sub(r"^([ \t]*+\w++ *+)(?:→|=>)", r"\1->>"),
        _sub(r"^([ \t]*+\w++ *+--?>>?[+-]? *+\w++)[ \t]*+$", r"\1: "),
        _sub(r"(:[^\n;#]*);(?= *+[^\n:]++$)", r"\1#59;"),
        _sub(r"^([ \t]*+)end ?(?:alt|opt|loop|par)\b", r"\1end"),
        _balanced(_FRAGMENTS, r"^[ \t]*+end[ \t]*+$", "end"),
    ),
    "classdiagram": (
        _outside(rf"{_QUOTED}|:[^\n]*+", "[—–]", "--"),
        _sub(
            r"^([ \t]*+)(interface|enum|abstract)(?: class)? (\w++) *+\{",
            r"\1class \3 {\n\1  <<\2>>",
        ),
        _sub(r"^([ \t]*+)class (\w++) extends (\w++)", r"\1\3 <|-- \2\n\1class \2"),
        _sub(r"^([ \t]*+)class (\w++) implements (\w++)", r"\1\3 <|.. \2\n\1class \2"),
        _sub(r"^([ \t]*+class \w++)<(\w++)>", r"\1~\2~"),
        _sub(r'^([ \t]*+\w++(?: "[^"\n]*+")? *+)->', r"\1-->"),
        _BRACES,
    ),
    "statediagram": (_sub(r"^([ \t]*+(?:\w++|\[\*\]) *+)(?:->|→)", r"\1-->"), _BRACES),
    "erdiagram": (
        _sub(r"^([ \t]*+[\w-]++ *+[|}o]{2}[-.]{2}[|{o]{2} *+[\w-]++)[ \t]*+$", r'\1 : ""'),
        _BRACES,
    ),
    "pie": (_sub(r'^([ \t]*+)(?!title|pie)([^\n":]*[^\s":]) *+: *+([\d.]++)%?', r'\1"\2" : \3'),),
    "plantuml": (
        _CURLY,
        _sub(r"^([ \t]*+)(?://|%%)", r"\1'"),
        _sub(r"^[ \t]*+(?:class|sequence|state)Diagram(?:-v2)?[ \t]*+$", ""),
        _outside(rf"{_QUOTED}|:[^\n]*+", "→", "->"),
        _outside(rf"{_QUOTED}|:[^\n]*+", "[—–]", "--"),
        _sub(
            r"^([ \t]*+(?:class|interface|enum|participant|actor) )"
            r"(\w++(?: (?!as\b|extends\b|implements\b|order\b)\w++)++)(?= *+(?:\{|$| as ))",
            r'\1"\2"',
        ),
        _BRACES,
        _balanced(r"^[ \t]*+if *+\(", r"^[ \t]*+end ?if\b", "endif"),
    ),
    "graphviz": (
        _CURLY,
        _outside(_QUOTED, r"-->|→|=>", "->"),
        lambda text: (
            _outside(_QUOTED, "--", "->")(text)
            if re.search(r"\bdigraph\b", text)
            else re.sub(r"\bgraph\b", "digraph", text, count=int("->" in text) or -1)
        ),
        lambda text: text if re.search(r"graph\b[^\n]*\s*\{", text) else f"digraph {{ {text}\n}}",
        _balanced(r"\{", r"\}", "}"),
    ),
    "d2": (_CURLY, _sub(r"^([ \t]*+)//", r"\1#"), _balanced(r"\{", r"\}", "}")),
    "vega": _JSON,
    "vegalite": _JSON,
}
