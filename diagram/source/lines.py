"""Changes to source, line by line."""

from difflib import SequenceMatcher

from diagram.notice import Notice
from diagram.source.model import SourceDiagram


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
    found = []
    for action, start, end, new_start, new_end in SequenceMatcher(
        None, before, after
    ).get_opcodes():
        if action != "equal":
            removed = (("−", index, before[index]) for index in range(start, end))
            added = (("+", index, after[index]) for index in range(new_start, new_end))
            found += [
                Notice(
                    "{sign} {line}: {text}", sign=sign, line=first_line + index, text=text.strip()
                )
                for sign, index, text in (*removed, *added)
                if text.strip()
            ]
    return found
