"""What comes with a drawn diagram: links to editors, and for a client with apps its tab."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from mcp.server.apps import client_supports_apps
from mcp.server.mcpserver import Context
from mcp.types import ContentBlock

from diagram.core.notice import UserError
from diagram.io.files import load_diagram
from diagram.types import Diagram
from diagram.types.source import SourceDiagram
from pipeline.drawer import Drawer
from pipeline.links import Link, links_to
from render.engines.catalogue import file_ending, title_in
from render.engines.finding import Source
from render.formats.viewer.page import Tab, picture_tab, tabs_in
from render.options import PICTURE_FORMATS, RenderOptions
from render.types.table import possible_formats
from umlbot.mcp.content import for_the_user, said

APP = "ui://umlbot/viewer.html"
# A result goes into a model's context, where a link costs a token for every two characters.
_LONGEST_LINK = 3000
# A file that nobody asked for must not make the result too large for a host.
_LARGEST_FILE = 250_000


@dataclass
class Shown:
    content: list[ContentBlock] = field(default_factory=list)
    tabs: list[Tab] = field(default_factory=list)


async def shown(
    drawer: Drawer,
    context: Context,
    source: Source,
    imported: str,
    formats: Collection[str],
    stem: str = "diagram",
) -> Shown:
    """What fails here does not cost the picture.

    `imported` is its diagram JSON, if we drew it, and `formats` are in the result already.
    """
    found, links = Shown(), list[Link]()
    own = [load_diagram(imported).diagram] if imported else []
    with suppress(UserError):
        as_given = SourceDiagram(language=str(source.type), text=source.text)
        links, _ = await links_to(drawer, *own, as_given)
        found.content += _links_or_files(links, formats, stem)
    if client_supports_apps(context):
        try:
            tab = await _tab(drawer, source, own[0] if own else None)
            found.tabs.append(tab | {"links": {link.name: link.url for link in links}})
        except UserError as error:
            found.tabs.append(failed_tab(error))
    return found


def failed_tab(error: Exception) -> Tab:
    return picture_tab("", 1, 1, is_dark=False) | {"error": str(error)}


async def _tab(drawer: Drawer, source: Source, own: Diagram | None) -> Tab:
    if own and not source.theme:
        # Our own JSON may be longer than source is allowed to be.
        files = (await drawer.draw(own, RenderOptions(("html",)))).files
    else:
        files = (await drawer.sources.render(source, ("html",))).files
    (tab,) = tabs_in(files["html"])
    editable = possible_formats(own.type, ("uxf", "drawio", "puml", "mmd", "json")) if own else ()
    return tab | {
        "title": tab["title"] or title_in(source.text),
        "again": {"diagram_type": source.type, "code": source.text, "theme": source.theme},
        "themes": await drawer.sources.engines.themes(str(source.type)),
        "formats": [*PICTURE_FORMATS, *editable],
    }


def _links_or_files(links: list[Link], formats: Collection[str], stem: str) -> list[ContentBlock]:
    lines, files = [], []
    for link in links:
        ending, file = file_ending(link.source.language), link.source.text.encode(errors="replace")
        if url := link.within(_LONGEST_LINK):
            lines.append(f"Open in {link.name}: {url}")
        elif link.is_to_editor:
            is_given = ending in formats or len(file) <= _LARGEST_FILE
            way = f"Open {stem}.{ending} there." if is_given else f"Ask for the format {ending}."
            lines.append(f"It is too large for a link to {link.name}. {way}")
            if is_given and ending not in formats:
                files.append(for_the_user(f"{stem}.{ending}", file))
    return [said(*lines), *files] if lines else []
