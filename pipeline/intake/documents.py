"""What reading a file gives, and the limits of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from diagram.core.notice import Notice
from pipeline.code.files import SourceFile
from pipeline.intake.origins import Origin, Requirements, joined

# diagram: UXF, PlantUML, Mermaid or diagram JSON, as `Drawer.parse` takes it.
# table: a workbook, as Markdown tables. A table in a text file is prose.
Kind = Literal["prose", "code", "picture", "diagram", "table"]
Progress = Callable[[Notice], None]
# Before the path of each file of code that a model reads.
FILE_HEADING = "=== File: "


@dataclass(frozen=True)
class ReadingLimits:
    file_mb: float = 20
    files: int = 200
    unpacked_mb: float = 100
    # Of source code and schemas, in place of `files` and `characters`.
    code_files: int = 10_000
    code_mb: float = 20
    characters: int = 1_000_000
    # Pictures and scanned pages, each of which costs a model call.
    pictures: int = 20
    # For all files of a request together.
    seconds: float = 30
    memory_mb: int = 1024
    latin_code_page: int = 1252


@dataclass(frozen=True)
class Received:
    name: str
    content: bytes
    # Of a repository's archive: the address above its branches, the branch, and the folder to read.
    link: str = ""
    branch: str = ""
    folder: str = ""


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
    # Code to parse, in place of `pages`: the file itself, or those of a whole project.
    sources: tuple[SourceFile, ...] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(page.text for page in self.pages if page.text)


def requirements_in(documents: Sequence[Document]) -> Requirements:
    return joined(part for document in documents for part in _parts_of(document))


def as_requirements(path: str, code: str) -> Requirements:
    return Requirements.of(f"{FILE_HEADING}{path}\n{code}", Origin(file=path))


def _parts_of(document: Document) -> Iterator[Requirements]:
    yield from (as_requirements(f.path, f.text) for f in document.sources if not f.is_aside)
    for page in document.pages:
        yield Requirements.of(page.text, Origin(file=document.name, page=page.number))
