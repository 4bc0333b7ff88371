"""Several edits at once: each must reach the element and the place that it means."""

import pytest

from diagram.rules import check
from diagram.summary import element_names, summarise_relations
from tests.diagram.helpers import attempt, edited, loaded, op, texts

LOANS = loaded("class", classes=["Book", "Loan"], relations=[{"source": "Loan", "target": "Book"}])
LOGIN = loaded(
    "sequence", participants=["A", "B"], steps=[{"source": "A", "target": "B", "label": "login"}]
)
BRANCHES = loaded(
    "activity",
    nodes=[{"name": "OK?", "kind": "decision"}, "Ship", "Reject"],
    flows=[{"source": "OK?", "target": "Ship"}, {"source": "OK?", "target": "Reject"}],
)


def relations(diagram):
    return texts(summarise_relations(diagram))


def say(label, target="B", **place):
    step = {"step": "message", "source": "A", "target": target, "label": label}
    return op("add_steps", steps=[step], **place)


def insert(name, anchor):
    return op("insert_action", name=name, where="after", anchor=anchor)


@pytest.mark.parametrize(
    "giver", [op("add_class", name="Book"), op("rename", target="Copy", name="Book")]
)
def test_a_name_that_the_batch_gives_again_means_its_new_holder(giver):
    new = edited(
        edited(LOANS, op("add_class", name="Copy")),
        op("rename", target="Book", name="Title"),
        op("add_relation", source="Title", target="Book", kind="composition"),
        giver,
    )
    assert relations(new) == ["Loan — Title", "Title ◆— Book"]


@pytest.mark.parametrize("later", [[], [op("add_class", name="Book")]])
def test_a_removal_takes_neither_a_former_nor_a_coming_name(later):
    rename = op("rename", target="Book", name="Title")
    result = attempt(LOANS, rename, op("remove", target="Book"), *later)
    assert [refusal.edit.op for refusal in result.refusals] == ["remove"]
    assert element_names(result.diagram) == ["Title", "Loan", *(edit["name"] for edit in later)]


def test_a_replacement_keeps_the_lines_that_the_batch_gives_it():
    new = edited(
        LOANS,
        op("add_class", name="Book", kind="interface"),
        op("add_relation", source="Loan", target="Book", label="lends"),
        op("remove", target="Book"),
    )
    assert (new.classes[1].kind, relations(new)) == ("interface", ["Loan — Book: lends"])


def test_an_edit_waits_for_a_later_one_that_clears_its_way():
    new = edited(
        LOANS,
        op("add_members", owner="Book", literals=["new"]),
        op("change", target="Book", field="kind", value="enum"),
    )
    assert new.classes[0].literals == ["new"]


def test_steps_keep_their_order_when_a_participant_comes_later():
    parties = [op("add_participant", name=name) for name in "CD"]
    new = edited(LOGIN, say("first", "D"), say("second"), *parties)
    assert [step.label for step in new.steps] == ["login", "first", "second"]
    assert element_names(new) == ["A", "B", "C", "D"]


@pytest.mark.parametrize(
    ("place", "labels"),
    [
        ({"where": "after", "anchor": "#A → B"}, ["login", "1", "2", "3"]),
        ({"where": "before", "anchor": "#A → B"}, ["1", "2", "3", "login"]),
        ({"where": "start"}, ["1", "2", "3", "login"]),
    ],
)
def test_steps_for_one_place_keep_their_order(place, labels):
    new = edited(LOGIN, *(say(label, **place) for label in "123"))
    assert [step.label for step in new.steps] == labels


def test_actions_for_one_place_keep_their_order():
    new = edited(BRANCHES, insert("Bill", "Ship"), insert("File", "Ship"))
    assert relations(new)[2:] == ["Ship → Bill", "Bill → File"]


def test_an_action_may_recur_on_another_branch_but_not_beside_itself():
    new = edited(BRANCHES, insert("Notify", "Ship"), insert("Notify", "Reject"))
    assert relations(new)[2:] == ["Ship → Notify", "Reject → Notify"]
    assert new.flows[2].target != new.flows[3].target
    assert "is taken" in str(*attempt(new, insert("Notify", "Ship")).refusals)


def test_an_action_moves_by_an_insertion_and_a_removal():
    new = edited(BRANCHES, insert("Ship", "Reject"), op("skip_node", target="Ship"))
    assert relations(new) == ["OK? → Reject", "Reject → Ship"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_handle_differs_from_a_state_by_its_case(order):
    old = loaded("state", states=["Start"])
    edits = [
        op("add_state", name="start", kind="initial"),
        op("add_transition", source="start", target="Start"),
    ]
    new = edited(old, *edits[::order])
    assert relations(new) == ["start → Start"]
    assert check(new) == []
    assert "is taken" in str(*attempt(old, op("add_state", name="Start", kind="initial")).refusals)
