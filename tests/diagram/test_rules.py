import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.diff import changes
from diagram.io.files import dump_diagram, load_diagram
from diagram.rules import check, mend
from tests.diagram.helpers import edited, loaded, op, sample, texts, versions
from tests.strategies import DIAGRAMS, examples


def relation(source, kind, target, **fields):
    return op("add_relation", source=source, target=target, kind=kind, **fields)


def change(target, field, value):
    return op("change", target=target, field=field, value=value)


def step(source, target, label, kind="sync"):
    return {"step": "message", "source": source, "target": target, "label": label, "kind": kind}


def steps(*entries, where="end"):
    return op("add_steps", steps=list(entries), where=where)


def transition(source, target, **fields):
    return op("add_transition", source=source, target=target, **fields)


@pytest.mark.parametrize(
    ("type_", "edit", "fault"),
    [
        (
            "class",
            relation("Vehicle", "inheritance", "Bike"),
            "Bike, Vehicle inherit from each other in a circle.",
        ),
        (
            "class",
            relation("Wheel", "composition", "Bike"),
            "Bike, Wheel are parts of each other in a circle.",
        ),
        (
            "class",
            relation("Payable", "inheritance", "Dock"),
            "“Payable is a Dock” is not possible between these elements.",
        ),
        (
            "class",
            change("#Bike 1", "source_multiplicity", "1..*"),
            "“Bike 1..* ◆— 2 Wheel”: a part can belong to only one whole.",
        ),
        (
            "class",
            change("#Bike is", "association_class", "Dock"),
            "“Bike is a Vehicle (association class Dock)” cannot have this association class.",
        ),
        (
            "class",
            change("Condition", "kind", "class"),
            "Condition has literals but is no enumeration.",
        ),
        ("usecase", op("add_use_case", name="Fly"), "The use case Fly has no actor."),
        ("usecase", op("add_actor", name="Cat"), "The actor Cat takes part in no use case."),
        (
            "usecase",
            relation("Rider", "association", "Bank"),
            "“Rider — Bank” must join an actor and a use case.",
        ),
        (
            "usecase",
            relation("Rider", "include", "Pay"),
            "“Rider includes Pay” must join two use cases.",
        ),
        (
            "usecase",
            relation("Pay", "include", "Rent bike"),
            "Rent bike, Pay include each other in a circle.",
        ),
        (
            "sequence",
            steps(step("Lock", "App", "again", "reply")),
            "“Lock → App: again (reply)” answers no call.",
        ),
        ("sequence", op("add_participant", name="Cat"), "Cat sends and receives no message."),
        (
            "sequence",
            steps(step("App", "Trip", "x"), where="start"),
            "Trip is used before it is created.",
        ),
        (
            "sequence",
            steps({"step": "destroy", "participant": "Trip"}, step("App", "Trip", "stop")),
            "“App → Trip: stop” comes after Trip is destroyed.",
        ),
        (
            "sequence",
            op("set_guard", target="#alt", guard=""),
            "A branch of “alt: [else]” has no guard.",
        ),
        ("activity", op("remove", target="#Scrap → end"), "Nothing follows Scrap."),
        (
            "activity",
            change("#Worth it? → Scrap", "guard", "yes"),
            "The ways out of Worth it? need different guards.",
        ),
        (
            "activity",
            op("add_flow", source="end", target="Inspect"),
            "“end → Inspect” leaves an end or enters a start.",
        ),
        (
            "activity",
            op("add_node", name="Done", kind="final"),
            "Done cannot be reached from the start.",
        ),
        (
            "state",
            op("remove", target="#Riding → Paused"),
            "Paused cannot be reached from the start.",
        ),
        (
            "state",
            transition("Riding", "Docked", trigger="lock"),
            "Transitions out of Riding have the same trigger and guard.",
        ),
        ("state", op("remove", target="start"), "The diagram has no start."),
    ],
)
def test_a_fault_that_needs_judgement_is_named_and_left(type_, edit, fault):
    diagram = edited(sample(type_), edit)
    assert texts(check(diagram)) == [fault]
    assert mend(diagram) == (diagram, [])


