"""`export`: the current version in other formats, and its protocol."""

import re

from bot.locale.wording import lines
from bot.turn.picture_cache import drawer_of
from bot.turn.turn import Turn
from bot.views.exported_protocol import write_protocol
from bot.views.reviews import bullets, file_stem
from diagram.core.notice import Notice
from diagram.io.files import dump_diagram
from diagram.types.source import SourceDiagram
from render.engines.catalogue import file_ending
from render.formats.archive import write_zip
from render.options import ALL_FORMATS, RenderOptions
from render.types.table import possible_formats

_OTHER_NAMES = {
    "plantuml": "puml",
    "mermaid": "mmd",
    "markdown": "md",
    "draw.io": "drawio",
    "umlet": "uxf",
    "jpg": "jpeg",
}


async def export(turn: Turn, argument: str) -> None:
    words = [word.strip(".") for word in re.findall(r"[\w.]+", argument.lower())]
    wanted = {_OTHER_NAMES.get(word, word) for word in words} - {"as", "to"}
    version = turn.open_session.current
    diagram = await turn.diagram_of(version)
    is_source = isinstance(diagram, SourceDiagram)
    if "source" in wanted and not is_source:
        wanted = wanted - {"source"} | {*possible_formats(diagram.type, ("puml", "mmd"))[:1]}
    known = (*ALL_FORMATS, *["source"] * is_source, "protocol")
    if not wanted or wanted - set(known):
        lacking = {*ALL_FORMATS} - {*possible_formats(diagram.type, ALL_FORMATS)}
        turn.say("export_usage", formats=", ".join(name for name in known if name not in lacking))
        return
    stem = file_stem(version)
    protocol = {}
    if turn.preferences.protocol != "off" and wanted & {"protocol", "zip"}:
        protocol[f"{stem}-protocol.md"] = await write_protocol(turn)
    formats = tuple(name for name in ALL_FORMATS if name in wanted)
    options = RenderOptions(formats=formats, stem=stem, zip_extras=protocol)
    files: dict[str, bytes] = {}
    warnings: tuple[Notice, ...] = ()
    if isinstance(diagram, SourceDiagram):
        files, warnings = await _source_files(turn, diagram, options, "source" in wanted)
    elif formats:
        rendered = await turn.stoppable(turn.services.drawer.draw(diagram, options))
        files, warnings = {str(k): v for k, v in rendered.files.items()}, rendered.warnings
    for extension, content in files.items():
        turn.upload(f"{stem}.{extension}", content)
    if warnings:
        notes = bullets(turn.wording, warnings)
        turn.post(lines(turn.wording.text("review.notices"), notes))
    if "protocol" in wanted:
        for name, content in protocol.items():
            turn.upload(name, content)
        if not protocol:
            turn.say("protocol_is_off")


async def _source_files(
    turn: Turn, diagram: SourceDiagram, options: RenderOptions, with_text: bool
) -> tuple[dict[str, bytes], tuple[Notice, ...]]:
    """By ending. A ZIP holds the pictures and the source."""
    text = {file_ending(diagram.language): diagram.text.encode()}
    files = dict(text) if with_text else {}
    warnings: tuple[Notice, ...] = ()
    renderer = drawer_of(turn).sources
    if drawable := tuple(name for name in options.formats if name not in ("json", "zip")):
        drawn = await turn.stoppable(renderer.redraw(diagram, drawable))
        files |= {str(name): content for name, content in drawn.files.items()}
        warnings += drawn.warnings
    if "json" in options.formats:
        files["json"] = dump_diagram(diagram).encode()
    if "zip" in options.formats:
        drawn = await turn.stoppable(renderer.redraw(diagram, ("png", "svg", "pdf")))
        named = [(f"{options.stem}.{k}", v) for k, v in (*drawn.files.items(), *text.items())]
        files["zip"] = write_zip([*named, *options.zip_extras.items()])
        warnings += drawn.warnings
    return files, tuple(dict.fromkeys(warnings))
