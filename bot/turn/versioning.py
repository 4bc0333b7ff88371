"""Between a session's versions and the pipeline's state."""

import time
from typing import Literal

from bot.session.model import Approval, Job, Version
from bot.turn.turn import Turn
from diagram.io.files import dump_diagram
from diagram.summary import element_names
from pipeline.drafting.brief import Brief
from pipeline.drafting.questions import questions_in
from pipeline.llm.asking import Usage
from pipeline.state import Stage, State, Step


async def resting_state(turn: Turn, brief: Brief) -> State:
    """The graph's state at the review where the session stands."""
    session = turn.open_session
    return State(
        brief,
        stage=session.stage,
        type=session.current.type,
        diagram=await turn.diagram_of(session.current),
        positions=tuple(session.focused.positions),
        has_lines=session.has_lines,
    )


async def record_steps(turn: Turn, job: Job, state: State) -> None:
    """Each agent's result becomes a version."""
    session = turn.open_session
    for step in state.steps:
        if step.agent == "import":
            requirements = ""
        else:
            requirements = job.requirements or session.current.requirements
        number, is_first = await _diagram_for(turn, job, step), step.agent == "analyst"
        if number <= len(session.diagrams):
            session.focus = number
        version = Version(
            number=len(session.versions) + 1,
            belongs_to=number,
            parent=session.current.number if session.versions else None,
            made_by=step.agent,
            author=job.author,
            words=job.words,
            at=time.time(),
            type=step.diagram.type,
            title=step.diagram.title,
            stage=step.stage,
            diagram=turn.keep(dump_diagram(step.diagram)),
            requirements=requirements,
            code=job.code or ("" if is_first or step.agent == "import" else session.current.code),
            usage=step.usage,
            settled=state.brief.settled if is_first else "",
            has_lines=is_first and state.has_lines,
        )
        session.add(version)
    session.current.stage = state.stage
    if state.steps:
        session.current.questions = questions_in(state.notices)


async def _diagram_for(turn: Turn, job: Job, step: Step) -> int:
    """A draft is another diagram. An import follows the one that it shares most names with."""
    session = turn.open_session
    another = len(session.diagrams) + 1
    if step.agent != "import" or job.code:
        return (
            another if step.agent in ("analyst", "import") and not job.replaces else session.focus
        )
    names, shared = set(element_names(step.diagram)), {}
    for head in (head for head in session.heads if head.type == step.diagram.type):
        # Source has no names to go by.
        if not (known := set(element_names(await turn.diagram_of(head)))) or names & known:
            shared[head.belongs_to] = len(names & known), head.belongs_to == session.focus
    return max(shared, key=shared.__getitem__, default=another)


async def record_copy(
    turn: Turn, made_by: Literal["view", "undo", "revert"], source: Version, state: State
) -> None:
    """A version that no model made: another view of `source`, or `source` brought back."""
    session = turn.open_session
    changed: dict[str, object] = {
        "number": len(session.versions) + 1,
        "parent": session.current.number,
        "made_by": made_by,
        "author": await turn.named(turn.incoming.author),
        "words": "" if turn.incoming.kind == "button" else turn.incoming.text,
        "at": time.time(),
        "stage": state.stage,
        "diagram": turn.keep(dump_diagram(state.draft)),
        "restores": None if made_by == "view" else source.number,
        "usage": Usage(models=source.usage.models),
        "approvals": [],
        "questions": [],
    }
    session.add(source.model_copy(update=changed))


def record_approval(turn: Turn, job: Job, stage: Stage) -> None:
    approval = Approval(stage=stage, by=job.author, at=time.time())
    turn.open_session.current.approvals.append(approval)
