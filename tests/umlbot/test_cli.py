"""The command line and the Python interface, as processes."""

import asyncio
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

from tests.answers import SCRIPTS, add_class
from tests.fakes.model import API_KEY
from tests.fakes.modes import open_messenger

LIBRARY = SCRIPTS["class"]
LEAST = {
    "version": 1,
    "type": "class",
    "classes": [{"name": "Loan", "attributes": [{"name": "dueDate"}]}, {"name": "Book"}],
    "relations": [{"kind": "association", "source": "Loan", "target": "Book"}],
}


@dataclass
class Done:
    code: int
    out: str
    err: str


@pytest.fixture
def python(tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def run(*arguments, stdin="", **variables):
        env = os.environ | model.env() | {"UMLBOT_DATA_DIR": "data"} | variables
        done = await asyncio.to_thread(
            subprocess.run,
            [sys.executable, *arguments],
            input=stdin,
            capture_output=True,
            text=True,
            env=env,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Done(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def umlbot(python):
    return lambda *arguments, **more: python("-m", "umlbot", *arguments, **more)


def written(folder="out"):
    return sorted(path.name for path in Path(folder).iterdir())


async def test_help_imports_no_model_library(python):
    done = await python("-X", "importtime", "-m", "umlbot", "--help")
    assert all(name in done.out for name in ("serve", "chat", "draw", "render", "doctor"))
    assert "typer" in done.err
    for library in ("langchain", "langgraph", "openai", "anthropic", "mistralrs", "huggingface"):
        assert library not in done.err


@pytest.mark.slow
async def test_draw_runs_the_whole_pipeline_on_files_and_text(umlbot, model):
    Path("a.txt").write_text(LIBRARY.requirements, encoding="utf-16")
    done = await umlbot(
        "draw", "a.txt", "--text", "Büchér.", "--type", "classdiagram", "--out", "out"
    )
    assert (done.code, done.out.split()) == (
        0,
        [f"out/diagram.{e}" for e in ("png", "uxf", "json")],
    )
    assert "Finding the elements" in done.err
    assert "Model: openai:scripted" in done.err
    assert model.asks[0].part("requirements") == f"Büchér.\n\n{LIBRARY.requirements}"
    assert len(json.loads(Path("out/diagram.json").read_text())["relations"]) == 4

    await umlbot("draw", "--text", LIBRARY.requirements, "--format", "SVG,puml", "--out", "other")
    assert written("other") == ["diagram.puml", "diagram.svg"]


@pytest.mark.parametrize(
    ("arguments", "variables", "code", "message"),
    [
        ("draw --out out", {}, 2, "name a FILE"),
        ("draw --text x --type pie --out out", {}, 2, "none of the types"),
        ("render a.json --format gif --out out", {}, 2, "png, uxf"),
        ("draw --text= --out out", {}, 1, "What should the diagram show?"),
        ("draw gone.txt --out out", {}, 1, "gone.txt cannot be read"),
        ("draw --text x --out /dev/null/out", {}, 1, "Cannot write"),
        ("draw --text x --out out", {"OPENAI_API_KEY": "sk-bad"}, 1, "check OPENAI_API_KEY"),
        ("draw --text x --out out", {"UMLBOT_PORT": "x"}, 1, "UMLBOT_PORT"),
        ("serve", {}, 1, "No messenger has credentials"),
        ("prompts export nobody", {}, 1, "no prompt nobody"),
    ],
)
@pytest.mark.slow
async def test_failures_and_usage_errors(umlbot, arguments, variables, code, message):
    done = await umlbot(*arguments.split(), **variables)
    assert (done.code, done.out) == (code, "")
    assert message in done.err


@pytest.mark.slow
async def test_serve_asks_for_a_choice_of_model(umlbot):
    async with open_messenger("telegram-private") as telegram:
        unset = dict.fromkeys(("UMLBOT_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL"), "")
        done = await umlbot("serve", **telegram.env(""), **unset)
    assert done.code == 1
    assert "UMLBOT_MODEL=local" in done.err


async def test_render_numbers_equal_stems_spares_its_inputs_and_goes_on(umlbot, model):
    Path("out").mkdir()
    Path("out/a.json").write_text(json.dumps(LEAST))
    Path("a.puml").write_text("@startuml\nclass A\n@enduml\n@startuml\nA -> B : hi\n@enduml\n")
    Path("bad.json").write_text(json.dumps(LEAST | {"classes": [{"name": "Loan"}]}))
    done = await umlbot("render", "bad.json", "out/a.json", "a.puml", "--out", "out")
    assert done.code == 1
    assert "bad.json: " in done.err
    assert "Book" in done.err
    assert json.loads(Path("out/a.json").read_text()) == LEAST
    assert len(set(done.out.split())) == 9
    assert {"a.png", "a-2.png", "a-3.png", "a.uxf"} <= set(written())
    assert not model.asks


@pytest.mark.slow
async def test_render_scales_and_takes_what_it_wrote(umlbot):
    Path("a.json").write_text(json.dumps(LEAST))
    await umlbot("render", "a.json", "--out", "out")
    await umlbot("render", "out/a.json", "--out", "again")
    assert Path("again/a.png").read_bytes() == Path("out/a.png").read_bytes()
    await umlbot("render", "a.json", "--scale", "1", "--format", "png", "--out", "small")
    assert Image.open("small/a.png").width * 2 == Image.open("out/a.png").width


@pytest.mark.slow
async def test_a_piped_block_of_source_is_one_message(umlbot):
    lines = "@startuml\nclass Hive\nclass Bee\n@enduml\nrename Bee to Drone\n"
    done = await umlbot("chat", "--out", "out", stdin=lines)
    assert done.code == 0 and "Bee → Drone" in done.out


async def test_a_batch_is_written_in_its_order_though_one_file_fails(umlbot):
    names = [f"d{number}.puml" for number in range(9)]
    for number, name in enumerate(names[1:]):
        Path(name).write_text(f"class C{number}")
    done = await umlbot("render", *names, "--out", "out", "--format", "json")
    assert done.code == 1 and "d0.puml" in done.err
    assert done.out.split() == [f"out/d{number}.json" for number in range(1, 9)]


async def test_chat_reads_piped_lines_one_per_turn_and_goes_on_next_time(umlbot):
    lines = f"/uml classdiagram {LIBRARY.requirements}\n{LIBRARY.feedback}\nok\n"
    done = await umlbot("chat", "--out", "out", stdin=lines, PYTHONIOENCODING="ascii")
    assert done.code == 0
    assert done.out.index("+ Copy") < done.out.index("Step 2 of 3")
    assert "Finding the elements" not in done.out

    Path("out/library.uxf").write_text("tidied in UMLet")
    done = await umlbot("chat", "--out", "out", stdin="ok\nok\n")
    assert "Going on with “Library”, v3" in done.err
    assert "Saved as v3" in done.out
    assert Path("out/library.uxf").read_text() == "tidied in UMLet"
    assert "Copy" in Path("out/library-2.uxf").read_text()


@pytest.mark.slow
async def test_at_a_keyboard_a_paste_is_one_message_and_cancel_is_heard(model, tmp_path):
    keyboard, their_end = os.openpty()
    stall = model.stall("analyst")
    chat = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "umlbot", "chat"),
        stdin=their_end,
        stdout=subprocess.PIPE,
        cwd=tmp_path,
        env=os.environ | model.env() | {"UMLBOT_DATA_DIR": "data"},
    )
    os.write(keyboard, b"/class A library.\nIt lends books.\n")
    await stall.reached.wait()
    assert model.asks[0].part("requirements") == "A library.\nIt lends books."
    os.write(keyboard, b"cancel\n")
    await chat.stdout.readuntil(b"Stopped by")
    os.write(keyboard, b"exit\n")
    assert await chat.wait() == 0
    os.close(keyboard)
    os.close(their_end)


@pytest.mark.slow
async def test_the_demo_approves_by_itself_with_no_terminal(umlbot):
    done = await umlbot("demo")
    assert done.code == 0
    assert done.out.startswith("out/bike-rental.png")
    assert "Saved as v2" in done.out
    assert {"library.png", "library.uxf"} <= set(written())
    assert (await umlbot("demo", OPENAI_API_KEY="sk-bad")).code == 1


@pytest.mark.parametrize("mode", ["slack-socket", "telegram-group"])
@pytest.mark.slow
async def test_doctor_checks_each_part_and_says_how_to_mend_it(umlbot, mode):
    async with open_messenger(mode) as messenger:
        env = messenger.env("")
        healthy = await umlbot("doctor", **env)
        token = next(name for name in env if name.endswith("BOT_TOKEN"))
        sick = await umlbot("doctor", **env | {token: env[token] + "x", "OPENAI_API_KEY": "sk-bad"})
    assert healthy.code == 0, healthy.out
    for subject in ("Model", "Store", "Graphviz", "Fonts", messenger.platform.title()):
        assert f"ok       {subject}" in healthy.out
    assert sick.code == 1
    assert token in sick.out
    assert "OPENAI_API_KEY" in sick.out
    assert not any(secret in healthy.out + sick.out for secret in (env[token], API_KEY, "sk-bad"))


@pytest.mark.slow
async def test_prompt_files_are_exported_and_reset_without_losing_an_edit(umlbot):
    await umlbot("prompts", "export")
    Path(".uml-prompts/tutor.md").write_text("Mine.")
    await umlbot("prompts", "export", "tutor")
    await umlbot("prompts", "reset")
    assert written(".uml-prompts") == ["tutor.md.bak"]
    assert Path(".uml-prompts/tutor.md.bak").read_text() == "Mine."


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.slow
async def test_the_python_interface(python, model, provider):
    script = f"""
import umlbot
for _ in range(2):
    result = umlbot.draw({LIBRARY.requirements!r}, type="class", formats=["json"])
(again,) = umlbot.render(result.files["json"].decode(), formats=["svg", "mmd"])
print(list(result.files), list(again.files))
try:
    umlbot.render("no diagram")
except umlbot.UmlbotError:
    print("refused")
"""
    anthropic = {"ANTHROPIC_API_KEY": API_KEY, "ANTHROPIC_BASE_URL": model.url}
    done = await python("-c", script, UMLBOT_MODEL=f"{provider}:scripted", **anthropic)
    assert (done.out, done.err) == ("['json'] ['svg', 'mmd']\nrefused\n", "")
    assert len(model.asks) == 4


async def test_update_as_a_step_in_ci(python, model):
    async def umlbot(line):
        return await python("-m", "umlbot", *line.split())

    Path("src").mkdir()
    Path("src/a.py").write_text("open('ran', 'w')\nclass Ship: ...\nclass Raft(Ship): ...")
    assert (await umlbot("draw src --out docs")).code == 0
    assert (await umlbot("update docs/diagram.json src --check")).code == 0
    Path("src/a.py").write_text("class Ship: ...\nclass Dock: ...")
    Path("docs/diagram.html").write_text("Mine")
    before = {path.name: path.read_bytes() for path in Path("docs").iterdir()}
    check = await umlbot("update docs/diagram.json src --check")
    assert check.code == 1 and "+ Dock" in check.out and "− Raft" in check.out
    assert "Not every SOURCE" in (await umlbot("update docs/diagram.json src absent")).err
    assert (await umlbot("update docs/diagram.json src --out new")).code == 0
    assert {path.name: path.read_bytes() for path in Path("docs").iterdir()} == before
    assert Path("new/diagram-changes.png").exists()
    await umlbot("update docs/diagram.json src")
    rewritten = {n for n, content in before.items() if Path("docs", n).read_bytes() != content}
    assert rewritten == {"diagram.json", "diagram.png"} and not (model.asks or Path("ran").exists())
    assert (await umlbot("update docs/diagram.json src --check")).code == 0


@pytest.mark.slow
async def test_update_follows_a_documents_revision(python, model):
    async def umlbot(line):
        return await python("-m", "umlbot", *line.split())

    text = SCRIPTS["class"].requirements
    Path("spec.txt").write_text(f"{text} It opens at nine.")
    assert (await umlbot("draw spec.txt --type class --out docs")).code == 0
    assert (await umlbot("update docs/diagram.json spec.txt --check")).code == 0
    Path("spec.txt").write_text(f"{text} Every book stands on a shelf.")
    model.asks.clear()
    check = await umlbot("update docs/diagram.json spec.txt --check")
    assert check.code == 1 and "Removed: “It opens at nine.”" in check.out and not model.asks
    model.next("refiner", add_class("Shelf"))
    assert "+ Shelf" in (await umlbot("update docs/diagram.json spec.txt")).out
    assert (await umlbot("update docs/diagram.json spec.txt --check")).code == 0
    Path("other.txt").write_text("A ship lies in a dock. A dock has a crane.")
    assert "is no revision" in (await umlbot("update docs/diagram.json other.txt")).err
