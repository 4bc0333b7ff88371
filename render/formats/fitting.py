"""Which formats a diagram type has. Cheap to import."""

from collections.abc import Iterable

from diagram.core.notice import Notice
from diagram.types import PLAN_TYPES
from render.options import Format


def why_not(type_: str, format_: Format) -> Notice | None:
    if type_ in PLAN_TYPES and format_ in ("uxf", "puml"):
        return Notice(
            "Only UML diagrams have a {format} file. Ask for mmd, which is this diagram's "
            "Mermaid source.",
            format=format_,
        )
    if (type_, format_) == ("gantt", "drawio"):
        return Notice("A Gantt chart has no draw.io file. Ask for svg or mmd instead.")
    return None


def possible_formats(type_: str, formats: Iterable[Format]) -> tuple[Format, ...]:
    return tuple(format_ for format_ in formats if not why_not(type_, format_))


def attached_formats(type_: str, formats: Iterable[Format]) -> tuple[Format, ...]:
    """A chat's usual files. A plan has its Mermaid source in place of a UML one."""
    sources = ("uxf", "puml") if type_ in PLAN_TYPES else ()
    swapped: list[Format] = ["mmd" if format_ in sources else format_ for format_ in formats]
    return possible_formats(type_, dict.fromkeys(swapped))
