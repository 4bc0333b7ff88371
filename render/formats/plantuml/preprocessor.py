"""Comments, and the part of PlantUML's preprocessor that needs no files and runs no code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import xor

from render.formats.textual.calls import Call
from render.formats.textual.lines import MAX_DEPTH, Line, Unclosed, unquote, unreadable
from render.formats.textual.log import Log, Nesting

# Keeps the text after substitution in step with the text before it.
MAX_GROWTH = 10

_CONSTANT = re.compile(
    r'!define (\w++) ?+(?!\()(.*)|!(?:global |local )?(\$?\w++) ?\??= ?("[^"]*+"|[#\w.]++)$'
)
_DEFINITION = re.compile(r"!(?:unquoted |final )*+(procedure|function|definelong)\b")
_DEFINED = re.compile(r'!(?:ifdef |ifndef |(?:else)?if \(?%variable_exists\(")(\$?\w++)[") ]*+')
_COMPARISON = re.compile(r'!(?:else)?if \(?("[^"]*+"|\$?\w*+) ?([=!])= ?("[^"]*+"|\w++) ?\)?')


_MACRO = re.compile(r"!(?:unquoted |final )*+(define(?= \w++\()|definelong|procedure) ")
_END = re.compile("!end ?(procedure|function|definelong)")
_CALLED = re.compile(r"(?<![\w$])\$?\w++(?=\()|^\w++$")
# It holds macros, icons or styles, and no part of this diagram.
_LIBRARY = re.compile(r" <[^<>]++>$")
_C4 = re.compile(
    r"[/< ]C4(?:_(?:Context|Container|Component|Deployment|Dynamic|Sequence))?(?:\.\w++|>)$"
)
# In characters. A call counts for some, so that empty macros cannot call each other for ever.
_MACRO_ROOM, _CALL_COST = 300_000, 20


@dataclass(frozen=True)
class _Macro:
    # Each maybe with a default.
    parameters: list[str]
    body: str
    # A `!define` is plain replacement, where a procedure takes its arguments' values.
    unquotes: bool

    def body_for(self, call: Call) -> str:
        pairs = (map(str.strip, parameter.partition("=")[::2]) for parameter in self.parameters)
        values = {name: unquote(default) for name, default in pairs}
        given = dict(zip(values, call.arguments, strict=False))
        if self.unquotes:
            given = {
                f"${k}": v for k, v in call.bound([n.lstrip("$") for n in values]).items() if v
            }
        values |= given
        pieces = re.split(r"(\$?\w+)", self.body)
        if sum(len(values.get(piece, "")) for piece in pieces) > _MACRO_ROOM:
            return " " * (_MACRO_ROOM + 1)
        quoted = accumulate((piece.count('"') % 2 for piece in pieces), xor)
        filled = (
            (unquote if inside else str)(values[piece]) if piece in values else piece
            for piece, inside in zip(pieces, quoted, strict=True)
        )
        return "".join(filled).replace("##", "")


def preprocess(lines: list[Line], log: Log) -> list[Line]:
    return _Preprocessor(log).run(_joined(_without_comments(lines)))


def _without_comments(lines: list[Line]) -> Iterator[Line]:
    opening = None
    for line in lines:
        text = line.text
        if opening or text.startswith(("/'", "/’", "/‘")):
            end = re.search("['’‘]/", text if opening else "  " + text[2:])
            opening = None if end else opening or line
            text = text[end.end() :].strip() if end else ""
        if text.endswith("'/") and "/'" in text:
            text = text[: text.rindex("/'")]
        if not text.startswith(("'", "‘", "’")) and (text or not line.text):
            yield line.saying(text)
    if opening:
        raise Unclosed(opening)


def _joined(lines: Iterator[Line]) -> Iterator[Line]:
    """A backslash at the end continues the line."""
    for line in lines:
        parts = [line.text]
        while parts[-1].endswith("\\") and not parts[-1].endswith("\\\\"):
            parts[-1:] = [parts[-1][:-1], next(lines, line.saying("")).text]
        yield line.saying("".join(parts))


class _Preprocessor:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._constants: dict[str, str] = {}
        # By name and number of parameters.
        self._macros: dict[str, dict[int, _Macro]] = {}
        # How many characters the macros may still add.
        self._room = _MACRO_ROOM
        # Per open `!if`: whether its current branch is read, and whether any has been.
        self._conditions: Nesting[tuple[bool, bool]] = Nesting(log)

    def run(self, lines: Iterator[Line]) -> list[Line]:
        kept = self._read(lines, 0)
        self._conditions.finish()
        return kept

    def _read(self, lines: Iterator[Line], depth: int) -> list[Line]:
        kept = []
        for line in lines:
            self._log.line = line
            directive = re.match(r"!\$?[a-z_]++", line.text, re.IGNORECASE)
            if directive and self._branch(directive[0], line.text):
                continue
            if not all(active for active, _ in self._conditions.blocks):
                self._log.simplified("!if")
            elif directive:
                self._directive(directive[0], line, lines)
            else:
                kept += self._expanded(line, depth)
        return kept

    def _expanded(self, line: Line, depth: int) -> list[Line]:
        """A macro's lines all have the number of the line that calls it."""
        text, pieces, position = line.text, [], 0
        for name in _CALLED.finditer(text) if self._macros else ():
            if name[0] in self._macros and name.start() >= position:
                call = Call.at(text + "()" * (name[0] == text), name.start())
                macros = self._macros[name[0]]
                if not call or (name[0] == text and 0 not in macros):
                    break
                count = min((n for n in macros if n >= len(call.arguments)), default=max(macros))
                pieces += [text[position : name.start()], macros[count].body_for(call)]
                position, self._room = call.end, self._room - len(pieces[-1]) - _CALL_COST
                if self._room < 0 or depth >= MAX_DEPTH:
                    raise unreadable(line)
        if not pieces:
            return [self._substituted(line)]
        rows = "".join([*pieces, text[position:]]).split("\n")
        return self._read(map(line.saying, rows), depth + 1)

    def _branch(self, word: str, text: str) -> bool:
        if word in ("!if", "!ifdef", "!ifndef"):
            taken = False
        elif word in ("!else", "!elseif", "!endif"):
            _, taken = self._conditions.close()
        else:
            return False
        if word != "!endif":
            active = not taken and (word == "!else" or self._holds(text))
            self._conditions.open((active, taken or active))
        return True

    def _holds(self, condition: str) -> bool:
        """A condition that would need evaluating counts as false; its lines are reported."""
        if defined := _DEFINED.fullmatch(condition):
            return (defined[1] in self._constants) != condition.startswith("!ifndef")
        if comparison := _COMPARISON.fullmatch(condition):
            name, sign, value = comparison.groups()
            # In a procedure, an argument's value stands in its place by now.
            return (self._constants.get(name, unquote(name)) == unquote(value)) == (sign == "=")
        return False

    def _directive(self, word: str, line: Line, lines: Iterator[Line]) -> None:
        if constant := _CONSTANT.match(line.text):
            name = constant[1] or constant[3]
            self._constants[name] = constant[2] if constant[1] else unquote(constant[4])
        elif word.startswith(("!include", "!import")):
            self._log.includes.append(path := self._substituted(line).text)
            if not _C4.search(path):  # Its macros are built in.
                (self._log.styling if _LIBRARY.search(path) else self._log.not_followed)(word)
        elif opening := _MACRO.match(line.text):
            self._define(opening, line, lines)
        elif word in ("!theme", "!pragma"):
            self._log.styling(word)
        elif word in ("!while", "!foreach"):
            raise unreadable(line)
        else:
            self._log.simplified(word)
            has_body = _DEFINITION.match(line.text) and "!return" not in line.text
            if has_body and not any(_END.match(each.text) for each in lines):
                raise Unclosed(line)

    def _define(self, opening: re.Match[str], line: Line, lines: Iterator[Line]) -> None:
        head = Call.at(line.text, opening.end())
        name = head.name if head else line.text[opening.end() :]
        rows = [line.text[head.end :].strip()] if head and opening[1] == "define" else []
        while not rows or (opening[1] != "define" and not _END.match(rows[-1])):
            if (row := next(lines, None)) is None:
                raise Unclosed(line)
            rows.append(row.text)
        body = "\n".join(rows if opening[1] == "define" else rows[:-1])
        macro = _Macro(head.arguments if head else [], body, opening[1] == "procedure")
        self._macros.setdefault(name, {})[len(macro.parameters)] = macro

    def _substituted(self, line: Line) -> Line:
        if not self._constants:
            return line
        pieces = [self._constants.get(piece, piece) for piece in re.split(r"(\$?\w+)", line.text)]
        if sum(map(len, pieces)) > MAX_GROWTH * (len(line.text) + 10):
            raise unreadable(line)
        return line.saying(" ".join("".join(pieces).split()))
