"""What the verbs of feedback mean in an activity diagram or a flowchart."""

from diagram.activity.edits import AddFlow, AddLane, AddNode, InsertAction
from diagram.activity.model import Process
from diagram.edits import Edit
from pipeline.offline.feedback.conditions import (
    condition_in,
)
from pipeline.offline.feedback.dialect import Dialect, Verb
from pipeline.offline.feedback.wishes.activity import FORMS
from pipeline.text.matching import Passage, capitalised

_AT_ONCE = r"at the same time|in parallel|meanwhile|simultaneously|while|gleichzeitig|parallel"


def _add(diagram: Process, name: str, said: Passage) -> Edit:
    if said.has("(?:swim)?lane"):
        return AddLane(name=name)
    actions = [node for node in diagram.nodes if node.kind == "action"]
    if not actions:
        return AddNode(name=name)
    lane = next((lane.id for lane in diagram.lanes if said.names(lane.name)), "")
    by_name = {action.name: action for action in actions}
    where, anchor = "after", actions[-1]
    for side, cue in (
        ("before", "before"),
        ("before", "vor"),
        ("after", "after"),
        ("after", "nach"),
    ):
        rest = Passage(said.after(cue).split(name.casefold())[0])
        nearest = max(by_name, key=rest.share)
        if rest.supports(nearest):
            where, anchor = side, by_name[nearest]
    return InsertAction.model_validate(
        {"name": name, "where": where, "anchor": anchor.id, "lane": lane}
    )


def _connect(diagram: Process, source: str, words: str, target: str, said: Passage) -> Edit:
    return AddFlow(source=source, target=target, guard=condition_in(said))


def _verbs(diagram: Process, mentioned: list[str], said: Passage) -> list[Verb]:
    if said.has("(?:swim)?lane"):
        return ["add"]
    joins = said.has("flow|arrow|line|connect|leads?|back|goes")
    if joins and mentioned[1:]:
        return ["connect"]
    # A plain step would say something else than a branch does.
    return [] if condition_in(said) or said.has(_AT_ONCE) else ["add_action"]


DIALECT = Dialect(_verbs, _add, _connect, capitalised, forms=FORMS)
