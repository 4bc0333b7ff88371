"""Saying briefly what was read."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from diagram.core.notice import Notice
from pipeline.intake.documents import Document

_NAMED = 12


def what_was_read(document: Document) -> list[Notice]:
    """Nothing for a diagram, whose picture says it, or for a picture that is still one."""
    name, pages = document.name, document.pages
    if document.kind == "diagram" or not document.text:
        return []
    if len(pages) > 1:
        read = sum(page.picture is None for page in pages)
        return [Notice("Read {name}: {read} of {all} pages.", name=name, read=read, all=len(pages))]
    return [Notice("Read {name}: {count} words.", name=name, count=len(document.text.split()))]


def listed(names: Sequence[str]) -> str | Notice:
    shown = ", ".join(names[:_NAMED])
    more = len(names) - _NAMED
    return Notice("{names} and {count} more", names=shown, count=more) if more > 0 else shown


def abridged(notices: Sequence[Notice]) -> list[Notice]:
    more = len(notices) - _NAMED
    return [*notices[:_NAMED], *([Notice("And {count} more.", count=more)] if more > 0 else [])]


def page_list(numbers: Iterable[int]) -> str:
    """As in "3, 12, 13, 20–28"."""
    pairs = enumerate(sorted(set(numbers)))
    runs = [[n for _, n in run] for _, run in groupby(pairs, lambda pair: pair[1] - pair[0])]
    return ", ".join(
        f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs
    )
