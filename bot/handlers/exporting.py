"""`export`: the current version in other formats, and its protocol."""

import re

from bot.commands.table import OTHER_FORMAT_NAMES
from bot.locale.wording import lines
from bot.session.model import Version
from bot.turn.picture_cache import drawer_of
from bot.turn.requirements import current_requirements
from bot.turn.revisions import traced_diagram
from bot.turn.turn import Turn
from bot.views.exported_protocol import write_protocol
from bot.views.listing import title_of
from bot.views.report import chapters_of, words_of_files
from bot.views.reviews import bullets, file_stem
from diagram.core.notice import Notice
from diagram.io.files import dump_diagram
from diagram.types import Diagram
from diagram.types.source import SourceDiagram
from render.engines.catalogue import file_ending
from render.formats.archive import write_zip
from render.formats.viewer.page import Tab, tabs_in, write_page
from render.options import ALL_FORMATS, FORMATS, SKELETONS, Format, RenderOptions, ending
from render.types.table import possible_formats

# Files by their format, and what they leave out.
Made = tuple[dict[str, bytes], tuple[Notice, ...]]


async def export(turn: Turn, argument: str) -> None:
    words = [word.strip(".") for word in re.findall(r"[\w.]+", argument.lower())]
    wanted = {OTHER_FORMAT_NAMES.get(word, word) for word in words} - {"as", "to", "with", "and"}
    wanted -= {"html"} if "quotes.html" in wanted else set()
    version = _meant(turn, wanted)
    diagram = await turn.diagram_of(version)
    is_source = isinstance(diagram, SourceDiagram)
    if "source" in wanted and not is_source:
        wanted = wanted - {"source"} | {*possible_formats(diagram.type, ("puml", "mmd"))[:1]}
    known = (*ALL_FORMATS, *["source"] * is_source, "protocol")
    if not wanted or wanted - set(known):
        lacking = {*ALL_FORMATS} - {*possible_formats(diagram.type, ALL_FORMATS)}
        turn.say("export_usage", formats=", ".join(name for name in known if name not in lacking))
        return
    stem, protocol = file_stem(version), {}
    if turn.preferences.protocol != "off" and wanted & {"protocol", "zip"}:
        protocol[f"{stem}-protocol.md"] = await write_protocol(turn)
    files, warnings = await _made(turn, version, wanted, protocol)
    for extension, content in files.items():
        turn.upload(f"{stem}.{ending(extension)}", content)
    if warnings:
        notes = bullets(turn.wording, warnings)
        turn.post(lines(turn.wording.text("review.notices"), notes))
    if "protocol" in wanted:
        for name, content in protocol.items():
            turn.upload(name, content)
        if not protocol:
            turn.say("protocol_is_off")


def _meant(turn: Turn, wanted: set[str]) -> Version:
    """The one in focus, unless only another can be a report, quote or be code."""
    session = turn.open_session
    special: tuple[Format, ...] = ("docx", "quotes.html", *SKELETONS)
    formats = [name for name in special if name in wanted]
    fitting = (
        head
        for head in (session.current, *reversed(session.heads))
        if head.type != "source" and len(possible_formats(head.type, formats)) == len(wanted)
    )
    return next(fitting, session.current)


async def _made(turn: Turn, version: Version, wanted: set[str], protocol: dict[str, bytes]) -> Made:
    options = RenderOptions(
        formats=tuple(name for name in ALL_FORMATS if name in wanted),
        stem=file_stem(version),
        zip_extras=protocol | (await _other_diagrams(turn) if "zip" in wanted else {}),
        chapters=await chapters_of(turn) if "docx" in wanted else (),
        words=words_of_files(turn.wording),
    )
    is_whole = wanted & {"json", "zip"}
    diagram = await (_to_hand_over(turn, version) if is_whole else turn.diagram_of(version))
    files, warnings = await _files(turn, diagram, options, with_text="source" in wanted)
    for format_ in (name for name in options.formats if name.endswith("html") and name in files):
        others = [head for head in turn.open_session.heads if head.belongs_to != version.belongs_to]
        tabs = tabs_in(files[format_])
        tabs[0]["title"] = title_of(turn.wording, version)
        tabs += [await _tab(turn, head, format_) for head in others]
        files[format_] = write_page(tabs, options.words)
    return files, warnings


async def _tab(turn: Turn, version: Version, format_: Format) -> Tab:
    own: Format = "html" if version.type == "source" else format_
    files, _ = await _files(
        turn, await turn.diagram_of(version), RenderOptions((own,)), with_text=False
    )
    return tabs_in(files[own])[0] | {"title": title_of(turn.wording, version)}


async def _files(turn: Turn, diagram: Diagram, options: RenderOptions, *, with_text: bool) -> Made:
    if isinstance(diagram, SourceDiagram):
        return await _source_files(turn, diagram, options, with_text)
    if not options.formats:
        return {}, ()
    drawn = await turn.stoppable(turn.services.drawer.draw(diagram, options))
    return {str(name): content for name, content in drawn.files.items()}, drawn.warnings


async def _to_hand_over(turn: Turn, version: Version) -> Diagram:
    """With the requirements of its documents, so that `umlbot update` can tell what changes."""
    has_files = any(origin.file for origin in (await current_requirements(turn, version)).origins)
    return await (
        traced_diagram(turn, version)
        if has_files and not version.code
        else turn.diagram_of(version)
    )


async def _other_diagrams(turn: Turn) -> dict[str, bytes]:
    """Each in a folder of its own."""
    session = turn.open_session
    files: dict[str, bytes] = {}
    options = RenderOptions(
        formats=tuple(f for f in FORMATS if f != "zip"), as_far_as_possible=True
    )
    for head in (head for head in session.heads if head.belongs_to != session.focus):
        diagram, stem = await _to_hand_over(turn, head), file_stem(head)
        own = RenderOptions(("png", "svg")) if head.type == "source" else options
        made, _ = await _files(turn, diagram, own, with_text=True)
        files |= {
            f"{head.belongs_to}-{head.type}/{stem}.{name}": data for name, data in made.items()
        }
    return files


async def _source_files(
    turn: Turn, diagram: SourceDiagram, options: RenderOptions, with_text: bool
) -> Made:
    """A ZIP holds the pictures and the source."""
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
