"""Measuring and cutting text the way messengers count it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from adapters.messages import Post, Span

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_IN_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_MAX_NAME = 255


def encodable(text: str) -> str:
    """JSON can carry half an emoji, which neither a request nor a store could hold."""
    return _LONE_SURROGATE.sub("\ufffd", text)


def file_name(claimed: str) -> str:
    """Without folders, line breaks, and the characters that turn a name's direction around."""
    name = _NOT_IN_NAME.sub(" ", re.split(r"[/\\]", claimed)[-1]).strip()
    return encodable(name[-_MAX_NAME:]) if name.strip(".") else "file"


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    width = max(map(len, rows), default=0)
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    cells[1:1] = [["---"] * width] if cells else []
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shorten(text: str, limit: int) -> str:
    """At most `limit` UTF-16 units, with an ellipsis where something was left out."""
    text = encodable(text)
    return text if utf16_length(text) <= limit else text[: _fitting(text, limit - 1)] + "…"


def split_post(post: Post, max_length: int, max_styled: int) -> list[Post]:
    """Parts of at most `max_length` UTF-16 units and `max_styled` styled spans each.

    Only the last has the buttons. Parts of nothing but white space are left out, because no
    messenger takes them.
    """
    text = post.text
    starts = [0, *accumulate(len(span.text) for span in post.spans)]
    styled = [i for i, span in enumerate(post.spans) if span.text and span.style != "plain"]
    styled_ends = [starts[i + 1] for i in styled]
    parts: list[tuple[Span, ...]] = []
    start = 0
    while start < len(text):
        end = start + _fitting(text[start : start + max_length], max_length)
        one_too_many = bisect_right(styled_ends, start) + max_styled
        if one_too_many < len(styled):
            end = min(end, starts[styled[one_too_many]])
        if end < len(text):
            end = _natural_break(text, start, end)
        if text[start:end].strip():
            parts.append(_between(post.spans, starts, start, end))
        start = end
    *first, last = parts or [()]
    return [
        *(Post(spans=spans, transient=post.transient) for spans in first),
        post.model_copy(update={"spans": last}),
    ]


def _fitting(text: str, limit: int) -> int:
    """How many of the first characters fit in `limit` UTF-16 units."""
    return bisect_right(list(accumulate(map(utf16_length, text[:limit]))), limit)


def _natural_break(text: str, start: int, end: int) -> int:
    for separator in ("\n\n", "\n", " "):
        found = text.rfind(separator, (start + end) // 2, end)
        if found >= 0:
            return found + len(separator)
    return end


def _between(spans: Sequence[Span], starts: list[int], start: int, end: int) -> tuple[Span, ...]:
    touched = range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
    return tuple(
        spans[i].model_copy(update={"text": text})
        for i in touched
        if (text := spans[i].text[max(0, start - starts[i]) : end - starts[i]])
    )
