"""A script as a file. Its comments stand at its end, and name their commands by digest."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from diagram.types.sequence.model import SequenceDiagram
from render.formats.uxf.comments import Remark, comment, uncommented
from render.formats.uxf.document import UxfElement, write_document
from render.formats.uxf.read_script import ScriptReader
from render.formats.uxf.write import Differences
from render.text import clean
from render.timeline import Timeline, walk


def true_ids(reader: ScriptReader, timeline: Timeline) -> dict[str, str]:
    """By the ids that the reader made up for a script of this timeline."""
    ids = {
        seen.id: true.id
        for seen, true in zip(reader.diagram.participants, timeline.participants, strict=False)
    }
    # An empty note is not written.
    steps = [s for s in walk(timeline.steps) if s.step != "note" or clean(s.text).strip()]
    seen = [(step.step, ids.get(getattr(step, "participant", ""))) for step in reader.steps]
    true = [(step.step, getattr(step, "participant", None)) for step in steps]
    for start, other, size in SequenceMatcher(None, seen, true, False).get_matching_blocks():
        ids |= {reader.steps[start + n].id: steps[other + n].id for n in range(size)}
    return {made_up: id_ for made_up, id_ in ids.items() if id_}


def write_script(
    diagram: SequenceDiagram,
    timeline: Timeline,
    script: UxfElement,
    others: Sequence[UxfElement] = (),
    help_lines: Sequence[str] = (),
) -> bytes:
    lines = uncommented(script.lines)
    first = ScriptReader(lines)
    marks = {id_: first.marks[made_up] for made_up, id_ in true_ids(first, timeline).items()}
    targets = {note.id: note.targets for note in diagram.notes}
    ids = [comment(Remark(id=i, text=mark, targets=targets.get(i))) for i, mark in marks.items()]
    differences = Differences(ScriptReader([*lines, *ids]).diagram, diagram)
    comments = [
        line
        for id_, mark in marks.items()
        for line in differences.comments(id_, mark, targets.get(id_))
    ]
    elements = [replace(script, lines=(*lines, *comments)), *others]
    return write_document(elements, [*help_lines, differences.overall()])
