"""What the program knows of activity diagrams."""

from typing import get_args

from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers
from diagram.types.activity import edits
from diagram.types.activity.lines import describe
from diagram.types.activity.model import ActivityDiagram, NodeKind
from diagram.types.activity.rules import RULES

ORDER_WORDS = r"first|zuerst|then|dann|danach|afterwards|anschließend|finally|schließlich"

SPEC = DraftedSpec(
    model=ActivityDiagram,
    title=Notice("Activity diagram"),
    in_a_sentence=Notice("an activity diagram"),
    lines=Notice("flows"),
    shows=Notice("a process with decisions and lanes"),
    button=Notice("As activity"),
    kin=("flowchart", "sequence", "state", "class"),
    triggers=Triggers(
        command="activity|aktivitäts?",
        names=rf"(?:activity|aktivitäts){DIAGRAM}",
        subjects=r"activities|aktivitäten|workflow",
        hints=(
            rf"workflow|process|prozess|ablauf|steps?|schritte?|{ORDER_WORDS}"
            r"|otherwise|andernfalls|sonst|in parallel"
            r"|at the same time|gleichzeitig"
        ),
    ),
    describe=describe,
    edits=edits.EDITS,
    rules=RULES,
    elements=(
        Listing("lanes", edits.AddLane, required=False),
        Listing("actions", edits.AddNode, kinds=("action",)),
    ),
    relations=(
        Listing(
            "control_nodes",
            edits.AddNode,
            required=False,
            kinds=get_args(NodeKind)[1:],
            about="A decision is named by its question. Other names are handles, such as start "
            "or merge1.",
        ),
        Listing("flows", edits.AddFlow),
    ),
)
