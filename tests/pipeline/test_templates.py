import pytest

from diagram.rules import check
from pipeline.templates.library import load_library

GOOD = "description: Ours\ndiagram: {type: flowchart, nodes: [A, B], flows: [{source: A, target: B, guard: no}]}"  # noqa: E501


def test_every_bundled_template_is_sound_suggested_and_in_both_languages():
    library = load_library()
    english, german = library.in_language("en"), library.in_language("de")
    assert library.faults == ()
    assert {"it-support", "human-resources", "sales"} < english.keys()
    for name, template in english.items():
        assert (template.language, german[name].language) == ("en", "de")
        assert len(template.diagram.items()) == len(german[name].diagram.items())
    for template in library.templates:
        assert check(template.diagram) == []
        assert all(element.suggested for element in template.diagram.elements())


def test_an_operators_template_replaces_ours_in_every_language(tmp_path):
    (tmp_path / "Sales.yml").write_text(GOOD, encoding="utf-8-sig")
    (tmp_path / "notes.txt").write_text("no template")
    library = load_library(tmp_path)
    assert library.faults == ()
    assert library.in_language("de")["sales"].diagram.flows[0].guard == "no"
    assert load_library(tmp_path / "missing") == load_library()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a b.yaml", GOOD, "Name its file with one word"),
        ("a.yaml", "", "Check: description, diagram."),
        ("a.yaml", GOOD + "\nkeyword: x", "Check: keyword."),
        ("a.yaml", GOOD + "\n\t- x", "broken in line 3"),
        ("a.yaml", GOOD.replace("Ours", "Für"), "UTF-8"),
        ("a.yaml", GOOD.replace("target: B", "target: C"), 'nothing has the name or id "C"'),
        ("a.yaml", GOOD.replace("guard", "label"), "flows[0].label is an unknown key"),
        ("a.yaml", GOOD.replace("flowchart", "activity"), "one of the types flowchart, "),
    ],
)
def test_a_broken_file_is_named_with_its_cause_and_the_others_still_work(
    tmp_path, name, content, cause
):
    (tmp_path / name).write_text(content, encoding="latin-1")
    library = load_library(tmp_path)
    [fault] = map(str, library.faults)
    assert fault.startswith(f"The template {name} is left out.")
    assert cause in fault
    assert library.templates == load_library().templates
