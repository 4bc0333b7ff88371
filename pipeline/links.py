"""Addresses that open a diagram in an editor, or at a server that the operator has named."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from diagram.core.notice import Notice, UserError
from diagram.types import Diagram
from diagram.types.source import SourceDiagram
from pipeline.drawer import Drawer
from render.engines.catalogue import language_of
from render.formats.links import drawio_link, mermaid_link
from render.options import RenderOptions

_FORMATS = {"drawio": "drawio", "mermaid": "mmd", "plantuml": "puml"}
_EDITORS = {"drawio": ("draw.io", drawio_link), "mermaid": ("Mermaid Live", mermaid_link)}
_EMBEDDED = re.compile(r'<object id="0" umlbot=.*?</object>', re.S)
_SERVERS = {"kroki": "Kroki", "plantuml-server": "PlantUML"}


@dataclass(frozen=True)
class Link:
    name: str
    url: str
    # What is packed into it.
    source: SourceDiagram

    @property
    def is_to_editor(self) -> bool:
        """A server draws, and has no use for a file in place of the link."""
        return self.name not in _SERVERS.values()

    def within(self, length: int) -> str:
        """Empty if it cannot be that short. One to draw.io can do with the drawing alone."""
        is_long = len(self.url) > length and self.source.language == "drawio"
        url = (
            drawio_link(_EMBEDDED.sub('<mxCell id="0"/>', self.source.text, 1))
            if is_long
            else self.url
        )
        return url if len(url) <= length else ""


async def links_to(drawer: Drawer, *forms: Diagram) -> tuple[list[Link], list[Notice]]:
    """With what they lose. Of several forms of one diagram, a later one wins in its language."""
    sources: dict[str, SourceDiagram] = {}
    losses: list[Notice] = []
    for form in forms:
        if isinstance(form, SourceDiagram):
            sources[language_of(form.language)] = form
        else:
            sources |= await _written(drawer, form, losses)
    links = [
        Link(name, packed(sources[language].text), sources[language])
        for language, (name, packed) in _EDITORS.items()
        if language in sources
    ]
    served: dict[str, Link] = {}
    for source in sources.values():
        pages = await drawer.sources.engines.pages_for(source.text, source.language)
        served |= {name: Link(_SERVERS[name], url, source) for name, url in pages.items()}
    return [*links, *served.values()], losses


async def _written(
    drawer: Drawer, diagram: Diagram, losses: list[Notice]
) -> Mapping[str, SourceDiagram]:
    options = RenderOptions(("drawio", "mmd"), as_far_as_possible=True)
    drawn = await drawer.draw(diagram, options)
    losses += drawn.warnings
    files = {str(name): content for name, content in drawn.files.items()}
    with suppress(UserError):
        files["puml"] = (await drawer.draw(diagram, RenderOptions(("puml",)))).files["puml"]
    return {
        language: SourceDiagram(language=language, text=files[format_].decode())
        for language, format_ in _FORMATS.items()
        if format_ in files
    }