@pytest.mark.parametrize(
    ("type_", "edit", "report"),
    [
        (
            "class",
            relation("Dock", "inheritance", "Dock"),
            "Dock inherits from itself. That line was removed.",
        ),
        (
            "class",
            change("#Invoice impl", "kind", "inheritance"),
            "“Invoice is a Payable”: classes implement interfaces; all else inherits. "
            "The kind was changed.",
        ),
        (
            "class",
            change("#Bike is", "source_multiplicity", "1"),
            "“Bike is a Vehicle” cannot have multiplicities. They were removed.",
        ),
        (
            "class",
            change("Vehicle", "kind", "class"),
            "Vehicle has an abstract method but is not abstract. It is abstract now.",
        ),
        (
            "class",
            op(
                "add_members",
                owner="Bike",
                attributes=[{"name": "serial", "type": "String", "visibility": "private"}],
            ),
            "Bike repeats the inherited serial. One was removed.",
        ),
        (
            "usecase",
            relation("Pay", "include", "Pay"),
            "“Pay includes Pay” joins an element to itself. It was removed.",
        ),
        (
            "sequence",
            steps({"step": "begin", "operator": "loop"}, {"step": "end"}),
            "The fragment “loop” is empty. It was removed.",
        ),
        (
            "sequence",
            change("#alt", "operator", "opt"),
            "The fragment “opt: [battery ok] / [else]” can have only one branch. It is an alt now.",
        ),
        (
            "sequence",
            steps({"step": "deactivate", "participant": "Lock"}),
            "“Lock becomes idle” ends a bar that never began. It was removed.",
        ),
    ],
)
def test_a_fault_with_one_evident_remedy_is_mended_and_reported(type_, edit, report):
    faulty = edited(sample(type_), edit)
    mended, reports = mend(faulty)
    assert len(check(faulty)) == 1
    assert texts(reports) == [report]
    assert mended == sample(type_)


def test_a_plain_chain_of_actions_gets_its_start_and_end():
    chain = loaded(
        "activity", nodes=[{"name": "A"}, {"name": "B"}], flows=[{"source": "A", "target": "B"}] * 2
    )
    mended, reports = mend(chain)
    assert texts(reports) == [
        "“A → B” is there twice. One was removed.",
        "The diagram has no start. It now starts with A.",
        "Nothing follows B. An end was added.",
    ]
    assert check(mended) == []


def test_a_composite_state_gets_its_start_where_that_is_evident():
    faulty = edited(sample("state"), op("remove", target="inner"), op("remove", target="#Paused →"))
    mended, reports = mend(faulty)
    assert texts(reports) == ["Rented has no start inside it. It now starts with Riding."]
    assert check(mended) == []


def test_repeats_and_odd_multiplicities_from_a_file_are_found():
    diagram = loaded(
        "class",
        classes=[{"name": "A", "id": "a", "attributes": ["x", "x"]}, {"name": "A"}],
        relations=[{"source": "a", "target": "a", "target_multiplicity": "5..2"}],
    )
    assert texts(check(diagram)) == [
        "Several elements are named A.",
        "“A.x” is there twice.",
        "“A — 5..2 A” has an odd multiplicity.",
    ]


def test_a_participant_destroyed_in_one_branch_lives_in_the_other():
    diagram = edited(
        sample("sequence"),
        steps(
            {"step": "begin", "operator": "alt", "guard": "over"},
            {"step": "destroy", "participant": "Trip"},
            {"step": "branch"},
            step("App", "Trip", "go on"),
            {"step": "end"},
        ),
    )
    assert check(diagram) == []


@examples(120)
@given(st.one_of(*DIAGRAMS.values(), versions().map(lambda version: version[2])))
def test_mending_reports_exactly_when_it_changes_and_is_done_in_one_go(diagram):
    untouched = diagram.model_copy(deep=True)
    mended, reports = mend(diagram)
    assert diagram == untouched
    assert bool(reports) == bool(changes(diagram, mended))
    assert not reports or check(diagram)
    assert mend(mended) == (mended, [])
    assert load_diagram(dump_diagram(mended)).diagram == mended
