import ast
import re
from pathlib import Path
from typing import get_args

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.preferences import Language
from bot.locale.wording import Wording
from diagram.core.notice import Notice

ROOT = Path(__file__).parents[2]
NOTICES = ("Notice", "Aside")


def placeholders(template):
    return set(re.findall(r"\{(\w+)\}", template))


def notice_templates():
    for package in ("diagram", "render", "pipeline", "bot", "umlbot"):
        for file in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in NOTICES:
                    where = f"{file}:{node.lineno}"
                    assert isinstance(node.args[0], ast.Constant), f"{where} is no literal"
                    yield node.args[0].value


def catalogue(language):
    """Each entry's forms. Fails if an entry stands twice."""
    entries = polib.pofile(str(ROOT / "bot" / "locale" / f"{language}.po"))
    forms = {entry.msgid: [*entry.msgstr_plural.values()] or [entry.msgstr] for entry in entries}
    assert len(forms) == len(entries)
    return forms


@pytest.mark.parametrize("language", get_args(Language)[1:])
def test_a_language_has_every_sentence_with_its_values_and_no_other(language):
    worded = {t for t in notice_templates() if re.search("[a-z]{2}|OK", re.sub(r"\{\w+\}", "", t))}
    english, other = catalogue("en"), catalogue(language)
    assert all(english[text][-1] == text for text in worded & english.keys())
    english |= {text: [text] for text in worded}
    assert {id_: placeholders(forms[-1]) for id_, forms in other.items()} == {
        id_: placeholders(forms[-1]) for id_, forms in english.items()
    }


def test_every_key_that_the_code_names_is_there():
    sources = (
        file.read_text("utf-8")
        for file in (*ROOT.glob("bot/**/*.py"), *ROOT.glob("umlbot/**/*.py"))
    )
    named = re.findall(
        r'(?:wording\.(?:text|plain)|say|whisper|turn\.button)\(\s*"([\w.]+)"', "".join(sources)
    )
    assert "no_diagram_here" in named and set(named) <= catalogue("en").keys()


def test_a_count_chooses_the_form():
    def said(language, count):
        read = Notice("Read {name}: {count} words.", name="a", count=count)
        return Wording(language).notice(read), Wording(language).plain("and_more", count=count)

    assert said("en", 1) == ("Read a: 1 word.", "… and 1 more")
    assert said("en", 2) == ("Read a: 2 words.", "… and 2 more")
    assert said("de", 1) == ("a gelesen: 1 Wort.", "… und 1 weiterer Eintrag")
    assert said("de", 0) == ("a gelesen: 0 Wörter.", "… und 0 weitere")


def test_a_notice_inside_a_sentence_is_translated():
    said = Wording("de").plain("prompts.refused", name="x", cause=Notice("It has no instructions."))
    assert said.endswith("Er enthält keine Anweisungen.")


@given(st.text(st.sampled_from("*`{}name<>&\n"), min_size=1))
def test_a_value_is_never_markup(name):
    spans = Wording("en").text("requester_forgets", name=name)
    assert spans[1].text == name
    assert {span.style for span in spans} == {"plain"}
