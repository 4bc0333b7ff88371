"""Whether a package or a program is installed, and in which version, without starting it."""

import shutil
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path


def package_version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


def program_version(name: str) -> str | None:
    """The file's size and date stand for its version: asking Java would take a second."""
    if not (path := shutil.which(name)):
        return None
    status = Path(path).stat()
    return f"{status.st_size}-{status.st_mtime:.0f}"
