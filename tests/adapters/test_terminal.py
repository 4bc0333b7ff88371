"""What a typed line means: files and buttons."""

import io
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from adapters.channel import DownloadError
from adapters.messages import Button, Person
from adapters.terminal.attachments import read, take_attachments
from adapters.terminal.channel import PLACE, TerminalChannel
from tests.adapters.rig import BUTTONS, post


@pytest.fixture
def here(tmp_path, monkeypatch):
    for name in ("spec.pdf", "my notes.md", "src/a.py", "orders/b.py", "Makefile"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("12345")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("line", "text", "names"),
    [
        ("class spec.pdf", "class", ["spec.pdf"]),
        ("spec.pdf", "", ["spec.pdf"]),
        ("class @spec.pdf @src @Makefile", "class", ["spec.pdf", "src", "Makefile"]),
        ("class src/ ./orders ~/spec.pdf", "class", ["src", "orders", "spec.pdf"]),
        ("class 'HERE/my notes.md' ", "class", ["my notes.md"]),
        (r"class HERE/my\ notes.md", "class", ["my notes.md"]),
        ("'HERE/my notes.md' only the loans", "only the loans", ["my notes.md"]),
        ("/uml class @spec.pdf only the loans", "/uml class spec.pdf only the loans", ["spec.pdf"]),
        (
            'use @"my notes.md" and @spec.pdf, briefly',
            "use my notes.md and spec.pdf, briefly",
            ["my notes.md", "spec.pdf"],
        ),
        ("class src/a.py orders/b.py", "class", ["a.py", "b.py"]),
        ("add what is in spec.pdf", "add what is in", ["spec.pdf"]),
        ("draw spec.pdf.", "draw", ["spec.pdf"]),
        ("class @typo.pdf ./typo.md", "class", ["typo.pdf", "typo.md"]),
        ("class typo.pdf", "class", ["typo.pdf"]),
    ],
)
def test_paths_are_attached(here, line, text, names):
    rest, attachments = take_attachments(line.replace("HERE", str(here)))
    assert (rest, [a.name for a in attachments]) == (text, names)
    assert [a.is_folder for a in attachments] == [name in ("src", "orders") for name in names]


@pytest.mark.parametrize(
    "line",
    [
        "customers place orders",
        "spec.pdf is stored by the Archive",
        "the client calls /api/orders",
        "the user is sent to /home",
        "it is written in Node.js",
        "the printer makes report.pdf",
        "remove Order.id",
        "the server reads src/a.py",
        "the server keeps them in ./orders.",
        "mail ana@example.org or @ben",
        "@startuml",
        "and so on ...",
        "pasted text\n@spec.pdf",
        "~nobody-at-all/a.md " + "x" * 5000 + ".md",
    ],
    ids=lambda line: line[:30],
)
def test_words_stay_words(here, line):
    assert take_attachments(line) == (line, ())


@given(st.text("@\"'\\ .~\0é:xq"))
def test_any_line_can_be_read(line):
    text, attachments = take_attachments(line)
    assert attachments or text == line.strip()


def test_what_cannot_be_read_has_a_cause(here):
    os.mkfifo(here / "pipe")
    causes = []
    for attachment in take_attachments("@spec.pdf @typo.pdf @pipe")[1]:
        with pytest.raises(DownloadError) as caught:
            read(attachment, 4)
        causes.append(caught.value.cause)
    assert causes == ["too_large", "gone", "no_access"]
    assert read(take_attachments("spec.pdf")[1][0], 5).content == b"12345"


async def test_a_button_can_be_typed_until_it_is_settled_or_a_command_follows(here):
    screen = Console(file=io.StringIO())
    channel = TerminalChannel(here, Person(id="terminal"), screen, screen)
    await channel.send(PLACE, post("Areas", ((Button(label="Loans", value="area"),),)))
    review = await channel.send(PLACE, post("Review", BUTTONS))
    assert [channel.incoming(line).text for line in ("loans", "change")] == ["area", "no:1"]
    channel.incoming("/uml help")
    assert [channel.incoming(line).text for line in ("loans", "change")] == ["loans", "no:1"]
    await channel.edit(PLACE, review.message_id, post("Approved"))
    assert channel.incoming("change").kind == "text"
