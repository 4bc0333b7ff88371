import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.notice import UserError
from diagram.io.files import dump_diagram, load_diagram
from diagram.limits import check_size
from diagram.rules import check
from diagram.types import DIAGRAM_TYPES
from tests.diagram.helpers import SAMPLES, loaded, sample, texts
from tests.strategies import DIAGRAMS

LEAST = {
    "version": 1,
    "type": "class",
    "classes": [{"name": "Hive"}, {"name": "Bee"}],
    "relations": [{"source": "Hive", "target": "Bee"}],
}


def faults(text):
    with pytest.raises(UserError) as error:
        load_diagram(text if isinstance(text, str) else json.dumps(text))
    return texts(error.value.notices)


@pytest.mark.parametrize("type_", DIAGRAM_TYPES)
def test_the_frozen_samples_of_version_one_load_and_are_written_unchanged(type_):
    text = (SAMPLES / f"{type_}.json").read_text(encoding="utf-8")
    result = load_diagram(text)
    assert result.warnings == ()
    assert dump_diagram(result.diagram) == text
    assert check(result.diagram) == []


@given(st.one_of(list(DIAGRAMS.values())))
def test_dump_then_load_is_the_identity(diagram):
    assert load_diagram(dump_diagram(diagram)).diagram == diagram


def test_the_promised_keys_are_written_and_other_defaults_are_not():
    data = json.loads(dump_diagram(load_diagram(json.dumps(LEAST)).diagram))
    for item in (*data["classes"], *data["relations"]):
        assert item.pop("id")
    assert list(data) == ["version", "type", "classes", "relations"]
    assert data["classes"][0] == {"name": "Hive", "kind": "class", "attributes": [], "literals": []}
    assert data["relations"][0] == {
        "source": "Hive",
        "target": "Bee",
        "kind": "association",
        "source_multiplicity": None,
        "target_multiplicity": None,
        "label": "",
    }
    assert {"actors", "use_cases", "relations"} < json.loads(dump_diagram(loaded("usecase"))).keys()
    assert "participants" in json.loads(dump_diagram(loaded("sequence")))


def test_all_faults_are_named_at_once_with_their_places():
    assert faults(
        {
            "type": "class",
            "title": 7,
            "packages": [{"name": "P", "parent": "Q"}, {"name": "Q", "parent": "P"}],
            "classes": [
                {"name": "A", "kind": "struct", "id": "x"},
                {"name": "B", "id": "x", "package": "A"},
                {"name": "Twin"},
                {"name": "Twin", "attributes": "size"},
                {"kind": "enum"},
            ],
            "relations": [{"source": "Twin", "target": "Nobody"}, "A-B"],
        }
    ) == [
        'classes[0].kind cannot be "struct". Use one of: class, abstract, interface, enum.',
        "classes[3].attributes must be a list.",
        "classes[4].name is missing or empty.",
        'relations[1] must be an object, not "A-B".',
        "title must be text in quotation marks.",
        'classes[1]: the id "x" is already that of classes[0].',
        'classes[1].package cannot refer to "A", which is classes[0].',
        'relations[0].source: several elements are named "Twin". '
        "Give them ids, and refer to one of those.",
        'relations[0].target: nothing has the name or id "Nobody".',
        "packages[0]: P lies inside itself.",
        "packages[1]: Q lies inside itself.",
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (" \n", "empty"),
        ('{"type": "class",\n "classes": [}', "line 2, column 14"),
        ("[]", "JSON object"),
        ('{"classes": []}', "class, usecase, sequence, activity, state"),
        ('{"type": "pie"}', '"pie" is no diagram type'),
        ('{"type": "gantt", "version": 2}', "Update umlbot"),
        ('{"type": "class", "version": 0}', "version cannot be 0"),
        ('{"type": "class", "title": "\\ud800"}', "surrogate"),
        ('{"type": "class", "opaque": {"a": NaN}}', "NaN"),
        ('{"type": "sequence", "steps": [{"step": "jump"}]}', 'steps[0].step cannot be "jump"'),
        ('{"type": "sequence", "steps": [{"source": "X"}]}', "steps[0].source: nothing"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, fault):
    assert fault in faults(text)[0]


def test_a_flood_of_faults_is_counted():
    assert faults({"type": "class", "classes": [1] * 50})[20:] == ["And 30 more."]


def test_small_oddities_load_with_a_warning():
    relation = {
        "source_multiplicity": 1,
        "target_multiplicity": "0..1*",
        "label": None,
        "lable": "",
    }
    data = LEAST | {"relations": [LEAST["relations"][0] | relation], "author": "me"}
    result = load_diagram("\ufeff" + json.dumps(data))
    [relation] = result.diagram.relations
    assert (relation.source_multiplicity, relation.target_multiplicity) == ("1", "0..1*")
    assert texts(result.warnings) == [
        'relations[0].target_multiplicity: "0..1*" is an odd multiplicity. It is kept as it is.',
        "relations[0].lable is an unknown key and was skipped. Did you mean “label”?",
        "author is an unknown key and was skipped.",
    ]


def test_json_as_people_type_it_is_read():
    text = '{"version": "1", "type": "Class", "classes": [{"name": "A", "kind": " ENUM"}]}'
    expected = loaded("class", classes=[{"name": "A", "kind": "enum"}])
    assert load_diagram(f"```json\n{text}\n```\n").diagram == expected


def test_a_repeated_key_is_not_overwritten_in_silence():
    result = load_diagram('{"type": "class", "classes": [{"name": "A"}], "classes": []}')
    assert texts(result.warnings) == ['The key "classes" is repeated; its last value counts.']


def test_a_package_may_share_its_name_with_a_class():
    diagram = loaded(
        "class",
        packages=[{"name": "Hive"}],
        classes=[{"name": "Hive", "package": "Hive"}],
        relations=[{"source": "Hive", "target": "Hive"}],
    )
    assert diagram.classes[0].package == diagram.packages[0].id
    assert diagram.relations[0].source == diagram.classes[0].id


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "Bike", "note"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name"), inner),
    max_leaves=3,
)


