"""Where step 2 says again what the team has drawn, the team's version stays."""

from collections.abc import Iterator

from diagram.core.base import Item, Link, Part
from diagram.core.editor import Editor, lists_in, name_key, same_content
from diagram.types import Diagram
from diagram.types.classes.model import NaryAssociation, Relation
from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    Operand,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)


def without_repeats(reviewed: Diagram, related: Diagram) -> Diagram:
    editor = Editor(related)
    diagram, known = editor.diagram, {item.id for item in reviewed.items()}
    twins = _twins(diagram.items(), known)
    if isinstance(diagram, SequenceDiagram):
        proposed = Operand(steps=[step for step in diagram.steps if step.id not in known])
        _Weaver(twins, known).weave([s for s in diagram.steps if s.id in known], proposed)
        diagram.steps = proposed.steps
    for twin in twins.values():
        editor.remove(twin)
    return diagram


def _twins(items: list[Item], known: set[str]) -> dict[str, Item]:
    """The model's repeat of each of the team's items, by the id of the team's."""
    fresh = [item for item in items if item.id not in known]
    twins: dict[str, Item] = {}
    # The closest pairs first, so that a vague line does not take the twin of a precise one.
    for close in (same_content, _same_wording, _says_the_same):
        for old in (item for item in items if item.id in known and item.id not in twins):
            if twin := next((n for n in fresh if _says_the_same(old, n) and close(old, n)), None):
                fresh.remove(twin)
                twins[old.id] = twin
    return twins


def _says_the_same(old: Item, new: Item) -> bool:
    if type(old) is not type(new) or _differ(_text(old), _text(new)):
        return False
    if isinstance(old, NaryAssociation) and isinstance(new, NaryAssociation):
        return {end.target for end in old.ends} == {end.target for end in new.ends}
    if isinstance(old, Link | Message) and isinstance(new, Link | Message):
        if getattr(old, "kind", "") != getattr(new, "kind", "") and isinstance(old, Link):
            # A bare line only says that the two are related; one with words says how.
            worded = _text(old) or any(_roles(old, old))
            if worded and not _same_wording(old, new):
                return False
        roles = zip(_roles(old, old), _roles(new, old), strict=True)
        return _joins(old) == _joins(new) and not any(_differ(*pair) for pair in roles)
    if isinstance(old, StepNote | Divider | Reference):
        return _text(old) == _text(new)
    return isinstance(old, LifelineEvent) and same_content(old, new)


def _same_wording(old: Item, new: Item) -> bool:
    if _text(old):
        return _text(old) == _text(new)
    return any(
        role and role == other
        for role, other in zip(_roles(old, old), _roles(new, old), strict=True)
    )


def _text(part: Part) -> str:
    texts = (getattr(part, field, "") for field in ("label", "guard", "text", "name"))
    return name_key(next(filter(None, texts), ""))


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _roles(line: Item, along: Item) -> list[str]:
    """The line's roles, in the direction of `along`."""
    if not (isinstance(line, Relation) and isinstance(along, Relation)):
        return []
    roles = [name_key(line.source_role), name_key(line.target_role)]
    return roles if line.source == along.source else roles[::-1]


def _joins(line: Link | Message) -> object:
    """Equal for two lines that join the same elements in a like way."""
    if isinstance(line, Message) or not hasattr(line, "kind"):
        return line.source, line.target
    return {line.source, line.target}, line.kind in ("inheritance", "realization")


class _Weaver:
    """Puts the team's steps where the model has them: it knows the order of the whole."""

    def __init__(self, twins: dict[str, Item], known: set[str]) -> None:
        self._twins = twins
        self._known = known

    def weave(self, theirs: list[Step], proposed: Operand) -> None:
        """A step that the model left out stays behind the team's step before it."""
        behind = 0
        for old in theirs:
            frame = self._frame_like(old, proposed)
            anchor = frame or next(self._repeats(old, proposed), None)
            places = (
                (home, index)
                for _, home in lists_in(proposed)
                for index, step in enumerate(home)
                if step is anchor
            )
            home, index = next(places, (proposed.steps, behind))
            home.insert(index, old)
            if frame and isinstance(old, Fragment):
                del home[index + 1]
                self._fill(old, frame)
            behind = 1 + next(
                i for i, step in enumerate(proposed.steps) if any(p is old for p in step.parts())
            )

    def _repeats(self, old: Part, proposed: Part) -> Iterator[Part]:
        """The steps in `proposed` that repeat `old` or a step inside it."""
        twins = (self._twins.get(part.id) for part in old.parts() if isinstance(part, Item))
        ids = {twin.id for twin in twins if twin}
        return (part for part in proposed.parts() if isinstance(part, Item) and part.id in ids)

    def _frame_like(self, old: Step, proposed: Operand) -> Fragment | None:
        if not isinstance(old, Fragment):
            return None
        frames = [
            new
            for new in proposed.parts()
            if isinstance(new, Fragment)
            and new.id not in self._known
            and (new.operator == old.operator or {new.operator, old.operator} == {"opt", "alt"})
        ]
        words = _text(old) or _text(old.operands[0])
        named = [new for new in frames if words and words in map(_text, (new, *new.operands))]
        # The innermost frame around the same steps, above all one with the same words.
        holding = [new for new in reversed(frames) if any(self._repeats(old, new))]
        return next(iter([new for new in holding if new in named] or holding or named), None)

    def _fill(self, old: Fragment, frame: Fragment) -> None:
        """The team's fragment takes in the further steps and branches of the model's."""
        free = list(old.operands)
        for index, new in enumerate(frame.operands):
            fitting = (
                [branch for branch in free if _text(branch) and _text(branch) == _text(new)]
                or [branch for branch in free if any(self._repeats(branch, new))]
                or [
                    branch
                    for branch in free
                    if len(frame.operands) == len(old.operands) and branch is old.operands[index]
                ]
            )
            if fitting:
                free = [branch for branch in free if branch is not fitting[0]]
                self.weave(fitting[0].steps, new)
                fitting[0].steps = new.steps
            else:
                old.operands.insert(index, new)
                old.operator = "alt" if old.operator == "opt" else old.operator
