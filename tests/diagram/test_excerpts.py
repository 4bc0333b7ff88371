from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.excerpts import excerpt, neighbours
from diagram.io.files import dump_diagram, load_diagram
from diagram.summary import element_names
from diagram.types.gantt.schedule import schedule

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.json"))
ROUTING = ("initial", "final", "merge", "fork", "join", "choice")


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
@given(st.randoms())
def test_an_excerpt_is_a_diagram_with_what_was_chosen_and_nothing_new(sample, random):
    whole = load_diagram(sample.read_text("utf-8")).diagram
    before, names = dump_diagram(whole), element_names(whole)
    chosen = [e.id for e in whole.elements() if e.name in names and random.random() < 0.5]
    part = load_diagram(dump_diagram(excerpt(whole, chosen, "Part"))).diagram
    assert {*chosen} <= {item.id for item in part.items()} <= {item.id for item in whole.items()}
    assert chosen or not element_names(part)
    assert dump_diagram(whole) == before
    if whole.type == "gantt":
        days = [{id_: s.start.date() for id_, s in schedule(d).items()} for d in (part, whole)]
        assert days[0].items() <= days[1].items()
    ends = {getattr(item, end, "") for item in part.items() for end in ("source", "target")}
    assert all(e.id in ends for e in part.elements() if getattr(e, "kind", "") in ROUTING)


@pytest.mark.parametrize("name", ["sequence", "activity", "state", "class"])
def test_an_element_with_its_neighbours_has_lines(name):
    whole = load_diagram(SAMPLES[0].with_name(f"{name}.json").read_text("utf-8")).diagram
    lines = [item for item in whole.items() if getattr(item, "source", "") and item.target]
    ids = {e.id for e in whole.elements() if e.name in element_names(whole)}
    line = next(line for line in lines if {line.source, line.target} <= ids)
    part = excerpt(whole, {line.source} | neighbours(whole, [line.source]), "Part")
    assert line.id in [item.id for item in part.items()]


def test_an_excerpt_of_all_classes_keeps_an_association_of_three():
    whole = load_diagram(SAMPLES[0].with_name("class.json").read_text("utf-8")).diagram
    part = excerpt(whole, [entry.id for entry in whole.classes], "All")
    assert "settles" in [element.name for element in part.elements()]
