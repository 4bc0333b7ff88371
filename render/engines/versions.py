"""Whether a package or a program is installed, and in which version, without starting it."""

import shutil
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path


def package_version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


def program_version(name: str) -> str | None:
    """The file's path and date stand for its version: asking Java would take a second."""
    if not (path := shutil.which(name)):
        return None
    status = Path(path).stat()
    return f"{path} of {datetime.fromtimestamp(status.st_mtime, UTC):%Y-%m-%d %H:%M:%S}"
