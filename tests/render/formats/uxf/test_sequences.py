"""Sequence diagrams as a script, and as single elements."""

import random

import pytest

from diagram.core.edits import apply_edits
from render.formats.uxf.check import find_faults
from render.formats.uxf.panel import squashed
from render.timeline import Timeline, walk
from tests.render.drawing_helpers import sample
from tests.render.formats.uxf.files import (
    LIFELINES,
    SCRIPT,
    box,
    edited,
    elements,
    lost_and_gained,
    read,
    rendered,
    script,
    typed,
    uxf,
    warnings_of,
    written,
)
from tests.strategies import AWKWARD, PLAIN


def outline(diagram):
    names = {participant.id: participant.name for participant in diagram.participants}

    def told(step):
        if step.step == "fragment":
            return step.operator, *((o.guard, *map(told, o.steps)) for o in step.operands)
        if step.step == "message":
            return f"{names.get(step.source)} {step.kind} {names.get(step.target)}: {step.label}"
        return (
            f"{step.step} {names.get(getattr(step, 'participant', ''), getattr(step, 'text', ''))}"
        )

    return [told(step) for step in diagram.steps]


def id_of(text, label):
    return next(s.id for s in walk(read(text).steps) if getattr(s, "label", "") == label)


def add_message(text, after, source, target, label):
    step = {"step": "message", "source": source, "target": target, "label": label}
    return {"op": "add_steps", "where": "after", "anchor": id_of(text, after), "steps": [step]}


def test_a_script_is_read():
    diagram = read(SCRIPT)
    assert [(p.name, p.kind) for p in diagram.participants] == [
        ("Buyer", "actor"),
        ("Shop", "participant"),
    ]
    assert (diagram.title, diagram.notes[0].text) == ("Pay", "By card")
    assert outline(diagram) == [
        "Buyer sync Shop: pay()",
        ("loop", ("until paid", "Shop async Buyer: ask; wait")),
        "Shop reply Buyer: done",
    ]
    assert "UMLNote “Draft”, “coregionStart=a”" in warnings_of(SCRIPT)
    assert b">Draft<" in rendered(diagram, "svg").files["svg"]


def test_lifelines_need_no_handles_and_messages_no_second_end():
    text = uxf(script("obj=A|B~CREATED_LATER", "found->id1", "id1.>id2 : new", "id2->>>lost"))
    assert outline(read(text)) == ["None async A: ", "A create B: new", "B sync None: "]


def test_a_script_from_before_version_13_is_read():
    lines = (
        "title: Pay\n_a:A~id1_|_b:B~id2_\nid1->>id2:id1,id2:pay()\niframe{:opt\nid2.>id1\niframe}"
    )
    diagram = read(uxf(box("com.umlet.element.SequenceDiagram", 0, 0, 300, 200, lines)))
    assert outline(diagram) == ["a:A sync b:B: pay()", ("opt", ("", "b:B reply a:A: "))]


def test_a_script_changes_only_in_the_lines_that_feedback_names():
    diagram = edited(
        read(SCRIPT),
        {"op": "add_participant", "name": "Bank"},
        add_message(SCRIPT, "pay()", "Shop", "Bank", "charge"),
        {"op": "rename", "target": id_of(SCRIPT, "ask; wait"), "name": "remind"},
    )
    [(_, _, old)], [(_, _, new)] = lost_and_gained(SCRIPT, written(diagram))
    assert new == (
        *old[:2],
        "obj=Buyer~a ACTOR",
        "obj=Shop~shop ACTIVE",
        "obj=Bank~p1",
        *old[3:6],
        "shop->>>p1 : charge",
        *old[6:8],
        "shop->a : remind",
        *old[9:],
    )
    assert outline(read(written(diagram))) == outline(diagram)


def test_a_script_without_bars_gets_none():
    text = uxf(script("obj=A~a|B~b", "a->>>b : ask", "b.>a : answer"))
    after = written(
        edited(read(text), {"op": "rename", "target": id_of(text, "ask"), "name": "beg"})
    )
    assert elements(after)[0][2] == ("obj=A~a|B~b", "a->>>b : beg", "b.>a : answer")


def test_single_elements_are_read():
    diagram = read(LIFELINES)
    assert (diagram.title, warnings_of(LIFELINES)) == ("Pay", "")
    assert outline(diagram) == [
        "Buyer sync :Shop: pay()",
        "activate :Shop",
        ("alt", ("card", ":Shop async :Bank: charge"), ("else", ":Shop sync :Shop: count")),
        ":Shop reply Buyer: done",
        "deactivate :Shop",
        "destroy :Bank",
    ]
    assert lost_and_gained(LIFELINES, written(diagram)) == ([], [])


def test_a_new_text_changes_one_element():
    edit = {"op": "rename", "target": id_of(LIFELINES, "pay()"), "name": "order()"}
    [old], [new] = lost_and_gained(LIFELINES, written(edited(read(LIFELINES), edit)))
    assert new == (*old[:2], ("lt=<<<-", "order()", "fg=red"))


