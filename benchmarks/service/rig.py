"""The real service in real processes, between the fake platforms and a scripted model."""

import asyncio
import contextlib
import random
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.config.settings import Settings
from tests import answers
from tests.fakes.messenger import BOT
from tests.fakes.model import FakeModel
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.processes import Server
from tests.redis_server import RedisServer
from tests.scenarios.team import LIBRARY, free_port

STORES = ("sqlite", "redis")


class Crowded:
    """For thousands of threads: indexes in place of the fakes' searches, and faults by chance."""

    def __init__(self, *arguments, chance, failing):
        super().__init__(*arguments)
        self.by_chat = defaultdict(list)
        self.faults = Counter()
        self._chance, self._failing = chance, failing
        self._posted = defaultdict(asyncio.Event)

    async def post_in(self, chat, words, patience):
        async with asyncio.timeout(patience):
            while True:
                for message in self.by_chat[chat]:
                    if message.author == BOT and words in message.text:
                        return message
                await self._posted[chat].wait()

    def transcript(self):
        return ""

    def _find(self, chat, message_id):
        return next((m for m in self.by_chat[str(chat)] if m.id == str(message_id)), None)

    def _add(self, message):
        self.by_chat[message.chat].append(message)
        self._posted.pop(message.chat, asyncio.Event()).set()
        return super()._add(message)

    def _emit(self, payload):
        self.events = [event for event in self.events if not event.acknowledged]
        return super()._emit(payload)

    async def _serve(self, request, call, perform):
        self.calls.clear()
        is_post = any(call.method in self._methods(m) for m in ("send", "edit", "delete", "upload"))
        if is_post and self._chance.random() < self._failing:
            status = self._chance.choice((429, 500, 503))
            self.faults[status] += 1
            raise self._fault(status, 1)
        return await super()._serve(request, call, perform)


class CrowdedSlack(Crowded, FakeSlack):
    def _deliver(self, event):
        # Slack picks any of an app's connections.
        self._chance.shuffle(self._sockets)
        super()._deliver(event)


class CrowdedTelegram(Crowded, FakeTelegram):
    pass


class SlowModel(FakeModel):
    def __init__(self, chance, seconds):
        super().__init__()
        self.seconds = seconds
        self.in_flight = 0
        self._chance = chance
        self.on("refiner", "add a class", _add_the_class)

    async def _answer(self, key, body, mode, schema, *more):
        self.asks.clear()
        # The others may be preparations that their caller has given up.
        is_awaited = schema["title"].endswith(("Elements", "Actions"))
        self.in_flight += is_awaited
        try:
            await asyncio.sleep(self._chance.uniform(*self.seconds))
        finally:
            self.in_flight -= is_awaited
        return await super()._answer(key, body, mode, schema, *more)


def _add_the_class(ask):
    return answers.add_class(re.search(r"add a class (\w+)", ask.said)[1])


@dataclass
class Rig:
    slack: CrowdedSlack
    telegram: CrowdedTelegram
    model: SlowModel
    redis: RedisServer | None
    servers: list[Server]
    settings: Settings

    async def start(self):
        for server in self.servers:
            await server.start()
        for server in self.servers:
            await server.ready()

    async def stop(self):
        for server in self.servers:
            if server.process:
                await server.kill()


@contextlib.asynccontextmanager
async def open_rig(
    store, folder, *, seed=1, model_seconds=(0, 0), failing=0.0, pairs=1, **settings
):
    """With Redis, `pairs` of a gateway and a worker. Nothing is started yet."""
    chance = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        slack = await enter(CrowdedSlack(True, chance=chance, failing=failing))
        telegram = await enter(CrowdedTelegram(chance=chance, failing=failing))
        model = await enter(SlowModel(chance, model_seconds))
        redis = await enter(RedisServer(folder)) if store == "redis" else None
        own = {"data_dir": folder / "data", "redis_url": redis.url if redis else ""}
        own |= {"log_level": "info", **settings}
        env = slack.env("") | telegram.env("") | model.env()
        env |= {f"UMLBOT_{name.upper()}": str(value) for name, value in own.items()}
        roles = ["gateway", "worker"] * pairs if redis else ["all"]
        servers = [Server(env | {"UMLBOT_PORT": str(free_port())}, folder, role) for role in roles]
        rig = Rig(slack, telegram, model, redis, servers, Settings(_env_file=None, **own))
        stack.push_async_callback(rig.stop)
        yield rig


class Group:
    """People in a chat of their own, with one diagram."""

    def __init__(self, messenger, name, patience=300, twice=lambda: False):
        self.messenger, self.name, self.chat = messenger, name, messenger.chat_id(name)
        # Who sent each acknowledged message, and how long that took.
        self.acknowledged: list[tuple[str, float]] = []
        self._patience, self._twice = patience, twice
        self._thread = self._review = None

    @property
    def posts(self):
        return [m for m in self.messenger.by_chat[self.chat] if m.author == BOT]

    async def begin(self):
        text, user = f"class {LIBRARY.requirements}", f"{self.name}_ana"
        self._thread = await self.messenger.command(user, text, chat=self.name, **self._how())
        await self._await_acknowledgement(user)

    async def say(self, user, text):
        await self._thread.say(user, text, to=self._review, **self._how())
        await self._await_acknowledgement(user)

    async def press(self, user, label):
        await self._thread.press(user, self._review, label, **self._how())
        await self._await_acknowledgement(user)

    async def see(self, words):
        self._review = await self.messenger.post_in(self.chat, words, self._patience)
        # After a crash there can be two roots. People answer under the one with the review.
        self._thread.root = self.messenger._find(self.chat, self._review.under) or self._thread.root

    def _how(self):
        return {"wait": False, "twice": self._twice()}

    async def _await_acknowledgement(self, user):
        event, sent = self.messenger.events[-1], time.perf_counter()
        async with asyncio.timeout(self._patience):
            await self.messenger.until(lambda: event.acknowledged, timeout=None)
        self.acknowledged.append((user, time.perf_counter() - sent))
