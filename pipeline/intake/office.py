"""What Word, Excel and LibreOffice save, as Markdown."""

import io
import re
import zipfile

import mammoth
from lxml import etree
from striprtf.striprtf import rtf_to_text

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import Document, Kind, Page, ReadingLimits
from pipeline.intake.markup import html_as_text, parse_xml
from pipeline.intake.pictures import is_decoration, read_picture
from pipeline.intake.tables.sheets import as_text, read_sheets

_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""
_ENTITY = re.compile(rb"<\0?!\0?E\0?N\0?T\0?I\0?T\0?Y")
# OpenDocument's and Word's XML by local name, as HTML. Other elements only hold text.
_AS_HTML = {
    **dict.fromkeys(("p", "text-box", "note-body"), "p"),
    **dict.fromkeys(("table", "tbl"), "table"),
    **dict.fromkeys(("table-row", "tr"), "tr"),
    **dict.fromkeys(("table-cell", "covered-table-cell", "tc"), "td"),
    **dict.fromkeys(("line-break", "br"), "br"),
    "list": "ul",
    "list-item": "li",
}
_NOT_TEXT = {
    *("tracked-changes", "annotation", "binary-data", "note-citation", "table-of-content"),
    *("del", "moveFrom", "instrText", "binData", "Fallback", "pPr", "rPr", "sectPr"),
}


def read_package(
    package: zipfile.ZipFile, content: bytes, name: str, limits: ReadingLimits
) -> Document | None:
    """None for a ZIP file that no office program wrote."""
    parts = package.namelist()
    if not {"[Content_Types].xml", "mimetype"} & set(parts):
        return None
    _check(package, name, limits)
    if any(re.fullmatch(r"word/document\d*\.xml", part) for part in parts):
        html = mammoth.convert_to_html(
            io.BytesIO(content),
            style_map=_WORD_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        ).value
        # The links from a footnote back to its place.
        text = html_as_text(re.sub(r'<a href="#(?:foot|end)note-ref-\d+">↑</a>', "", html))
    elif "xl/workbook.xml" in parts:
        return _document(name, "table", as_text(read_sheets(content)), content)
    elif "mimetype" in parts and b"opendocument.text" in package.read("mimetype"):
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise refusals.encrypted(name)
        text = xml_as_text(parse_xml(package.read("content.xml").decode(), name))
    else:
        raise refusals.unknown_kind(name)
    media = {p: package.read(p) for p in parts if re.match("word/media/.|Pictures/.", p)}
    pictures = [
        picture
        for path, picture in media.items()
        # A pasted Visio diagram or Excel range cannot be opened, but must be reported.
        if not is_decoration(picture) or (text and path.lower().endswith((".emf", ".wmf")))
    ]
    return _with_pictures(text, pictures, content, name, limits)


def read_rtf(content: bytes, name: str) -> Document:
    if not content.rstrip(b"\0 \r\n").endswith(b"}"):
        raise refusals.damaged(name)
    source = content.decode("cp1252", "replace")
    text = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    # It gives the halves of a surrogate pair one by one.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _document(name, "prose", text.strip("\0\n "), content)


def old_format(content: bytes, name: str) -> UserError:
    """Office wraps an encrypted file in the container of its formats before 2007."""
    if "EncryptedPackage".encode("utf-16-le") in content:
        return refusals.encrypted(name)
    return UserError(
        Notice("{name} is in an old Office format. Save it as DOCX, XLSX or PDF.", name=name)
    )


def is_office_xml(root: etree._Element) -> bool:
    name = etree.QName(root)
    return bool(
        re.search("opendocument|/office/word/|/office/2006/xmlPackage", name.namespace or "")
    )


def xml_as_text(root: etree._Element) -> str:
    """Of an OpenDocument text, or of Word's "XML Document"."""
    body = next(root.iter("{*}body"), root)
    etree.strip_elements(body, *(f"{{*}}{name}" for name in _NOT_TEXT), with_tail=False)
    for element in body.iter("{*}*"):
        name = etree.QName(element).localname
        level = next((v for k, v in element.items() if k.endswith("}outline-level")), "1")
        element.attrib.clear()
        element.tag = f"h{level[:1]}" if name == "h" else _AS_HTML.get(name, "span")
        if name in ("s", "tab"):
            element.text = " "
        elif name == "r":
            # Word's text is all in `t` elements; the rest is the file's indentation.
            element.text = element.tail = None
            for child in element:
                child.tail = None
    return html_as_text(etree.tostring(body, encoding="unicode", method="html"))


def _check(package: zipfile.ZipFile, name: str, limits: ReadingLimits) -> None:
    if sum(part.file_size for part in package.infolist()) > limits.unpacked_mb * 1_000_000:
        raise refusals.unpacks_too_large(name, limits.unpacked_mb)
    for part in package.infolist():
        if part.filename.endswith((".xml", ".rels")):
            with package.open(part) as file:
                if _ENTITY.search(file.read(part.file_size)):
                    raise refusals.entities(name)


def _with_pictures(
    text: str, pictures: list[bytes], content: bytes, name: str, limits: ReadingLimits
) -> Document:
    if pictures and not text:
        # Scans or photos, pasted into an empty document.
        pages = (
            Page("", number, read_picture(picture, name, limits).pages[0].picture)
            for number, picture in enumerate(pictures, 1)
        )
        return Document(name, "prose", tuple(pages), len(content))
    unread = Notice(
        "{name} has pictures beside its text, which I did not read. Pictures: {count}.",
        name=name,
        count=len(pictures),
    )
    return Document(name, "prose", (Page(text),), len(content), (unread,) if pictures else ())


def _document(name: str, kind: Kind, text: str, content: bytes) -> Document:
    return Document(name, kind, (Page(text),), len(content))
