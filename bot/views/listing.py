"""Diagrams as lines of a list."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bot.locale.wording import Text, Wording, clipped
from bot.session.model import Version, session_if_readable
from bot.store.base import Conversation
from diagram.types import SPECS

_TITLE_LENGTH = 60


def title_of(wording: Wording, version: Version) -> str:
    return clipped(version.title, _TITLE_LENGTH) or wording.notice(SPECS[version.type].title)


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


def diagram_lines(
    wording: Wording, conversations: Sequence[Conversation]
) -> Iterator[tuple[str, Text]]:
    """Each conversation's id, with a numbered line about its diagram."""
    sessions = [(c.id, session_if_readable(c.session)) for c in conversations]
    drawn = [(id_, session) for id_, session in sessions if session and session.versions]
    for index, (id_, session) in enumerate(drawn, 1):
        version = session.current
        line = wording.text(
            "list.line",
            index=index,
            title=title_of(wording, version),
            type=wording.notice(SPECS[version.type].title),
            version=version.number,
            stage=wording.plain(f"stage.{version.stage}"),
            requester=wording.name(session.requester),
            when=moment(version.at),
        )
        yield id_, line
