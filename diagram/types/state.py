"""State diagrams."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Literal, get_args

from pydantic import Field

from diagram.core import edits, faults, flow_rules
from diagram.core.base import BaseDiagram, Element, Item, Link, Note, OptionalRef
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import Editor
from diagram.core.faults import Fault, Remedy
from diagram.core.naming import Names, arrow, detailed, kind_of_pseudo, name_of, within
from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers

StateKind = Literal[
    "state", "initial", "final", "choice", "fork", "join", "history", "deep_history"
]


class State(Element):
    """A state or pseudo-state. The name of a pseudo-state is only a handle."""

    needs_its_references = True
    name: str = Field("", description="Unique.")
    kind: StateKind = "state"
    parent: OptionalRef = Field(None, description="The composite state around it, if any.")
    activities: list[str] = Field([], description="Lines such as 'entry / start timer'.")


class Transition(Link):
    joins = (State,)
    trigger: str = ""
    # Without its square brackets.
    guard: str = ""
    effect: str = ""

    @property
    def label(self) -> str:
        guard = self.guard and f"[{self.guard}]"
        effect = self.effect and f"/ {self.effect}"
        return " ".join(filter(None, (self.trigger, guard, effect)))


class StateDiagram(BaseDiagram):
    type: Literal["state"] = "state"
    states: list[State] = []
    transitions: list[Transition] = []


AddState, AddTransition = adding(State), adding(Transition)


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, State):
        place = within(item.parent, names)
        return detailed(name_of(item), kind_of_pseudo(item), *item.activities, place)
    assert isinstance(item, Transition)
    return arrow(names[item.source], names[item.target], item.label)


StateEditor = Editor[StateDiagram]
_PASSED_THROUGH = ("initial", "choice", "fork", "join")


def _unique(editor: StateEditor, names: Names) -> Iterator[Fault]:
    states = [state for state in editor.diagram.states if state.kind == "state"]
    for parent in dict.fromkeys(state.parent for state in states):
        yield from faults.repeated_names(state for state in states if state.parent == parent)
    yield from faults.repeated_links(editor, editor.diagram.transitions, names, describe)


def _one_start(editor: StateEditor, names: Names) -> Iterator[Fault]:
    states, transitions = editor.diagram.states, editor.diagram.transitions
    entered = {t.target for t in transitions if t.source != t.target}
    for parent in dict.fromkeys(state.parent for state in states):
        region = [state for state in states if state.parent == parent]
        starts = sum(state.kind == "initial" for state in region)
        # Several starts inside a composite state stand for its concurrent regions.
        if starts > 1 and parent is None:
            yield Fault(Notice("The diagram has more than one start."))
        elif not starts and (parent is None or parent in entered):
            firsts = [s for s in region if s.kind == "state" and s.id not in entered]
            remedy = None
            if len(firsts) == 1 and transitions:
                done = Notice("It now starts with {name}.", name=names[firsts[0].id])
                remedy = Remedy(done, partial(_start_at, editor, firsts[0]))
            if parent is None:
                yield Fault(Notice("The diagram has no start."), remedy)
            else:
                yield Fault(Notice("{name} has no start inside it.", name=names[parent]), remedy)


def _all_reachable(editor: StateEditor, names: Names) -> Iterator[Fault]:
    states = editor.diagram.states
    edges = [(t.source, t.target) for t in editor.diagram.transitions]
    edges += [(state.id, state.parent) for state in states if state.parent]
    edges += [(s.parent, s.id) for s in states if s.parent and s.kind == "initial"]
    starts = [state.id for state in states if state.kind == "initial" and state.parent is None]
    return flow_rules.unreachable(states, starts, edges, names)


def _transitions_fit(editor: StateEditor, names: Names) -> Iterator[Fault]:
    states, transitions = editor.diagram.states, editor.diagram.transitions
    yield from flow_rules.backward_lines(states, transitions, names, describe)
    yield from flow_rules.branching(states, transitions, names)
    parents = {state.parent for state in states}
    for state in states:
        name = names[state.id]
        leaving = [t for t in transitions if t.source == state.id]
        if state.kind in _PASSED_THROUGH and not leaving:
            yield Fault(Notice("Nothing follows {name}.", name=name))
        if state.kind != "state" and state.id in parents:
            yield Fault(Notice("{name} cannot hold other states.", name=name))
        cases = Counter((trigger, guard) for trigger, guard, _ in set(map(_way, leaving)))
        if state.kind in ("state", "initial") and max(cases.values(), default=0) > 1:
            yield Fault(
                Notice("Transitions out of {name} have the same trigger and guard.", name=name)
            )


def _way(transition: Transition) -> tuple[str, str, str]:
    return transition.trigger, transition.guard, transition.target


def _start_at(editor: StateEditor, first: State) -> None:
    start = editor.add(State(kind="initial", parent=first.parent), editor.diagram.states, 0)
    editor.add(Transition(source=start.id, target=first.id), editor.diagram.transitions, 0)


SPEC = DraftedSpec(
    model=StateDiagram,
    title=Notice("State diagram"),
    in_a_sentence=Notice("a state diagram"),
    lines=Notice("transitions"),
    shows=Notice("the life of one thing"),
    button=Notice("As states"),
    kin=("class", "activity", "flowchart", "sequence"),
    triggers=Triggers(
        command="state(?:[ -]?machine)?|zustands?",
        names=rf"(?:state|zustands|zustandsübergangs){DIAGRAM}|state[ -]machine|zustandsautomat\w*",
        subjects=r"states|zustände|life[ -]?cycle|lebenszyklus",
        hints=(
            r"states?|zust[aä]nde?n?|transitions?|überg[aä]nge?|life[ -]?cycle|lebenszyklus"
            r"|becomes|switches to|goes back to|wechselt|initially|anfangs|idle|is first|ist zuerst"
        ),
    ),
    describe=describe,
    edits=(
        AddState,
        AddTransition,
        edits.AddNote,
        edits.Remove,
        edits.Rename,
        changing("Change one field of a state, transition or note.", State, Transition, Note),
        edits.PutBeside,
        edits.Arrange,
        *edits.COMMON_EDITS,
    ),
    rules=(_unique, _one_start, _all_reachable, _transitions_fit),
    elements=(Listing("states", AddState, kinds=("state",)),),
    relations=(
        Listing(
            "pseudo_states",
            AddState,
            required=False,
            kinds=get_args(StateKind)[1:],
            about="Its name is only a handle for transitions, such as start or choice1.",
            quoted=False,
        ),
        Listing("transitions", AddTransition),
    ),
)
