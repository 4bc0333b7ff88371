from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.excerpts import excerpt
from diagram.io.files import dump_diagram, load_diagram
from diagram.summary import element_names

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.json"))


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
