"""Step 2 on a diagram to which the team has already added lines or steps."""

import pytest

from diagram.io.files import dump_diagram, load_diagram
from pipeline.agents.architect import relate
from pipeline.drafting.brief import Brief
from tests.diagram.helpers import edited, loaded, op
from tests.pipeline.agents.scripted import ScriptedModel


def line(source="A", target="B", **fields):
    return {"source": source, "target": target, **fields}


async def related(diagram, **answer):
    draft = await relate(ScriptedModel(answer).asker(), diagram, Brief("Text."))
    assert load_diagram(dump_diagram(draft.diagram)).diagram == draft.diagram
    assert {i.id for i in diagram.items()} <= {i.id for i in draft.diagram.items()}
    return draft.diagram


@pytest.mark.parametrize(
    ("theirs", "repeats", "others"),
    [
        (line(target_role="origin"), [], [line(target_role="destination")]),
        (line(target_role="origin"), [], [line("B", "A", source_role="destination")]),
        (line(target_role="origin"), [line("B", "A", source_role="Origin")], []),
        (line(label="manages"), [], [line("B", "A", kind="composition")]),
        (line(target_role="boss"), [], [line("B", "A", kind="composition")]),
        (line(label="has"), [line(kind="composition", label="has")], []),
        (line(), [line(kind="composition")], []),
        (line(label="manages"), [line(label="Manages")], [line(target_role="staff")]),
    ],
)
async def test_only_a_repeat_of_the_teams_relation_is_dropped(theirs, repeats, others):
    reviewed = edited(loaded("class", classes=["A", "B"]), op("add_relation", **theirs))
    expected = edited(reviewed, *(op("add_relation", **other) for other in others))
    assert await related(reviewed, relations=others + repeats) == expected


def steps(text):
    """`opt:x` opens a fragment, `|y` is a branch, `.` an end, `!z` a note; others are messages."""

    def step(word):
        if ":" in word:
            return {"step": "begin"} | dict(
                zip(("operator", "guard"), word.split(":"), strict=True)
            )
        return {
            "|": {"step": "branch", "guard": word[1:]},
            ".": {"step": "end"},
            "!": {"step": "note", "text": word[1:], "participants": ["A"]},
            "=": {"step": "divider", "text": word[1:]},
        }.get(word[0], line(step="message", label=word))

    return [step(word) for word in text.split()]


def words(sequence):
    for step in sequence:
        if step.step == "fragment":
            for number, operand in enumerate(step.operands):
                yield ("|" if number else f"{step.operator}:") + operand.guard
                yield from words(operand.steps)
            yield "."
        else:
            yield step.label if step.step == "message" else "!="[step.step != "note"] + step.text


@pytest.mark.parametrize(
    ("theirs", "models", "expected"),
    [
        ("opt:x pay .", "order opt:x pay . ship", "order opt:x pay . ship"),
        ("opt:x pay .", "order pay ship", "order opt:x pay . ship"),
        ("opt:x pay .", "order opt:y ask pay thank .", "order opt:x ask pay thank ."),
        ("opt:x pay .", "order alt:x pay |else beg .", "order alt:x pay |else beg ."),
        ("opt:x pay .", "order loop:n ask pay .", "order loop:n ask opt:x pay . ."),
        ("alt:x pay |y beg .", "order alt:y beg cry |x pay .", "order alt:x pay |y beg cry ."),
        ("loop:n opt:x pay . .", "a loop:n b opt:x pay c . .", "a loop:n b opt:x pay c . ."),
        ("!quick", "order !quick !other", "order !quick !other"),
        ("=later", "order =later pay", "order =later pay"),
        ("pay !quick", "order pay ship", "order pay !quick ship"),
        ("pay", "order opt:x pay .", "order opt:x pay ."),
    ],
)
async def test_the_teams_steps_go_where_the_model_has_them(theirs, models, expected):
    empty = loaded("sequence", participants=["A", "B"])
    diagram = await related(
        edited(empty, op("add_steps", steps=steps(theirs))), steps=steps(models)
    )
    assert " ".join(words(diagram.steps)) == expected
