"""The Markdown record of how a diagram came about."""

import asyncio
import re

from bot.session.model import Version
from bot.turn.turn import Turn
from bot.views.listing import moment, title_of
from bot.views.review_notes import all_assumed, current_tracing
from diagram.core.naming import listed, verbatim
from diagram.core.notice import Notice
from diagram.diff import changes
from diagram.summary import summarise_elements, summarise_relations
from pipeline.evidence.coverage import coverage


async def write_protocol(turn: Turn) -> bytes:
    session, wording = turn.open_session, turn.wording
    title = _inline(title_of(wording, session.current))
    blocks = [f"# {wording.plain('protocol.title', title=title)}"]
    for version in session.versions:
        blocks += await _section(turn, version)
    blocks += await _traceability(turn)
    return ("\n\n".join(blocks) + "\n").encode()


async def result_of(turn: Turn, version: Version) -> list[Notice]:
    """What the version changed; for the first of a diagram, what it holds."""
    diagram = await turn.diagram_of(version)
    parent = turn.open_session.version(version.parent or 0)
    if parent is None or version.begins_diagram or parent.type != version.type:
        return [*summarise_elements(diagram), *summarise_relations(diagram)]
    return changes(await turn.diagram_of(parent), diagram)


async def _section(turn: Turn, version: Version) -> list[str]:
    wording, usage = turn.wording, version.usage
    say = wording.plain
    name = _inline(wording.name(version.author))
    facts = [say("protocol.author", name=name, when=moment(version.at))]
    if version.parent:
        facts.append(say("protocol.parent", version=version.parent))
    if usage.models and not version.is_copy:
        facts.append(
            say(
                "protocol.model",
                models=_inline(", ".join(usage.models)),
                calls=usage.calls,
                sent=usage.input_tokens,
                received=usage.output_tokens,
            )
        )
    facts += [
        say(
            "protocol.approval",
            stage=say(f"stage.{approval.stage}"),
            name=_inline(wording.name(approval.by)),
            when=moment(approval.at),
        )
        for approval in version.approvals
    ]
    texts = {
        "input": await turn.kept(version.requirements) if version.begins_diagram else "",
        "words": version.words,
        "result": "\n".join(map(wording.notice, await result_of(turn, version))),
        "questions": "\n".join(wording.notice(asked.notice) for asked in version.questions),
    }
    made_by = say(f"made_by.{version.made_by}", version=version.restores or 0)
    return [
        f"## v{version.number}: {made_by}",
        "\n".join(f"- {fact}" for fact in facts),
        *(f"{say(f'protocol.{key}')}\n\n{_fenced(text)}" for key, text in texts.items() if text),
    ]


async def _traceability(turn: Turn) -> list[str]:
    wording = turn.wording
    diagram, source = await current_tracing(turn)
    if not (source.sentences and diagram.items()):
        return []

    def cell(*texts: str | Notice) -> str:
        return _inline(wording.notice(verbatim(listed(texts)))) or "—"

    rows = [
        f"| {cell(each.with_id)} | {cell(each.origin.label)} | {cell(*reflecting)} |"
        for each, reflecting in (await asyncio.to_thread(coverage, diagram, source)).items()
    ]
    table = "\n".join([wording.plain("protocol.columns"), "|---|---|---|", *rows])
    blocks = [f"## {wording.plain('protocol.table')}", table]
    if names := all_assumed(turn.open_session, diagram):
        listing = "\n".join(f"- {cell(name)}" for name in names)
        blocks += [f"## {wording.plain('protocol.assumptions')}", listing]
    return blocks


def _inline(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}"
