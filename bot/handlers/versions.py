"""Looking at versions, going back to one, and switching the view. None of it asks a model."""

import re
from typing import Literal, cast, get_args

from adapters.messages import File
from bot.config.preferences import Preset
from bot.handlers.jobs import present_again
from bot.locale.wording import Text, clipped, lines, literal
from bot.session.model import Version
from bot.turn.pipeline_run import run_graph
from bot.turn.turn import Turn
from bot.turn.versioning import record_copy, resting_state
from bot.views.listing import moment
from bot.views.reviews import about, bullets, file_stem, present
from diagram.core.base import Mark, Style
from diagram.diff import changes, overlay
from diagram.types import Diagram
from diagram.types.classes.notation import PRESETS
from pipeline.drafting.brief import Brief
from pipeline.nodes import anchored
from pipeline.state import Show, Stage
from render.options import RenderOptions

_HISTORY_LINES = 30
_QUOTE_LENGTH = 80
_DIFF_LINES = 30


async def show(turn: Turn, _: str) -> None:
    await present_again(turn)


async def history(turn: Turn, _: str) -> None:
    versions, wording = turn.open_session.versions, turn.wording
    hidden = len(versions) - _HISTORY_LINES
    earlier = wording.text("history.earlier", count=hidden) if hidden > 0 else ()
    entries = [_history_line(turn, version) for version in versions[-_HISTORY_LINES:]]
    turn.post(lines(wording.text("history.title"), earlier, *entries, wording.text("history.hint")))


async def undo(turn: Turn, _: str) -> None:
    if target := turn.open_session.before_last_change():
        await _restore(turn, "undo", target)
    else:
        turn.say("nothing_to_undo")


async def revert(turn: Turn, argument: str) -> None:
    named = _named_versions(turn, argument)
    if named is None or len(named) != 1:
        turn.say("revert_usage", last=turn.open_session.current.number)
    elif named[0] is turn.open_session.current:
        turn.say("already_current", version=named[0].number)
    else:
        await _restore(turn, "revert", named[0])


async def diff(turn: Turn, argument: str) -> None:
    session = turn.open_session
    named = _named_versions(turn, argument)
    if named is None or len(named) > 2:
        turn.say("diff_usage", last=session.current.number)
        return
    before = session.version(session.current.parent or 0) or session.current
    # One version is compared with the current one of its own diagram.
    old, new, *_ = (
        *(named or [before]),
        session.heads[named[0].belongs_to - 1] if named else session.current,
    )
    if old.type != new.type:
        turn.say("diff_across_types", old=old.number, new=new.number)
        return
    first, second = await turn.diagram_of(old), await turn.diagram_of(new)
    if not (changed := changes(first, second)):
        turn.say("no_difference", old=old.number, new=new.number)
        return
    stem = f"{file_stem(new)}-v{old.number}-v{new.number}"
    # Of source, only its lines can be compared.
    picture = None if new.type == "source" else await diff_picture(turn, first, second, stem)
    title = turn.wording.text("diff_title", old=old.number, new=new.number)
    session.focus, text = new.belongs_to, lines(title, bullets(turn.wording, changed, _DIFF_LINES))
    turn.post(text, tag=about(turn), picture=picture)


async def diff_picture(turn: Turn, old: Diagram, new: Diagram, stem: str) -> File:
    merged, marks = overlay(old, new)
    legend = {mark: turn.wording.plain(f"mark.{mark}") for mark in get_args(Mark)}
    options = RenderOptions(formats=("png",), marks=marks, legend=legend)
    rendered = await turn.stoppable(turn.services.drawer.draw(merged, options))
    return File(name=f"{stem}.png", content=rendered.files["png"])


async def view(turn: Turn, argument: str) -> None:
    session, preset = turn.open_session, argument.lower()
    session.focus = session.latest_of("class") or session.focus
    if preset not in PRESETS or session.current.type != "class":
        turn.say("view_usage")
        return
    session.preset = cast(Preset, preset)
    style = (await turn.diagram_of(session.current)).style
    if not await restyle(turn, style.model_copy(update={"view": PRESETS[preset]})):
        turn.whisper("view_unchanged", preset=preset)


async def restyle(turn: Turn, style: Style) -> bool:
    """Says whether that changed anything."""
    session = turn.open_session
    if session.current.type == "source":
        return False
    diagram = await turn.diagram_of(session.current)
    restyled = anchored(diagram.model_copy(update={"style": style}), session.focused.positions)
    if changed := bool(changes(diagram, restyled)):
        await show_as(turn, restyled)
    return changed


async def show_as(turn: Turn, diagram: Diagram) -> None:
    """The current version, drawn in another way."""
    await _go_on_from(turn, "view", turn.open_session.current, diagram, turn.open_session.stage)


async def _restore(turn: Turn, made_by: Literal["undo", "revert"], target: Version) -> None:
    session, stage = turn.open_session, target.stage
    session.focus = target.belongs_to
    if target is (current := session.current):
        await present_again(turn)
        return
    # A version with no relations yet needs its reviews again; any other keeps the progress made.
    if stage != "elements" and target.type == current.type:
        stage = max(stage, current.stage, key=get_args(Stage).index)
    await _go_on_from(turn, made_by, target, await turn.diagram_of(target), stage)


async def _go_on_from(
    turn: Turn,
    made_by: Literal["view", "undo", "revert"],
    source: Version,
    diagram: Diagram,
    stage: Stage,
) -> None:
    before = await resting_state(turn, Brief(""))
    state = await run_graph(turn, before, Show(diagram, stage))
    await record_copy(turn, made_by, source, state)
    comparable = before.draft.type == diagram.type
    await present(turn, state, changed=changes(before.draft, diagram) if comparable else ())


def _named_versions(turn: Turn, argument: str) -> list[Version] | None:
    """None unless the argument names versions that exist."""
    numbers = re.findall(r"\d{1,9}", argument)
    found = [version for n in numbers if (version := turn.open_session.version(int(n)))]
    return found if len(found) == len(numbers) and (numbers or not argument) else None


def _history_line(turn: Turn, version: Version) -> Text:
    wording = turn.wording
    line = wording.text(
        "history.line",
        version=version.number,
        what=wording.plain(f"made_by.{version.made_by}", version=version.restores or 0),
        name=wording.name(version.author),
        when=moment(version.at),
    )
    if version.words and not version.restores:
        line += literal(f": “{clipped(version.words, _QUOTE_LENGTH)}”")
    if approvers := dict.fromkeys(wording.name(approval.by) for approval in version.approvals):
        line += wording.text("history.approved", names=", ".join(approvers))
    return line
