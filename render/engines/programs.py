"""Running an engine's program with none of our secrets and nothing of ours in reach."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence

_PASSED_ON = ("PATH", "HOME", "JAVA_HOME", "GRAPHVIZ_DOT", "SYSTEMROOT", "TEMP", "LD_LIBRARY_PATH")


def environment(**more: str) -> dict[str, str]:
    passed = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    # Graphviz opens no file when it believes that it runs on a web server.
    return passed | {"SERVER_NAME": "umlbot", "LC_ALL": "C.UTF-8"} | more


def run(command: Sequence[str], source: str) -> subprocess.CompletedProcess[str]:
    """With no time limit of its own: the drawing process is killed together with its children."""
    with tempfile.TemporaryDirectory() as empty:
        return subprocess.run(
            [shutil.which(command[0]) or command[0], *command[1:]],
            input=source,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=empty,
            env=environment(),
            check=False,
        )
