"""A new SVG, built from what is known to be harmless in the engine's. Nothing else gets through."""

import base64
import binascii
import html
import math
import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from diagram.core.notice import Notice
from render.engines.base import EngineError
from render.engines.svg.labels import draw_label
from render.engines.svg.lettering import Letterer, lines_of
from render.engines.svg.styles import (
    COLOURS,
    PAINT,
    Style,
    colour,
    inherit,
    length,
    local_name,
    own_styles,
)

_ELEMENTS = frozenset(
    """svg g defs symbol use path rect circle ellipse line polyline polygon image marker pattern
    clipPath mask linearGradient radialGradient stop filter feBlend feColorMatrix feComposite
    feDropShadow feFlood feGaussianBlur feMerge feMergeNode feOffset""".split()  # noqa: SIM905
)
_SHAPES = ("path", "rect", "circle", "ellipse", "polygon")
_GEOMETRY = frozenset(
    """id x y x1 y1 x2 y2 cx cy r fx fy dx dy width height d points transform viewBox offset
    preserveAspectRatio refX refY markerWidth markerHeight markerUnits orient gradientUnits
    gradientTransform spreadMethod patternUnits patternContentUnits patternTransform clipPathUnits
    maskUnits maskContentUnits filterUnits in in2 result mode type values operator stdDeviation
    """.split()  # noqa: SIM905
)
# No colon, slash, quote or backslash: nothing that could name a file or hide a name.
_PLAIN = re.compile(r"(?!.*url)[\w\s.,+%#()-]*", re.IGNORECASE | re.DOTALL)
_OWN_PART = re.compile(r"""url\(\s*["']?(#[\w.:-]+)["']?\s*\)""")
_EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|svg\+xml);base64,([\w+/=\s]+)")
_SIGNATURES = {"png": b"\x89PNG", "jpeg": b"\xff\xd8\xff", "gif": b"GIF8"}
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
_MARGIN = 8
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class CleanSvg:
    text: str
    width: float
    height: float
    # Characters that no font has.
    missing: frozenset[str]
    # Whether a picture was named by path or address, and left out.
    lost_images: bool


def clean(svg: str, *, dark: bool = False) -> CleanSvg:
    """`dark` is for the page, where the SVG names no colour for it."""
    return _cleaned(svg, "#1f2020" if dark else "#ffffff", _MARGIN)


def _cleaned(svg: str, background: str | None, margin: float) -> CleanSvg:
    try:
        root = fromstring(_as_xml(svg))
        if local_name(root.tag) != "svg":
            raise ParseError
        return _Cleaner(root).picture(background, margin)
    except (ParseError, DefusedXmlException, RecursionError):
        raise EngineError(Notice("Its answer is no usable SVG.")) from None


def _share(value: str | None) -> float:
    return length(value, em=1, default=1)


def _as_xml(svg: str) -> str:
    """Browsers hand over labels as HTML, with open tags and named characters."""
    svg = re.sub(r"<(br|hr|img)\b([^<>]*?)/?>(?:</\1>)?", r"<\1\2/>", svg.lstrip("\ufeff \r\n"))
    svg = re.sub(r"&\w+;", lambda name: html.escape(html.unescape(name[0])), svg)
    return _CONTROLS.sub("", svg)


