import math
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from render.graph_layout import lay_out
from tests.render.drawing_helpers import SAMPLES, file_of, sample, sequence_diagrams
from tests.strategies import DIAGRAMS, examples


class Cells:
    def __init__(self, diagram):
        self.all = list(ElementTree.fromstring(file_of(diagram, "drawio")).iter("mxCell"))
        # The first is wrapped in an element that has its id and our diagram.
        self.by_id = {cell.get("id", "0"): cell for cell in self.all}
        self.by_text = {cell.get("value"): cell for cell in self.all}
        self.edges = [cell for cell in self.all if cell.get("edge")]

    def box(self, cell):
        """In the diagram's coordinates."""
        if cell.get("id") == "1":
            return 0, 0, 0, 0
        x, y, w, h = (float(cell[0].get(key)) for key in ("x", "y", "width", "height"))
        left, top, _, _ = self.box(self.by_id[cell.get("parent")])
        return left + x, top + y, w, h


def style(cell):
    return dict(entry.partition("=")[::2] for entry in cell.get("style").split(";"))


@examples(40)
@given(st.one_of(sequence_diagrams(), *DIAGRAMS.values()))
def test_every_edge_is_attached_where_we_draw_it_and_text_stays_text(diagram):
    if not diagram.elements():
        return
    cells = Cells(diagram)
    assert len(cells.by_id) == len(cells.all)
    assert all(cell.get("parent") in cells.by_id for cell in cells.all[1:])
    assert all(style(cell)["html"] == "0" for cell in cells.all[2:])
    for edge in cells.edges:
        for end, port in (("source", "exit"), ("target", "entry")):
            terminal = cells.by_id[edge.get(end)]
            if terminal.get("vertex"):
                x, y, w, h = cells.box(terminal)
                across, down = (float(style(edge)[port + axis]) for axis in "XY")
                point = edge.find(f"mxGeometry/mxPoint[@as='{end}Point']")
                drawn = float(point.get("x")), float(point.get("y"))
                assert math.dist((x + across * w, y + down * h), drawn) < 1


@pytest.mark.parametrize("name", SAMPLES)
def test_names_are_editable_values(name):
    diagram = sample(name)
    values = "\n".join(filter(None, Cells(diagram).by_text))
    hidden = ("initial", "final", "fork", "join")
    shown = [e.name for e in diagram.elements() if getattr(e, "kind", "") not in hidden]
    assert [name for name in shown if name not in values] == []


def test_classes_keep_our_layout_with_members_and_packages_as_children():
    diagram = sample("class")
    cells = Cells(diagram)
    payable = cells.by_text["«interface»\nPayable"]
    id_ = next(c.id for c in diagram.classes if c.name == "Payable")
    assert cells.box(payable) == next(s.box for s in lay_out(diagram, "auto").shapes if s.id == id_)
    assert payable.get("parent") == cells.by_text["Billing"].get("id")
    assert cells.by_text["pay()"].get("parent") == payable.get("id")
    assert style(cells.by_text["count: int = 0"])["fontStyle"] == "4"
    assert cells.by_id[cells.by_text["renter"].get("parent")].get("value") == "rents ▶"


def test_messages_join_lifelines():
    cells = Cells(sample("sequence"))
    ends = [cells.by_id[cells.by_text["open"].get(end)] for end in ("source", "target")]
    assert [(end.get("value"), style(end)["shape"]) for end in ends] == [
        ("App", "umlLifeline"),
        ("Lock", "umlLifeline"),
    ]
