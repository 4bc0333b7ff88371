"""Members and line ends as source: as plain as they can be and still read back the same."""

from collections.abc import Callable, Iterator

from diagram.core.base import View
from diagram.core.notice import Notice
from diagram.types.classes.model import Attribute, ClassDiagram, Method, Parameter, Relation
from diagram.types.classes.notation import attribute_text, constrained, method_text
from render.formats.textual.classes import End, read_end
from render.formats.textual.members import Decode, Member
from render.formats.textual.writer import Writer

Escape = Callable[[str], str]
_END_FIELDS = ("multiplicity", "role", "constraint", "qualifier")
_ATTRIBUTE_TEXTS = ("name", "type", "default", "constraint")


def escapes(escape: Callable[[str, str], str], always: str) -> list[Escape]:
    """Ways to escape text, from the most readable to the one that leaves no syntax at all."""

    def thorough(text: str) -> str:
        return escape(text, "".join(c for c in text if not c.isalnum()) + text[:1])

    return [
        lambda text: escape(text, always),
        lambda text: escape(text, always + '():=,;<>[]"/'),
        thorough,
    ]


def member_text(member: Member, escape: Escape) -> str:
    if isinstance(member, str):
        return escape(member)
    if isinstance(member, Attribute):
        texts = {field: escape(getattr(member, field)) for field in _ATTRIBUTE_TEXTS}
        return attribute_text(member.model_copy(update=texts), View())
    parameters = [Parameter(name=escape(p.name), type=escape(p.type)) for p in member.parameters]
    method = Method(
        name=escape(member.name),
        parameters=parameters,
        return_type=escape(member.return_type),
        visibility=member.visibility,
    )
    return method_text(method, View())


def plainest(member: Member, spellings: Iterator[str], read: Callable[[str], list[Member]]) -> str:
    """In an enumeration, a final colon tells an attribute or method from a literal."""
    for spelling in spellings:
        for candidate in (spelling, f"{spelling}:"):
            if read(candidate) == [member]:
                return candidate
    return spelling


def end_text(end: End, line_break: str, ways: list[Escape], decode: Decode) -> str:
    """The quoted text at a line's end, or nothing."""
    if not (end.multiplicity or end.role or end.constraint):
        return ""
    for escape in ways:
        count = "*" if end.multiplicity == "*" else escape(end.multiplicity or "")
        parts = [count, constrained(escape(end.role), escape(end.constraint))]
        for text in (line_break.join(filter(None, parts)), line_break.join(parts)):
            wanted = end.multiplicity or None, end.role, end.constraint
            if read_end(text, line_break, decode) == wanted:
                return f'"{text}"'
    return f'"{text}"'


def label_text(relation: Relation, escape: Escape) -> str:
    """With its constraint. That of an inheritance follows the name of its generalisation set."""
    is_set = relation.generalisation_set and relation.kind in ("inheritance", "realization")
    words = f"{escape(relation.label)} {{set {escape(relation.generalisation_set)}}}"
    return constrained(
        words.strip() if is_set else escape(relation.label), escape(relation.constraint)
    )


def left_to_right(relation: Relation, writer: Writer[ClassDiagram]) -> tuple[End, str, End]:
    """The arrow is the same in both languages. A parent is written first, to be drawn on top."""
    source, target = (
        End(getattr(relation, side), "", *(getattr(relation, f"{side}_{f}") for f in _END_FIELDS))
        for side in ("source", "target")
    )
    if relation.kind in ("inheritance", "realization"):
        return target, "<|--" if relation.kind == "inheritance" else "<|..", source
    if relation.kind == "dependency":
        return source, "..>", target
    backward = relation.navigable in ("source", "both")
    diamond = {"aggregation": "o", "composition": "*"}.get(relation.kind, "")
    if diamond and backward:
        writer.lose(Notice("An arrow at the end that has a diamond is left out."), relation.source)
    tip = ">" * (relation.navigable in ("target", "both"))
    return source, f"{diamond or '<' * backward}--{tip}", target
