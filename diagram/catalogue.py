"""The one table that joins each diagram type's edits, rules and wording."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from diagram.core.edits import Edit
from diagram.core.faults import Describe, Rule
from diagram.core.notice import Notice
from diagram.types import DiagramType
from diagram.types.activity import edits as activity_edits
from diagram.types.activity import lines as activity_lines
from diagram.types.activity import rules as activity_rules
from diagram.types.architecture import edits as architecture_edits
from diagram.types.architecture import lines as architecture_lines
from diagram.types.architecture import rules as architecture_rules
from diagram.types.classes import edits as class_edits
from diagram.types.classes import lines as class_lines
from diagram.types.classes import rules as class_rules
from diagram.types.er import edits as er_edits
from diagram.types.er import lines as er_lines
from diagram.types.er import rules as er_rules
from diagram.types.flowchart import edits as flowchart_edits
from diagram.types.flowchart import lines as flowchart_lines
from diagram.types.flowchart import rules as flowchart_rules
from diagram.types.gantt import edits as gantt_edits
from diagram.types.gantt import lines as gantt_lines
from diagram.types.gantt import rules as gantt_rules
from diagram.types.mindmap import edits as mindmap_edits
from diagram.types.mindmap import lines as mindmap_lines
from diagram.types.mindmap import rules as mindmap_rules
from diagram.types.sequence import edits as sequence_edits
from diagram.types.sequence import lines as sequence_lines
from diagram.types.sequence import rules as sequence_rules
from diagram.types.state import edits as state_edits
from diagram.types.state import lines as state_lines
from diagram.types.state import rules as state_rules
from diagram.types.usecase import edits as usecase_edits
from diagram.types.usecase import lines as usecase_lines
from diagram.types.usecase import rules as usecase_rules


def _no_lines(diagram: Any) -> list[Notice]:
    return []


@dataclass(frozen=True)
class Entry:
    edits: tuple[type[Edit], ...]
    rules: tuple[Rule, ...]
    describe: Describe
    # Lines for what is set on the diagram as a whole.
    settings: Callable[[Any], list[Notice]] = _no_lines
    # Lines for the relations that are no items of their own.
    relations: Callable[[Any], list[Notice]] = _no_lines


CATALOGUE: dict[DiagramType, Entry] = {
    "class": Entry(class_edits.EDITS, class_rules.RULES, class_lines.describe),
    "usecase": Entry(usecase_edits.EDITS, usecase_rules.RULES, usecase_lines.describe),
    "sequence": Entry(sequence_edits.EDITS, sequence_rules.RULES, sequence_lines.describe),
    "activity": Entry(activity_edits.EDITS, activity_rules.RULES, activity_lines.describe),
    "state": Entry(state_edits.EDITS, state_rules.RULES, state_lines.describe),
    "flowchart": Entry(flowchart_edits.EDITS, flowchart_rules.RULES, flowchart_lines.describe),
    "mindmap": Entry(
        mindmap_edits.EDITS,
        mindmap_rules.RULES,
        mindmap_lines.describe,
        mindmap_lines.settings,
        mindmap_lines.branches,
    ),
    "gantt": Entry(
        gantt_edits.EDITS, gantt_rules.RULES, gantt_lines.describe, gantt_lines.settings
    ),
    "er": Entry(er_edits.EDITS, er_rules.RULES, er_lines.describe),
    "architecture": Entry(
        architecture_edits.EDITS, architecture_rules.RULES, architecture_lines.describe
    ),
    # It has no items: its text is edited by lines, and checked by its engine.
    "source": Entry((), (), class_lines.describe),
}
