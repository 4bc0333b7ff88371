"""What both languages need to write a sequence diagram."""

from diagram.types.sequence.model import Participant, SequenceDiagram, StepNote
from render.formats.textual.writer import Writer


def span(participants: list[str], diagram: SequenceDiagram) -> list[str]:
    """The leftmost and the rightmost of them; with none given, of all."""
    ids = [each.id for each in diagram.participants if each.id in participants or not participants]
    return list(dict.fromkeys(ids[:1] + ids[-1:]))


def trailing_notes(writer: Writer[SequenceDiagram]) -> list[StepNote]:
    """Notes that belong to no point in time stand at the end."""
    return [
        StepNote(text=note.text, participants=writer.note_targets(note, Participant, None))
        for note in writer.diagram.notes
    ]
