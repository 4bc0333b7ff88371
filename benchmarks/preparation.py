"""How long an "ok" waits for step 2, with the next step prepared and without.

    python benchmarks/preparation.py [MODEL_SECONDS READER_SECONDS]

The real service in the terminal, against a scripted model on loopback. Exits 1 unless preparing
brings the wait under a tenth.
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from pytest import MonkeyPatch

from tests.fakes.model import FakeModel
from tests.fakes.terminal import FakeTerminal
from tests.scenarios.team import Team

ROUNDS = 3


class SlowModel(FakeModel):
    def __init__(self, seconds):
        super().__init__()
        self._seconds = seconds

    async def _answer(self, *request):
        await asyncio.sleep(self._seconds)
        return await super()._answer(*request)


async def wait_for_ok(team, reader_seconds):
    """Until the picture and the review have been delivered."""
    talk = await team.library()
    await asyncio.sleep(reader_seconds)
    started = time.perf_counter()
    answer = await talk.say("ok")
    assert "Step 2 of 3" in answer and talk.files, answer
    return time.perf_counter() - started


async def main(model_seconds=5.0, reader_seconds=10.0):
    waits = {}
    with tempfile.TemporaryDirectory() as name, MonkeyPatch.context() as patch:
        patch.chdir(folder := Path(name))
        async with SlowModel(model_seconds) as model, FakeTerminal(folder / "out") as terminal:
            team = Team(terminal, model, folder, patch)
            for prepared in (False, True):
                await team.restart(prepare_next_step=prepared)
                waits[prepared] = median(
                    [await wait_for_ok(team, reader_seconds) for _ in range(ROUNDS)]
                )
            await team.stop()
    ratio = waits[True] / waits[False]
    print(f"Model {model_seconds:g} s, reader {reader_seconds:g} s, median of {ROUNDS}")
    print(f"unprepared {waits[False]:.2f} s, prepared {waits[True]:.2f} s, ratio {ratio:.3f}")
    return int(ratio >= 0.1)


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*map(float, sys.argv[1:]))))
