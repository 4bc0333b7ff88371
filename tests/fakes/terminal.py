"""The real terminal channel with a recording screen, driven like the fake messengers."""

import itertools
from pathlib import Path

from rich.console import Console

from adapters.messages import Person
from adapters.terminal.channel import TerminalChannel
from tests.fakes.files import attached
from tests.fakes.messenger import BOT, Message, Thread
from tests.fakes.server import FakeServer


class _Screen:
    def __init__(self, show):
        self.write = show

    def flush(self):
        pass


class FakeTerminal(FakeServer):
    platform = "terminal"
    has_groups = False

    def __init__(self, folder):
        super().__init__()
        self.messages = []
        self.progress = []
        self.gateway = None
        self._folder = folder
        self._numbers = itertools.count(1)
        self._thread = Thread(self, "terminal")
        out, progress = (Console(file=_Screen(f)) for f in (self._show, self.progress.append))
        self.channel = TerminalChannel(folder, Person(id="terminal", name="ana"), out, progress)

    async def command(self, user, text, *, files=None, **_):
        return await self._act(self._thread, [f"/uml {text}{self._dropped(files)}"])

    async def settled(self):
        pass

    def transcript(self):
        return "\n".join(map(str, self.messages))

    def _routes(self):
        return []

    def _say(self, thread, user, text, to, files):
        self.messages.append(Message("", "", user, text, thread=thread))
        return self.messages[-1], [text + self._dropped(files)]

    def _dropped(self, files):
        """Writes the files, and gives their paths as typed. "src/a.py" attaches the folder src."""
        folder = self._folder.parent / f"attached-{next(self._numbers)}"
        for name, file in attached(files).items():
            if file.trouble != "gone":
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(file.content)
        tops = dict.fromkeys(name.partition("/")[0] for name in files or ())
        return "".join(f' @"{folder / top}"' for top in tops)

    def _press(self, user, post, label):
        return [label]

    async def _act(self, thread, lines, wait=True, twice=False):
        await self.gateway.receive(self.channel.incoming(lines[0]))
        return thread

    def _show(self, text):
        message = Message("", "", BOT, thread=self._thread)
        if text.startswith(str(self._folder)):
            path = Path(text.strip())
            message.file_name, message.content = path.name, path.read_bytes()
        else:
            rows = [line for line in text.splitlines() if line.startswith("[")]
            message.show(text, {label: "" for r in rows for label in r.strip("[]").split("] [")})
        self.messages.append(message)
        self._changed()
