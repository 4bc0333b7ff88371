import pytest

from render.formats.uxf.kept import kept_of
from tests.render.formats.uxf.files import elements, meaning, read, rendered, warnings_of
from tests.render.formats.uxf.labels import LABELS
from tests.render.formats.uxf.scoring import compare

# They end on an ellipse, for which a class diagram has no type. They are kept and listed.
NOT_TYPED = ["Model | dependency | UserInterface…", "UserInterface… | dependency | Controller"]


def text_of(shared, name):
    return (shared / f"data/uxf/{name}.uxf").read_text("utf-8")


def test_at_least_95_percent_of_the_pictured_relations_are_found(shared):
    assert {path.stem for path in (shared / "data/uxf").glob("*.uxf")} == LABELS.keys()
    results = [compare(read(text_of(shared, name)), labels) for name, labels in LABELS.items()]
    missed = [line for lines, _ in results for line in lines]
    total = sum(len(labels.strip().splitlines()) for labels in LABELS.values())
    print(f"{total - len(missed)} of {total} found")
    assert len(missed) <= 0.05 * total
    assert missed == NOT_TYPED
    assert sum(invented for _, invented in results) == 0


@pytest.mark.parametrize("name", LABELS)
def test_a_file_draws_and_loses_no_element(shared, name):
    text = text_of(shared, name)
    diagram = read(text)
    assert diagram.type == name.split("-")[1]
    kept = kept_of(diagram).elements
    assert len(kept) == text.count("<element>")
    assert all(element.id or element.kind in warnings_of(text) for element in kept)
    result = rendered(diagram, "uxf", "png", "svg", "puml", "drawio")
    assert len(result.files) == 5
    assert result.uxf_faults == ()
    assert elements(result.files["uxf"].decode()) == elements(text)
    assert meaning(read(result.files["uxf"].decode())) == meaning(diagram)
