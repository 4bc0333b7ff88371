"""From a diagram to files."""

import unicodedata
from collections.abc import Callable
from functools import cached_property
from typing import get_args

from diagram.base import Mark
from diagram.files import dump_diagram
from diagram.notice import Notice, UserError
from diagram.types import Diagram
from render.drawing import Drawing, place
from render.formats.archive import write_zip
from render.formats.pdf import write_pdf
from render.formats.png import fitting_scale, write_png
from render.formats.source import Written, write_mermaid, write_plantuml
from render.formats.svg import write_svg
from render.formats.uxf.check import find_faults
from render.installation import check_installation
from render.options import FORMATS, Format, Rendered, RenderOptions
from render.picture.marks import with_legend
from render.picture.primitives import Picture
from render.picture.theme import Theme

__all__ = ["check_installation", "render"]

# Below this, text is under 10 pixels high.
_SMALLEST_READABLE_SCALE = 0.7
_CHARACTERS_NAMED = 8


def render(diagram: Diagram, options: RenderOptions) -> Rendered:
    """A format that cannot be written is left out with a warning, unless no other is left."""
    job = _Job(diagram, options)
    files = job.write_all(options.formats)
    if not files and options.formats:
        raise UserError(*job.warnings)
    if "png" in files and job.png_is_too_small:
        files |= job.write_all(("svg",))
    return Rendered(
        files,
        tuple(dict.fromkeys(job.warnings)),
        tuple(find_faults(files["uxf"])) if "uxf" in files else (),
        job.drawing.positions if job.is_placed else (),
    )


class _Job:
    """The chain from diagram to drawing to picture to file. Each link is made once, on demand."""

    def __init__(self, diagram: Diagram, options: RenderOptions) -> None:
        self._diagram = diagram
        self._options = options
        self._files: dict[Format, bytes | None] = {}
        self.warnings: list[Notice] = []
        self.is_placed = False
        self.png_is_too_small = False
        self._writers: dict[Format, Callable[[], bytes]] = {
            "png": self._png,
            "svg": lambda: write_svg(self.picture),
            "pdf": lambda: write_pdf(self.picture),
            "uxf": self._uxf,
            "drawio": lambda: self.drawing.drawio(),
            "json": lambda: _encoded(dump_diagram(diagram)),
            "puml": lambda: self._source(write_plantuml(diagram)),
            "mmd": lambda: self._source(write_mermaid(diagram)),
            "zip": self._zip,
        }

    def write_all(self, formats: tuple[Format, ...]) -> dict[Format, bytes]:
        if not set(formats) <= {"json", "puml", "mmd"}:
            # A diagram that cannot be laid out is an error, not one format's warning.
            self.is_placed = bool(self.drawing)
        for format_ in formats:
            if format_ not in self._files:
                try:
                    self._files[format_] = self._writers[format_]()
                except UserError as error:
                    self._files[format_] = None
                    self.warnings += error.notices
        return {name: content for name in formats if (content := self._files[name]) is not None}

    @cached_property
    def drawing(self) -> Drawing:
        drawing = place(self._diagram, self._options.graphviz)
        self.warnings += drawing.warnings
        return drawing

    @cached_property
    def picture(self) -> Picture:
        marks, legend = self._options.marks, self._options.legend
        words = {mark: legend.get(mark, mark) for mark in get_args(Mark) if mark in marks.values()}
        theme = Theme(self._diagram.style.monochrome)
        picture = with_legend(self.drawing.picture(marks), words, theme)
        if missing := picture.missing_characters():
            self.warnings.append(_no_font_for(missing))
        return picture

    def _png(self) -> bytes:
        wanted = self._options.scale
        if not (wanted > 0 and self._options.max_megapixels > 0):
            raise UserError(Notice("The scale and the size limit of a PNG must be above 0."))
        scale = fitting_scale(self.picture, wanted, self._options.max_megapixels)
        if scale < min(wanted, _SMALLEST_READABLE_SCALE):
            self.png_is_too_small = True
            self.warnings.append(
                Notice("The diagram is too large for a sharp PNG, so an SVG comes with it.")
            )
        return write_png(self.picture, scale)

    def _uxf(self) -> bytes:
        content, warnings = self.drawing.uxf()
        self.warnings += warnings
        return content

    def _source(self, written: Written) -> bytes:
        self.warnings += written.warnings
        return _encoded(written.text)

    def _zip(self) -> bytes:
        files = self.write_all(tuple(name for name in FORMATS if name != "zip"))
        named = [(f"{self._options.stem}.{name}", content) for name, content in files.items()]
        return write_zip([*named, *sorted(self._options.zip_extras.items())])


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _no_font_for(characters: list[str]) -> Notice:
    names = [f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip() for char in characters]
    return Notice(
        "No installed font has these characters, so they are drawn as boxes: {characters}. "
        "Install a font that has them; the system package fonts-noto-core covers most scripts.",
        characters=", ".join(names[:_CHARACTERS_NAMED]) + ", …" * (len(names) > _CHARACTERS_NAMED),
    )