class _Cleaner:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._styles = own_styles(root)
        self._letterer = Letterer()
        self._lost_images = False

    def picture(self, background: str | None, margin: float) -> CleanSvg:
        left, top, width, height, zoom = self._frame()
        left, top = left - margin, top - margin
        width, height = width + 2 * margin, height + 2 * margin
        box = {"x": left, "y": top, "width": width, "height": height}
        frame = {name: f"{value:.2f}" for name, value in box.items()}
        width, height = math.ceil(width * zoom), math.ceil(height * zoom)
        size = {"width": str(width), "height": str(height), "viewBox": " ".join(frame.values())}
        picture = Element("svg", _NAMESPACES | size)
        style = inherit(None, self._styles[self._root])
        named = colour(style.get("background", ""))
        if background:
            # Larger than the frame, whose proportions differ from the rounded size's by a little.
            sheet = (
                f"M{left - 9:.0f} {top - 9:.0f}h{box['width'] + 18:.0f}v{box['height'] + 18:.0f}"
            )
            is_chosen = named and named not in ("none", "#ffffff")
            fill = named if named and is_chosen else background
            SubElement(picture, "path", d=f"{sheet}H{left - 9:.0f}z", fill=fill)
        content = SubElement(picture, "g", self._paint(self._root, style))
        for child in self._root:
            self._copy(child, style, content)
        picture.insert(0, self._letterer.definitions())
        missing = frozenset(self._letterer.missing)
        return CleanSvg(tostring(picture, "unicode"), width, height, missing, self._lost_images)

    def _frame(self) -> tuple[float, float, float, float, float]:
        """The part that is shown, and the pixels to one of its units."""
        given = [self._root.get(name, "") for name in ("width", "height")]
        width, height = (0 if "%" in value else length(value) for value in given)
        box = [length(part) for part in self._root.get("viewBox", "").replace(",", " ").split()]
        left, top, across, down = box if len(box) == 4 else (0, 0, width, height)
        if not (0 < across < 1e7 and 0 < down < 1e7):
            raise ParseError
        return left, top, across, down, width / across if width > 0 and height > 0 else 1

    def _copy(self, element: Element, outer: Style, parent: Element) -> None:
        tag, style = local_name(element.tag), inherit(outer, self._styles[element])
        if style.get("display") == "none":
            return
        if tag in ("text", "foreignObject"):
            self._letter(element, style, parent)
        elif tag == "switch":
            # Its first choice is an HTML label, and the others are for viewers that cannot show it.
            for child in element[:1]:
                self._copy(child, style, SubElement(parent, "g", self._attributes(element, style)))
        elif tag in _ELEMENTS or tag == "a":
            attributes = self._attributes(element, style)
            if tag != "a" and (target := self._target(element)):
                attributes["xlink:href"] = target
            elif tag in ("image", "use"):
                self._lost_images |= tag == "image"
                return
            copy = SubElement(parent, "g" if tag == "a" else tag, attributes)
            for child in element:
                self._copy(child, style, copy)

    def _letter(self, element: Element, style: Style, parent: Element) -> None:
        attributes = self._attributes(element, style)
        kept = ("transform", "opacity", "fill-opacity", "clip-path")
        group = Element("g", {name: attributes[name] for name in kept if name in attributes})
        if local_name(element.tag) == "foreignObject":
            draw_label(element, style, self._styles, self._letterer, group)
        else:
            if style.get("writing-mode", "").startswith(("tb", "vertical")):
                turn = f" rotate(90 {length(element.get('x'))} {length(element.get('y'))})"
                group.set("transform", group.get("transform", "") + turn)
            for line in lines_of(element, style, self._styles):
                self._letterer.draw(line, group)
        if len(group):
            parent.append(group)

    def _attributes(self, element: Element, style: Style) -> dict[str, str]:
        geometry = {name: value for name, value in element.items() if name in _GEOMETRY}
        if moved := style.get("transform"):
            geometry["transform"] = re.sub("px|deg", "", moved)
        if "transform" in geometry and (origin := element.get("transform-origin", "").split()):
            x, y = length(origin[0]), length(origin[-1])
            geometry["transform"] = (
                f"translate({x} {y}) {geometry['transform']} translate({-x} {-y})"
            )
        plain = {n: v for n, v in geometry.items() if v and (n == "id" or _PLAIN.fullmatch(v))}
        paint = self._paint(element, style)
        if local_name(element.tag) in _SHAPES and "opacity" in paint:
            # An element's own opacity costs a layer, and most of the time of a chart.
            opacity = _share(paint.pop("opacity"))
            for name in ("fill-opacity", "stroke-opacity"):
                paint[name] = f"{opacity * _share(paint.get(name)):.3g}"
        return plain | paint

    def _paint(self, element: Element, style: Style) -> dict[str, str]:
        paint = {}
        for name, value in self._styles[element].items():
            if name not in PAINT:
                continue
            if part := _OWN_PART.fullmatch(value):
                paint[name] = f"url({part[1]})"
            elif name in COLOURS and value != "none":
                if known := style["color"] if value.lower() == "currentcolor" else colour(value):
                    paint[name] = known
            elif value not in ("", "inherit") and _PLAIN.fullmatch(value):
                # Filter functions are CSS, which PDF and older viewers do not know.
                paint |= {} if name == "filter" else {name: value}
        return paint

    def _target(self, element: Element) -> str | None:
        """A part of this picture, or an image that is embedded in it."""
        target = next((v for name, v in element.items() if local_name(name) == "href"), "")
        if local_name(element.tag) != "image":
            return target if re.fullmatch(r"#[\w.:-]+", target) else None
        if not (embedded := _EMBEDDED.fullmatch(target)):
            return None
        try:
            kind, data = embedded[1], base64.b64decode(embedded[2])
            if kind not in _SIGNATURES:
                data = _cleaned(data.decode(errors="replace"), None, 0).text.encode()
        except (binascii.Error, EngineError):
            return None
        is_genuine = data.startswith(_SIGNATURES.get(kind, b"<svg"))
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}" if is_genuine else None
