"""SVG that looks the same everywhere: glyphs are outlines, under unseen text for searching."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from render.fonts.faces import EM, Face
from render.fonts.glyphs import outline
from render.picture.primitives import DASH, Box, Figure, Image, Oval, Picture, Text

_Glyphs = dict[tuple[Face, int], str]


def write_svg(picture: Picture) -> bytes:
    glyphs: _Glyphs = {}
    texts = [_text(text, glyphs) for text in picture.texts]
    width, height = picture.width, picture.height
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        f' width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" xml:space="preserve">',
        "<defs>",
        *(_definition(face, glyph, id_) for (face, glyph), id_ in glyphs.items()),
        "</defs>",
        f'<rect width="{width}" height="{height}" fill="{picture.page}"/>',
        *map(_figure, picture.figures),
        *map(_image, picture.images),
        *texts,
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _attributes(**values: float) -> str:
    return " ".join(f'{name}="{_number(value)}"' for name, value in values.items())


def _figure(figure: Figure) -> str:
    if isinstance(figure, Box):
        x, y, w, h = figure.rect
        radius = min(figure.radius, w / 2, h / 2)
        element = "rect " + _attributes(x=x, y=y, width=w, height=h, rx=radius)
    elif isinstance(figure, Oval):
        (x, y), rect = figure.rect.centre, figure.rect
        element = "ellipse " + _attributes(cx=x, cy=y, rx=rect.w / 2, ry=rect.h / 2)
    else:
        points = " ".join(f"{_number(x)},{_number(y)}" for x, y in figure.points)
        element = f'{"polygon" if figure.fill else "polyline"} points="{points}"'
    paint = f'fill="{figure.fill or "none"}"'
    if pen := figure.pen:
        paint += f' stroke="{pen.colour}" stroke-width="{_number(pen.width)}"'
        paint += f' stroke-dasharray="{DASH[0]} {DASH[1]}"' if pen.dashed else ""
    return f"<{element} {paint}/>"


def _image(image: Image) -> str:
    """As data, where an operator's file can neither run a script nor fetch anything."""
    (x, y, w, h), data = image.rect, b64encode(image.content).decode()
    place = _attributes(x=x, y=y, width=w, height=h)
    return f'<image {place} xlink:href="data:image/{image.type};base64,{data}"/>'


def _text(text: Text, glyphs: _Glyphs) -> str:
    x, y = _number(text.x), _number(text.y)
    place = _attributes(x=text.x, y=text.y, textLength=text.width)
    return (
        f'<g fill="{text.colour}" transform="translate({x} {y}) scale({text.size / EM:.7f})">'
        + "".join(_uses(text, glyphs))
        + f'</g><text {place} font-size="{_number(text.size)}" fill-opacity="0">'
        + f"{escape(text.text)}</text>"
    )


def _uses(text: Text, glyphs: _Glyphs) -> Iterator[str]:
    for face, placed in text.shaped.runs:
        for glyph, x, y in placed:
            if outline(face, glyph):
                id_ = glyphs.setdefault((face, glyph), f"g{len(glyphs)}")
                height = f' y="{round(y * EM)}"' if y else ""
                yield f'<use xlink:href="#{id_}" x="{round(x * EM)}"{height}/>'


def _definition(face: Face, glyph: int, id_: str) -> str:
    path = "".join(command + _whole(values) for command, values in outline(face, glyph))
    return f'<path id="{id_}" d="{path}"/>'


def _whole(values: Iterable[float]) -> str:
    return " ".join(str(round(value)) for value in values)
