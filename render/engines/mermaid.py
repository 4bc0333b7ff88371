"""Mermaid without a browser: merman where it is installed, else mermaid.js in QuickJS."""

import atexit
import json
import re
from datetime import date
from functools import cache
from typing import Any

from diagram.core.notice import Notice
from render.engines.base import Engine, SourceError, UnfitError
from render.engines.svg.labels import LINE_HEIGHT, wrapped
from render.engines.svg.lettering import Font, Span
from render.engines.versions import package_version
from render.formats.mermaid.read_classes import with_angles

# A mind map's deeper lines get a negative width, and a Gantt chart's grid is as black as its text.
_CORRECTIONS = (
    'path.edge[class*="edge-depth-"] { stroke-width: 4px } '
    ".grid .tick { opacity: 1 } "
    ".grid .tick line { stroke: #c9cfd9 } .grid .tick text { font-size: 12px }"
)
_FONT = "Inter, sans-serif"


def _configuration(theme: str | None) -> dict[str, Any]:
    # The default look loses the box of a sequence diagram's note.
    return {
        "theme": theme or "default",
        "look": "classic",
        "securityLevel": "strict",
        # Past these, Mermaid draws an error in place of the diagram. Our own limits come first.
        "maxTextSize": 10**8,
        "maxEdges": 10**6,
        "themeCSS": _CORRECTIONS,
        "flowchart": {"wrappingWidth": 200},
        "gantt": {"useWidth": 1200},
    }


def _with_plain_generics(source: str) -> str:
    """Mermaid misplaces the brackets of a member whose generics are nested and have commas."""

    def escaped(member: re.Match[str]) -> str:
        if member[0].count("~", 1) < 4 or re.search(r"--|\.\.|^\s*+(?:class|note)\b", member[0]):
            return member[0]
        return member[1] + with_angles(member[2]).replace("<", "&lt;").replace(">", "&gt;")

    is_class = re.search(r"(?m)^[ \t]*+classDiagram", source)
    return re.sub(r"(?m)^([ \t]*+(?:\w++ *+: *+)?)(.+)", escaped, source) if is_class else source


class Merman(Engine):
    def version(self) -> str | None:
        return package_version("merman")

    def svg(self, source: str, type: str, theme: str | None) -> str:
        import merman

        fonts = {"fontFamily": _FONT, "themeVariables": {"fontFamily": _FONT}}
        # merman has no clock, and a Gantt chart without dates starts today.
        options = {"site_config": _configuration(theme) | fonts, "fixed_today": str(date.today())}
        try:
            return str(_merman().render_svg(_with_plain_generics(source), json.dumps(options)))
        except merman.MermanError.Binding as error:
            self.check(source, type)
            if error.resource:
                raise UnfitError(
                    Notice("The diagram is too large for Mermaid. Split it up.")
                ) from None
            raise UnfitError(Notice("{reason}", reason=error.message)) from None

    def check(self, source: str, type: str) -> None:
        for found in json.loads(_merman().analyze_json(source, None))["diagnostics"]:
            if found["severity"] == "error":
                raise SourceError(found["message"], (found.get("span") or {}).get("line"))


class Mermaidx(Engine):
    def version(self) -> str | None:
        return package_version("mermaidx")

    def svg(self, source: str, type: str, theme: str | None) -> str:
        import mermaidx

        # It measures with this font, whichever is named.
        configuration = _configuration(theme) | {"fontFamily": "DejaVu Sans"}
        try:
            return str(mermaidx.render(_with_plain_generics(source), config=configuration).svg())
        except RuntimeError as error:
            line = re.search(r"on line (\d+)", str(error))
            reason = str(error).strip().splitlines()[-1].rpartition("Error: ")[2]
            raise SourceError(reason, int(line[1]) if line else None) from None


@cache
def _merman() -> Any:
    import merman

    class Measurer(merman.MermanTextMeasurer):  # type: ignore[misc]
        def measure(self, request: Any) -> Any:
            return _measure(request, merman)

    # Left to the interpreter's shutdown, the engine prints an error as it goes.
    atexit.register(_merman.cache_clear)
    # Its usual bound on layout work ends at 60 entities. Our time limit bounds it instead.
    options = json.dumps({"resources": {"limits": {"max_layout_work_units": 10**12}}})
    return merman.MermanEngine(
        options, merman.MermanEngineServices().with_text_measurer(Measurer())
    )


def _measure(request: Any, merman: Any) -> Any:
    """Widths in the font that will be drawn. Heights and offsets are left to merman (None)."""
    operation, kinds = request.operation.name, merman.MermanTextMeasurementResultKind
    if operation.endswith(("HEIGHT", "OFFSET")):
        return None
    font = Font.of(request.font_size, request.font_family, request.font_weight, request.font_style)
    text = re.sub(r"<br\s*/?>", "\n", request.text, flags=re.IGNORECASE)
    raw = max(map(font.width, text.split("\n")))
    room = request.max_width if operation.startswith("WRAPPED") else None
    width, count = raw, text.count("\n") + 1
    is_html = request.wrap_mode.name == "HTML_LIKE"
    if room and raw > room:
        lines = wrapped([Span(text, font, "")], room)
        width, count = max(room * is_html, *(line.width for line in lines)), len(lines)
    height = font.size * (LINE_HEIGHT * count if is_html else 1.1 * count + 0.09)
    if operation.endswith("RAW_WIDTH"):
        kind = kinds.WRAPPED_WITH_RAW_WIDTH
    elif operation.endswith(("WIDTH", "LENGTH")):
        kind = kinds.LENGTH
    else:
        kind = kinds.HORIZONTAL_EXTENTS if "BOX_X" in operation else kinds.METRICS
    return merman.MermanTextMeasureResult(
        result_kind=kind,
        width=width,
        height=height,
        length=width,
        line_count=count,
        bbox_left=width / 2 if kind == kinds.HORIZONTAL_EXTENTS else None,
        bbox_right=width / 2 if kind == kinds.HORIZONTAL_EXTENTS else None,
        raw_width=raw if kind == kinds.WRAPPED_WITH_RAW_WIDTH else None,
    )
