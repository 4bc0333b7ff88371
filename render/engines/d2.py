"""D2, as a program."""

import re
from collections.abc import Sequence

from diagram.notice import Notice
from render.engines.base import Engine, EngineError, SourceError
from render.engines.catalogue import D2_THEMES
from render.engines.programs import run
from render.engines.versions import program_version

# D2 cannot be told not to import files. It never sees an "@", but a letter of about that width.
_AT = "Ѡ"
_BOARDS = re.compile(r"^(?:layers|scenarios|steps) *+:? *+\{", re.MULTILINE)


class D2(Engine):
    def version(self) -> str | None:
        return program_version("d2")

    def svg(self, source: str, type: str, theme: str | None) -> str:
        # Without bundling, it fetches no icon.
        options = ["--bundle=false", "--pad=16", "--target=", "--scale=1"]
        options += [f"--theme={D2_THEMES[theme]}"] if theme else []
        done = run(["d2", *options, "-", "-"], source.replace("@", _AT))
        if not done.returncode:
            return done.stdout.replace(_AT, "@") if "@" in source else done.stdout
        if fault := re.search(r"-:(\d+):\d+: (.+)", done.stderr):
            raise SourceError(fault[2].replace(_AT, "@"), int(fault[1]))
        if fault := re.search(r"err: (?:failed to compile -: )?(.+)", done.stderr):
            raise SourceError(fault[1])
        raise EngineError(Notice("It ended with the status {status}.", status=done.returncode))

    def remarks(self, source: str) -> Sequence[Notice]:
        return [Notice("Only the first page or board is drawn.")] if _BOARDS.search(source) else []
