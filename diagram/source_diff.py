"""Changes to source, line by line."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from diagram.core.notice import Notice
from diagram.types.source import SourceDiagram

# Aligning takes cubic time at worst: over a minute for 10,000 lines.
_MOST_LINES_ALIGNED = 500


def changes(old: SourceDiagram, new: SourceDiagram) -> list[Notice]:
    settings = [
        Notice("{name}: {value}", name=name, value=str(getattr(new, name) or "default"))
        for name in ("language", "theme", "engine", "format", "scale")
        if getattr(old, name) != getattr(new, name)
    ]
    return settings + line_changes(old.text, new.text)


def line_changes(old: str, new: str, first_line: int = 1) -> list[Notice]:
    """Removed lines have their old numbers, and added ones their new."""
    before, after = old.split("\n"), new.split("\n")
    compare = _aligned if max(len(before), len(after)) <= _MOST_LINES_ALIGNED else _counted
    return [
        Notice("{sign} {line}: {text}", sign=sign, line=first_line + index, text=text.strip())
        for sign, index, text in compare(before, after)
        if text.strip()
    ]


def _aligned(before: list[str], after: list[str]) -> Iterator[tuple[str, int, str]]:
    steps = SequenceMatcher(None, before, after).get_opcodes()
    for action, start, end, new_start, new_end in steps:
        if action != "equal":
            yield from (("−", index, before[index]) for index in range(start, end))
            yield from (("+", index, after[index]) for index in range(new_start, new_end))


def _counted(before: list[str], after: list[str]) -> Iterator[tuple[str, int, str]]:
    """The lines that only one side has. One that has just moved is no change."""
    found = []
    for sign, rows, others in (("−", before, after), ("+", after, before)):
        spare = Counter(rows) - Counter(others)
        for index, row in enumerate(rows):
            if spare[row] and others[index : index + 1] != [row]:
                spare[row] -= 1
                found.append((sign, index, row))
    yield from sorted(found, key=lambda change: change[1])
