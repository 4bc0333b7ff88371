"""PlantUML in its sandbox profile. Java starts once, and ends when its input is closed."""

import html
import re
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from diagram.core.notice import Notice
from render.engines.base import Engine, EngineError, SourceError, UnfitError
from render.engines.programs import environment
from render.engines.versions import program_version

_START = re.compile(r"\s*+(?:'[^\n]*+\s++)*+@start([a-z]++)[^\n]*+", re.IGNORECASE)
_MARKER = re.compile(r"^[ \t]*+[^\w\n]*?[@\\](?:start|end|@@)", re.IGNORECASE | re.MULTILINE)
_JAVA = "-Djava.awt.headless=true -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"


def complete(source: str, theme: str | None) -> tuple[str, int]:
    """One diagram between its markers, and by how many lines that moved the source down."""
    # Java ends a line at "\r" too. A marker behind one would leave an answer for the next request.
    source = re.sub(r"\r\n?", "\n", source)
    source = re.sub(r"\n[ \t]*+@end[a-z]++\s*+\Z", "", source, flags=re.IGNORECASE)
    start = _START.match(source)
    kind, body = (start[1].lower(), source[start.end() + 1 :]) if start else ("uml", source)
    skipped = start[0].count("\n") + 1 if start else 0
    if marker := _MARKER.search(body):
        line = skipped + body.count("\n", 0, marker.end()) + 1
        raise SourceError(Notice("It must hold one diagram. Give each a block of its own."), line)
    # A backslash would join the last line to the marker.
    body += "\n" * body.endswith("\\")
    head = [f"@start{kind}", *([f"!theme {theme}"] if theme else [])]
    return "\n".join([*head, body, f"@end{kind}\n"]), len(head) - skipped


class PlantUml(Engine):
    def __init__(self) -> None:
        self._java: subprocess.Popen[str] | None = None
        self._delimiter = secrets.token_hex(16)

    def version(self) -> str | None:
        return program_version("plantuml")

    def svg(self, source: str, type: str, theme: str | None) -> str:
        text, moved = complete(source, theme)
        if self._java is None or self._java.poll() is not None:
            self._start()
        answer = self._ask(text)
        words = [html.unescape(text) for text in re.findall(r">([^<]+)</text>", answer)]
        # Errors come as pictures, and its reports beside them differ from version to version.
        if "data-diagram-type" not in answer[:1000]:
            if place := re.search(r">\[From (string)?[^<]*?\(line (\d+)\)", answer):
                line = min(max(int(place[2]) - moved, 1), source.count("\n") + 1)
                # At some minutes of the hour, a plea for donations follows the red message.
                red = re.findall(r'(?i)<text fill="#F(?:F00)?00"[^>]*>([^<]+)', answer) or words
                raise SourceError(html.unescape(red[-1]).strip(), line if place[1] else None)
            if words[:1] == ["Welcome to PlantUML!"] or "<svg" not in answer:
                raise SourceError(Notice("It holds nothing to draw."))
            if words and words[0].startswith(("No valid @start", "Diagram not supported")):
                raise SourceError(words[0], 1)
            if words and re.match(
                "An error has occur|Dot Executable|Cannot find Graphviz", words[0]
            ):
                raise UnfitError(Notice("{reason}", reason=" ".join(words[:2])[:200]))
        return answer[answer.index("<svg") : answer.rfind("</svg>") + len("</svg>")]

    def remarks(self, source: str) -> Sequence[Notice]:
        has_pages = re.search(r"^[ \t]*+newpage\b", source, re.MULTILINE)
        return [Notice("Only the first page or board is drawn.")] if has_pages else []

    def _start(self) -> None:
        options = ["-pipe", "-tsvg", "-charset", "UTF-8", "-nometadata"]
        self._java = subprocess.Popen(
            [shutil.which("plantuml") or "plantuml", *options, "-pipedelimitor", self._delimiter],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
            env=environment(PLANTUML_SECURITY_PROFILE="SANDBOX", JAVA_TOOL_OPTIONS=_JAVA),
        )
        if self._reads_files():
            self._java.communicate()
            raise EngineError(
                Notice("This PlantUML has no sandbox, so it is not used. Install a newer one.")
            )

    def _reads_files(self) -> bool:
        """Old versions, such as Debian 12's, ignore the profile without a word."""
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.puml")
            probe.write_text("Inside -> Outside\n")
            return "Outside" in self._ask(f"@startuml\n!include {probe}\n@enduml\n")

    def _ask(self, text: str) -> str:
        assert self._java and self._java.stdin and self._java.stdout
        self._java.stdin.write(text)
        self._java.stdin.flush()
        lines = []
        for line in self._java.stdout:
            lines.append(line.replace(self._delimiter, ""))
            if self._delimiter in line:
                return "".join(lines)
        raise EngineError(Notice("It ended with the status {status}.", status=self._java.wait()))
