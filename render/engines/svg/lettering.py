"""Text as outlines of our own fonts: rasterisers lose or garble scripts, and viewers lack fonts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element, SubElement

from render.engines.svg.styles import Style, colour, inherit, length, local_name
from render.fonts.faces import EM, Face
from render.fonts.glyphs import outline
from render.fonts.shaping import Shaped, shape
from render.text import one_line

# An engine leaves room for the font that it names. Ours is wider than these, so it is set smaller.
_NARROWER = (
    (re.compile(r"inter\b|dejavu|verdana"), 1.0),
    (re.compile(r"times|^serif|georgia|cambria|calibri"), 0.82),
    (re.compile(r"^d2-|source ?sans"), 0.87),
    (re.compile(r"arial|helvetica|trebuchet|sans"), 0.92),
)
_MONOSPACED = re.compile("mono|courier|consol")
_MONOSPACED_ADVANCE = 0.6
# From the named line down to the baseline, in ems.
_BASELINES = {
    "middle": 0.3,
    "central": 0.35,
    "mathematical": 0.35,
    "hanging": 0.75,
    "text-before-edge": 0.92,
    "before-edge": 0.92,
    "text-after-edge": -0.22,
    "after-edge": -0.22,
    "ideographic": -0.22,
    "sub": 0.2,
    "super": -0.35,
}
_MOST_STRETCH = 1.1
_ANCHORS = {"middle": 0.5, "end": 1.0}


@dataclass(frozen=True)
class Font:
    size: float
    family: str = ""
    bold: bool = False
    italic: bool = False

    @classmethod
    def of(cls, size: float, family: str | None, weight: str | None, slant: str | None) -> "Font":
        family = (family or "").split(",")[0].strip("\"' ").lower()
        bold = (weight or "").startswith("bold") or length(weight) >= 600
        is_slanted = slant in ("italic", "oblique") or "italic" in family
        return cls(size, family, bold or "bold" in family, is_slanted)

    @classmethod
    def styled(cls, style: Style) -> "Font":
        names = ("font-family", "font-weight", "font-style")
        return cls.of(float(style["font-size"]), *map(style.get, names))

    @property
    def drawn_size(self) -> float:
        return self.size * next((by for name, by in _NARROWER if name.search(self.family)), 1)

    def shaped(self, text: str) -> Shaped:
        return shape(one_line(text), self.bold, self.italic)

    def width(self, text: str) -> float:
        width = self.shaped(text).width * self.drawn_size
        if _MONOSPACED.search(self.family) and text.isascii():
            return min(width, len(text) * _MONOSPACED_ADVANCE * self.size)
        return width


@dataclass(frozen=True)
class Span:
    """Text in one style."""

    text: str
    font: Font
    fill: str
    decoration: str = ""
    # From the end of the span before it, and from the line's baseline.
    gap: float = 0
    drop: float = 0

    @property
    def width(self) -> float:
        return self.font.width(self.text)


@dataclass
class Line:
    x: float
    y: float
    # The share of its width that stands left of x.
    anchor: float = 0
    spans: list[Span] = field(default_factory=list)
    # The width that the engine reckoned with.
    room: float = 0

    @property
    def width(self) -> float:
        return sum(span.gap + span.width for span in self.spans)

    def add(self, span: Span) -> None:
        """Spans of one style are joined, or words from right to left would swap places."""
        last = self.spans[-1] if self.spans else None
        if last and not span.gap and replace(last, text=span.text, gap=0) == span:
            self.spans[-1] = replace(last, text=last.text + span.text)
        elif span.text:
            self.spans.append(span)

    def strip_end(self) -> None:
        if self.spans:
            self.spans[-1] = replace(self.spans[-1], text=self.spans[-1].text.rstrip(" "))


class Letterer:
    """Draws the lines of one picture, and collects the glyphs that they use."""

    def __init__(self) -> None:
        self._ids: dict[tuple[Face, int], str] = {}
        self.missing: set[str] = set()

    def draw(self, line: Line, parent: Element) -> None:
        if not (natural := line.width):
            return
        squeeze = min(line.room / natural, _MOST_STRETCH) if line.room else 1
        width = natural * squeeze
        x = line.x - line.anchor * (line.room or width) + max(line.room - width, 0) / 2
        for span in line.spans:
            x += span.gap * squeeze
            if span.text.strip() and span.width:
                self._draw(span, x, line.y + span.drop, span.width * squeeze, parent)
            x += span.width * squeeze

    def definitions(self) -> Element:
        definitions = Element("defs")
        for (face, glyph), id_ in self._ids.items():
            strokes = (c + " ".join(f"{v:.0f}" for v in xy) for c, xy in outline(face, glyph))
            SubElement(definitions, "path", id=id_, d="".join(strokes))
        return definitions

    def _draw(self, span: Span, x: float, y: float, width: float, parent: Element) -> None:
        shaped, size = span.font.shaped(span.text), span.font.drawn_size
        self.missing |= shaped.missing
        matrix = f"matrix({width / shaped.width / EM:.7f} 0 0 {size / EM:.7f} {x:.2f} {y:.2f})"
        group = SubElement(parent, "g", fill=span.fill, stroke="none", transform=matrix)
        for face, placed in shaped.runs:
            for glyph, left, down in placed:
                if outline(face, glyph):
                    id_ = self._ids.setdefault((face, glyph), f"glyph-{len(self._ids)}")
                    place = {"x": f"{left * EM:.0f}"} | ({"y": f"{down * EM:.0f}"} if down else {})
                    SubElement(group, "use", {"xlink:href": f"#{id_}", **place})
        for name, height in (("underline", 0.12), ("line-through", -0.3)):
            if name in span.decoration:
                rule = f"M0 {height * EM:.0f}h{shaped.width * EM:.0f}v{EM // 16}H0z"
                SubElement(group, "path", d=rule)
        # Unseen, for searching and copying.
        unseen = {"x": x, "y": y, "textLength": width, "font-size": size, "fill-opacity": 0}
        attributes = {name: f"{value:.5g}" for name, value in unseen.items()}
        SubElement(parent, "text", attributes, stroke="none").text = one_line(span.text)


def fill_of(value: str | None, style: Style) -> str:
    if value == "none":
        return value
    return style["color"] if value == "currentColor" else colour(value or "") or "#000000"


def lines_of(text: Element, style: Style, styles: Mapping[Element, Style]) -> list[Line]:
    """A `text` element's lines: each position that is given starts one."""
    lines = [Line(0, 0)]
    x: float | None = 0
    y = dx = dy = 0.0
    for element, own, content in _pieces(text, style, styles):
        font = Font.styled(own)
        # With its length given, text is fitted to that, and keeps its height.
        font = replace(font, family="") if text.get("textLength") else font
        if element is not None:
            x = length(element.get("x"), font.size) if element.get("x") else x
            y = length(element.get("y"), font.size, y)
            # Of several shifts for one character, the innermost counts.
            dx = length(element.get("dx"), font.size, dx)
            dy = length(element.get("dy"), font.size, dy)
            continue
        if own.get("white-space") != "pre":
            last = "" if x is not None or not lines[-1].spans else lines[-1].spans[-1].text
            content = re.sub(r"[ \t\r\n]+", " ", content)
            content = content.lstrip(" ") if last[-1:] in ("", " ") else content
        if not content or own.get("visibility") == "hidden":
            continue
        y += dy
        if x is not None:
            lines.append(Line(x + dx, y, _ANCHORS.get(own.get("text-anchor", ""), 0)))
            x, dx = None, 0
        baseline = own.get("alignment-baseline", "")
        baseline = baseline if baseline in _BASELINES else own.get("dominant-baseline", "")
        shift = _BASELINES.get(baseline, 0) + _BASELINES.get(own.get("baseline-shift", ""), 0)
        drop = y - lines[-1].y + shift * font.drawn_size
        fill, decoration = fill_of(own.get("fill"), own), own.get("text-decoration", "")
        lines[-1].add(Span(content, font, fill, decoration, dx, drop))
        dx = dy = 0
    for line in lines:
        line.strip_end()
    if len(lines) == 2:
        lines[1].room = length(text.get("textLength"))
    return lines[1:]


def _pieces(
    element: Element, style: Style, styles: Mapping[Element, Style]
) -> Iterator[tuple[Element | None, Style, str]]:
    """In reading order: each element as it opens, and each stretch of text."""
    if element.get("{http://www.w3.org/XML/1998/namespace}space") == "preserve":
        style = style | {"white-space": "pre"}
    yield element, style, ""
    yield None, style, element.text or ""
    for child in element:
        own = inherit(style, styles[child])
        if local_name(child.tag) in ("tspan", "a", "textPath") and own.get("display") != "none":
            yield from _pieces(child, own, styles)
        yield None, style, child.tail or ""
