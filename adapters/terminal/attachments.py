"""Files and folders that a typed line names."""

import os
import re
import stat
from pathlib import Path

from adapters.channel import DownloadCause, DownloadError
from adapters.downloading import check_size
from adapters.messages import Attachment, File
from adapters.text import file_name

# A path as terminals write it when a file is dropped on them: quoted, or with escaped spaces.
_WORD = re.compile(r"""(?<!\S)(@?)(?:"([^"]+)"|'([^']+)'|((?:\\ |\S)+))""")
_BEGINS_AS_PATH = re.compile(r"(?:~|\.\.?|[A-Za-z]:)?[/\\]+[^/\\]")
_ENDS_AS_FILE = re.compile(r"\w\.[A-Za-z]\w{0,7}$")
_PUNCTUATION = ".,;:!?"
# Names with these endings are files even in a sentence, or after a command word if mistyped.
_DOCUMENTS = {
    ".pdf",
    ".docx",
    ".md",
    ".txt",
    ".zip",
    ".uxf",
    ".drawio",
    ".xmi",
    ".puml",
    ".mmd",
    ".csv",
    ".xlsx",
    ".png",
    ".jpg",
}


def take_attachments(line: str) -> tuple[str, tuple[Attachment, ...]]:
    """The line without the paths in it, and what they name.

    `@notes.md` and a dropped file attach anywhere in a line. Other paths do so only at its end, if
    they cannot be mere words. Pasted text of several lines never attaches: it may be anybody's.
    """
    if "\n" in line:
        return line, ()
    text, found = _take(line, in_sentence=False)
    is_sentence = len(text.removeprefix("/uml").split()) > 1
    return _take(line, in_sentence=True) if is_sentence else (text, found)


def _take(line: str, *, in_sentence: bool) -> tuple[str, tuple[Attachment, ...]]:
    found: list[Attachment] = []
    at_end = True
    for index, word in reversed(list(enumerate(_WORD.finditer(line)))):
        bare = (word[4] or "").rstrip(_PUNCTUATION)
        typed = word[2] or word[3] or _unescaped(bare if bare.strip("/") else word[4])
        path = _path_meant(typed, marked=bool(word[1]), at_end=at_end, is_argument=index == 1)
        # "It reads /etc/shop.conf" describes a system, and must not send that file to a model.
        may_be_prose = in_sentence and index > 0 and word[0].rstrip(_PUNCTUATION) == typed
        if path and not (may_be_prose and path.suffix.lower() not in _DOCUMENTS):
            found.insert(0, _attachment(path))
            # Within a sentence the name stays, so that it still reads as one.
            kept = "" if at_end or index == 0 else path.name + (word[4] or "")[len(bare) :]
            line = line[: word.start()] + kept + line[word.end() :]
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
        cause: DownloadCause = "gone" if isinstance(error, FileNotFoundError) else "no_access"
        raise DownloadError(name, cause, error.strerror or "") from None
    check_size(name, len(content), max_bytes)
    return File(name=name, content=content)


def _unescaped(word: str) -> str:
    return word if os.name == "nt" else re.sub(r"\\(.)", r"\1", word)


def _path_meant(text: str, *, marked: bool, at_end: bool, is_argument: bool) -> Path | None:
    is_file_name = bool(_ENDS_AS_FILE.search(text))
    is_path = bool(_BEGINS_AS_PATH.match(text))
    is_dropped = is_file_name and Path(text).is_absolute()
    if not (marked or is_dropped or (at_end and (is_file_name or is_path or text.endswith("/")))):
        return None
    try:
        path = Path(text).expanduser().resolve()
        exists = path.exists()
    except (OSError, RuntimeError, ValueError):
        return None
    if exists:
        # "/home" and "/" are more likely a route in a sentence.
        return path if marked or len(path.parts) > 2 else None
    # A mistyped path is reported later, but "@startuml" and "Order.id" are just words.
    is_plainly_meant = marked or text.startswith(("./", "../", "~/"))
    is_document = at_end and is_argument and path.suffix.lower() in _DOCUMENTS
    return path if is_file_name and (is_plainly_meant or is_document) else None


def _attachment(path: Path) -> Attachment:
    return Attachment(id=str(path), name=file_name(path.name), is_folder=path.is_dir())
