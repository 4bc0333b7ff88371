import asyncio
import importlib.util
import json
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.settings import load_settings
from tests.answers import SCRIPTS
from tests.fakes.model import Failure
from umlbot.evaluation.behaviour import ActivityModel, SequenceModel
from umlbot.evaluation.cases import pick_cases
from umlbot.evaluation.running import evaluate
from umlbot.evaluation.scoring import ClassModel
from umlbot.result import UmlbotError

KINDS = ("classes", "attributes", "relations")
REFERENCE = {
    "classes": [
        {"name": "Books", "attributes": ["Title", "isbn"]},
        {"name": "Member"},
        {"name": "Student", "attributes": ["number"]},
    ],
    "relations": [
        {"kind": "inheritance", "source": "Student", "target": "Member"},
        {"kind": "association", "source": "Books", "target": "Member"},
    ],
}
LINE = {
    "source": "Member",
    "kind": "association",
    "target": "Book",
    "source_multiplicity": "1",
    "target_multiplicity": "*",
}


@pytest.fixture
def cases(tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in model.env().items():
        monkeypatch.setenv(name, value)
    for name in "bac":
        (folder := tmp_path / "cases" / name).mkdir(parents=True)
        (folder / "reference.json").write_text(json.dumps(REFERENCE))
        (folder / "requirements.txt").write_text(f"{SCRIPTS['class'].requirements} Case {name}.")
    classes = [{"name": "Book", "attributes": ["title"]}, {"name": "Member", "attributes": []}]
    model.on("BaselineClasses", "", {"classes": classes, "relations": [LINE]})
    return tmp_path / "cases"


@pytest.fixture(scope="module")
def other_scorer(shared):
    spec = importlib.util.spec_from_file_location("scorer", shared / "tools" / "score_model.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def scores(answer, reference):
    found = ClassModel.model_validate(answer).scores(ClassModel.model_validate(reference))
    return {kind: found[kind] for kind in KINDS if kind in found}


def mean_scores(out, system):
    mean = json.loads((out / "report.json").read_text())[system]["mean"]
    return [round(mean[kind], 3) for kind in KINDS]


@pytest.mark.slow
async def test_the_command_scores_pipeline_and_baseline(cases, tmp_path):
    command = [sys.executable, "-m", "umlbot", "eval", "cases", "--out", "out", "--every", "2"]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [line.split()[:7] for line in done.stdout.splitlines()[2:]] == [
        ["pipeline", "0.750", "0.667", "0.333", "2.0", "240.0", "60.0"],
        ["baseline", "0.800", "0.500", "0.667", "1.0", "120.0", "30.0"],
    ]
    assert sorted(path.parent.name for path in tmp_path.glob("out/*/diagram.json")) == ["a", "c"]


async def test_a_failed_case_stops_nothing_and_a_second_run_asks_only_what_is_missing(
    cases, model, tmp_path
):
    out, picked = tmp_path / "out", pick_cases(cases, [], 1, 1)
    model.next("architect", Failure(403))
    with pytest.raises(UmlbotError, match=r"failed and score 0: a \(pipeline\)\."):
        await evaluate(load_settings(), picked, out, with_baseline=False)
    assert mean_scores(out, "pipeline") == [0.5, 0.444, 0.222]
    model.asks.clear()
    await evaluate(load_settings(), picked, out, with_baseline=False)
    assert model.transcript() == "architect"
    assert mean_scores(out, "pipeline") == [0.75, 0.667, 0.333]
    assert json.loads((out / "report.json").read_text())["pipeline"]["mean"]["calls"] == 2


async def test_the_other_scorer_reads_our_answers_and_agrees(cases, tmp_path, other_scorer, capsys):
    out = tmp_path / "out"
    await evaluate(load_settings(), pick_cases(cases, [], 1, 1), out, with_baseline=True)
    for system, folder in (("pipeline", out), ("baseline", out / "baseline")):
        other_scorer.main(cases, folder)
        theirs = json.loads(capsys.readouterr().out.splitlines()[-1])
        assert [theirs[kind] for kind in KINDS] == mean_scores(out, system)


def test_both_scorers_agree_on_real_models(shared, other_scorer):
    models = [
        json.loads(p.read_bytes()) for p in sorted(shared.glob("data/class/*/reference.json"))
    ]
    assert len(models) > 20
    for step in range(4):
        for answer, reference in zip(models, models[step:] + models[:step], strict=True):
            assert scores(answer, reference) == other_scorer.score(answer, reference)


NAMES = st.lists(
    st.sampled_from(["Book", "books", "Boot", "ISBN", "Item", "_", "Bus", "class", "2"]),
    min_size=1,
    max_size=3,
).map("".join)


@st.composite
def class_models(draw):
    entry = st.fixed_dictionaries({"name": NAMES, "attributes": st.lists(NAMES, max_size=4)})
    classes = draw(st.lists(entry, max_size=6))
    end = st.sampled_from([*(entry["name"] for entry in classes), "Stranger"])
    kind = st.sampled_from(["association", "composition", "inheritance", "realization"])
    line = st.fixed_dictionaries({"source": end, "target": end, "kind": kind})
    return {"classes": classes, "relations": draw(st.lists(line, max_size=8))}


@given(answer=class_models(), reference=class_models())
def test_both_scorers_agree_on_names_that_are_nearly_alike(other_scorer, answer, reference):
    assert scores(answer, reference) == other_scorer.score(answer, reference)


def test_picking_cases(cases):
    assert [case.name for case in pick_cases(cases, [], 3, 2)] == ["b"]
    assert [case.name for case in pick_cases(cases, ["c", "a"], 1, 1)] == ["a", "c"]
    (cases / "a" / "reference.json").write_text('{"classes": [{}]}')
    for arguments, message in [
        ((cases / "a", [], 1, 1), "holds no cases"),
        ((cases, ["d"], 1, 1), "No such case: d. There are: a, b, c."),
        ((cases, [], 1, 4), "leave none of the 3 cases"),
        ((cases, [], 1, 1), r"reference.json is no reference model \(classes.0.name"),
    ]:
        with pytest.raises(UmlbotError, match=message):
            pick_cases(*arguments)


def test_a_multiplicity_counts_at_its_own_end_however_it_is_spelt():
    def model(**line):
        classes = [{"name": "Member"}, {"name": "Book"}]
        return ClassModel(classes=classes, relations=[LINE | line])

    turned = model(
        source="Book", target="Member", source_multiplicity="0..n", target_multiplicity="1..1"
    )
    assert turned.scores(model())["multiplicities"] == 1
    assert model(source="Book", target="Member").scores(model())["multiplicities"] == 0
    assert model(source_multiplicity="0..1").scores(model())["multiplicities"] == 0.5


def test_a_message_needs_its_ends_and_half_its_words():
    def model(*messages):
        return SequenceModel(
            participants=[{"name": "Guest"}, {"name": "Desk"}],
            messages=[dict(zip(("source", "target", "label"), m, strict=True)) for m in messages],
        )

    due = model(("Guest", "Desk", "Ask for a room"), ("Desk", "Guest", "Hand over the key"))
    given = model(("Guest", "Desk", "asks for room"), ("Guest", "Desk", "Hand over the key"))
    assert given.scores(due) == {"participants": 1, "messages": 0.5}


def test_a_flow_counts_through_decisions():
    def model(*path):
        nodes = [{"id": n, "name": n, "kind": "decision" if "?" in n else "action"} for n in path]
        return ActivityModel(
            nodes=nodes, flows=[{"source": a, "target": b} for a, b in pairwise(path)]
        )

    given = model("Pack parcel", "Heavy?", "Send parcel", "Sing")
    assert given.scores(model("Pack parcel", "Send parcel")) == {"actions": 0.8, "flows": 2 / 3}


@pytest.mark.parametrize("type_", ["class", "sequence", "activity"])
def test_each_reference_is_read_as_its_type_and_agrees_with_itself(shared, type_):
    cases = pick_cases(shared / "data" / type_, [], 1, 1)
    assert {case.type for case in cases} == {type_}
    assert {score for case in cases for score in case.scores(case.reference).values()} == {1}
