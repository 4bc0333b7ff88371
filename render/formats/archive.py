"""A ZIP file whose bytes depend on its content alone."""

import io
import re
import zipfile
from collections.abc import Iterable

from render.text import one_line

_EARLIEST_DATE = (1980, 1, 1, 0, 0, 0)
_UNIX, _READABLE_FILE = 3, 0o100644


def write_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    output = io.BytesIO()
    taken: set[str] = set()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files:
            entry = zipfile.ZipInfo(_unused(_safe(name), taken), _EARLIEST_DATE)
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _safe(name: str) -> str:
    """A name that unpacks inside the target folder on every system."""
    parts = (
        re.sub(r'[<>:"|?*]', "_", part).strip(" .") for part in re.split(r"[/\\]", one_line(name))
    )
    return "/".join(filter(None, parts)) or "file"


def _unused(name: str, taken: set[str]) -> str:
    stem, dot, extension = name.rpartition(".") if "." in name else (name, "", "")
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}{dot}{extension}"
    taken.add(name.casefold())
    return name
