"""The example in the manual, installed as a package would be."""

import os
import re
import tomllib
from pathlib import Path

import pytest

from pipeline.drawer import Drawer, DrawingLimits
from pipeline.foreign.results import NotDrawnError
from render.engines.finding import Source
from tests.pipeline.foreign.helpers import outcomes, words_in

MANUAL = (Path(__file__).parents[3] / "docs/reference/source.md").read_text("utf-8")
CRASHING = """
class Crashing(Bars):
    examples = {"crash": "x"}
    def svg(self, source, type, theme):
        raise KeyError(source)
"""


@pytest.fixture(scope="module")
async def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plug-in")
    project, code = (re.search(rf"```{k}\n(.*?)```", MANUAL, re.S)[1] for k in ("toml", "python"))
    ((group, entries),) = tomllib.loads(project)["project"]["entry-points"].items()
    entries |= {"crashing": "umlbot_bars:Crashing", "broken": "no_such_module:Engine"}
    (folder / "umlbot_bars.py").write_text(code + CRASHING, "utf-8")
    (record := folder / "umlbot_bars-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: umlbot-bars\nVersion: 1\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    (record / "entry_points.txt").write_text("\n".join(lines))
    drawer = Drawer(DrawingLimits(seconds=120), "auto", 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        await drawer.sources.engines.all()
    yield drawer.sources
    await drawer.close()


async def test_it_is_listed_found_and_drawn(extended):
    info = next(info for info in await extended.engines.types() if info.name == "bars")
    assert (info.engines, info.themes) == (("bars",), ("green",))
    (by_file,) = await extended.find(info.example, name="fruit.bars")
    drawn = await extended.render(
        Source(f"```bars\n{info.example}\n```", theme="green"), ("svg", "png")
    )
    assert by_file.type == drawn.type == drawn.engine == "bars"
    assert words_in(drawn.files["svg"]) == "Apples Pears" and b"#008000" in drawn.files["svg"]


async def test_its_error_has_the_line(extended):
    with pytest.raises(NotDrawnError, match="bars cannot read line 2, “Pears”: Write it as"):
        await extended.render(Source("Apples: 3\nPears", "bars"))


async def test_faulty_plug_ins_harm_only_themselves(extended):
    broken = next(info for info in await extended.engines.all() if info.name == "broken")
    assert not broken.available and "ModuleNotFoundError" in str(broken.how_to_enable)
    seen = []
    for _ in range(4):
        with pytest.raises(NotDrawnError) as caught:
            await extended.render(Source("x", "crash"))
        seen += outcomes(caught.value)
    assert seen == [("crashing", "failed")] * 3 + [("crashing", "skipped")]
    assert (await extended.render(Source("Figs: 1", "bars"))).files
