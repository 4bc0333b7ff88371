import json
import os
import subprocess
import sys

import pytest

import umlbot
from tests.pipeline.foreign.helpers import image, words_in

NOTES = """# Notes

```mermaid
pie title Pets
  "Dogs" : many
```

```dot
digraph { Order -> Ship }
```
"""


def render(folder, *arguments, env=None):
    command = [sys.executable, "-m", "umlbot", "render", *arguments, "--out", "out"]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")


@pytest.mark.slow
def test_each_file_gets_as_many_default_formats_as_it_allows(tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    (tmp_path / "flow.mmd").write_text("flowchart TD\n  a[Pay] --> b[Ship]")
    done = render(tmp_path, "notes.md", "flow.mmd")
    written = {file.name for file in (tmp_path / "out").iterdir()}
    assert written == {"notes.png", "flow.png", "flow.uxf", "flow.json"}
    assert done.returncode == 1 and "notes.md: merman cannot read line 5" in done.stderr


@pytest.mark.slow
def test_engine_theme_and_jpeg(tmp_path):
    (tmp_path / "a.txt").write_text("classDiagram\n  Order --> Line")
    done = render(tmp_path, "a.txt", "--engine", "mermaid", "--theme", "dark", "--format", "jpg")
    assert (done.returncode, done.stderr) == (0, "")
    picture = image((tmp_path / "out" / "a.jpeg").read_bytes())
    assert picture.format == "JPEG" and picture.convert("L").getpixel((0, 0)) < 60


def test_the_python_function_records_who_drew(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    again = "```dot\ndigraph { Order -> Ship }\n```"
    first, second = umlbot.render(NOTES + again, formats=["svg"])
    assert (first.engine, first.attempts, first.cached) == ("graphviz", ("graphviz: ok",), False)
    assert first.seconds > 0 and "cannot read line 5" in first.warnings[0]
    assert words_in(second.files["svg"]) == "Order Ship"


def test_a_run_without_a_picture_fails_and_keeps_its_other_files(tmp_path):
    chart = {"type": "architecture", "services": [{"name": "Ships"}]}
    (tmp_path / "map.json").write_text(json.dumps(chart))
    # The drawing processes inherit this, and find that no icon can be drawn.
    (tmp_path / "resvg_py.py").write_text(
        "from diagram.core.notice import Notice, UserError\n"
        "def svg_to_bytes(*_, **__): raise UserError(Notice('It is broken.'))"
    )
    done = render(tmp_path, "map.json", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 1 and "It is broken." in done.stderr and "No picture" in done.stderr
    assert (tmp_path / "out" / "map.json").exists()


@pytest.mark.slow
def test_sixty_entities_give_a_picture(tmp_path, shared):
    assert render(tmp_path, shared / "data/faults/other/er-60.json").returncode == 0
    assert (tmp_path / "out" / "er-60.png").exists()


def test_long_mermaid_is_drawn_and_not_its_error_box():
    source = f"flowchart TD\n  accTitle: {'x' * 50_000}\n  a[Pay] --> b[Ship]\n"
    (drawn,) = umlbot.render(source, formats=["svg"], engine="mermaidx")
    assert b"Ship" in drawn.files["svg"] and b"Maximum text size" not in drawn.files["svg"]
