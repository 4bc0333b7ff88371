import asyncio
import os

import psutil
import pytest

from diagram.core.notice import UserError
from pipeline.workers.child import ChildDiedError, ChildFailedError, ChildPool


@pytest.fixture
async def pool():
    children = ChildPool(1, quiet=True)
    yield children
    await children.close()


async def pid_of(pool):
    return await pool.call("os:getpid", timeout=60)


async def test_a_child_stays_warm_through_errors_and_prints(pool):
    pid = await pid_of(pool)
    assert pid != os.getpid()
    await pool.call("builtins:print", "noise", timeout=60)
    with pytest.raises(UserError, match="line 1"):
        await pool.call("diagram.io.files:load_diagram", "{", timeout=60)
    with pytest.raises(ChildFailedError, match="ValueError"):
        await pool.call("builtins:int", "x", timeout=60)
    assert await pid_of(pool) == pid


async def test_a_timeout_or_a_cancel_kills_the_child(pool):
    pid = await pid_of(pool)
    with pytest.raises(TimeoutError):
        await pool.call("time:sleep", 600, timeout=0.05)
    assert not psutil.pid_exists(pid)
    pid = await pid_of(pool)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(pool.call("time:sleep", 600, timeout=None), 0.05)
    assert not psutil.pid_exists(pid)


async def test_a_dead_child_is_reported_and_replaced(pool):
    with pytest.raises(ChildDiedError):
        await pool.call("os:_exit", 1, timeout=60)
    assert await pool.call("builtins:abs", -2, timeout=60) == 2
