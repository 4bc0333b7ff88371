"""Skeletons meet the real compilers, and our own reader of code."""

import shutil
import sqlite3
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given

from diagram.core.linking import link
from render.api import render
from render.options import SKELETONS, RenderOptions, ending
from tests.diagram.helpers import loaded, sample, texts
from tests.pipeline.code.helpers import joints, members, names, read
from tests.render.layout.models import reference_model
from tests.strategies import DIAGRAMS, examples

COMPILERS = {
    "java": ["javac", "-encoding", "utf-8", "-d", "built"],
    "typescript": ["tsc", "--strict", "--noEmit", "--target", "es2022"],
    "python": [sys.executable, "-c", "import sys; [__import__(f[:-3]) for f in sys.argv[1:]]"],
}
HOSTILE = ["class", "list", "2nd", "a b", 'x"; DROP TABLE t; --', "*/ evil() /*", "__x", "Größe"]


def written(diagram, format_):
    made = render(diagram, RenderOptions(formats=(format_,)))
    return made.files[format_].decode(), " ".join(texts(made.warnings))


def load_sql(text):
    database = sqlite3.connect(":memory:")
    database.executescript(f"PRAGMA foreign_keys = ON; {text}")
    # Raises if a foreign key does not point at a key.
    assert not database.execute("PRAGMA foreign_key_check").fetchall()
    return database


