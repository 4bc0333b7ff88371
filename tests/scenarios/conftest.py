import contextlib
import copy

import pytest

from bot.config.settings import Settings
from pipeline.intake.documents import ReadingLimits
from pipeline.workers.child import ChildPool
from tests.fakes.modes import MODES, open_messenger
from tests.fakes.terminal import FakeTerminal
from tests.redis_server import RedisServer
from tests.scenarios.team import Team
from umlbot import rendering
from umlbot.service import running

SLOW = pytest.mark.slow
CHANNELS = {
    "everywhere": [*MODES, "terminal"],
    "platforms": ["terminal", "slack-socket", "telegram-group"],
    "messengers": MODES,
    "groups": ["slack-socket", "telegram-group"],
    "slack": ["slack-socket", "slack-http"],
    "telegram": ["telegram-group", "telegram-webhook"],
    "private": ["terminal", "telegram-private"],
}


def pytest_generate_tests(metafunc):
    """`@pytest.mark.on("groups")` picks the channels; a key of CHANNELS or one mode.

    With `redis=True` the first messenger among them also runs on Redis. `make test` takes only the
    first channel, which is in process where the scenario allows, and all of "everywhere".
    """
    if "team" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("on")
        name = marker.args[0] if marker else "platforms"
        modes = CHANNELS.get(name, [name])
        quick = modes if name == "everywhere" else modes[:1]
        cases = [pytest.param(m, False, id=m, marks=[] if m in quick else SLOW) for m in modes]
        if marker and marker.kwargs.get("redis"):
            mode = min(modes, key=lambda mode: mode == "terminal")
            cases.append(pytest.param(mode, True, id=f"{mode}-redis", marks=SLOW))
        metafunc.parametrize(("mode", "on_redis"), cases)


@pytest.fixture
async def store_settings(on_redis, tmp_path):
    if not on_redis:
        yield {}
        return
    async with RedisServer(tmp_path) as redis:
        yield {"redis_url": redis.url}


class RememberingPool(ChildPool):
    """Most scenarios draw the same few diagrams, and drawing is deterministic."""

    def __init__(self, size):
        super().__init__(size, quiet=True, spare=size)
        self._drawn = {}

    async def call(self, function, *arguments, timeout):
        if function != "render.api:render":
            return await super().call(function, *arguments, timeout=timeout)
        key = repr(arguments)
        if key not in self._drawn:
            self._drawn[key] = await super().call(function, *arguments, timeout=timeout)
        return copy.deepcopy(self._drawn[key])


class LastingPool(ChildPool):
    """Reading starts a process for each request, which takes longer than most scenarios."""

    async def close(self):
        pass


@pytest.fixture(scope="session")
async def warm_reader():
    pool = LastingPool(2, quiet=True, memory_mb=ReadingLimits().memory_mb)
    yield pool
    await ChildPool.close(pool)


@pytest.fixture(scope="session")
async def warm_drawer():
    async with rendering.open_drawer(Settings(_env_file=None), RememberingPool(2)) as drawer:
        yield drawer


@pytest.fixture
async def team(
    mode, store_settings, model, tmp_path, monkeypatch, warm_drawer, warm_reader, caplog
):
    def open_drawer(settings):
        """Starting the drawing processes for each test would take most of the suite's time."""
        if settings.drawing_limits != Settings.model_construct().drawing_limits:
            return rendering.open_drawer(settings)
        return contextlib.nullcontext(warm_drawer)

    async def already_warm():
        pass

    monkeypatch.setattr(running, "open_drawer", open_drawer)
    monkeypatch.setattr(warm_drawer, "warm_up", already_warm)
    monkeypatch.setattr("pipeline.intake.child.ChildPool", lambda *_, **__: warm_reader)
    monkeypatch.chdir(tmp_path)
    fake = FakeTerminal(tmp_path / "out") if mode == "terminal" else open_messenger(mode)
    async with fake as messenger:
        team = Team(messenger, model, tmp_path, monkeypatch)
        await team.restart(**store_settings)
        yield team
        await team.stop()
    crashes = [record for record in caplog.get_records("call") if record.exc_info]
    assert not crashes, caplog.handler.format(crashes[0])
