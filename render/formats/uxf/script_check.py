"""Finds the lines of a sequence script that would make UMLet show an error and no diagram."""

import re
from collections.abc import Callable, Iterator, Sequence

_ID = "[A-Za-z][A-Za-z0-9]*"
_TEXT = r"(?! *$)(?:[^\\;]|\\[\\n;])+"
_TITLE = re.compile(r"title=(?:[^\\]|\\[\\n])*")
_LIFELINE = re.compile(rf"obj=(?!//)(?:[^\\~|]|\\[\\n~|])+~({_ID})((?: ACTOR| CREATED_LATER)*)")
_COMMAND = re.compile(r"(?:[^\\;]|\\.?)+")


def rejected_lines(lines: Sequence[str]) -> Iterator[str]:
    script = _Script()
    body = list(lines[1:] if _TITLE.fullmatch(lines[0]) else lines)
    while body and (declared := _LIFELINE.fullmatch(body[0])):
        script.bars[declared[1]] = 0
        if "CREATED_LATER" in declared[2]:
            script.unborn.add(declared[1])
        body.pop(0)
    if not script.bars:
        yield lines[0]
        return
    for line in body:
        script.started.clear()
        if not all(script.accepts(command.lstrip(" ")) for command in _COMMAND.findall(line)):
            yield line
    yield from (f"combinedFragment={id_}" for id_ in script.fragments)


class _Script:
    def __init__(self) -> None:
        # The number of open bars on each lifeline.
        self.bars: dict[str, int] = {}
        self.unborn: set[str] = set()
        self.fragments: list[str] = []
        # What was created or activated in this tick.
        self.started: set[tuple[str, str]] = set()
        self._rules: dict[str, Callable[..., bool]] = {
            rf"({_ID})(?:->>>|->|\.>)({_ID})( \+)?(?: : {_TEXT})?": self._message,
            rf"(on|off|destroy)=({_ID})": self._event,
            rf"combinedFragment=(?:[^\\;~]|\\[\\n;~])*~({_ID}) ({_ID}) ({_ID})": self._open,
            rf"(\.\.|--)=({_ID})": self._divide,
            rf"ref=({_ID}) ({_ID}) : {_TEXT}": self._exist,
            rf"({_ID}):{_TEXT}": self._is_alive,
            "tick=": lambda: True,
        }

    def accepts(self, command: str) -> bool:
        for pattern, rule in self._rules.items():
            if match := re.fullmatch(pattern, command):
                return rule(*match.groups())
        return False

    def _exist(self, *ids: str) -> bool:
        return all(id_ in self.bars for id_ in ids)

    def _is_alive(self, id_: str) -> bool:
        return id_ in self.bars and id_ not in self.unborn

    def _message(self, source: str, target: str, duration: str | None) -> bool:
        sends = source == "found" or self._is_alive(source)
        if target in self.unborn:
            self.unborn.remove(target)
            self.started.add(("create", target))
        receives = target in self.bars or (target == "lost" and source != "found")
        return sends and receives and (source != target or duration is not None)

    def _event(self, event: str, id_: str) -> bool:
        if not self._is_alive(id_):
            return False
        if event == "on":
            self.bars[id_] += 1
            self.started.add(("on", id_))
            return ("create", id_) not in self.started
        if event == "off":
            self.bars[id_] -= 1
            return self.bars[id_] >= 0 and ("on", id_) not in self.started
        return True

    def _open(self, id_: str, first: str, last: str) -> bool:
        self.fragments.append(id_)
        return self._exist(first, last)

    def _divide(self, sign: str, id_: str) -> bool:
        if self.fragments[-1:] != [id_]:
            return False
        if sign == "--":
            self.fragments.pop()
        return True
