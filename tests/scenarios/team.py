"""A team, its messenger, a scripted model and the real service between them."""

import asyncio
import contextlib
import itertools
import json
import os
import re
import socket

from bot.config.settings import load_settings
from bot.store.opening import DATABASE
from bot.store.sqlite.store import SqliteStore
from tests.answers import SCRIPTS, actions
from umlbot.service import running, server

LIBRARY = SCRIPTS["class"]


# Below those that the system hands out, which another socket could get while a server restarts.
# Each process goes through them from a place of its own.
_PORTS = (10_000 + (os.getpid() * 2003 + step) % 22_000 for step in itertools.count())


def free_port():
    for port in itertools.islice(_PORTS, 1000):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no port is free")


def environment(messenger, model, folder):
    port = free_port()
    platform = {} if messenger.platform == "terminal" else messenger.env(f"http://127.0.0.1:{port}")
    own = {"UMLBOT_PORT": str(port), "UMLBOT_DATA_DIR": str(folder / "data")}
    # Most scenarios script an answer only just before the step that asks for it.
    own["UMLBOT_PREPARE_NEXT_STEP"] = "false"
    no_waiting = {"UMLBOT_POSTS_PER_SECOND": "1000", "UMLBOT_SHUTDOWN_SECONDS": "0"}
    return platform | model.env() | own | no_waiting


class Team:
    def __init__(self, messenger, model, folder, monkeypatch):
        self.messenger, self.model, self.folder = messenger, model, folder
        self._monkeypatch = monkeypatch
        self._stack = contextlib.AsyncExitStack()
        self.bot = None
        self._set(environment(messenger, model, folder))

    async def restart(self, **settings):
        """Keywords are variables without their prefix: `restart(admins="*")`."""
        await self.stop()
        self._set({f"UMLBOT_{name.upper()}": str(value) for name, value in settings.items()})
        await (self._start_terminal() if self.messenger.platform == "terminal" else self._serve())

    async def stop(self):
        await self._stack.aclose()

    async def quiet(self):
        """Waits until the bot has said all that it is going to say."""
        await self.messenger.settled()
        async with asyncio.timeout(60):
            # Through Redis, work reaches the worker a moment later.
            services = self.bot.services
            while services.settings.redis_url and await services.store.unfinished():
                await asyncio.sleep(0.01)
            await self.bot.worker.idle()

    async def command(self, text, user="ana", **where):
        return await self.follow(await self.messenger.command(user, text, **where))

    async def follow(self, thread):
        await self.quiet()
        return Talk(self, thread)

    async def library(self, approvals=0, **where):
        talk = await self.command(f"classdiagram {LIBRARY.requirements}", **where)
        for _ in range(approvals):
            await talk.say("ok")
        return talk

    def decides(self, *entries, **more):
        """What the conductor makes of the next message."""
        self.model.next("conductor", actions(*entries, **more))

    async def working(self, agent="analyst"):
        """A conversation whose model call hangs until the stall is released."""
        stall = self.model.stall(agent)
        # So that a message shows the step at once.
        self.messenger.allows_signs = False
        thread = await self.messenger.command("ana", f"class {LIBRARY.requirements}")
        talk = Talk(self, thread)
        if agent != "analyst":
            await self.quiet()
            await thread.say("ana", "ok" if agent == "architect" else LIBRARY.feedback)
        await asyncio.wait_for(stall.reached.wait(), 60)
        return talk, stall

    def _set(self, variables):
        for name, value in variables.items():
            self._monkeypatch.setenv(name, value)

    async def _serve(self):
        started = asyncio.get_running_loop().create_future()

        @contextlib.asynccontextmanager
        async def observed(*arguments):
            async with running.running_bot(*arguments) as bot:
                started.set_result(bot)
                yield bot

        self._monkeypatch.setattr(server, "running_bot", observed)
        stop = asyncio.Event()
        serving = asyncio.create_task(server.serve(load_settings(), stop))
        self._stack.push_async_callback(lambda: serving)
        self._stack.callback(stop.set)
        await asyncio.wait([started, serving], return_when=asyncio.FIRST_COMPLETED)
        self.bot = serving.result() if serving.done() else started.result()

    async def _start_terminal(self):
        settings = load_settings()
        store = SqliteStore(settings.data_dir / DATABASE)
        self._stack.push_async_callback(store.close)
        bot = running.running_bot(settings, store, {"terminal": self.messenger.channel})
        self.bot = await self._stack.enter_async_context(bot)
        self.messenger.gateway = self.bot.gateway
        await self.bot.worker.resume("terminal")


class Talk:
    """One thread. Each action waits for the bot, and gives the text of what it answered."""

    def __init__(self, team, thread):
        self.team, self.thread = team, thread
        self._seen = 0

    @property
    def new(self):
        """The bot's posts since the last action, without progress that it has deleted."""
        return [post for post in self.thread.posts[self._seen :] if not post.deleted]

    @property
    def answer(self):
        return "\n".join(post.text for post in self.new if post.text)

    @property
    def files(self):
        return {post.file_name: post.content for post in self.new if post.file_name}

    @property
    def review(self):
        return [post for post in self.thread.posts if " · v" in post.text or "Saved" in post.text][
            -1
        ]

    async def say(self, text, user="ana", **how):
        return await self.after(self.thread.say(user, text, **how))

    async def press(self, label, post=None, user="ana", **how):
        post = (
            post or [p for p in self.thread.posts if label in p.buttons_ever and not p.deleted][-1]
        )
        return await self.after(self.thread.press(user, post, label, **how))

    async def after(self, action):
        self._seen = len(self.thread.posts)
        await action
        await self.team.quiet()
        return self.answer

    async def forget(self, user="ana"):
        await self.say("forget", user)
        return await self.say("forget yes", user)

    async def diagram(self):
        await self.say("export json")
        (content,) = self.files.values()
        return json.loads(content)

    async def versions(self):
        return len(re.findall(r"^v\d+ ", await self.say("history"), re.M))

    async def names(self):
        return [entry["name"] for entry in (await self.diagram())["classes"]]
