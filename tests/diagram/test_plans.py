"""The schedule, the rules, the edits and the lines of plans."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.notice import UserError
from diagram.diff import changes
from diagram.rules import check, mend
from diagram.summary import summarise_elements, summarise_relations
from diagram.types.gantt.schedule import schedule, with_start
from tests.diagram.helpers import attempt, edited, loaded, op, sample, texts


def links(*pairs):
    return [{"source": source, "target": target} for source, target in pairs]


def days(plan):
    spans = schedule(plan)
    return {t.name: f"{spans[t.id].start:%m-%d} {spans[t.id].last_day:%m-%d}" for t in plan.tasks}


def test_tasks_follow_all_that_they_wait_for_and_skip_weekends():
    assert days(sample("gantt")) == {
        "Choose sites": "03-04 03-08",
        "Get permits": "03-11 03-22",
        "Order docks": "03-13 03-29",
        "Install docks": "04-01 04-16",
        "Announce": "04-17 04-19",
        "Opening": "04-20 04-20",
    }


@pytest.mark.parametrize(("working_days", "start"), [(False, "03-10"), (True, "03-08")])
def test_an_end_and_a_duration_give_the_start(working_days, start):
    tasks = [{"name": "A", "end": "2030-03-12", "duration": 3}]
    assert days(loaded("gantt", tasks=tasks, working_days=working_days)) == {"A": f"{start} 03-12"}


@given(
    st.lists(st.integers(0, 40).map(lambda halves: halves / 2), min_size=5, max_size=5),
    st.lists(st.tuples(st.sampled_from("ABCDE"), st.sampled_from("ABCDE")), max_size=8),
    st.booleans(),
)
def test_a_schedule_keeps_every_dependency_unless_a_circle_is_named(lengths, pairs, working_days):
    tasks = [{"name": n, "duration": length} for n, length in zip("ABCDE", lengths, strict=True)]
    plan, _ = mend(
        loaded("gantt", tasks=tasks, dependencies=links(*pairs), working_days=working_days)
    )
    spans, faults = schedule(plan), texts(check(plan))
    assert all("in a circle" in fault for fault in faults)
    assert faults or all(spans[d.source].end <= spans[d.target].start for d in plan.dependencies)


def test_only_a_chart_with_no_date_gets_an_assumed_start():
    dated, [notice] = with_start(loaded("gantt", tasks=["A"]), date(2030, 3, 6))
    assert dated.start == date(2030, 3, 11)
    assert "I assumed 2030-03-11" in str(notice)
    assert with_start(dated, date(2031, 1, 1)) == (dated, [])


def test_a_last_milestone_is_no_start_but_a_first_one_is():
    milestone, today = {"name": "M", "milestone": True, "start": "2030-07-01"}, date(2030, 3, 6)
    assert with_start(loaded("gantt", tasks=["A", milestone]), today)[0].start == date(2030, 3, 11)
    assert with_start(loaded("gantt", tasks=[milestone, "A"]), today)[0].start is None


def test_a_first_task_with_only_a_deadline_gets_an_assumed_start():
    plan, [_] = with_start(
        loaded("gantt", tasks=[{"name": "A", "end": "2030-03-29"}]), date(2030, 3, 6)
    )
    assert days(plan) == {"A": "03-11 03-29"}


_DATED = [
    {"name": "A", "start": "2030-03-04", "duration": 5},
    {"name": "B", "start": "2030-03-06", "duration": 1},
]


@pytest.mark.parametrize(
    ("type_", "parts", "fault"),
    [
        ("gantt", {"tasks": _DATED, "dependencies": links("AB", "BA")}, "A, B wait for each other"),
        (
            "gantt",
            {"tasks": _DATED, "dependencies": links("AB")},
            "B starts on 2030-03-06, but waits for A, which ends on 2030-03-08.",
        ),
        ("gantt", {"tasks": [_DATED[0] | {"end": "2030-03-01"}]}, "A ends before it starts."),
        ("gantt", {"tasks": ["A"]}, "A has no duration"),
        ("flowchart", {"nodes": [*"ABC"], "flows": links("AB")}, "C cannot be reached"),
        (
            "flowchart",
            {"nodes": ["A", {"name": "B", "kind": "decision"}, "C"], "flows": links("AB", "BC")},
            "B needs at least two ways out.",
        ),
        (
            "flowchart",
            {"nodes": ["A", "B", {"name": "C", "kind": "final"}], "flows": links("AB", "AC")},
            "Nothing follows B.",
        ),
        (
            "mindmap",
            {"form": "organisation", "topics": ["A", {"name": "B", "parent": "A"}, "C"]},
            "Nothing is connected to C.",
        ),
        ("er", {"entities": [{"name": "A", "attributes": ["x", "x"]}]}, "“A.x” is there twice."),
        ("architecture", {"groups": ["G"], "services": ["A"]}, "The group G is empty."),
        (
            "architecture",
            {
                "groups": ["G"],
                "services": [{"name": "A", "group": "G"}],
                "connections": links("GA"),
            },
            "joins a group to what is inside it",
        ),
    ],
)
def test_each_fault_is_named_once(type_, parts, fault):
    [found] = texts(check(loaded(type_, **parts)))
    assert fault in found


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"tasks": ["A"], "dependencies": links("AZ")}, 'nothing has the name or id "Z"'),
        ({"tasks": [{"name": "A", "start": "3/4/30"}]}, "start must be a date such as"),
        ({"tasks": [{"name": "A", "start": "9999-12-31"}]}, "start cannot be"),
        ({"tasks": [{"name": "A", "progress": 120}]}, "progress cannot be 120"),
    ],
)
def test_a_bad_gantt_file_is_refused_with_the_place(parts, fault):
    with pytest.raises(UserError, match=fault):
        loaded("gantt", **parts)


def test_a_dependency_on_an_unknown_task_is_refused_with_a_hint():
    result = attempt(sample("gantt"), op("add_dependency", source="Anounce it", target="Opening"))
    assert "did you mean 'Announce'" in result.refusals[0].reason


def test_removing_a_task_keeps_the_order_of_the_others():
    plan = edited(sample("gantt"), op("remove", target="Announce"))
    assert "Opening after Install docks" in texts(summarise_relations(plan))


@pytest.mark.parametrize(
    ("edit", "name", "span"),
    [
        (op("postpone", target="Order docks", days=3), "Order docks", "03-18 04-03"),
        (op("postpone", target="Order docks", days=3), "Install docks", "04-04 04-19"),
        (op("postpone", target="Get permits", days=-1), "Get permits", "03-08 03-21"),
        (
            op("change", target="Order docks", field="duration", value="2"),
            "Order docks",
            "03-13 03-14",
        ),
        (op("set_calendar", field="start", value="2030-03-05"), "Get permits", "03-12 03-25"),
    ],
)
def test_an_edit_moves_a_task_and_those_after_it(edit, name, span):
    assert days(edited(sample("gantt"), edit))[name] == span


_A = {"name": "A", "start": "2030-03-04", "duration": 5}
_B = {"name": "B", "duration": 2}
_DUE = {"name": "A", "end": "2030-03-08", "duration": 3}
_MILESTONE = {"name": "M", "milestone": True}


def change(target, field, value):
    return op("change", target=target, field=field, value=value)


@pytest.mark.parametrize(
    ("tasks", "order", "edit", "spans"),
    [
        ([_A, _B], ["AB"], op("remove", target="A"), {"B": "03-04 03-05"}),
        (
            [_A, _B],
            [],
            change("A", "start", "2030-03-11"),
            {"A": "03-11 03-15", "B": "03-04 03-05"},
        ),
        ([_DUE], [], change("A", "duration", "5"), {"A": "03-04 03-08"}),
        ([_DUE], [], change("A", "end", "2030-03-15"), {"A": "03-13 03-15"}),
        (
            [_MILESTONE | {"start": "2030-03-04", "end": "2030-03-04"}],
            [],
            change("M", "start", "2030-03-06"),
            {"M": "03-06 03-06"},
        ),
        (
            [_A, _MILESTONE, _B],
            ["AM", "MB"],
            op("postpone", target="M", days=1),
            {"A": "03-04 03-08", "M": "03-12 03-12", "B": "03-12 03-13"},
        ),
        (
            [_A, _B],
            ["AB"],
            op("set_calendar", field="start", value="2030-04-01"),
            {"A": "04-01 04-05", "B": "04-08 04-09"},
        ),
    ],
)
def test_an_edit_changes_the_dates_that_it_means_and_no_others(tasks, order, edit, spans):
    plan = loaded("gantt", tasks=tasks, dependencies=links(*order), working_days=True)
    assert days(edited(plan, edit)) == spans


def test_topics_move_up_or_go_with_their_branch_and_never_below_themselves():
    old = sample("mindmap")
    assert "Operations → Repairs, By van, Rider bonus" in texts(
        summarise_relations(edited(old, op("remove", target="Rebalancing")))
    )
    assert len(edited(old, op("remove_branch", target="Operations")).topics) == len(old.topics) - 5
    assert attempt(old, op("put_under", target="Operations", parent="By van")).refusals
    assert check(edited(old, op("add_topic", name="Winter", parent="Pricing"))) == []
    assert attempt(old, op("add_topic", name="Winter", parent="Risks")).refusals


@pytest.mark.parametrize(
    ("name", "edit", "line"),
    [
        (
            "er",
            op("change_member", owner="Bike", member="size", field="type", value="int"),
            "Bike.size → Bike.size: int",
        ),
        (
            "er",
            op("reverse", target="#Rider 1"),
            "Rental 0..* — 1 Rider: books, instead of Rider 1 — 0..* Rental: books",
        ),
        (
            "organisation",
            op("put_under", target="App", parent="Finance"),
            "App (3 developers, under Finance), instead of App (3 developers, under Product)",
        ),
        ("mindmap", op("set_form", form="tree"), "Drawn as a tree, instead of Drawn as a mind map"),
        (
            "gantt",
            op("set_calendar", field="working_days", value="false"),
            "− Weekends do not count",
        ),
        (
            "architecture",
            op("remove", target="#Billing ↔"),
            "− Billing ↔ Payment provider: charges",
        ),
    ],
)
def test_a_change_is_one_line(name, edit, line):
    assert texts(changes(sample(name), edited(sample(name), edit))) == [line]


def test_a_suggestion_stays_one_until_it_is_confirmed_or_renamed():
    old = loaded("flowchart", nodes=[{"name": name, "suggested": True} for name in "ABC"])
    new = edited(old, op("confirm", targets=["A"]), op("rename", target="B", name="D"))
    assert texts(summarise_elements(new)) == ["A", "D", "C – suggested"]
    assert texts(changes(old, new)) == ["Kept: A", "B → D"]
