"""A PDF's pages as paragraphs and headings, or as pictures where they have no text."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace

import pypdfium2 as pdfium
from pypdfium2 import raw

from diagram.core.notice import Notice
from pipeline.intake import refusals
from pipeline.intake.documents import Document, Page, ReadingLimits
from pipeline.intake.pictures import LONGEST_SIDE, as_jpeg
from pipeline.intake.report import page_list

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# A scan may carry a stamp or a page number as text.
_STAMP_CHARACTERS = 120
# Shares of a page's area.
_SCAN, _FIGURE = 0.5, 0.1
# Of its height.
_MARGIN = 0.1
# Letters drawn as outlines are this many shapes and more; a frame or a rule is a few.
_OUTLINES = 30
_HEADING_SIZE, _HEADING_CHARACTERS = 1.12, 100
# What a font without a character map gives.
_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_BULLET = re.compile(r"^(?:[•◦▪■●○‣·∙\x7f\ue000-\uf8ff]\s*|[o*–-]\s+)")
_NUMBERED = re.compile(r"- |\(?(?:\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+|[a-z]\)|[A-Z]+-?\d[\w.]*:?)\s")
# PDFium's mark for a hyphen at the end of a line.
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*+)[\ufffe\x02](\w*)")
_PAGE_NUMBER = re.compile(r"^\W*\d+\b|\b(?:\d+ ?(?:of|von|/) ?)?(?:\d+|[ivx]+)\W*$")


@dataclass(frozen=True)
class _Line:
    text: str
    size: float
    right: float
    top: float
    # Of its last letter, which stands a line lower after a broken word.
    bottom: float
    is_in_margin: bool


def read_pdf(content: bytes, name: str, limits: ReadingLimits) -> Document:
    # PDFium would mend it and quietly give the pages that are left.
    if content.rfind(b"%%EOF") <= content.rfind(b"endobj"):
        raise refusals.damaged(name)
    try:
        with closing(pdfium.PdfDocument(content)) as pdf:
            texts, scans, figures = _read_pages(pdf, name, limits)
    except pdfium.PdfiumError as error:
        refusal = refusals.encrypted if error.err_code in _LOCKED else refusals.damaged
        raise refusal(name) from error
    sizes: Counter[float] = Counter()
    for lines in texts:
        for line in lines:
            sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    headings = sorted((size for size in sizes if size > body * _HEADING_SIZE), reverse=True)
    whole = _BROKEN_WORD.sub("", " ".join(line.text for lines in texts for line in lines))
    words = set(re.findall(r"\w+", whole.lower()))
    pages = tuple(
        Page(_mended(_flowed(lines, headings), words), number, scans.get(number))
        for number, lines in enumerate(_without_running_heads(texts), 1)
    )
    unread = Notice(
        "{name} has pictures beside its text, which I did not read. Pages: {pages}.",
        name=name,
        pages=page_list(figures),
    )
    return Document(name, "prose", pages, len(content), (unread,) if figures else ())


def _read_pages(
    pdf: pdfium.PdfDocument, name: str, limits: ReadingLimits
) -> tuple[list[list[_Line]], dict[int, bytes], list[int]]:
    texts, figures, length = [], [], 0
    scans: dict[int, bytes] = {}
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page:
            lines = _lines(page)
            text = "".join(line.text for line in lines)
            covered = _covered(page)
            if _is_picture(page, text, covered):
                scans[number] = _rendered(page) if len(scans) < limits.pictures else b""
                lines = []
            elif _FIGURE < covered < 0.9:
                # One that fills the page is a background, or the scan of this very text.
                figures.append(number)
        texts.append(lines)
        length += len(text)
        if length > limits.characters:
            raise refusals.too_long(name, limits.characters)
    return texts, scans, figures


def _lines(page: pdfium.PdfPage) -> list[_Line]:
    lines = []
    with closing(page.get_textpage()) as characters:
        position = 0
        for text in characters.get_text_range().split("\r\n"):
            # PDFium counts in UTF-16.
            length = len(text.encode("utf-16-le")) // 2
            if text.strip():
                indent, trail = len(text) - len(text.lstrip()), len(text) - len(text.rstrip())
                _, bottom, _, top = _box(characters, position + indent)
                _, low, right, high = _box(characters, position + length - trail - 1)
                size = round(min(top - bottom, high - low))
                is_in_margin = not _MARGIN < top / max(page.get_height(), 1) < 1 - _MARGIN
                cleaned = _BULLET.sub("- ", " ".join(text.split()))
                lines.append(_Line(cleaned, size, right, top, low, is_in_margin))
            position += length + 2
    return lines


def _box(characters: pdfium.PdfTextPage, position: int) -> tuple[float, ...]:
    index = raw.FPDFText_GetCharIndexFromTextIndex(characters, position)
    return tuple(characters.get_charbox(index, loose=True)) if index >= 0 else (0, 0, 0, 0)


def _without_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    """A line that recurs in the margin of most pages is kept once."""

    def head(line: _Line) -> str | None:
        is_head = line.is_in_margin and not line.text.endswith((".", "!", "?"))
        return _PAGE_NUMBER.sub("", line.text) if is_head else None

    counts = Counter(text for lines in pages for text in set(map(head, lines)) if text is not None)
    running = {text for text, count in counts.items() if count > max(2, len(pages) / 2)}
    seen: set[str | None] = set()
    kept = []
    for lines in pages:
        own = [line for line in lines if head(line) not in seen] or lines
        # Without a size, so that it is no heading.
        kept.append([replace(line, size=0) if head(line) in running else line for line in own])
        seen |= running & set(map(head, lines))
    return kept


def _mended(text: str, words: set[str]) -> str:
    """A hyphen at the end of a line stays where it joins two words of the document."""

    def mend(broken: re.Match[str]) -> str:
        first, second = broken.groups()
        is_compound = (
            (first + second).lower() not in words and len(first) > 3 and first.lower() in words
        )
        return f"{first}-{second}" if is_compound or not second[:1].islower() else first + second

    return _BROKEN_WORD.sub(mend, text)


def _covered(page: pdfium.PdfPage) -> float:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(area / max(page.get_width() * page.get_height(), 1))


def _is_picture(page: pdfium.PdfPage, text: str, covered: float) -> bool:
    if len(_GARBLED.findall(text)) > len(text) / 4:
        return True
    if text:
        return len(text) < _STAMP_CHARACTERS and covered > _SCAN
    return covered > 0 or raw.FPDFPage_CountObjects(page) >= _OUTLINES


def _rendered(page: pdfium.PdfPage) -> bytes:
    return as_jpeg(page.render(scale=LONGEST_SIDE / max(*page.get_size(), 1)).to_pil())


def _flowed(lines: list[_Line], headings: list[float]) -> str:
    """Joins the lines that only the page's width has broken."""
    margin = max((line.right for line in lines), default=0)
    parts: list[str] = []
    previous = None
    for line in lines:
        if line.size in headings and len(line.text) <= _HEADING_CHARACTERS:
            parts.append(f"\n\n{'#' * min(headings.index(line.size) + 1, 6)} {line.text}\n")
            previous = None
            continue
        parts.append((" " if previous and _runs_on(previous, line, margin) else "\n") + line.text)
        previous = line
    return re.sub(r"\n{3,}", "\n\n", "".join(parts)).strip()


def _runs_on(line: _Line, following: _Line, margin: float) -> bool:
    if line.text.endswith((".", ":", "!", "?", "。")) or _NUMBERED.match(following.text):
        return False
    if line.bottom - following.top > line.size * 1.2:
        return False
    return following.text[:1].islower() or (line.right > margin * 0.85 and len(line.text) > 40)
