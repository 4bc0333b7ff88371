"""What reading a file gives, and the limits of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from diagram.core.notice import Notice
from pipeline.intake.origins import Origin, Requirements, joined

# diagram: UXF, PlantUML, Mermaid or diagram JSON, as `Drawer.parse` takes it.
# table: a workbook, as Markdown tables. A table in a text file is prose.
Kind = Literal["prose", "code", "picture", "diagram", "table"]
Progress = Callable[[Notice], None]


@dataclass(frozen=True)
class ReadingLimits:
    file_mb: float = 20
    files: int = 200
    unpacked_mb: float = 100
    characters: int = 1_000_000
    # Pictures and scanned pages, each of which costs a model call.
    pictures: int = 20
    # For all files of a request together.
    seconds: float = 30
    memory_mb: int = 1024
    latin_code_page: int = 1252


@dataclass(frozen=True)
class Page:
    text: str
    # From 1; 0 in a file without pages.
    number: int = 0
    # A JPEG that a model has yet to put into words. Empty when it is past the limit of pictures.
    picture: bytes | None = None


@dataclass(frozen=True)
class Document:
    # Inside a folder or an archive, with its path: "specs.zip/orders/api.md".
    name: str
    kind: Kind
    pages: tuple[Page, ...]
    # Of the file, in bytes.
    size: int
    # What was left out of it.
    notices: tuple[Notice, ...] = ()
    # Whether it came in a folder or an archive.
    is_inside: bool = False
    # A text file as it is written. `pages` are tidied for a model.
    source: str = ""
    # The names and contents of an e-mail's attachments.
    attached: tuple[tuple[str, bytes], ...] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(page.text for page in self.pages if page.text)


def requirements_in(documents: Sequence[Document]) -> Requirements:
    return joined(
        Requirements.of(page.text, Origin(file=document.name, page=page.number))
        for document in documents
        for page in document.pages
    )
