"""What the configured model makes of first requests and of freely worded edits.

    python -m benchmarks.small_model requests|edits OUT [--half tuning] [--only REGEX]

The cases are model-labelled, by a model that saw no code. Tune on the half called "tuning" only.
Where the bot asks for the type, the case's first is the answer, and the output says so.
OUT gets the pictures, and keeps each answer with its time, so a second run asks only what changed.
Exits with 1 below the target.
"""

import argparse
import asyncio
import json
import re
import sys
import time
from contextlib import aclosing
from pathlib import Path
from statistics import median

from benchmarks.small_model.judging import faults_of_draft, faults_of_edit
from bot.config.models import Models
from bot.config.settings import load_settings
from diagram.core.notice import UserError
from diagram.diff import changes
from pipeline.agents.intent import TypeUnclearError
from pipeline.agents.refiner import refine
from pipeline.drafting.brief import Brief
from pipeline.graph import advance
from pipeline.llm.asking import Asker
from pipeline.state import Approve, State, Tools
from render.formats.source import read_source
from umlbot.evaluation.running import DiskCache
from umlbot.rendering import open_drawer


async def drafted(case, tools, clock, out):
    """The faults, and the seconds to the first review."""
    try:
        state = await advance(State(Brief(case["text"])), tools)
    except TypeUnclearError:
        print(f"asked        {case['id']}")
        state = await advance(State(Brief(case["text"]), type=case["types"][0]), tools)
    seconds = clock()
    if state.diagram is None:
        return ["no diagram"], seconds
    state = await advance(state, tools, Approve(finish=True))
    (out / f"{case['id']}.png").write_bytes(state.rendered.files["png"])
    return faults_of_draft(case, state.diagram), seconds


async def edited(case, tools, clock, out):
    before, wanted = (read_source(case[name])[0].diagram for name in ("before", "after"))
    got = (await refine(tools.asker, before, case["text"], Brief(""))).diagram
    did = "; ".join(map(str, changes(before, got))) or "changed nothing"
    return [did] * bool(faults_of_edit(before, wanted, got)), clock()


PARTS = {"requests": (drafted, 0.85), "edits": (edited, 0.75)}


async def run(part, cases, out):
    settings, (work, target), right, times = load_settings(), PARTS[part], 0, []
    async with aclosing(Models(settings)) as models, open_drawer(settings) as drawer:
        await drawer.warm_up()
        for case in cases:
            cache, started = DiskCache(out / "cache"), time.monotonic()
            tools = Tools(Asker(models.for_roles(), cache=cache), drawer, ("png",), can_ask=True)

            def clock(cache=cache, started=started):
                return time.monotonic() - started + cache.seconds_spared

            try:
                faults, seconds = await work(case, tools, clock, out)
            except UserError as error:
                faults, seconds = [str(error)], clock()
            right += not faults
            times.append(seconds)
            verdict = "WRONG" if faults else "right"
            print(f"{verdict} {seconds:3.0f} s  {case['id']:20}{'; '.join(faults)}", flush=True)
        name = models.for_roles()["diagram"].name
    print(f"{name}: {right} of {len(cases)}; median {median(times):.0f} s, most {max(times):.0f} s")
    return right >= target * len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("out", type=Path)
    parser.add_argument("--half", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--only", default="", help="of the cases' ids")
    options = parser.parse_args()
    lines = Path(__file__).with_name(f"{options.part}.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["half"] == options.half]
    cases = [case for case in cases if re.search(options.only, case["id"])]
    options.out.mkdir(parents=True, exist_ok=True)
    sys.exit(not asyncio.run(run(options.part, cases, options.out)))


if __name__ == "__main__":
    main()
