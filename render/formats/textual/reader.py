"""Reading a diagram statement by statement.

Both languages are line-based, so a grammar describes one line, and the reader keeps the open
blocks. That gives every error its line, and needs no recursion.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.resources import files
from typing import ClassVar

from lark import Lark, Token, UnexpectedInput
from platformdirs import user_cache_path

from diagram.types import Diagram
from render.formats.textual.lines import (
    Line,
    SourceError,
    TooDeep,
    Unclosed,
    Unsupported,
    plain_spellings,
    unreadable,
)
from render.formats.textual.log import Log


class Statement:
    """A parsed line: the name of its rule, and its text by terminal."""

    def __init__(self, kind: str, tokens: list[Token]) -> None:
        self.kind = kind
        self.tokens = tokens

    def __getitem__(self, terminal: str) -> str:
        return next((str(token) for token in self.tokens if token.type == terminal), "")

    def all(self, terminal: str) -> list[str]:
        return [str(token) for token in self.tokens if token.type == terminal]


class Grammar:
    """`<name>.lark` with its package's `common.lark`. The start rules are tried in order.

    A keyword is a legal name in a link, so links have a start rule of their own.
    """

    def __init__(self, language: str, name: str, *starts: str) -> None:
        self._language = language
        self._name = name
        self._starts = starts

    @cached_property
    def _parser(self) -> Lark:
        folder = files("render.formats")
        paths = (("textual", "words"), (self._language, "common"), (self._language, self._name))
        rules = [(folder / package / f"{name}.lark").read_text("utf-8") for package, name in paths]
        # Building its tables takes longer than drawing a diagram. Lark tells a stale file itself.
        kept = user_cache_path("umlbot") / "grammars"
        with suppress(OSError):
            kept.mkdir(parents=True, exist_ok=True)
        cache = str(kept / "-".join((self._language, self._name, *self._starts)))
        return Lark("\n".join(rules), parser="lalr", start=list(self._starts), cache=cache)

    def parse(self, text: str) -> Statement | None:
        for start in self._starts:
            try:
                tree = self._parser.parse(text, start=start)
            except UnexpectedInput:
                continue
            return Statement(str(tree.data), [t for t in tree.children if isinstance(t, Token)])
        return None


class Reader(ABC):
    """Hands each statement to the method `on_<rule>`."""

    grammar: ClassVar[Grammar]

    def __init__(self, lines: list[Line], log: Log) -> None:
        self.log = log
        self._ahead = lines[::-1]

    def read(self) -> Diagram:
        for line in self.lines():
            try:
                if line.text:
                    self.take(line.text)
            except (Unclosed, Unsupported, TooDeep):
                raise
            except SourceError as error:
                self.log.pass_over(error)
        return self.finish()

    def take(self, text: str) -> None:
        statement = self.parse(text)
        getattr(self, f"on_{statement.kind}")(statement)

    @abstractmethod
    def finish(self) -> Diagram: ...

    def parse(self, text: str) -> Statement:
        if statement := self.grammar.parse(text):
            return statement
        for spelling in plain_spellings(text):
            if statement := self.grammar.parse(spelling):
                self.log.retyped(next(a for a, b in zip(text, spelling, strict=False) if a != b))
                return statement
        raise unreadable(self.log.line)

    def lines(self) -> Iterator[Line]:
        while self._ahead:
            self.log.line = self._ahead.pop()
            yield self.log.line

    def peek(self) -> str:
        return self._ahead[-1].text if self._ahead else ""

    def lines_until(self, end: str) -> Iterator[Line]:
        """The lines before the one that matches `end`, which is consumed too."""
        opening = self.log.line
        for line in self.lines():
            if re.fullmatch(end, line.text, re.IGNORECASE):
                return
            yield line
        raise Unclosed(opening)
