"""The checks of benchmarks/small_model can pass and can fail."""

import json
from pathlib import Path

from benchmarks.small_model import judging
from benchmarks.small_model.judging import faults_of_draft, faults_of_edit
from render.formats.source import read_source
from tests.diagram.helpers import edited, loaded, op


def test_only_an_edits_solution_is_right():
    lines = Path(judging.__file__).with_name("edits.jsonl").read_text("utf-8").splitlines()
    for case in map(json.loads, lines):
        before, wanted = (read_source(case[name])[0].diagram for name in ("before", "after"))
        assert not faults_of_edit(before, wanted, wanted)
        assert faults_of_edit(before, wanted, before)
        assert faults_of_edit(before, wanted, edited(wanted, op("set_title", title="More")))
    assert len(lines) == 70


def test_a_draft_needs_its_type_its_things_and_their_lines():
    case = {"types": ["class"], "things": [["kran", "krän"], ["boot"]], "links": [[0, 1]]}
    line = {"source": "Boot", "target": "Kraene"}
    assert not faults_of_draft(case, loaded("class", classes=["Kraene", "Boot"], relations=[line]))
    apart = loaded("class", classes=["Kran", "Boot"])
    assert faults_of_draft(case, apart) == ["kran is not joined to boot"]
    assert faults_of_draft(case, loaded("class", classes=["Kran"])) == ["no boot"]
    assert faults_of_draft(case, loaded("state", states=["Kran"])) == ["a state diagram"]
