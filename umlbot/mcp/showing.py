"""What comes with a drawn diagram: links to editors, and for a client with apps its tab."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from mcp.server.apps import client_supports_apps
from mcp.server.mcpserver import Context
from mcp.types import ContentBlock

from diagram.core.notice import UserError
from diagram.io.files import load_diagram
from diagram.types.source import SourceDiagram
from pipeline.drawer import Drawer
from pipeline.links import Link, links_to
from render.engines.catalogue import file_ending
from render.engines.finding import Source
from render.formats.viewer.page import Tab, tabs_in
from render.options import PICTURE_FORMATS
from render.types.table import possible_formats
from umlbot.mcp.content import for_the_user, said

APP = "ui://umlbot/viewer.html"
# A result goes into a model's context, where a link costs a token for every two characters.
_LONGEST_LINK = 3000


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
    found, type_ = Shown(), str(source.type)
    own = [load_diagram(imported).diagram] if imported else []
    with suppress(UserError):
        links, _ = await links_to(drawer, *own, SourceDiagram(language=type_, text=source.text))
        found.content += _links_or_files(links, formats, stem)
        if client_supports_apps(context):
            (tab,) = tabs_in((await drawer.sources.render(source, ("html",))).files["html"])
            files = (
                possible_formats(own[0].type, ("uxf", "drawio", "puml", "mmd", "json"))
                if own
                else ()
            )
            again = {"diagram_type": type_, "code": source.text, "theme": source.theme}
            tab |= {"again": again, "links": {link.name: link.url for link in links}}
            tab |= {
                "themes": await drawer.sources.engines.themes(type_),
                "formats": [*PICTURE_FORMATS, *files],
            }
            found.tabs.append(tab)
    return found


def _links_or_files(links: list[Link], formats: Collection[str], stem: str) -> list[ContentBlock]:
    lines, files = [], {}
    for link in links:
        if url := link.within(_LONGEST_LINK):
            lines.append(f"Open in {link.name}: {url}")
            continue
        ending = file_ending(link.source.language)
        lines.append(f"It is too large for a link to {link.name}. Open {stem}.{ending} there.")
        if ending not in formats:
            files[ending] = for_the_user(
                f"{stem}.{ending}", link.source.text.encode(errors="replace")
            )
    return [said(*lines), *files.values()] if lines else []