@given(st.sampled_from(DIAGRAM_TYPES), st.data())
def test_any_value_anywhere_loads_or_is_refused_cleanly(type_, data):
    def slots(node):
        keys = range(len(node)) if isinstance(node, list) else node
        for key in keys:
            yield node, key
            if isinstance(node[key], list | dict):
                yield from slots(node[key])

    document = json.loads(dump_diagram(sample(type_)))
    for holder, key in data.draw(st.lists(st.sampled_from(list(slots(document))), max_size=6)):
        holder[key] = data.draw(_JSON)
    with contextlib.suppress(UserError):
        diagram = load_diagram(json.dumps(document)).diagram
        assert dump_diagram(load_diagram(dump_diagram(diagram)).diagram) == dump_diagram(diagram)


@pytest.mark.parametrize(
    ("type_", "limits", "fault"),
    [
        ("class", (11, 6, 1), "12 elements; the limit is 11"),
        ("class", (12, 5, 1), "6 relations or steps; the limit is 5"),
        ("sequence", (4, 10, 0), "nested 1 deep; the limit is 0"),
        ("state", (7, 7, 0), "nested 1 deep; the limit is 0"),
    ],
)
def test_a_limit_is_named_and_exact(type_, limits, fault):
    with pytest.raises(UserError, match=fault) as error:
        check_size(sample(type_), *limits)
    assert len(error.value.notices) == 1
    check_size(sample(type_), *(limit + 1 for limit in limits))


@pytest.mark.parametrize(
    ("type_", "keys"),
    [
        ("class", ["packages", "classes"]),
        ("usecase", ["systems", "actors", "use_cases"]),
        ("sequence", ["participants"]),
        ("activity", ["lanes", "nodes"]),
        ("state", ["states"]),
    ],
)
def test_an_element_may_be_just_its_name(type_, keys):
    bare = loaded(type_, **{key: [key] for key in keys})
    assert bare == loaded(type_, **{key: [{"name": key}] for key in keys})


def test_a_message_with_the_wrong_keys_is_told_the_right_ones():
    assert faults({"type": "sequence", "steps": [{"from": "A", "to": "B"}]}) == [
        "steps[0] needs a “source” or a “target”.",
        "steps[0].from is an unknown key and was skipped. Did you mean “source”?",
        "steps[0].to is an unknown key and was skipped. Did you mean “target”?",
    ]
