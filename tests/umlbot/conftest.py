import pytest

from bot.config.settings import Settings
from umlbot.rendering import open_drawer


@pytest.fixture(scope="module")
async def drawer():
    async with open_drawer(Settings(_env_file=None)) as opened:
        yield opened
