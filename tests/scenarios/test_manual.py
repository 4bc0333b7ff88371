"""The manual's examples, run as they are written, and its links."""

import asyncio
import re
import sys
import textwrap
from pathlib import Path

import pytest

from bot.commands.table import COMMANDS
from bot.config.settings import load_settings
from diagram.io.files import load_diagram
from pipeline.templates.library import load_library
from tests.answers import add_class

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.S | re.M
    )


def messages(example):
    """Indented lines belong to the message above them."""
    found = re.findall(r"^(\S.*\n)((?: .*\n)*)", example, re.M)
    return [(first + textwrap.dedent(rest)).strip() for first, rest in found]


# For each of the guide's examples, what each of its messages must be answered with.
ANSWERS = [
    ["Step 1 of 3", "+ Copy", "Step 2 of 3", "Saved as v3"],
    ["Step 1 of 3", "Book → Title", "red", "− Student", "went back to v3"],
    ["Step 1 of 3", "Saved as v2", "Step 1 of 3", "2. ", "Saved as v2", "loan-excerpt.png"],
    [
        *("Step 1 of 3", "Saved as v2", "− Student", "History", "From v1 to v2", "went back to v2"),
        *("v5", "library.svg library.puml", "A loan has a due date", "Requirements that the"),
    ],
    ["Rows read: 2"],
    ["Step 3 of 3", "Book → Title"],
    [".svg", "v2"],
    ["Check ·"],
]


@pytest.mark.parametrize(
    ("example", "answers"),
    list(zip(blocks("guide.md", "chat"), ANSWERS, strict=True)),
    ids=range(len(ANSWERS)),
)
async def test_the_guides_conversations(team, example, answers):
    team.model.on("refiner", "several copies", add_class("Copy"))
    await team.restart(roles__validation__small="true")
    first, *replies = messages(example)
    talk = await team.command(first.removeprefix("/uml "))
    for reply, expected in zip([None, *replies], answers, strict=True):
        if reply:
            await talk.say(reply)
        assert expected in f"{talk.answer} {' '.join(talk.files)}", reply


@pytest.mark.slow
@pytest.mark.on("terminal")
async def test_the_examples_for_python_and_the_shell(team):
    await team.stop()
    (program,), (line,) = (blocks("reference/command-line.md", name) for name in ("python", "sh"))
    line = line.replace("umlbot chat", f"{sys.executable} -m umlbot chat")
    team.model.on("refiner", "price", add_class("Price"))
    for command, expected in (
        ((sys.executable, "-c", program), b"<svg"),
        (("sh", "-c", line), b"Saved"),
    ):
        process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        assert expected in (await process.communicate())[0]
        assert process.returncode == 0


def test_the_examples_of_files(tmp_path):
    (diagram,), (template,) = (
        blocks("reference/diagram-json.md", "json"),
        blocks("reference/feedback.md", "yaml"),
    )
    assert not load_diagram(diagram).warnings
    (tmp_path / "returns.yaml").write_text(template, "utf-8")
    assert "returns" in load_library(tmp_path).in_language("en")


def test_the_example_of_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("umlbot.yaml").write_text(*blocks("reference/settings.md", "yaml"), "utf-8")
    assert load_settings().defaults.language == "de"


def test_the_guide_names_every_command():
    guide = (ROOT / "docs/guide.md").read_text("utf-8")
    assert [name for name in COMMANDS if not re.search(rf"(`|^|/uml ){name}\b", guide, re.M)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
            ], link
