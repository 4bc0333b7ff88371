import asyncio
from unittest.mock import AsyncMock, Mock

from bot.turn.status import Status


async def test_work_that_ends_at_once_gets_no_status_message():
    channel = AsyncMock()
    status = Status(AsyncMock(), channel, Mock(), Mock(), left_over="", pace=AsyncMock())
    status.show("refiner")
    await asyncio.sleep(0)
    assert not await status.close()
    assert not channel.mock_calls
