"""From a cleaned SVG to the files that were asked for."""

import io
import math
import re
from collections.abc import Callable
from xml.sax.saxutils import quoteattr

import resvg_py
from defusedxml.ElementTree import fromstring
from PIL import Image

from diagram.core.notice import Notice, UserError
from render.engines.svg.cleaning import CleanSvg
from render.engines.svg.styles import length
from render.fonts.missing import no_font_for
from render.formats.pdf import load_cairo
from render.formats.viewer.page import picture_tab, write_page
from render.options import Format, Rendered, RenderOptions

_MASK = re.compile(r"<mask\b[^>]*(?<!/)>.*?</mask>", re.DOTALL)
# JPEG and many viewers count pixels in 16 bits.
_LONGEST_SIDE = 32_000
# PDF viewers refuse a page of more than 200 inches.
_LONGEST_PAGE = 200 * 96
# Below this, text is under 10 pixels high.
_SMALLEST_READABLE_SCALE = 0.7


def write_files(svg: CleanSvg, options: RenderOptions, *, is_dark: bool = False) -> Rendered:
    """Those of the formats that are pictures. One that fails is left out, with a warning."""
    by_area = math.sqrt(options.max_megapixels * 1e6 / (svg.width * svg.height))
    scale = min(options.scale, by_area, _LONGEST_SIDE / max(svg.width, svg.height))
    writers: dict[Format, Callable[[], bytes]] = {
        "svg": svg.text.encode,
        "png": lambda: _png(svg, scale),
        "jpeg": lambda: as_jpeg(files.get("png") or _png(svg, scale)),
        "pdf": lambda: _pdf(svg),
        "html": lambda: write_page(
            [picture_tab(svg.text, svg.width, svg.height, is_dark=is_dark)], options.words
        ),
    }
    files: dict[Format, bytes] = {}
    warnings: list[Notice] = []
    for name in options.formats:
        try:
            files |= {name: writers[name]()} if name in writers else {}
        except UserError as error:
            warnings += error.notices
    if warnings and not files:
        raise UserError(*warnings)
    if files.keys() & {"png", "jpeg"} and scale < min(options.scale, _SMALLEST_READABLE_SCALE):
        files["svg"] = svg.text.encode()
        warnings.append(
            Notice("The diagram is too large for a sharp PNG, so an SVG comes with it.")
        )
    if svg.missing:
        warnings.append(no_font_for(sorted(svg.missing)))
    if svg.lost_images:
        warnings.append(Notice("Images that the source names by path or address are left out."))
    return Rendered(files, tuple(warnings))


def as_jpeg(png: bytes) -> bytes:
    output = io.BytesIO()
    # Without subsampling, thin coloured lines and small text stay sharp.
    Image.open(io.BytesIO(png)).convert("RGB").save(output, "JPEG", quality=90, subsampling=0)
    return output.getvalue()


def _png(svg: CleanSvg, scale: float) -> bytes:
    scale = max(scale, 1 / min(svg.width, svg.height))
    return resvg_py.svg_to_bytes(svg.text, zoom=scale, skip_system_fonts=True, dpi=96)


def _pdf(svg: CleanSvg) -> bytes:
    cairosvg, _ = load_cairo()
    scale = min(1, _LONGEST_PAGE / max(svg.width, svg.height))
    # cairo leaves out text that is quite transparent, which could then not be searched.
    text = svg.text.replace(
        'fill-opacity="0" stroke="none">', 'fill-opacity="0.004" stroke="none">'
    )
    text = _MASK.sub(_as_clip, text).replace(' mask="url(', ' clip-path="url(')
    return bytes(cairosvg.svg2pdf(text.encode(), scale=scale))


def _as_clip(mask: re.Match[str]) -> str:
    """cairosvg paints masks. D2's cut the labels out of lines, which a clip can do too."""
    element, path = fromstring(mask[0].replace("xlink:", "")), "M-1e5 -1e5H1e5V1e5H-1e5z"
    for hole in element.iterfind("rect[@fill='#000000']"):
        x, y, width, height = (length(hole.get(name)) for name in ("x", "y", "width", "height"))
        path += f"M{x} {y}v{height}h{width}v{-height}z"
    return f'<clipPath id={quoteattr(element.get("id", ""))}><path d="{path}"/></clipPath>'
