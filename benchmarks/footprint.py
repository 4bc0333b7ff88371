"""Time and memory of whole commands, with their child processes.

python -m benchmarks.footprint serve            an idle server, after one whole conversation
python -m benchmarks.footprint draw OUT FILE... the pipeline with the configured model
"""

import asyncio
import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.fakes.model import FakeModel
from tests.fakes.modes import open_messenger
from tests.scenarios.team import LIBRARY, environment

SAMPLE_SECONDS = 0.1


def resident_mb(pid):
    total = 0
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total / 1e6


def umlbot(*arguments, **options):
    return asyncio.create_subprocess_exec(sys.executable, "-m", "umlbot", *arguments, **options)


async def serve():
    async with (
        FakeModel() as model,
        open_messenger("slack-socket") as slack,
        open_messenger("telegram-group") as telegram,
    ):
        with tempfile.TemporaryDirectory() as folder:
            env = os.environ | environment(slack, model, Path(folder)) | telegram.env("")
            server = await umlbot("serve", env=env, cwd=folder)
            try:
                threads = [
                    await messenger.command("ana", f"class {LIBRARY.requirements}")
                    for messenger in (slack, telegram)
                ]
                for thread in threads:
                    await thread.wait_for("Step 1 of 3")
                await asyncio.gather(*(thread.say("ana", "finish") for thread in threads))
                for thread in threads:
                    await thread.wait_for("Saved as")
                processes = 1 + len(psutil.Process(server.pid).children())
                print(f"idle serve: {resident_mb(server.pid):.0f} MB in {processes} processes")
            finally:
                server.terminate()
                await server.wait()


async def draw(out, *files):
    for file in map(Path, files):
        folder = Path(out, f"{file.parent.name}-{file.stem}")
        started, peak = time.monotonic(), 0
        process = await umlbot("draw", file, "--type", "class", "--out", folder)
        while process.returncode is None:
            peak = max(peak, resident_mb(process.pid))
            await asyncio.sleep(SAMPLE_SECONDS)
        seconds, characters = time.monotonic() - started, len(file.read_bytes())
        print(
            f"{file}: {characters} bytes, {seconds:.0f} s, peak {peak / 1000:.1f} GB, "
            f"exit {process.returncode}",
            flush=True,
        )


if __name__ == "__main__":
    asyncio.run({"serve": serve, "draw": draw}[sys.argv[1]](*sys.argv[2:]))
