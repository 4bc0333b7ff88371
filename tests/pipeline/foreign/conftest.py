import pytest

from pipeline.drawer import Drawer, DrawingLimits
from tests.fakes.kroki import FakeKroki
from tests.pipeline.foreign.helpers import configured


@pytest.fixture(scope="session")
async def drawer():
    drawer = Drawer(DrawingLimits(seconds=120), "auto", 1)
    yield drawer
    await drawer.close()


@pytest.fixture
async def renderer_with(drawer):
    made = []

    def make(**settings):
        made.append(configured(drawer, **settings))
        return made[-1]

    yield make
    for renderer in made:
        await renderer.engines.close()


@pytest.fixture
def renderer(renderer_with):
    return renderer_with()


@pytest.fixture
async def kroki():
    async with FakeKroki() as server:
        yield server
