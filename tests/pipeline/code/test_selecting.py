"""Overviews, areas, and what words choose."""

import pytest

from diagram.core.notice import UserError
from pipeline.code import reading
from pipeline.intake.documents import FILE_HEADING, as_requirements
from pipeline.intake.origins import joined
from pipeline.intake.passages import split
from tests.pipeline.code.helpers import SHOP, code, joints, members, names, read, said


def module(name, count):
    hub = f"class {name}0:\n    size: int\n"
    return hub + "".join(f"class {name}{n}({name}0): ...\n" for n in range(1, count))


LARGE = {f"app/{a}/{b}.py": module(f"{a}{b}".title(), 7) for a in "pq" for b in "xyz"}


def test_a_large_code_base_starts_as_an_overview_whose_areas_hold_every_class():
    first = read(LARGE, readable=10)
    assert {"Px0", "Qz0"} <= {*names(first.diagram)} and len(first.diagram.classes) == 10
    assert members(first.diagram, "Px0") == [] and "10 most connected of 42" in said(first)
    assert first.areas == ((1, "p"), (2, "q"), (0, ""))
    inner = read(LARGE, readable=10, area=1).areas
    assert [title for _, title in inner] == ["p.x", "p.y", "p.z", "q", ""]
    leaves = [name for n in range(3, 9) for name in names(read(LARGE, readable=10, area=n).diagram)]
    assert sorted(leaves) == names(read(LARGE, readable=10, area=0).diagram) and len(leaves) == 42
    with pytest.raises(UserError, match="no area 9; the code has 8"):
        read(LARGE, readable=10, area=9)


def test_tables_without_schemas_are_divided_by_their_lines():
    tables = (
        f"create table {hub}{n} (id int primary key, up int references {hub}0);"
        for hub in "ab"
        for n in range(6)
    )
    area = read({"a.sql": "\n".join(tables)}, readable=8, area=1).diagram
    assert len({name[0] for name in names(area)}) == 1 and len(area.entities) == 6


def test_a_field_stays_an_attribute_while_its_class_is_not_shown():
    alone = read(SHOP, include=("Order",)).diagram
    near = read(SHOP, include=("order",), with_neighbours=True).diagram
    assert members(alone, "Order")[0] == "+items: list[Item]" != members(near, "Order")[0]
    assert joints(near) == {"Order association Item items *", "RushOrder inheritance Order"}
    assert names(read(SHOP, exclude=("stock",)).diagram) == ["Card", "Order", "RushOrder"]


def test_the_index_keeps_to_its_size_and_knows_every_name():
    index = reading.index(code(LARGE), 300)
    assert len(index.text) < 450 and "Px0" in index.text and "more." in index.text
    assert {"qz6", "q", "q.z", "q.z.qz6"} <= index.names


def test_other_languages_go_to_the_model_as_whole_definitions_under_their_file_names():
    bodies = [f"fn f{n}() {{\n    let a = 1;\n\n    a + {n}\n}}\n\n" for n in range(60)]
    found = read({"src/a.rs": "".join(bodies), "src/b.rs": "struct B;", "tool.py": "class T: ..."})
    parts = split(joined(as_requirements(*text) for text in found.texts).text, 1000)
    assert found.diagram is None and len(parts) > 2
    assert all(part.startswith(FILE_HEADING) and len(part) <= 1000 for part in parts)
    assert all(any(body in part for part in parts) for body in bodies)


@pytest.mark.parametrize(
    ("limits", "cause"),
    [({"code_files": 5}, "limit of 5 files"), ({"code_mb": 0.0001}, "MB of code")],
)
def test_past_a_limit_nothing_is_read(limits, cause, monkeypatch):
    monkeypatch.setattr("pipeline.intake.sources.decode", None)
    with pytest.raises(UserError, match=cause):
        code(LARGE, **limits)


def test_code_has_limits_of_its_own():
    assert code(LARGE, files=2, characters=10) == code(LARGE)
