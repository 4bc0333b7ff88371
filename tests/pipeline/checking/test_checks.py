import pytest

from pipeline.checking import comparing
from pipeline.checking.comparing import compare
from pipeline.checking.consistency import contradictions
from pipeline.evidence.sentences import Sentences
from pipeline.intake.origins import Requirements
from pipeline.text.source import source_in
from tests.diagram.helpers import loaded, texts
from tests.pipeline.agents.scripted import ScriptedModel

CLASSES = loaded(
    "class",
    classes=[
        {"name": "Payee", "methods": ["charge"]},
        {"name": "Bank"},
        {"name": "Meter", "methods": ["enterPlateNumber"], "attributes": ["location"]},
        {"name": "Mode", "kind": "enum", "literals": ["IDLE", "OUT_OF_ORDER", "SOLD"]},
    ],
    relations=[{"kind": "inheritance", "source": "Bank", "target": "Payee"}],
)
GOALS = loaded("usecase", actors=[{"name": "Drivers"}], systems=[{"name": "Meter"}])


def message(target, label, kind="sync"):
    return {"step": "message", "source": "Driver", "target": target, "label": label, "kind": kind}


def test_a_sequence_against_classes_and_use_cases():
    actors = [{"name": name, "kind": "actor"} for name in ("Driver", "Warden")]
    sequence = loaded(
        "sequence",
        participants=[*actors, {"name": "m: Meter"}, {"name": "Bank"}, {"name": "Printer"}],
        steps=[
            message("m: Meter", "enter plate"),
            message("Bank", "ok = charge(amount)"),
            message("Bank", "refund"),
            message("Bank", "receipt", "reply"),
            message("Warden", "wave"),
        ],
    )
    against_classes = [
        "No class stands for these participants: Printer.",
        "The class Bank has no method for these messages: refund.",
    ]
    assert texts(contradictions(CLASSES, [sequence, CLASSES])) == against_classes
    assert texts(contradictions(sequence, [CLASSES, GOALS])) == [
        *against_classes,
        "The use case diagram has no actor for: Warden.",
    ]


def test_states_against_an_enumeration_and_lanes_against_actors():
    life = loaded("state", states=[{"name": n} for n in ("Idle", "Out of order", "Printing")])
    assert texts(contradictions(life, [CLASSES])) == [
        "Mode has no literal for these states: Printing.",
        "These literals of Mode are no states: SOLD.",
    ]
    assert contradictions(loaded("state", states=[{"name": "Idle"}]), [CLASSES]) == []
    process = loaded("activity", lanes=[{"name": n} for n in ("Driver", "Meter", "Police")])
    assert texts(contradictions(process, [GOALS])) == [
        "The use case diagram has no actor for: Police."
    ]


TEXT = (
    "A meter has a location. Each meter has a tariff. The bank serves the meter. "
    "Nobody parks overnight."
)


async def test_a_small_model_is_not_asked_and_rules_compare():
    model = ScriptedModel(small=True)
    comparison = await compare(model.asker(), CLASSES, Sentences(Requirements(TEXT)))
    assert [(f.sentence.index, str(f.explanation)) for f in comparison.findings] == [
        (1, "The diagram has nothing called: tariff."),
        (2, "No line joins Bank, Meter."),
        (3, "No element reflects it."),
    ]
    assert [getattr(i, "name", "line") for i in comparison.unsupported] == ["Payee", "Mode", "line"]


async def test_a_strong_model_reads_one_sentence_a_call_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(comparing, "MOST_ASKED", 3)
    gap = {"sort": "member", "near": "Tariff", "explanation": "No tariff."}
    vouched = {"reflected_by": ["Payee", f"[{CLASSES.relations[0].id}]"]}
    model = ScriptedModel({}, {"gaps": [gap]}, vouched)
    comparison = await compare(model.asker(), CLASSES, Sentences(Requirements(TEXT)))
    assert "<requirement>\nThe bank serves the meter.\n</requirement>" in model.last_words
    assert len({call[-1].content[: call[-1].stable] for call, _ in model.calls}) == 1
    # What the model calls near is kept only if the diagram has it.
    assert [(f.sentence.index, f.sort, f.near) for f in comparison.findings] == [
        (1, "member", ""),
        (3, None, ""),
    ]
    assert [item.name for item in comparison.unsupported] == ["Mode"]


@pytest.mark.parametrize(
    "source",
    [
        "@startuml\nclass Meter\n@enduml",
        "```@startuml\nclass Meter\n@enduml```",
        "```mermaid\nclassDiagram\n  class Meter\n```",
        '<?xml version="1.0"?>\n<diagram program="umlet">\n<element>Meter</element></diagram>',
        '{"type": "class", "classes": [{"name": "Meter"}]}',
    ],
)
def test_source_and_prose_are_taken_apart(source):
    pasted = source_in(f"Cars park.\n{source}\nDrivers pay.")
    (found,), prose = pasted.importable, pasted.words
    assert "Meter" in found
    assert prose.split() == ["Cars", "park.", "Drivers", "pay."]
