"""D2, as a program."""

import re
from collections.abc import Sequence

from diagram.core.notice import Notice
from render.engines.base import Engine, EngineError, SourceError
from render.engines.catalogue import D2_THEMES
from render.engines.programs import run
from render.engines.versions import program_version

# D2 cannot be told not to import files. It never sees an "@", but a letter of about that width.
_AT = "Ѡ"
# It embeds an icon from any path. It runs in an empty folder, and sees a slash only in a tag.
_SLASH = "\u2215"
_BOARDS = re.compile(r"^(?:layers|scenarios|steps) *+:? *+\{", re.MULTILINE)


class D2(Engine):
    def version(self) -> str | None:
        return program_version("d2", "--version")

    def svg(self, source: str, type: str, theme: str | None) -> str:
        # Without bundling, it fetches no icon from the web.
        options = ["--bundle=false", "--pad=16", "--target=", "--scale=1"]
        options += [f"--theme={D2_THEMES[theme]}"] if theme else []
        masked = re.sub(r"(?<!<)/(?!>)", _SLASH, source.replace("@", _AT))
        done = run(["d2", *options, "-", "-"], masked)
        if not done.returncode:
            return _unmasked(re.sub(r"<image\b[^>]*+>(?:</image>)?", "", done.stdout), source)
        if fault := re.search(r"-:(\d+):\d+: (.+)", done.stderr):
            raise SourceError(_unmasked(fault[2], source), int(fault[1]))
        if fault := re.search(r"err: (?:failed to compile -: )?(.+)", done.stderr):
            raise SourceError(fault[1])
        raise EngineError(Notice("It ended with the status {status}.", status=done.returncode))

    def remarks(self, source: str) -> Sequence[Notice]:
        return [Notice("Only the first page or board is drawn.")] if _BOARDS.search(source) else []


def _unmasked(text: str, source: str) -> str:
    for mask, char in ((_AT, "@"), (_SLASH, "/")):
        text = text.replace(mask, char) if char in source else text
    return text
