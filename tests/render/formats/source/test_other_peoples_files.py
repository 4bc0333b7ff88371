"""Source that other people and language models wrote."""

import json
from collections import Counter

import pytest

from diagram.types.classes.model import ClassDiagram
from diagram.types.sequence.model import Fragment, Message
from pipeline.text.source import source_in
from render.formats.plantuml.flow_graph import without_merges
from render.formats.source import read_source
from render.types.table import write_mermaid, write_plantuml
from tests.render.formats.source.meaning import meaning


def read(path):
    return [imported.diagram for imported in read_source(path.read_text("utf-8"))]


def references(shared, kind, count):
    folders = sorted(path.parent for path in shared.glob(f"data/{kind}/*/reference.puml"))
    assert len(folders) == count
    for folder in folders:
        (diagram,) = read(folder / "reference.puml")
        yield folder.name, diagram, json.loads((folder / "reference.json").read_text("utf-8"))


def line(kind, source, target):
    return (
        kind,
        *(sorted((source, target), key=str) if kind == "association" else (source, target)),
    )


def named(literals):
    """We keep an author's "...", which the references leave out."""
    return [literal for literal in literals if literal != "..."]


def shortest(multiplicity):
    """The references spell equal multiplicities one way; we keep the author's spelling."""
    return {"0..*": "*", "1..1": "1"}.get(multiplicity, multiplicity)


def test_class_references(shared):
    for name, diagram, expected in references(shared, "class", 27):
        names = {element.id: element.name for element in diagram.elements()}
        assert {
            c.name: (c.kind, [a.name for a in c.attributes], named(c.literals))
            for c in diagram.classes
        } == {
            c["name"]: (c["kind"], c["attributes"], c["literals"]) for c in expected["classes"]
        }, name
        assert Counter(
            line(
                r.kind,
                (names[r.source], shortest(r.source_multiplicity)),
                (names[r.target], shortest(r.target_multiplicity)),
            )
            for r in diagram.relations
        ) == Counter(
            line(
                r["kind"],
                (r["source"], shortest(r["source_multiplicity"])),
                (r["target"], shortest(r["target_multiplicity"])),
            )
            for r in expected["relations"]
        ), name
        assert {
            names[r.association_class]: {names[r.source], names[r.target]}
            for r in diagram.relations
            if r.association_class
        } == {a["class"]: set(a["between"]) for a in expected.get("association_classes", [])}, name
        assert [
            [names[end.target] for end in each.ends] for each in diagram.nary_associations
        ] == expected.get("nary_associations", []), name


def test_sequence_references(shared):
    for name, diagram, expected in references(shared, "sequence", 36):
        names = {each.id: each.name for each in diagram.participants}
        assert [{"name": p.name, "kind": p.kind} for p in diagram.participants] == expected[
            "participants"
        ], name
        assert [
            (names[m.source], names[m.target], m.label.split())
            for m in diagram.items()
            if isinstance(m, Message)
        ] == [(m["source"], m["target"], m["label"].split()) for m in expected["messages"]], name
        assert [
            {"kind": f.operator, "label": f.label or f.operands[0].guard}
            for f in diagram.items()
            if isinstance(f, Fragment)
        ] == expected["fragments"], name


def source_files(shared):
    files = [path for path in sorted(shared.glob("data/source/*")) if path.suffix != ".tsv"]
    assert len(files) == 20
    return files


def test_source_files_are_read_as_the_type_in_their_name_with_every_arrow(shared):
    for path in source_files(shared):
        diagrams = read(path)
        assert {diagram.type for diagram in diagrams} == {path.name.partition("_")[0]}, path.name
        rows = [row.strip() for row in path.read_text("utf-8").splitlines()]
        rows = [
            row for row in rows if not row.startswith(("'", "%%", "---")) and "hidden" not in row
        ]
        arrows = ("--", "->", "..>", "<..", "<|..", " .> ", "-)", " implements ")
        lines = [i for d in diagrams for i in d.items() if hasattr(i, "source")]
        assert len(lines) == sum(any(a in row for a in arrows) for row in rows), path.name


def test_source_files_survive_plantuml(shared):
    others = set(shared.glob("data/*/*/reference.puml")) - set(shared.glob("data/activity/*/*"))
    for path in [*source_files(shared), *sorted(others)]:
        for diagram in read(path):
            (again,) = read_source(write_plantuml(diagram).text)
            assert meaning(again.diagram) == meaning(diagram), path


def test_activity_references_survive_plantuml_but_for_their_merges(shared):
    """An `elseif` is written as a nested `if`, which has a merge of its own."""

    def flows(diagram):
        nodes = {node.id: (node.kind, node.name) for node in diagram.nodes}
        return Counter((nodes[a], guard, nodes[b]) for a, b, guard in without_merges(diagram)[1])

    paths, warnings = sorted(shared.glob("data/activity/*/reference.puml")), []
    for path in paths:
        (imported,) = read_source(path.read_text("utf-8"))
        warnings.append(" ".join(map(str, imported.warnings)))
        (again,) = read_source(write_plantuml(imported.diagram).text)
        assert flows(again.diagram) == flows(imported.diagram), path
    # One of them lacks an `endif`.
    assert len(paths) == 24 and sum("never closed" in text for text in warnings) == 1


def test_mermaid_files_survive_mermaid(shared):
    for path in shared.glob("data/source/*.mmd"):
        (diagram,) = read(path)
        (again,) = read_source(write_mermaid(diagram).text)
        assert meaning(again.diagram) == meaning(diagram), path


@pytest.mark.parametrize(
    ("pattern", "types"), [("14_*", ["class", "sequence"]), ("15_*", ["sequence"])]
)
def test_answers_with_prose_around_mermaid(shared, pattern, types):
    (path,) = shared.glob(f"data/messy/{pattern}")
    diagrams = read(path)
    assert [diagram.type for diagram in diagrams] == types
    assert [each.name for each in diagrams[-1].participants] == ["Main", "Game", "UI"]
    assert len(diagrams[-1].steps) == 12


def test_messy_class_diagrams_keep_every_class_and_relation(shared):
    paths = sorted(shared.glob("data/messy/0*.txt"))
    assert len(paths) == 5
    for path in paths:
        (diagram,) = read(path)
        rows = path.read_text("utf-8").splitlines()
        assert isinstance(diagram, ClassDiagram)
        declared = [row.split()[1] for row in rows if row.startswith(("class ", "enum "))]
        assert [each.name for each in diagram.classes] == declared
        assert len(diagram.relations) == sum("--" in row for row in rows)
        assert all(
            a.name.isalpha() and a.type.isalpha() for c in diagram.classes for a in c.attributes
        )


def test_no_requirement_text_source_in(shared):
    paths = list(shared.glob("data/*/*/requirements.txt"))
    assert len(paths) > 60
    assert [path for path in paths if source_in(path.read_text("utf-8"))] == []
