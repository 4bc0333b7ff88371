"""PDF through cairosvg. Text is set in our own glyph outlines, and can still be searched."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from diagram.core.notice import Notice, UserError
from render.fonts.faces import EM, Face
from render.fonts.glyphs import advance, outline
from render.formats.svg import write_svg
from render.picture.primitives import Picture, Text

# Viewers refuse a page of more than 200 inches.
_LONGEST_SIDE = 200 * 96
# A fixed date keeps the bytes the same for the same diagram.
_DATE = "2000-01-01T00:00:00Z"


def load_cairo() -> tuple[Any, Any]:
    """The modules cairosvg and cairocffi, which load a system library when imported."""
    try:
        import cairocffi
        import cairosvg
    except (ImportError, OSError):
        raise UserError(
            Notice(
                "PDF needs the system library cairo. Install it with "
                "“apt install libcairo2” or “brew install cairo”, or use SVG."
            )
        ) from None
    return cairosvg, cairocffi


def write_pdf(picture: Picture) -> bytes:
    cairosvg, cairo = load_cairo()
    figures = cairosvg.parser.Tree(bytestring=write_svg(replace(picture, texts=())))
    scale = min(1, _LONGEST_SIDE / max(picture.width, picture.height))
    output = io.BytesIO()
    surface = cairosvg.surface.PDFSurface(figures, output, 96, scale=scale)
    surface.cairo.set_metadata(cairo.PDF_METADATA_CREATE_DATE, _DATE)
    # cairosvg itself would take one system font for all scripts, and not shape them.
    font = _OutlineFont(cairo)
    font.show(picture.texts, surface.context)
    surface.finish()
    return output.getvalue()


class _OutlineFont:
    """A cairo user font. cairo asks it for outlines until the surface is finished."""

    def __init__(self, cairo: Any) -> None:
        self._cairo = cairo
        self._indices: dict[tuple[Face, int], int] = {}
        self._glyphs: list[tuple[Face, int]] = []
        self._callback = cairo.ffi.callback(
            "cairo_user_scaled_font_render_glyph_func_t", self._draw
        )
        pointer = cairo.cairo.cairo_user_font_face_create()
        cairo.cairo.cairo_user_font_face_set_render_glyph_func(pointer, self._callback)
        self._face = cairo.FontFace(pointer)

    def show(self, texts: Sequence[Text], context: Any) -> None:
        context.set_font_face(self._face)
        for text in texts:
            context.set_font_size(text.size)
            context.set_source_rgb(*(byte / 255 for byte in bytes.fromhex(text.colour[1:])))
            glyphs = [
                (self._index(face, glyph), text.x + x * text.size, text.y + y * text.size)
                for face, placed in text.shaped.runs
                for glyph, x, y in placed
            ]
            # One cluster: the whole line is what a reader copies or finds.
            context.show_text_glyphs(text.text, glyphs, [(len(text.text.encode()), len(glyphs))])

    def _index(self, face: Face, glyph: int) -> int:
        if (face, glyph) not in self._indices:
            self._glyphs.append((face, glyph))
            self._indices[face, glyph] = len(self._glyphs)
        return self._indices[face, glyph]

    def _draw(self, _font: Any, index: int, pointer: Any, extents: Any) -> int:
        # Index 0 is kept for cairo's own "missing glyph".
        if index:
            context = self._cairo.Context._from_pointer(pointer, incref=True)
            actions = {"M": context.move_to, "L": context.line_to, "C": context.curve_to}
            for command, values in outline(*self._glyphs[index - 1]):
                actions.get(command, context.close_path)(*(value / EM for value in values))
            context.fill()
            extents.x_advance = advance(*self._glyphs[index - 1])
        return int(self._cairo.STATUS_SUCCESS)
