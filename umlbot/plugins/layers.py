"""`layers`: a neural network's layers with shapes, repeats and skip connections."""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Annotated
from xml.sax.saxutils import escape

from pydantic import BaseModel, ConfigDict, Field

from umlbot import Engine, SourceError
from umlbot.plugins.reading import printable, read

_COLOURS = ("#cfe0fa", "#fde0c2", "#cdebd3", "#e6d7f5", "#fad2d2", "#c9ecec", "#f7edb9")
_INK, _QUIET = "#1b2230", "#5b6678"
# In pixels. Layers stand below each other, with skips on their left and words on their right.
_MARGIN, _GAP, _LANE, _WIDEST, _LETTER = 20, 24, 18, 190, 8.5
_EXAMPLE = """{"title": "Residual network", "layers": [
  {"name": "Image", "kind": "input", "shape": [224, 224, 3]},
  {"name": "Stem", "kind": "conv", "shape": [112, 112, 64]},
  {"name": "Block", "kind": "conv", "shape": [56, 56, 256], "repeat": 3},
  {"name": "Pool", "kind": "pool", "shape": [7, 7, 512]},
  {"name": "Classes", "kind": "dense", "shape": [1000]}],
 "skips": [{"source": "Stem", "target": "Pool"}]}"""
_Words = Annotated[str, Field(max_length=80)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Layer(_Part):
    name: _Words
    kind: _Words = ""
    # With channels last. A word or null stands for a size that varies.
    shape: list[Annotated[int, Field(gt=0, lt=10**12)] | _Words | None] = Field([], max_length=6)
    repeat: int = Field(1, ge=1, le=10_000)

    @property
    def caption(self) -> str:
        return printable(self.name) + f"  ×{self.repeat}" * (self.repeat > 1)

    @property
    def detail(self) -> str:
        sizes = " × ".join(str(size or "?") for size in self.shape)
        return printable(" · ".join(filter(None, (self.kind, sizes))))

    def size(self) -> tuple[float, float]:
        """Its width follows its side, and its thickness its channels."""
        *sides, channels = [math.log2(n) for n in self.shape if isinstance(n, int)] or [4]
        return min(50 + 17 * max(sides, default=0), _WIDEST), min(8 + 2.6 * channels, 44)


class _Skip(_Part):
    source: str
    target: str


class _Network(_Part):
    title: _Words = ""
    layers: list[_Layer] = Field(min_length=1, max_length=200)
    skips: list[_Skip] = Field([], max_length=100)

    def place(self, name: str) -> int:
        places = [n for n, layer in enumerate(self.layers) if layer.name == name]
        if len(places) != 1:
            raise SourceError(
                f"A skip names “{name[:40]}”, and {len(places)} layers have that name."
            )
        return places[0]


class Layers(Engine):
    examples = {"layers": _EXAMPLE}
    themes = ("flat", "isometric")

    def version(self) -> str:
        return "1"

    def svg(self, source: str, type: str, theme: str | None) -> str:
        network = read(source, _Network)
        layers, spans = (
            network.layers,
            [(network.place(s.source), network.place(s.target)) for s in network.skips],
        )
        lanes = _lanes(spans)
        left = _MARGIN + _LANE * (max(lanes, default=-1) + 1)
        middle, words = left + _WIDEST / 2, left + _WIDEST + 40 * (theme == "isometric") + 24
        colours = dict(zip(dict.fromkeys(layer.kind for layer in layers), cycle(_COLOURS)))
        parts = [
            _text(
                _MARGIN, _MARGIN + 14, printable(network.title), 'font-size="17" font-weight="bold"'
            )
        ]
        y, anchors = _MARGIN + 40.0 * bool(network.title), []
        for number, layer in enumerate(layers):
            width, height = layer.size()
            depth = width / 5 * (theme == "isometric")
            # Up to two more slabs show that it repeats.
            behind = 5 * min(layer.repeat - 1, 2)
            x, top = middle - width / 2, y + depth + _GAP * bool(number)
            for below in range(behind, -1, -5):
                parts += _slab(x, top + below, width, height, depth, colours[layer.kind])
            parts += [_arrow((middle, y), (middle, top - depth / 2))] if number else []
            centre = top + (height - depth) / 2
            parts.append(
                _text(
                    words,
                    centre - 2 if layer.detail else centre + 5,
                    layer.caption,
                    'font-weight="bold"',
                )
            )
            parts.append(_text(words, centre + 14, layer.detail, f'font-size="12" fill="{_QUIET}"'))
            anchors.append((x, top + height / 2))
            y = top + height + behind
        for (source_place, target_place), lane in zip(spans, lanes, strict=True):
            (x1, y1), (x2, y2), x = (
                anchors[source_place],
                anchors[target_place],
                left - _LANE * (lane + 1),
            )
            parts.append(_arrow((x1, y1 + 3), (x, y1 + 3), (x, y2 - 3), (x2, y2 - 3)))
        longest = max(_width(text) for layer in layers for text in (layer.caption, layer.detail))
        width = max(words + longest, 1.25 * _width(network.title) + _MARGIN) + _MARGIN
        size = f'width="{width:.0f}" height="{y + _MARGIN + 8:.0f}"'
        paint = f'font-family="sans-serif" font-size="14" fill="{_INK}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {paint}>{"".join(parts)}</svg>'


def _lanes(spans: list[tuple[int, int]]) -> list[int]:
    """Short skips lie inside, and two share a lane only if they do not meet."""
    lanes: dict[int, int] = {}
    for number, span in sorted(enumerate(spans), key=lambda each: abs(each[1][0] - each[1][1])):
        met = (
            lane
            for n, lane in lanes.items()
            if min(span) < max(spans[n]) and min(spans[n]) < max(span)
        )
        lanes[number] = max(met, default=-1) + 1
    return [lanes[number] for number in range(len(spans))]


def _slab(
    x: float, y: float, width: float, height: float, depth: float, colour: str
) -> Iterator[str]:
    right, paint = x + width, f'fill="{colour}" stroke="{_QUIET}" stroke-linejoin="round"'
    if depth:
        back = (right + depth, y - depth)
        side = _points((right, y), back, (back[0], back[1] + height), (right, y + height))
        yield f"<polygon {_points((x, y), (x + depth, y - depth), back, (right, y))} {paint}/>"
        yield f'<polygon {side} {paint}/><polygon {side} fill="#000" fill-opacity="0.12"/>'
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    yield f'<rect {place} rx="{0 if depth else 4}" {paint}/>'


def _arrow(*corners: tuple[float, float]) -> str:
    """It ends downward or to the right."""
    (before, _), (x, y) = corners[-2:]
    head = ((x - 4, y - 8), (x + 4, y - 8)) if before == x else ((x - 8, y - 4), (x - 8, y + 4))
    line = f'<polyline {_points(*corners)} fill="none" stroke="{_INK}"/>'
    return f"{line}<polygon {_points((x, y), *head)}/>"


def _points(*corners: tuple[float, float]) -> str:
    return 'points="{}"'.format(" ".join(f"{x:.1f},{y:.1f}" for x, y in corners))


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>' if text else ""


def _width(text: str) -> float:
    """A guess on the wide side. East Asian characters take two letters' room."""
    return _LETTER * sum(
        2 if character > "\u2e7f" else 1.3 if character.isupper() else 1 for character in text
    )
