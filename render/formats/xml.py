"""The XML of draw.io and XMI files."""

import re
from typing import Literal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from diagram.core.notice import Notice, UserError
from render.formats.uxf.document import xml_text
from render.formats.uxf.parsing import unwrapped

_FIRST_TAG = re.compile(r"<([A-Za-z][\w:]*+)")
ROOTS: dict[str, Literal["drawio", "xmi"]] = {
    "mxfile": "drawio",
    "mxGraphModel": "drawio",
    "xmi:XMI": "xmi",
    "XMI": "xmi",
    "uml:Model": "xmi",
    "uml:Package": "xmi",
}


def xml_language(text: str) -> Literal["drawio", "xmi"] | None:
    xml = unwrapped(text)
    root = (
        _FIRST_TAG.search(re.sub(r"(?s)<!--.*?(?:-->|$)", "", xml[:10_000]))
        if xml.startswith("<")
        else None
    )
    return ROOTS.get(root[1]) if root else None


def parse_xml(text: str, format_: str) -> Element:
    try:
        root: Element = fromstring(xml_text(unwrapped(text)), forbid_dtd=True)
    except DefusedXmlException:
        raise UserError(
            Notice(
                "The {format} file declares a DOCTYPE or XML entities, which I do not read. "
                "Remove the declaration.",
                format=format_,
            )
        ) from None
    except ParseError as error:
        raise UserError(
            Notice(
                "The {format} file is cut off or damaged in line {line}. Save it again, and send "
                "the whole file.",
                format=format_,
                line=error.position[0],
            )
        ) from None
    return root
