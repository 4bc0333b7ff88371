"""What each rule of the small model's class diagrams adds: the scores with that one left out.

    python benchmarks/grammar.py CASES

It takes the cases that grammar drafts alone, so it needs no model. Each cell has the mean F1 for
classes, attributes and relations.
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from diagram.core.edits import apply_edits
from diagram.io.files import dump_diagram
from diagram.rules import mend
from diagram.types.classes.model import ClassDiagram
from pipeline.drafting.applying import Task
from pipeline.offline.english import classes, concepts, domain, properties, relations, tagging
from pipeline.text.matching import Passage
from umlbot.evaluation.cases import pick_cases
from umlbot.evaluation.scoring import ClassModel

KINDS = ("classes", "attributes", "relations")

LEFT_OUT = {
    "Nothing": [],
    "Correcting a word's part of speech by its neighbours": [
        (tagging, "_acts_as_verb", lambda *_: False),
        (tagging, "_acts_as_noun", lambda *_: False),
    ],
    "Barring values and words about the software": [(concepts, "_may_be_a_class", lambda *_: True)],
    "Signs of a class other than its mentions": [(concepts, "_points", len)],
    "Attributes only where the text gives them to a class": [
        (properties, "_described", lambda entries, *_: entries)
    ],
    "Clauses, and full names for short forms": [
        (relations, "with_full_names", lambda text, _: Passage(text).statements())
    ],
    "Dropping lines that a chain implies": [(relations, "reachable", lambda start, _: set(start))],
    "Inheritance from names and lists of kinds": [(relations, "_lineage", lambda *_: [])],
}


def text_of(case):
    return (case.folder / "requirements.txt").read_text(encoding="utf-8").strip()


def scores(case):
    diagram = ClassDiagram()
    for read in (classes.classes_by_grammar, relations.relations_by_grammar):
        edits = read(Task(diagram, text_of(case))).edits
        diagram = apply_edits(diagram, edits).diagram
    drafted = ClassModel.model_validate_json(dump_diagram(mend(diagram)[0]))
    return case.scores(drafted)


def cell(rows):
    return " ".join(f"{mean(row[kind] for row in rows if kind in row):.3f}" for kind in KINDS)


def main(folder):
    cases = [c for c in pick_cases(folder, [], 1, 1) if domain.is_long_english(text_of(c))]
    print(f"Left out | all {len(cases)} | cases 1, 4, 7… | 2, 5, 8… | 3, 6, 9…")
    for rule, replacements in LEFT_OUT.items():
        with ExitStack() as stack:
            for replacement in replacements:
                stack.enter_context(patch.object(*replacement))
            rows = [scores(case) for case in cases]
        thirds = (cell(rows[first::3]) for first in range(3))
        print(rule, cell(rows), *thirds, sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
