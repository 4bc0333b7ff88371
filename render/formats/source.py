"""PlantUML, Mermaid, and UMLet, draw.io and XMI files, read as typed diagrams."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from diagram.core.linking import link
from diagram.core.notice import Notice, UserError
from diagram.types import Diagram
from render.formats.drawio.read import read_drawio
from render.formats.mermaid import read as mermaid
from render.formats.plantuml import read as plantuml
from render.formats.textual.blocks import Block, Language, find_blocks
from render.formats.textual.lines import Unsupported, split_lines
from render.formats.uxf.parsing import is_uxf
from render.formats.uxf.read import read_uxf
from render.formats.xmi.read import read_xmi
from render.formats.xml import xml_language

_READERS = {"plantuml": plantuml.read, "mermaid": mermaid.read}
_XML = re.compile(r"[\s\ufeff]*+<(\?xml|!|(?!style>)[A-Za-z][\w:.-]*+[\s/>])")


@dataclass(frozen=True)
class Imported:
    diagram: Diagram
    warnings: tuple[Notice, ...]
    language: Language | Literal["uxf", "drawio", "xmi"]


def read_source(text: str) -> list[Imported]:
    """Every diagram in the text. Raises `UserError`, with the line, for what cannot be read."""
    if is_uxf(text):
        diagram, warnings = read_uxf(text)
        return [Imported(diagram, tuple(warnings), "uxf")]
    if (language := xml_language(text)) == "xmi":
        diagram, warnings = read_xmi(text)
        return [Imported(diagram, tuple(warnings), "xmi")]
    if language == "drawio":
        return [Imported(page, tuple(lost), "drawio") for page, lost in read_drawio(text)]
    imported: list[Imported] = []
    unsupported: list[Notice] = []
    for block in find_blocks(text) or [_unmarked(text)]:
        try:
            imported += _read_pages(block)
        except Unsupported as error:
            unsupported += error.notices
    if not imported:
        raise UserError(unsupported[0])
    first = imported[0]
    imported[0] = Imported(first.diagram, (*first.warnings, *unsupported), first.language)
    return imported


def _unmarked(text: str) -> Block:
    """PlantUML's servers take source without `@startuml`, so people leave it out."""
    if _XML.match(text):
        raise UserError(
            Notice(
                "This XML is no UMLet, draw.io or XMI file. Send one of those, PlantUML, Mermaid "
                "or a diagram's JSON file."
            )
        )
    lines = [line for line in split_lines(text) if not line.text.startswith(("```", "@enduml"))]
    return Block("plantuml", (lines or split_lines(""))[0], lines, closed=True)


def _read_pages(block: Block) -> list[Imported]:
    """After `newpage` a sequence goes on, and any other type starts anew."""
    breaks = groupby(block.lines, lambda line: line.text.lower() == "newpage")
    pages = [replace(block, lines=[*lines]) for is_break, lines in breaks if not is_break]
    whole = _read(block)
    if pages[1:] and whole.diagram.type != "sequence":
        with suppress(UserError):
            return list(map(_read, pages))
    return [whole]


def _read(block: Block) -> Imported:
    diagram, warnings = _READERS[block.language](block)
    if not diagram.items():
        raise UserError(
            Notice(
                "The diagram that starts on line {number} is empty. Send source with at least "
                "one element.",
                number=block.opening.number,
            )
        )
    return Imported(link(diagram), tuple(warnings), block.language)
