"""The one table that joins each diagram type's edits, rules and wording."""

from dataclasses import dataclass

from diagram.activity import edits as activity_edits
from diagram.activity import lines as activity_lines
from diagram.activity import rules as activity_rules
from diagram.classes import edits as class_edits
from diagram.classes import lines as class_lines
from diagram.classes import rules as class_rules
from diagram.edits import Edit
from diagram.faults import Describe, Rule
from diagram.sequence import edits as sequence_edits
from diagram.sequence import lines as sequence_lines
from diagram.sequence import rules as sequence_rules
from diagram.state import edits as state_edits
from diagram.state import lines as state_lines
from diagram.state import rules as state_rules
from diagram.types import DiagramType
from diagram.usecase import edits as usecase_edits
from diagram.usecase import lines as usecase_lines
from diagram.usecase import rules as usecase_rules


@dataclass(frozen=True)
class Entry:
    edits: tuple[type[Edit], ...]
    rules: tuple[Rule, ...]
    describe: Describe


CATALOGUE: dict[DiagramType, Entry] = {
    "class": Entry(class_edits.EDITS, class_rules.RULES, class_lines.describe),
    "usecase": Entry(usecase_edits.EDITS, usecase_rules.RULES, usecase_lines.describe),
    "sequence": Entry(sequence_edits.EDITS, sequence_rules.RULES, sequence_lines.describe),
    "activity": Entry(activity_edits.EDITS, activity_rules.RULES, activity_lines.describe),
    "state": Entry(state_edits.EDITS, state_rules.RULES, state_lines.describe),
}
