"""What the program knows of Gantt charts."""

from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers
from diagram.types.gantt import edits
from diagram.types.gantt.lines import describe, settings
from diagram.types.gantt.model import GanttDiagram
from diagram.types.gantt.rules import RULES

SPEC = DraftedSpec(
    model=GanttDiagram,
    title=Notice("Gantt chart"),
    in_a_sentence=Notice("a Gantt chart"),
    lines=Notice("dependencies"),
    shows=Notice("tasks, dates and milestones"),
    button=Notice("As Gantt chart"),
    kin=("flowchart", "mindmap", "activity", "class"),
    triggers=Triggers(
        command="gantt(?:[ -]?chart)?",
        names=rf"gantt(?:{DIAGRAM})?|balkenplan",
        subjects=r"(?:project )?(?:timeline|schedule|roadmap)"
        r"|project plan|(?:projekt|zeit|termin)plan",
        hints=(
            r"milestones?|meilenstein\w*|deadline|kick-?off|go-?live|timeline|zeitplan|phases?"
            r"|(?:takes?|lasts?) \w+ (?:day|week|month)s?|dauer[nt] \w+ (?:tag|woche|monat)\w*"
            r"|(?:starts?|begins?) (?:on|after)|(?:beginnt|startet) (?:am|nach)"
            r"|(?:\d+|two|three) weeks"
            r"|(?:\d+|zwei|drei) wochen"
        ),
    ),
    describe=describe,
    describe_settings=settings,
    edits=edits.EDITS,
    rules=RULES,
    elements=(
        Listing("sections", edits.AddSection, required=False),
        Listing("tasks", edits.AddTask),
    ),
    relations=(Listing("dependencies", edits.AddDependency),),
)
