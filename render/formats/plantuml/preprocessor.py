"""Comments, and the part of PlantUML's preprocessor that needs no files and runs no code."""

import re
from collections.abc import Iterator

from render.formats.textual.lines import Line, Unclosed, unquote, unreadable
from render.formats.textual.log import Log, Nesting

# Keeps the text after substitution in step with the text before it.
MAX_GROWTH = 10

_CONSTANT = re.compile(
    r'!define (\w++) ?+(?!\()(.*)|!(?:global |local )?(\$?\w++) ?\??= ?("[^"]*+"|[#\w.]++)$'
)
_DEFINITION = re.compile(r"!(?:unquoted |final )*+(procedure|function|definelong)\b")
_DEFINED = re.compile(r'!(?:ifdef |ifndef |(?:else)?if \(?%variable_exists\(")(\$?\w++)[") ]*+')
_COMPARISON = re.compile(r'!(?:else)?if \(?(\$?\w++) ?([=!])= ?("[^"]*+"|\w++) ?\)?')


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
        # Per open `!if`: whether its current branch is read, and whether any has been.
        self._conditions: Nesting[tuple[bool, bool]] = Nesting(log)

    def run(self, lines: Iterator[Line]) -> list[Line]:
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
                kept.append(self._substituted(line))
        self._conditions.finish()
        return kept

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
            return (self._constants.get(name) == unquote(value)) == (sign == "=")
        return False

    def _directive(self, word: str, line: Line, lines: Iterator[Line]) -> None:
        if constant := _CONSTANT.match(line.text):
            name = constant[1] or constant[3]
            self._constants[name] = constant[2] if constant[1] else unquote(constant[4])
        elif word.startswith(("!include", "!import")):
            self._log.not_followed(word)
        elif word in ("!theme", "!pragma"):
            self._log.styling(word)
        elif word in ("!while", "!foreach"):
            raise unreadable(line)
        else:
            self._log.simplified(word)
            has_body = _DEFINITION.match(line.text) and "!return" not in line.text
            end = re.compile("!end ?(procedure|function|definelong)")
            if has_body and not any(end.match(each.text) for each in lines):
                raise Unclosed(line)

    def _substituted(self, line: Line) -> Line:
        if not self._constants:
            return line
        pieces = [self._constants.get(piece, piece) for piece in re.split(r"(\$?\w+)", line.text)]
        if sum(map(len, pieces)) > MAX_GROWTH * (len(line.text) + 10):
            raise unreadable(line)
        return line.saying(" ".join("".join(pieces).split()))
