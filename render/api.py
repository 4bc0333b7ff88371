"""From a diagram to files."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import get_args

from diagram.core.base import Mark
from diagram.core.notice import Notice, UserError
from diagram.io.files import dump_diagram
from diagram.summary import suggestions_in
from diagram.types import Diagram, FurtherDiagram
from render.drawing import Drawing, place
from render.fonts.missing import no_font_for
from render.formats.archive import write_zip
from render.formats.drawio.graph import write_drawio
from render.formats.drawio.plans import plan_styles
from render.formats.pdf import write_pdf
from render.formats.png import fitting_scale, write_png
from render.formats.svg import write_svg
from render.formats.textual.writer import Written
from render.formats.uxf.kept import without_kept_code
from render.graph_layout import lay_out
from render.installation import check_installation
from render.marking import with_differences, with_kinds_coloured, with_suggestions_marked
from render.options import FORMATS, PICTURE_FORMATS, Format, Rendered, RenderOptions
from render.picture.marks import with_legend
from render.picture.primitives import Picture
from render.picture.theme import Theme
from render.placed import NOTHING_TO_DRAW
from render.types.table import RENDERING, possible_formats, why_not, write_mermaid, write_plantuml

__all__ = ["check_installation", "render"]

# Below this, text is under 10 pixels high.
_SMALLEST_READABLE_SCALE = 0.7


def render(diagram: Diagram, options: RenderOptions) -> Rendered:
    """A format that cannot be written is left out with a warning, unless no other is left."""
    job = (
        _PlanJob(diagram, options)
        if isinstance(diagram, FurtherDiagram)
        else _Job(diagram, options)
    )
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
        self._given = self._diagram = diagram
        self._options = options
        self._files: dict[Format, bytes | None] = {}
        self.warnings: list[Notice] = []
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
            "zip": self._zip,
        }

    def write_all(self, formats: tuple[Format, ...]) -> dict[Format, bytes]:
        self.warnings += filter(None, (why_not(self._diagram.type, name) for name in formats))
        formats = possible_formats(self._diagram.type, formats)
        # A diagram that cannot be drawn is an error, not one format's warning.
        self._prepare(set(formats))
        for format_ in formats:
            if format_ not in self._files:
                try:
                    self._files[format_] = self._writers[format_]()
                except UserError as error:
                    self._files[format_] = None
                    self.warnings += error.notices
        return {name: content for name in formats if (content := self._files[name]) is not None}

    def _prepare(self, formats: set[Format]) -> None:
        if not formats <= {"json", "puml", "mmd"}:
            self.is_placed = bool(self.drawing)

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
            self.warnings.append(no_font_for(missing))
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
        diagram, warnings = without_kept_code(self._given)
        self.warnings += warnings
        return _encoded(dump_diagram(diagram))

    def _source(self, written: Written) -> bytes:
        self.warnings += written.warnings
        return _encoded(written.text)

    def _zip(self) -> bytes:
        inner = (name for name in FORMATS if name != "zip")
        files = self.write_all(possible_formats(self._diagram.type, inner))
        named = [(f"{self._options.stem}.{name}", content) for name, content in files.items()]
        return write_zip([*named, *sorted(self._options.zip_extras.items())])


class _PlanJob(_Job):
    """A plan shows what is only suggested, and most plans are drawn by Mermaid."""

    def __init__(self, diagram: FurtherDiagram, options: RenderOptions) -> None:
        super().__init__(diagram, options)
        self._diagram = with_kinds_coloured(with_suggestions_marked(diagram))
        self.warnings += suggestions_in(diagram)
        self._by_mermaid = RENDERING[diagram.type].is_drawn_by_mermaid
        if self._by_mermaid:
            self._writers |= {name: partial(self._drawn, name) for name in PICTURE_FORMATS}
            self._writers["drawio"] = self._drawio

    def _prepare(self, formats: set[Format]) -> None:
        if not self._by_mermaid:
            super()._prepare(formats)
        elif not formats <= {"json", "mmd"} and not self._has_content():
            raise UserError(NOTHING_TO_DRAW)

    def _has_content(self) -> bool:
        diagram = self._diagram
        return bool(diagram.tasks if diagram.type == "gantt" else diagram.elements())

    def _drawn(self, format_: Format) -> bytes:
        from render.engines.mermaid import draw_mermaid

        options = self._options
        source = write_mermaid(with_differences(self._diagram, options.marks, options.legend))
        drawn = draw_mermaid(source.text, replace(options, formats=(format_,)))
        # A difference shows without the colours that Mermaid cannot give.
        self.warnings += drawn.warnings + (() if options.marks else source.warnings)
        self.png_is_too_small |= len(drawn.files) > 1
        return drawn.files[format_]

    def _drawio(self) -> bytes:
        scene = lay_out(self._diagram, self._options.graphviz)
        return write_drawio(scene, plan_styles(self._diagram))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
