import ast
import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from bot.locale.wording import Wording, catalogue
from diagram.core.notice import Notice

ROOT = Path(__file__).parents[2]


def placeholders(template):
    return set(re.findall(r"\{(\w+)\}", template))


def notice_templates():
    for package in ("diagram", "render", "pipeline", "bot", "umlbot"):
        for file in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Notice":
                    where = f"{file}:{node.lineno}"
                    assert isinstance(node.args[0], ast.Constant), f"{where} is no literal"
                    yield node.args[0].value


def test_german_has_every_sentence_with_the_same_values():
    english, german = catalogue("en"), catalogue("de")
    assert {key: placeholders(text) for key, text in german.items()} == {
        key: placeholders(text) for key, text in english.items()
    }


def test_every_notice_with_words_has_a_translation_and_no_other():
    german = catalogue("notices.de")
    worded = {t for t in notice_templates() if re.search("[a-z]{2}", re.sub(r"\{\w+\}", "", t))}
    assert german.keys() == worded
    assert all(placeholders(text) == placeholders(key) for key, text in german.items())


def test_a_notice_inside_a_sentence_is_translated():
    said = Wording("de").plain("prompts.refused", name="x", cause=Notice("It has no instructions."))
    assert said.endswith("Er enthält keine Anweisungen.")


@given(st.text(st.sampled_from("*`{}name<>&\n"), min_size=1))
def test_a_value_is_never_markup(name):
    spans = Wording("en").text("requester_forgets", name=name)
    assert spans[1].text == name
    assert {span.style for span in spans} == {"plain"}
