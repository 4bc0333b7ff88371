"""Files and folders that a typed line names."""

import os
import re
import stat
from pathlib import Path

from adapters.channel import DownloadError
from adapters.downloading import check_size
from adapters.messages import Attachment, File
from adapters.text import file_name

# A path as terminals write it when a file is dropped on them: quoted, or with escaped spaces.
_WORD = re.compile(r"""(?<!\S)(@?)(?:"([^"]+)"|'([^']+)'|((?:\\ |\S)+))""")
_BEGINS_AS_PATH = re.compile(r"(?:~|\.\.?|[A-Za-z]:)?[/\\]+[^/\\]")
_ENDS_AS_FILE = re.compile(r"\w\.[A-Za-z]\w{0,7}$")


def take_attachments(line: str) -> tuple[str, tuple[Attachment, ...]]:
    """The line without the paths in it, and what they name.

    `@notes.md` attaches anywhere in a line. Without the `@`, only paths at the end do, and only
    if they cannot be mere words. Pasted text of several lines never attaches: it may be anybody's.
    """
    if "\n" in line:
        return line, ()
    found: list[Attachment] = []
    at_end = True
    for word in reversed(list(_WORD.finditer(line))):
        marked, typed = bool(word[1]), word[2] or word[3] or _unescaped(word[4])
        bare = typed.rstrip(".,;:!?") if word[4] else typed
        paths = (_path_meant(text, marked) for text in (typed, bare) if marked or at_end)
        if path := next(filter(None, paths), None):
            found.insert(0, _attachment(path))
            line = line[: word.start()] + ("" if at_end else path.name) + line[word.end() :]
        else:
            at_end = False
    return line.strip(), tuple(dict.fromkeys(found))


def read(attachment: Attachment, max_bytes: int) -> File:
    name, path = attachment.name, Path(attachment.id)
    try:
        # Reading a pipe or a device might never end.
        if not stat.S_ISREG(path.stat().st_mode):
            raise DownloadError(name, "no_access", "not a regular file")
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        cause = "gone" if isinstance(error, FileNotFoundError) else "no_access"
        raise DownloadError(name, cause, error.strerror or "") from None
    check_size(name, len(content), max_bytes)
    return File(name=name, content=content)


def _unescaped(word: str) -> str:
    return word if os.name == "nt" else re.sub(r"\\(.)", r"\1", word)


def _path_meant(text: str, marked: bool) -> Path | None:
    is_file_name = bool(_ENDS_AS_FILE.search(text))
    is_path = bool(_BEGINS_AS_PATH.match(text))
    if not text or "\0" in text or not (marked or is_file_name or is_path or text.endswith("/")):
        return None
    try:
        path = Path(text).expanduser().resolve()
        exists = path.exists()
    except (OSError, RuntimeError):
        return None
    if exists:
        # "/home" and "/" are more likely a route in a sentence.
        return path if marked or len(path.parts) > 2 else None
    # A mistyped path is reported later, but "@startuml" and "/api/orders" are just words.
    is_mistyped = is_file_name and (marked or text.startswith(("./", "../", "~/")))
    return path if is_mistyped and not text.endswith(".") else None


def _attachment(path: Path) -> Attachment:
    return Attachment(id=str(path), name=file_name(path.name), is_folder=path.is_dir())