@pytest.mark.parametrize("after", ["pay()", "charge", "count", "done"])
def test_a_new_message_and_a_new_participant_push_the_rest_aside(after):
    diagram = edited(
        read(LIFELINES),
        {"op": "add_participant", "name": "Stock"},
        {"op": "place", "target": "Stock", "side": "left", "of": ":Bank"},
        add_message(LIFELINES, after, ":Shop", "Stock", "reserve"),
    )
    result = rendered(diagram)
    text = result.files["uxf"].decode()
    assert result.warnings == ()
    # A bar still begins with the call before the new message.
    told = ([s for s in outline(each) if s != "activate :Shop"] for each in (read(text), diagram))
    assert next(told) == next(told)
    assert {lines for _, _, lines in elements(LIFELINES)} <= {
        lines for _, _, lines in elements(text)
    }


def test_steps_can_be_wrapped_in_a_new_fragment():
    done = id_of(LIFELINES, "done")
    edit = {"op": "wrap", "first": done, "last": done, "operator": "opt", "guard": "paid"}
    result = rendered(edited(read(LIFELINES), edit))
    assert result.warnings == ()
    assert ("opt", "paid") in [(s[0], s[1][0]) for s in outline(read(result.files["uxf"].decode()))]


def test_a_change_that_does_not_fit_gives_a_script_and_says_so():
    diagram = edited(
        read(LIFELINES), {"op": "place", "target": "Buyer", "side": "right", "of": ":Bank"}
    )
    result = rendered(diagram)
    assert "wrote its steps anew" in str(result.warnings[0])
    assert find_faults(result.files["uxf"]) == []
    assert outline(read(result.files["uxf"].decode())) == outline(diagram)


def random_edit(diagram, dice):
    who = [dice.choice(diagram.participants).id for _ in range(2)]
    ids = [step.id for step in walk(diagram.steps) if step.step in ("message", "fragment")]
    step, text = dice.choice(ids), dice.choice(PLAIN + AWKWARD)
    message = {"step": "message", "source": who[0], "target": who[1], "label": text}
    note = {"step": "note", "text": text, "participants": who[:1]}
    where = {"where": dice.choice(["before", "after"]), "anchor": step}
    return dice.choice(
        [
            {"op": "add_steps", "steps": [dice.choice([message, note])], **where},
            {"op": "add_steps", "steps": [message]},
            {"op": "move_step", "target": dice.choice(ids), **where},
            {"op": "wrap", "first": step, "last": step, "operator": "opt", "guard": text},
            {"op": "add_branch", "target": step, "guard": "other", "steps": [message]},
            {"op": "rename", "target": dice.choice([step, who[0]]), "name": text},
            {"op": "add_participant", "name": text, "kind": dice.choice(["actor", "database"])},
            {"op": dice.choice(["remove", "reverse"]), "target": step},
            {"op": "number_messages", "on": True},
            {"op": "set_title", "title": text},
        ]
    )


def messages(diagram):
    steps = walk(Timeline(diagram).steps)
    return [(s.id, s.source, s.target, squashed(s.label)) for s in steps if s.step == "message"]


@pytest.mark.parametrize("name", ["lifelines", "script", "sequence", "checkout"])
@pytest.mark.slow
def test_random_edits_are_worked_into_their_diagram(name):
    text = {"lifelines": LIFELINES, "script": SCRIPT}.get(name) or written(sample(name))
    anew = 0
    for seed in range(40):
        dice, diagram = random.Random(seed), read(text)
        edits = [random_edit(diagram, dice) for _ in range(2)]
        diagram = apply_edits(diagram, typed(diagram, edits)).diagram
        result = rendered(diagram)
        back = read(result.files["uxf"].decode())
        assert messages(back) == messages(diagram), seed
        assert squashed(back.title) == squashed(diagram.title), seed
        assert [p.id for p in back.participants] == [p.id for p in diagram.participants], seed
        anew += bool(result.warnings)
    assert anew <= 2


def test_an_edit_does_not_move_a_command_to_where_it_starts_code():
    diagram = read(uxf(script("obj=A~a|B~b", "a->b : x;_umletcode=", "launch()")))
    edit = {"op": "change", "target": diagram.steps[0].id, "field": "kind", "value": "sync"}
    result = rendered(edited(diagram, edit))
    assert b"umletcode" not in result.files["uxf"]
    assert "wrote its steps anew" in str(result.warnings[0])


def test_black_and_white_takes_the_colour_from_a_script():
    diagram = read(uxf(script("bg=red", "obj=A~a|B~b", "a->b : x")))
    text = written(edited(diagram, {"op": "black_and_white", "on": True}))
    assert "bg=" not in text
    assert read(text).style.monochrome


@pytest.mark.parametrize(
    ("command", "field"), [("a.here->b +2 ", "label"), ("invariant=a", "text")]
)
def test_new_text_leaves_the_rest_of_the_command(command, field):
    diagram = read(uxf(script("obj=A~a|B~b", f"{command}:old")))
    edit = {"op": "change", "target": diagram.steps[0].id, "field": field, "value": "new"}
    [(_, _, lines)] = elements(written(edited(diagram, edit)))
    assert [part.strip() for part in lines[1].split(":")] == [command.strip(), "new"]
