"""A real `redis-server` on a free port."""

import asyncio
import shutil
import socket

import pytest
from redis.asyncio import Redis
from redis.exceptions import ConnectionError as RedisConnectionError

PASSWORD = "s3cret-of-redis"


class RedisServer:
    """`async with RedisServer(folder) as redis`. Further arguments go to the server."""

    def __init__(self, folder, *options):
        self._program = shutil.which("redis-server") or shutil.which("valkey-server")
        if not self._program:
            pytest.skip("redis-server is missing: sudo apt-get install redis-server")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder = folder / f"redis-{self.port}"
        self.folder.mkdir(parents=True)
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self._options = options

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def start(self):
        self.process = await asyncio.create_subprocess_exec(
            *(self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--logfile", "log"),
            *("--requirepass", PASSWORD, "--save", "", "--appendonly", "yes", *self._options),
            cwd=self.folder,
        )
        while True:
            assert self.process.returncode is None, (self.folder / "log").read_text()
            try:
                await self.command("DBSIZE")
                return
            except RedisConnectionError:
                await asyncio.sleep(0.02)

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def command(self, *words):
        async with Redis.from_url(self.url, protocol=2, retry=None) as client:
            return await client.execute_command(*words)
