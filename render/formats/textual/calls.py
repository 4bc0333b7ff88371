"""A macro's call, such as `Person(ana, "Ana", $tags="staff")`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from render.formats.textual.lines import unquote

_OPENING = re.compile(r"(\$?\w++) ?\(")
_NAMED = re.compile(r"\$(\w++) ?= ?(.*)")


@dataclass(frozen=True)
class Call:
    name: str
    # As they are written.
    arguments: list[str]
    # Where it ends in its line.
    end: int

    @classmethod
    def at(cls, text: str, start: int = 0) -> "Call | None":
        if not (opening := _OPENING.match(text, start)):
            return None
        arguments, depth, begin = [], 1, opening.end()
        for mark in re.compile(r'"[^"]*+"|[(),]').finditer(text, begin):
            depth += (mark[0] == "(") - (mark[0] == ")")
            if not depth or (mark[0] == "," and depth == 1):
                arguments.append(text[begin : mark.start()].strip())
                begin = mark.end()
            if not depth:
                return cls(opening[1], arguments if arguments != [""] else [], mark.end())
        return None

    def bound(self, parameters: Sequence[str]) -> dict[str, str]:
        """Without quotes, by the parameters' names without a `$`. Those not given are empty."""
        named = {found[1]: found[2] for text in self.arguments if (found := _NAMED.fullmatch(text))}
        in_order = (text for text in self.arguments if not _NAMED.fullmatch(text))
        given = dict(zip(parameters, in_order, strict=False)) | named
        return dict.fromkeys(parameters, "") | {name: unquote(v) for name, v in given.items()}
