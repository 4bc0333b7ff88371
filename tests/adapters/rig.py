"""A real channel between a fake platform and a receiver that only records."""

import asyncio
import io
import socket
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass

import uvicorn
from PIL import Image
from starlette.applications import Starlette

from adapters.messages import Button, Choice, Form, FormField, Post, Span
from adapters.slack.channel import SlackChannel
from adapters.telegram.channel import TelegramChannel
from tests.fakes.messenger import Messenger
from tests.fakes.modes import open_messenger

BUTTONS = ((Button(label="OK", value="ok:1", primary=True), Button(label="Change", value="no:1")),)
FORM = Form(
    title="A title that is longer than Slack allows",
    submit="Draw",
    fields=(
        FormField(
            name="type",
            label="Type",
            choices=(Choice(value="class", label="Class"), Choice(value="state", label="State")),
        ),
        FormField(name="text", label="Description", hint="A few sentences", optional=True),
        FormField(name="files", label="Files", optional=True, takes_files=True),
    ),
)


def post(text, buttons=(), **more):
    return Post(spans=(Span(text=text),), buttons=buttons, **more)


def png(width=300, height=200):
    picture = io.BytesIO()
    Image.new("1", (width, height)).save(picture, "PNG")
    return picture.getvalue()


class Recorder:
    def __init__(self):
        self.received = []
        self.moves = []
        # How many more calls of `receive` fail, as with a full disk.
        self.failures = 0
        self.offered_form = FORM
        self.home_page = post("Your diagrams", BUTTONS)
        self.entered = asyncio.Event()
        self.may_store = asyncio.Event()
        self.may_store.set()

    async def receive(self, incoming):
        self.entered.set()
        await self.may_store.wait()
        if self.failures:
            self.failures -= 1
            raise OSError("No space left on device")
        incoming.model_dump_json()
        self.received.append(incoming)

    async def chat_moved(self, old, new):
        self.moves.append((old.chat, new.chat))

    async def form(self, place, person):
        return self.offered_form

    async def home(self, place, person):
        return self.home_page

    def menu(self, language):
        draw = {"en": "Draw a diagram", "de": "Ein Diagramm zeichnen"}[language]
        return [("uml", draw), ("usecase", draw), ("help", "?")]


def channel_for(env):
    """The API's URL is required here, so that no test can reach the real one."""
    if "SLACK_BOT_TOKEN" in env:
        return SlackChannel(
            env["SLACK_BOT_TOKEN"],
            env.get("SLACK_APP_TOKEN", ""),
            env.get("SLACK_SIGNING_SECRET", ""),
            env["UMLBOT_SLACK_API_URL"],
        )
    return TelegramChannel(
        env["TELEGRAM_BOT_TOKEN"],
        env["UMLBOT_TELEGRAM_API_URL"],
        env.get("UMLBOT_TELEGRAM_WEBHOOK_URL", ""),
        env.get("UMLBOT_TELEGRAM_WEBHOOK_SECRET", ""),
    )


class QuietServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self):
        yield


@dataclass
class Rig:
    fake: Messenger
    recorder: Recorder
    channel: SlackChannel | TelegramChannel
    url: str
    env: dict[str, str]
    listening: asyncio.Task | None = None

    @property
    def received(self):
        return self.recorder.received

    @property
    def last(self):
        return self.received[-1]

    async def start(self):
        await self.channel.connect(self.recorder)
        self.listening = asyncio.create_task(self.channel.listen())

    async def stop(self):
        if self.listening:
            self.listening.cancel()
            with suppress(asyncio.CancelledError):
                await self.listening
        self.listening = None

    async def conversation(self, user="ana", **where):
        """A thread in which the bot has posted buttons: the thread, its place and that post."""
        thread = await self.fake.command(user, "class A shop", **where)
        place = self.last.place
        receipt = await self.channel.send(place, post("Review", BUTTONS))
        if self.fake.platform == "slack":
            place = place.model_copy(update={"thread": receipt.message_id})
        return thread, place, thread.posts[-1]


@asynccontextmanager
async def open_rig(mode, *, started=True, **settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with open_messenger(mode) as fake:
            env = fake.env(url) | settings
            rig = Rig(fake, Recorder(), channel_for(env), url, env)
            app = Starlette(routes=rig.channel.routes())
            server = QuietServer(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
            serving = asyncio.create_task(server.serve([listener])) if app.routes else None
            try:
                if started:
                    await rig.start()
                yield rig
            finally:
                await rig.stop()
                server.should_exit = server.force_exit = True
                if serving:
                    await serving
                await rig.channel.close()
