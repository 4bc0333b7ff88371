"""The checks of benchmarks/edits.py can pass and can fail."""

import pytest

from benchmarks.edits import CASES, diagram_of, is_right, op, solved
from pipeline.agents.plain_edits import plain_edit


@pytest.mark.parametrize("case", CASES, ids=[case[1] for case in CASES])
def test_only_the_solution_is_right(case):
    type_, feedback, *solution = case
    before = diagram_of(type_)
    wanted = solved(before, solution)
    assert plain_edit(before, feedback) is None
    assert is_right(before, wanted, wanted)
    assert not is_right(before, wanted, solved(before, solution[:-1]))
    first, last = wanted.elements()[0].id, wanted.items()[-1].id
    for more in (op("rename", target=first, name="Other"), op("remove", target=last)):
        assert not is_right(before, wanted, solved(wanted, [more]))


def test_what_feedback_leaves_open_is_free_and_the_rest_is_not():
    before = diagram_of("class")

    def with_line(source, target, **fields):
        return solved(before, [op("add_relation", source=source, target=target, **fields)])

    wanted = with_line("Harbour", "Crane")
    assert is_right(before, wanted, with_line("Crane", "Harbour", label="stands in"))
    assert not is_right(before, wanted, with_line("Harbour", "Crane", kind="inheritance"))
    assert not is_right(before, wanted, with_line("Berth", "Crane"))
