"""`umlbot serve` as a real process."""

import asyncio
import contextlib
import os
import sys

import httpx


class Server:
    def __init__(self, env, folder, role="all", program=("-m", "umlbot")):
        self.env, self.folder, self.role = env, folder, role
        self._program = program
        self.process = None

    async def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, *self._program, "serve", "--role", self.role),
                env=os.environ | {"UMLBOT_LOG_LEVEL": "debug"} | self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )

    async def get(self, path):
        async with httpx.AsyncClient(trust_env=False, timeout=60) as client:
            return await client.get(f"http://127.0.0.1:{self.env['UMLBOT_PORT']}{path}")

    async def ready(self):
        while True:
            assert self.process.returncode is None, self.log[-3000:]
            with contextlib.suppress(httpx.TransportError):
                if (await self.get("/readyz")).status_code == 200:
                    return
            await asyncio.sleep(0.2)

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def crash(self, obstacle):
        """Kills the server while `obstacle`, a stall or a hold, keeps it at one point."""
        reached = obstacle.reached() if callable(obstacle.reached) else obstacle.reached.wait()
        await asyncio.wait_for(reached, 60)
        await self.kill()
        obstacle.release()
        await self.start()

    @property
    def log(self):
        return (self.folder / "log").read_text()
