"""Whether a package or a program is installed, and in which version."""

import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from render.engines.programs import run


def package_version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


def program_version(name: str, option: str = "") -> str | None:
    """With no `option` that tells it, path and date stand in: asking Java would take a second."""
    if not (path := shutil.which(name)):
        return None
    with suppress(OSError):
        done = run([name, option], "") if option else None
        if done and (number := re.search(r"\d+(?:\.\d+)+", done.stdout + done.stderr)):
            return number[0]
    status = Path(path).stat()
    return f"{path} of {datetime.fromtimestamp(status.st_mtime, UTC):%Y-%m-%d %H:%M:%S}"
