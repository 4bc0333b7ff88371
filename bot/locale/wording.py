"""Everything the bot says, from a gettext catalogue for each language.

The conversation's own sentences go by key. A `Notice` of the packages below goes by its English
text. Where the value `count` is a whole number, it chooses among an entry's plural forms.
"""

import gettext
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

import polib

from adapters.messages import Person, Span
from bot.config.preferences import Language
from diagram.core.notice import Notice, UserError

Text = tuple[Span, ...]
# A list becomes one line for each entry.
Value = str | int | Notice | Text | list[Text]

_MARKUP = re.compile(r"(\*\*.+?\*\*|`.+?`)")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class _WithoutPlurals(gettext.NullTranslations):
    """Most entries have one form for any count."""

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return ""


@cache
def _catalogue(language: Language) -> gettext.GNUTranslations:
    source = files(__package__).joinpath(f"{language}.po").read_text(encoding="utf-8")
    catalogue = gettext.GNUTranslations(io.BytesIO(polib.pofile(source).to_binary()))
    catalogue.add_fallback(_WithoutPlurals())
    return catalogue


@dataclass(frozen=True)
class Wording:
    language: Language

    def text(self, key: str, /, **values: Value) -> Text:
        """The template's `**bold**` and code marks are read first, so values are never markup."""
        spans: list[Span] = []
        if (template := self._template(key, values.get("count"))) == key:
            raise KeyError(key)
        for piece in _MARKUP.split(template):
            style, piece = _styled(piece)
            for index, part in enumerate(_PLACEHOLDER.split(piece)):
                spans += self._spans(values[part] if index % 2 else part, style)
        return tuple(span for span in spans if span.text)

    def plain(self, key: str, /, **values: Value) -> str:
        return "".join(span.text for span in self.text(key, **values))

    def notice(self, notice: Notice) -> str:
        values = {k: self.notice(v) if isinstance(v, Notice) else v for k, v in notice.values}
        return self._template(notice.template, values.get("count")).format(**values)

    def error(self, error: UserError) -> Text:
        return literal(" ".join(map(self.notice, error.notices)))

    def name(self, person: Person) -> str:
        return person.name or person.id or self.plain("someone")

    def _template(self, id_: str, count: object) -> str:
        catalogue = _catalogue(self.language)
        form = catalogue.ngettext(id_, id_, count) if isinstance(count, int) else ""
        # The empty id would give the catalogue's header.
        return form or (id_ and catalogue.gettext(id_))

    def _spans(self, value: Value, style: Literal["plain", "bold", "code"]) -> Text:
        if isinstance(value, list):
            return lines(*value)
        if isinstance(value, tuple):
            return value
        text = self.notice(value) if isinstance(value, Notice) else str(value)
        return (Span(text=text, style=style),)


def literal(text: str) -> Text:
    return (Span(text=text),) if text else ()


def lines(*texts: Text) -> Text:
    return _joined(texts, "\n")


def paragraphs(*texts: Text) -> Text:
    return _joined(texts, "\n\n")


def clipped(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _joined(texts: Iterable[Text], separator: str) -> Text:
    spans = [span for text in texts if text for span in (Span(text=separator), *text)]
    return tuple(spans[1:])


def _styled(piece: str) -> tuple[Literal["plain", "bold", "code"], str]:
    if piece.startswith("**"):
        return "bold", piece[2:-2]
    return ("code", piece[1:-1]) if piece.startswith("`") else ("plain", piece)
