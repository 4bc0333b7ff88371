"""Files that once came out wrong. Each has its own check, in `cases.tsv` beside it."""

import csv
import json

from bot.config.settings import load_settings
from render.engines.finding import Source
from umlbot.rendering import open_drawer, render_all

# This one takes seconds, and the table is drafted.
ELSEWHERE = ("mmd-too-long.mmd", "table-outline.csv")


async def test_every_source_case_passes_its_check(shared):
    folder = shared / "data/faults/source"
    rows = (folder / "cases.tsv").read_text("utf-8").splitlines()
    cases = [c for c in csv.DictReader(rows, delimiter="\t") if c["file"] not in ELSEWHERE]
    assert len(cases) >= 28
    async with open_drawer(load_settings()) as drawer:
        for case in cases:
            source = Source((folder / case["file"]).read_text("utf-8"))
            (result,) = await render_all(drawer, source, case["file"], ("svg", "json"), 1)
            drawn = {
                "svg": result.files["svg"].decode(),
                "d": json.loads(result.files.get("json", "{}")),
            }
            assert eval(case["check"] or "'<text' in svg", drawn), case["file"]
