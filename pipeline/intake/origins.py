"""Requirements that know where each stretch of them came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from diagram.core.notice import Notice


@dataclass(frozen=True)
class Origin:
    """Where `text[start:end]` stood. It is stored, so fields only get added."""

    start: int = 0
    end: int = 0
    file: str = ""
    # From 1; 0 in a file without pages.
    page: int = 0
    author: str = ""
    # The message's place in a discussion, from 1; 0 for a request or feedback.
    message: int = 0
    # The version that it led to, for feedback and for a file that was added later.
    version: int = 0

    @property
    def label(self) -> Notice:
        if self.file and self.page:
            return Notice("{file}, page {page}", file=self.file, page=self.page)
        if self.file:
            return Notice("the file {file}", file=self.file)
        if self.message:
            return Notice("message {number}, by {name}", number=self.message, name=self.author)
        if self.version:
            return Notice(
                "feedback for v{number}, by {name}", number=self.version, name=self.author
            )
        if self.author:
            return Notice("the request by {name}", name=self.author)
        return Notice("the request")


@dataclass(frozen=True)
class Requirements:
    text: str = ""
    # In order, without overlap. Text outside all of them is of unknown origin.
    origins: tuple[Origin, ...] = ()

    @classmethod
    def of(cls, text: str, origin: Origin) -> "Requirements":
        return cls(text, (replace(origin, start=0, end=len(text)),) if text else ())

    def cut(self, start: int, end: int) -> "Requirements":
        origins = tuple(
            replace(
                origin, start=max(origin.start, start) - start, end=min(origin.end, end) - start
            )
            for origin in self.origins
            if origin.start < end and origin.end > start
        )
        return Requirements(self.text[start:end], origins)

    def remarks_and_body(self, most: int) -> tuple["Requirements", "Requirements"]:
        """The request beside the files and the feedback, up to `most` characters, and the rest."""
        has_files = any(origin.file for origin in self.origins)

        def is_remark(origin: Origin) -> bool:
            return not (origin.file or origin.message) and (has_files or origin.version > 0)

        remarks, body = self.parted(is_remark)
        return (remarks, body) if len(remarks.text) <= most else (Requirements(), self)

    def replacing(self, file: str, new: "Requirements") -> "Requirements":
        return joined([self.parted(lambda o: o.file.rpartition("/")[2] == file)[1], new])

    def parted(self, test: Callable[[Origin], bool]) -> tuple["Requirements", "Requirements"]:
        """The stretches whose origin passes the test, and all the rest."""
        passing = [origin for origin in self.origins if test(origin)]
        edges = [0, *(edge for o in passing for edge in (o.start, o.end)), len(self.text)]
        rest = (self.cut(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True))
        return (
            joined(Requirements.of(self.text[o.start : o.end], o) for o in passing),
            joined(stretch for stretch in rest if stretch.text.strip()),
        )


def joined(parts: Iterable[Requirements], separator: str = "\n\n") -> Requirements:
    texts: list[str] = []
    origins: list[Origin] = []
    offset = 0
    for part in parts:
        if part.text:
            texts.append(part.text)
            origins += [
                replace(o, start=o.start + offset, end=o.end + offset) for o in part.origins
            ]
            offset += len(part.text) + len(separator)
    return Requirements(separator.join(texts), tuple(origins))
