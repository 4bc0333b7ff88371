"""UML's notation where a bare name or guard was expected."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.base import View
from diagram.io.files import dump_diagram, load_diagram
from diagram.types.classes.model import Attribute, Method, Parameter
from diagram.types.classes.notation import method_text
from tests.diagram.helpers import edited, loaded, op

TOTAL = Method(
    name="total",
    parameters=[Parameter(name="tax", type="Map<a, b>"), Parameter(name="day")],
    return_type="Money",
    visibility="public",
)
NOTATION = st.text("a[](),: +", min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("written", "method"),
    [
        ("pay()", Method(name="pay")),
        ("pay(", Method(name="pay(")),
        ("+total(tax: Map<a, b>, day): Money", TOTAL),
        ({"name": "run()", "return_type": "int"}, Method(name="run", return_type="int")),
        ({"name": "pay(amount)"}, Method(name="pay", parameters=[Parameter(name="amount")])),
    ],
)
def test_a_signature_is_taken_apart_in_files_and_in_edits(written, method):
    assert loaded("class", classes=[{"name": "A", "methods": [written]}]).classes[0].methods == [
        method
    ]
    added = edited(loaded("class"), op("add_class", name="A", methods=[written]))
    assert added.classes[0].methods == [method]


def test_a_method_may_be_renamed_with_its_signature():
    old = loaded("class", classes=[{"name": "A", "methods": ["pay(): int"]}])
    new = edited(old, op("change_member", owner="A", member="pay", field="name", value="owe(sum)"))
    assert method_text(new.classes[0].methods[0], View()) == "owe(sum): int"


def test_an_attribute_is_taken_apart():
    diagram = loaded("class", classes=[{"name": "A", "attributes": ["-id : int = 1", "a::b"]}])
    assert diagram.classes[0].attributes == [
        Attribute(name="id", type="int", default="1", visibility="private"),
        Attribute(name="a::b"),
    ]


@pytest.mark.parametrize(
    ("written", "guard"),
    [("[yes]", "yes"), ("[a[0] > 1]", "a[0] > 1"), ("[a] or [b]", "[a] or [b]")],
)
def test_a_guard_loses_its_brackets(written, guard):
    lines = [{"source": "A", "target": "A", "guard": written}]
    fragment = {"step": "fragment", "operator": "opt", "operands": [{"guard": written}]}
    activity = loaded("activity", nodes=["A"], flows=lines)
    assert activity.flows[0].guard == guard
    assert loaded("state", states=["A"], transitions=lines).transitions[0].guard == guard
    assert loaded("sequence", steps=[fragment]).steps[0].operands[0].guard == guard
    assert edited(activity, op("rename", target="#A → A", name=written)) == activity


@given(NOTATION)
def test_text_that_looks_like_notation_survives_dump_and_load(text):
    classes = loaded("class", classes=["A"])
    classes.classes[0].attributes = [Attribute(name=text)]
    classes.classes[0].methods = [Method(name=text), Method(name=text, parameters=[text])]
    activity = loaded("activity", nodes=["A"], flows=[{"source": "A", "target": "A"}])
    for guard in (text, f"[{text}]"):
        activity.flows[0].guard = guard
        assert load_diagram(dump_diagram(activity)).diagram == activity
    assert load_diagram(dump_diagram(classes)).diagram == classes
