import subprocess
import sys

import umlbot
from tests.pipeline.sources.helpers import image, words_in

NOTES = """# Notes

```mermaid
pie title Pets
  "Dogs" : many
```

```dot
digraph { Order -> Ship }
```
"""


def render(folder, *arguments):
    command = [sys.executable, "-m", "umlbot", "render", *arguments, "--out", "out"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_each_file_gets_as_many_default_formats_as_it_allows(tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    (tmp_path / "flow.mmd").write_text("flowchart TD\n  a[Pay] --> b[Ship]")
    done = render(tmp_path, "notes.md", "flow.mmd")
    written = {file.name for file in (tmp_path / "out").iterdir()}
    assert written == {"notes.png", "flow.png", "flow.uxf", "flow.json"}
    assert done.returncode == 1 and "notes.md: merman cannot read line 5" in done.stderr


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
