"""Members and line ends as source: as plain as they can be and still read back the same."""

from collections.abc import Callable, Iterator

from diagram.core.base import View
from diagram.core.notice import Notice
from diagram.types.classes.model import Attribute, ClassDiagram, Method, Parameter, Relation
from diagram.types.classes.notation import attribute_text, method_text
from render.formats.textual.classes import End, read_end
from render.formats.textual.members import Decode, Member
from render.formats.textual.writer import Writer

Escape = Callable[[str], str]


def escapes(escape: Callable[[str, str], str], always: str) -> list[Escape]:
    """Ways to escape text, from the most readable to the one that leaves no syntax at all."""

    def thorough(text: str) -> str:
        return escape(text, "".join(c for c in text if not c.isalnum()) + text[:1])

    return [
        lambda text: escape(text, always),
        lambda text: escape(text, always + '():=,;<>[]"'),
        thorough,
    ]


def member_text(member: Member, escape: Escape) -> str:
    if isinstance(member, str):
        return escape(member)
    if isinstance(member, Attribute):
        texts = {field: escape(getattr(member, field)) for field in ("name", "type", "default")}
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


def end_text(
    multiplicity: str | None, role: str, line_break: str, ways: list[Escape], decode: Decode
) -> str:
    """The quoted text at a line's end, or nothing."""
    if not (multiplicity or role):
        return ""
    for escape in ways:
        parts = ["*" if multiplicity == "*" else escape(multiplicity or ""), escape(role)]
        for text in (line_break.join(filter(None, parts)), line_break.join(parts)):
            if read_end(text, line_break, decode) == (multiplicity or None, role):
                return f'"{text}"'
    return f'"{text}"'


def left_to_right(relation: Relation, writer: Writer[ClassDiagram]) -> tuple[End, str, End]:
    """The arrow is the same in both languages. A parent is written first, to be drawn on top."""
    source = End(relation.source, "", relation.source_multiplicity, relation.source_role)
    target = End(relation.target, "", relation.target_multiplicity, relation.target_role)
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