def compile_all(diagrams, format_, folder):
    sources = [written(diagram, format_)[0] for diagram in diagrams]
    if format_ == "sql":
        assert [*map(load_sql, sources)]
        return
    if not shutil.which(COMPILERS[format_][0]):
        pytest.skip(f"Needs {COMPILERS[format_][0]}; see .ci/run.")
    files = [folder / f"d{number}.{ending(format_)}" for number in range(len(sources))]
    for file, text in zip(files, sources, strict=True):
        file.write_text(f"package {file.stem};" * (format_ == "java") + text, encoding="utf-8")
    command = [*COMPILERS[format_], *(file.name for file in files)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[:3000]


@pytest.fixture(scope="module")
def references(shared):
    paths = sorted(shared.glob("data/class/*/reference.json"))
    assert len(paths) == 27
    return [link(reference_model(path)) for path in paths]


@pytest.mark.slow
@pytest.mark.parametrize("format_", SKELETONS)
def test_real_and_seeded_models_compile(format_, references, tmp_path):
    seeded = []

    @examples(60)
    @given(DIAGRAMS["class"])
    def collect(diagram):
        seeded.append(diagram)

    collect()
    classes = [
        {"name": n, "attributes": [{"name": a} for a in HOSTILE], "methods": [{"name": n}]}
        for n in HOSTILE
    ]
    classes.append({"name": "None", "kind": "enum", "literals": HOSTILE})
    hostile = loaded("class", classes=classes)
    compile_all([*references, *seeded, hostile, sample("class"), sample("er")], format_, tmp_path)


def pairs(diagram):
    """Which classes are joined, and which inherits from which."""
    named = {each.id: each.name.lower() for each in diagram.elements()}
    found = Counter()
    for line in getattr(diagram, "relations", None) or getattr(diagram, "relationships", []):
        ends = named[line.source], named[line.target]
        is_child = getattr(line, "kind", "") in ("inheritance", "realization")
        found[ends if is_child else frozenset(ends)] += 1
    return found


@pytest.mark.slow
@pytest.mark.parametrize("format_", SKELETONS)
def test_real_models_read_back_but_for_what_the_export_names(format_, references):
    for diagram in references:
        text, losses = written(diagram, format_)
        back = read({f"model.{ending(format_)}": text}, readable=200).diagram
        ours, theirs = pairs(diagram), pairs(back)
        for name in {each.name for each in diagram.classes} - {*names(back)}:
            assert f"{name} → " in losses
        for pair in ours - theirs:
            assert all(name in losses.lower() for name in pair), (pair, losses)
        for pair in theirs - ours:
            assert any(name in losses.lower() for name in pair) or is_by_type(diagram, pair), (
                pair,
                losses,
            )


def is_by_type(diagram, pair):
    """An attribute whose type is a class comes back as a line."""
    return any(
        {c.name.lower(), a.type.lower()} == set(pair) for c in diagram.classes for a in c.attributes
    )


SHOP = {
    "classes": [
        {
            "name": "Order",
            "attributes": [{"name": "number", "type": "Integer", "constraint": "id"}],
        },
        {"name": "Rush order"},
        {"name": "Item", "attributes": [{"name": "due", "type": "Date", "multiplicity": "0..1"}]},
    ],
    "relations": [
        {"source": "Rush order", "target": "Order", "kind": "inheritance"},
        {
            "source": "Order",
            "target": "Item",
            "kind": "composition",
            "source_multiplicity": "1",
            "target_multiplicity": "1..*",
            "target_role": "items",
        },
    ],
}


@pytest.mark.parametrize("format_", ["java", "python", "typescript"])
def test_a_line_becomes_a_field_and_each_loss_is_named(format_):
    text, losses = written(loaded("class", **SHOP), format_)
    back = read({f"shop.{ending(format_)}": text}).diagram
    assert joints(back) == {"RushOrder inheritance Order", "Order association Item items *"}
    assert "number" in members(back, "Order")[0]
    assert "Rush order → RushOrder" in losses and "owns its parts: Order – Item" in losses


def test_sql_holds_a_part_to_its_whole():
    database = load_sql(written(loaded("class", **SHOP), "sql")[0])
    database.execute("""INSERT INTO "Order" ("number") VALUES (7)""")
    for refused in ('"Order" ("number") VALUES (7)', '"Item" ("id") VALUES (1)'):
        with pytest.raises(sqlite3.IntegrityError):
            database.execute(f"INSERT INTO {refused}")


def test_an_er_diagram_keeps_its_own_keys():
    schema = """CREATE TABLE ship (code VARCHAR(8) NOT NULL PRIMARY KEY);
        CREATE TABLE berth (id INT NOT NULL PRIMARY KEY,
            held_by VARCHAR(8) NOT NULL REFERENCES ship);"""
    first = read({"a.sql": schema}).diagram
    second = read({"a.sql": written(first, "sql")[0]}).diagram
    assert joints(first) == joints(second)
    assert [e.attributes for e in first.entities] == [e.attributes for e in second.entities]


def test_a_foreign_key_goes_to_the_table_that_it_names():
    loan = {"name": "Loan", "attributes": [{"name": "book_id", "foreign_key": True}]}
    lines = [{"source": source, "target": "Loan"} for source in ("Member", "Book")]
    diagram = loaded("er", entities=["Member", "Book", loan], relationships=lines)
    keys = load_sql(written(diagram, "sql")[0]).execute("PRAGMA foreign_key_list(Loan)")
    assert {(row[3], row[2]) for row in keys} == {("book_id", "Book"), ("Member_id", "Member")}


def test_an_enumeration_with_an_attribute_keeps_its_rows():
    status = {"name": "Status", "kind": "enum", "literals": ["it's"], "attributes": ["rank"]}
    database = load_sql(written(loaded("class", classes=[status]), "sql")[0])
    assert database.execute("SELECT name FROM Status").fetchall() == [("it's",)]


def test_python_gets_overrides_and_only_parents_that_it_can_order():
    top = {"name": "X", "methods": [{"name": "area", "return_type": "double"}]}
    lines = [
        {"kind": "inheritance", "source": a, "target": b}
        for a, b in ("AX", "AY", "BY", "BX", "CA", "CB")
    ]
    diagram = loaded(
        "class", classes=[top, *"YAB", {"name": "C", "methods": ["area"]}], relations=lines
    )
    text, losses = written(diagram, "python")
    subprocess.run([sys.executable, "-c", text], check=True)
    assert text.count("def area(self) -> float") == 2 and "does not allow: C – B" in losses


def test_one_to_one_is_unique_also_over_two_columns():
    keys = [{"name": name, "primary_key": True} for name in ("a", "b")]
    line = {"source": "Booking", "target": "Bill", "target_multiplicity": "0..1"}
    diagram = loaded(
        "er", entities=[{"name": "Booking", "attributes": keys}, "Bill"], relationships=[line]
    )
    database = load_sql(written(diagram, "sql")[0] + "INSERT INTO Booking VALUES (1, 2);")
    database.execute("INSERT INTO Bill VALUES (1, 2)")
    with pytest.raises(sqlite3.IntegrityError, match="UNIQUE"):
        database.execute("INSERT INTO Bill VALUES (1, 2)")
