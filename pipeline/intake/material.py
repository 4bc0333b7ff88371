"""What a request's files are for: one may be the diagram to go on from, the rest describe it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from diagram.core.notice import Notice, UserError
from diagram.summary import outline
from diagram.types import Diagram, DiagramType
from pipeline.drawer import Drawer
from pipeline.intake.documents import Document, Page, requirements_in
from pipeline.intake.origins import Requirements
from render.engines.finding import detect

_CAPTION_WORDS = 15
_POINTS_AT_A_FILE = re.compile(
    r"\b(?:attach\w+|th(?:is|ese)|here|too|anhang|anbei|angehängt\w*|dies(?:e[nmrs]?)?|hier"
    r"|(?:the|my|our|die|das|de[rmn]) (?:files?|pdf|doc\w*|spec\w*|picture|photo|datei\w*"
    r"|dokument\w*|bild|foto))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Material:
    source: str
    requirements: Requirements
    notices: tuple[Notice, ...]

    def __bool__(self) -> bool:
        return bool(self.source or self.requirements.text)


async def sort_out(
    documents: Sequence[Document],
    drawer: Drawer,
    wanted: DiagramType | None = None,
    source: str = "",
) -> Material:
    """A diagram of another type than is `wanted`, or one among a folder's files, describes too.

    `source` is a diagram that the request brings apart from its files.
    """
    describing, notices = [], []
    only_diagrams = all(document.kind == "diagram" for document in documents)
    for document in documents:
        if document.kind != "diagram":
            describing.append(document)
            continue
        try:
            diagrams = [parsed.diagram for parsed in await drawer.parse(document.text)]
        except UserError as error:
            # A chart that we do not import, or source to be mended, is for the engines.
            is_alone = len(documents) == 1 and not source
            if is_alone and detect(document.text) in ("mermaid", "plantuml"):
                return Material(document.text, requirements_in(()), ())
            notices += [Notice("{name} cannot be used.", name=document.name), *error.notices]
            continue
        if wanted not in (None, diagrams[0].type) or (document.is_inside and not only_diagrams):
            describing.append(replace(document, pages=(_in_words(diagrams),)))
        elif source:
            notices.append(
                Notice("{name} is a further diagram. Send it on its own.", name=document.name)
            )
        else:
            source = document.text
    return Material(source, requirements_in(describing), tuple(notices))


def is_caption(text: str) -> bool:
    """Whether the words mean nothing without the files that came with them."""
    words = len(text.split())
    return words < 3 or (words <= _CAPTION_WORDS and bool(_POINTS_AT_A_FILE.search(text)))


def _in_words(diagrams: list[Diagram]) -> Page:
    return Page("\n\n".join(map(outline, diagrams)))
