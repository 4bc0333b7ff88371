"""HTML labels as plain lines of text: only a browser draws `foreignObject`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from render.engines.svg.lettering import Font, Letterer, Line, Span
from render.engines.svg.styles import Style, colour, inherit, length, local_name
from render.text import BETWEEN_WORDS

LINE_HEIGHT = 1.5
_BLOCKS = re.compile("p|div|li|tr|h[1-6]|pre|blockquote|hr")
_BROWSER_STYLES: dict[str, Style] = {
    **dict.fromkeys(("b", "strong", "th", "h1", "h2", "h3", "h4"), {"font-weight": "bold"}),  # noqa: RUF024
    **dict.fromkeys(("i", "em"), {"font-style": "italic"}),  # noqa: RUF024
    "u": {"text-decoration": "underline"},
    "pre": {"white-space": "pre"},
}
# An engine's own measuring and ours differ by a little, which must not break a line.
_SLACK = 1.04


def draw_label(
    label: Element, style: Style, styles: Mapping[Element, Style], letterer: Letterer, into: Element
) -> None:
    left, top, width, height = (length(label.get(name)) for name in ("x", "y", "width", "height"))
    pieces = list(_pieces(label, style, styles))
    texts = [own for text, own in pieces if text.strip()]
    if not texts:
        return
    first = texts[0]
    wraps = width > 0 and first.get("white-space") not in ("nowrap", "pre")
    lines = wrapped((_span(*piece) for piece in pieces), width * _SLACK if wraps else None)
    sizes = [max((span.font.size for span in line.spans), default=16) for line in lines]
    step = min(LINE_HEIGHT, height / (sum(sizes) or 1)) if height else LINE_HEIGHT
    step = max(step, 1)
    # Half see-through in a browser, but there the line under it is faint; here it must be hidden.
    if width and (background := colour(first.get("behind", ""))):
        box = {"x": left, "y": top, "width": width, "height": height}
        attributes = {name: f"{value:.2f}" for name, value in box.items()}
        SubElement(into, "rect", attributes, fill=background, stroke="none")
    anchor = {"center": 0.5, "right": 1}.get(first.get("text-align", ""), 0)
    y = top + (max(height - step * sum(sizes), 0) / 2 if anchor else 0)
    for line, size in zip(lines, sizes, strict=True):
        line.x, line.y, line.anchor = left + anchor * width, y + (step / 2 + 0.35) * size, anchor
        line.room = width if 0 < width < line.width < width * 1.3 else 0
        letterer.draw(line, into)
        y += step * size


def wrapped(spans: Iterable[Span], room: float | None) -> list[Line]:
    """Breaks at "\\n", and between words where a line would be wider than `room`."""
    lines, used = [Line(0, 0)], 0.0
    for span in spans:
        for number, paragraph in enumerate(span.text.split("\n")):
            if number:
                lines.append(Line(0, 0))
                used = 0
            for word in BETWEEN_WORDS.split(paragraph):
                if room and used and used + span.font.width(word.rstrip(" ")) > room:
                    lines.append(Line(0, 0))
                    used = 0
                if used or word.strip(" "):
                    lines[-1].add(replace(span, text=word))
                    used += span.font.width(word)
    for line in lines:
        line.strip_end()
    filled = [index for index, line in enumerate(lines) if line.spans]
    return lines[filled[0] : filled[-1] + 1] if filled else lines[:1]


def _span(text: str, style: Style) -> Span:
    return Span(text, Font.styled(style), style["color"], style.get("text-decoration", ""))


def _pieces(
    element: Element, style: Style, styles: Mapping[Element, Style]
) -> Iterator[tuple[str, Style]]:
    """Stretches of text with their styles; a block's edge is a line break, but only one."""
    at_start = True
    for text, own in _walk(element, style, styles):
        if text is None:
            if not at_start:
                yield "\n", own
            at_start = True
        elif text.strip(" ") or not at_start:
            yield text, own
            at_start = text.endswith("\n")


def _walk(
    element: Element, style: Style, styles: Mapping[Element, Style]
) -> Iterator[tuple[str | None, Style]]:
    def spaced(text: str | None) -> str:
        if style.get("white-space") == "pre":
            return (text or "").replace(" ", "\u00a0")
        return re.sub(r"[ \t\r\n]+", " ", text or "")

    yield spaced(element.text), style
    for child in element:
        tag = local_name(child.tag).lower()
        own = inherit(style, _BROWSER_STYLES.get(tag, {}) | styles[child])
        own["behind"] = own.get("background") or style.get("behind", "")
        if tag not in ("script", "style", "annotation") and own.get("display") != "none":
            edge = [(None, own)] if _BLOCKS.fullmatch(tag) else []
            yield from edge
            yield {"br": "\n", "li": "• ", "td": " ", "th": " "}.get(tag, ""), own
            yield from _walk(child, own, styles)
            yield from edge
        yield spaced(child.tail), style
