"""From a diagram to files."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import get_args

from diagram.core.base import Mark
from diagram.core.notice import Notice, UserError
from diagram.io.files import dump_diagram
from diagram.summary import suggestions_in
from diagram.types import Diagram
from diagram.types.classes.model import ClassDiagram
from diagram.types.er import ErDiagram
from render.drawing import Drawing, place
from render.fonts.missing import no_font_for
from render.formats.archive import write_zip
from render.formats.markdown import in_markdown
from render.formats.pdf import write_pdf
from render.formats.png import fitting_scale, write_png
from render.formats.svg import write_svg
from render.formats.textual.writer import Written
from render.formats.uxf.kept import without_kept_code
from render.formats.viewer.page import write_page
from render.formats.viewer.tab import tab_of
from render.installation import check_installation
from render.options import FORMATS, SKELETONS, Chapter, Format, Rendered, RenderOptions
from render.picture.icons import with_icons
from render.picture.looks import darkened, squared
from render.picture.marks import with_legend
from render.picture.primitives import Picture
from render.picture.theme import Theme
from render.types.table import possible_formats, why_not, write_mermaid, write_plantuml

__all__ = ["check_installation", "render"]

# Below this, text is under 10 pixels high.
_SMALLEST_READABLE_SCALE = 0.7


def render(diagram: Diagram, options: RenderOptions) -> Rendered:
    """A format that cannot be written is left out with a warning, unless no other is left."""
    job = _Job(diagram, options)
    possible = possible_formats(diagram.type, options.formats)
    files = job.write_all(possible if options.as_far_as_possible else options.formats)
    if not files and options.formats:
        raise UserError(*job.warnings)
    if files.keys() & {"png", "jpeg"} and job.png_is_too_small:
        files |= job.write_all(("svg",))
    return Rendered(
        files,
        tuple(dict.fromkeys(job.warnings)),
        tuple(job.drawing.uxf_faults(files["uxf"])) if "uxf" in files else (),
        job.drawing.positions if job.is_placed else (),
    )


class _Job:
    """The chain from diagram to drawing to picture to file. Each link is made once, on demand."""

    def __init__(self, diagram: Diagram, options: RenderOptions) -> None:
        self._diagram = diagram
        self._options = options
        self._files: dict[Format, bytes | None] = {}
        self.warnings = suggestions_in(diagram)
        self.is_placed = False
        self.png_is_too_small = False
        self._writers: dict[Format, Callable[[], bytes]] = {
            "png": self._png,
            "jpeg": self._jpeg,
            "svg": lambda: write_svg(self.picture),
            "pdf": lambda: write_pdf(self.picture),
            "uxf": self._uxf,
            "drawio": lambda: self.drawing.drawio(),
            "json": self._json,
            "puml": lambda: self._source(write_plantuml(self._diagram)),
            "mmd": lambda: self._source(write_mermaid(self._diagram)),
            "md": lambda: self._source(
                in_markdown(write_mermaid(self._diagram), self._diagram.title)
            ),
            "xmi": self._xmi,
            "zip": self._zip,
            "docx": self._report,
            "html": partial(self._viewer, with_quotes=False),
            "quotes.html": partial(self._viewer, with_quotes=True),
        }
        self._writers |= {name: partial(self._skeleton, name) for name in SKELETONS}

    def write_all(self, formats: tuple[Format, ...]) -> dict[Format, bytes]:
        self.warnings += filter(None, (why_not(self._diagram.type, name) for name in formats))
        formats = possible_formats(self._diagram.type, formats)
        # A diagram that cannot be drawn is an error, not one format's warning.
        if not set(formats) <= {"json", "puml", "mmd", "md", "xmi", *SKELETONS}:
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
        style = self._diagram.style
        picture = with_legend(self.drawing.picture(marks), words, Theme(style.monochrome))
        picture = squared(picture) if style.strict else picture
        picture = darkened(picture) if style.dark else picture
        if missing := picture.missing_characters():
            self.warnings.append(no_font_for(missing))
        picture, unreadable = with_icons(picture, self._options.icons, style.monochrome)
        self.warnings += unreadable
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

    def _jpeg(self) -> bytes:
        from render.engines.svg.files import as_jpeg

        return as_jpeg(self._png())

    def _uxf(self) -> bytes:
        content, warnings = self.drawing.uxf()
        self.warnings += warnings
        return content

    def _json(self) -> bytes:
        diagram, warnings = without_kept_code(self._diagram)
        self.warnings += warnings
        return _encoded(dump_diagram(diagram))

    def _xmi(self) -> bytes:
        from render.formats.xmi.write import write_xmi

        assert isinstance(self._diagram, ClassDiagram)
        content, warnings = write_xmi(self._diagram)
        self.warnings += warnings
        return content

    def _report(self) -> bytes:
        from render.formats.report import write_report

        def png_of(diagram: Diagram) -> bytes:
            # Paper is white.
            light = diagram.model_copy(
                update={"style": diagram.style.model_copy(update={"dark": False})}
            )
            return render(light, replace(self._options, formats=("png",), scale=2)).files["png"]

        chapters = self._options.chapters or (Chapter(self._diagram),)
        return write_report(chapters, png_of, self._options.words)

    def _viewer(self, *, with_quotes: bool) -> bytes:
        tab = tab_of(self._diagram, self.drawing.scene, self.picture, with_quotes=with_quotes)
        return write_page([tab], self._options.words)

    def _skeleton(self, format_: Format) -> bytes:
        from render.formats.skeletons.write import write_skeleton

        assert isinstance(self._diagram, ClassDiagram | ErDiagram)
        return self._source(write_skeleton(self._diagram, format_))

    def _source(self, written: Written) -> bytes:
        self.warnings += written.warnings
        return _encoded(written.text)

    def _zip(self) -> bytes:
        inner = (name for name in FORMATS if name != "zip")
        files = self.write_all(possible_formats(self._diagram.type, inner))
        named = [(f"{self._options.stem}.{name}", content) for name, content in files.items()]
        return write_zip([*named, *sorted(self._options.zip_extras.items())])


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
