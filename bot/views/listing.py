"""Diagrams as lines of a list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from adapters.messages import Button, Person, Span
from bot.locale.wording import Text, Wording, clipped
from bot.session.model import Version, session_if_readable
from bot.store.base import Conversation
from diagram.types import SPECS

_TITLE_LENGTH = 60


@dataclass(frozen=True)
class Listed:
    conversation: Conversation
    requester: Person
    # The diagram's current one.
    version: Version


def title_of(wording: Wording, version: Version) -> str:
    return clipped(version.title, _TITLE_LENGTH) or wording.notice(SPECS[version.type].title)


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


def diagrams_in(conversations: Sequence[Conversation]) -> Iterator[Listed]:
    for conversation in conversations:
        if session := session_if_readable(conversation.session):
            yield from (Listed(conversation, session.requester, head) for head in session.heads)


def diagram_lines(
    wording: Wording, diagrams: Sequence[Listed], *, linked: bool = True
) -> list[Text]:
    """Numbered, each with the link to its thread."""
    found = []
    for index, listed in enumerate(diagrams, 1):
        version, place = listed.version, listed.conversation.place
        line = wording.text(
            "list.line",
            index=index,
            title=title_of(wording, version),
            type=wording.notice(SPECS[version.type].title),
            version=version.number,
            stage=wording.plain(f"stage.{version.stage}"),
            requester=wording.name(listed.requester),
            when=moment(version.at),
        )
        link = place.traits.link(place.chat, place.thread) if linked else ""
        found.append(line + (Span(text=" "), Span(text=link, style="link")) * bool(link))
    return found


def in_rows(buttons: Sequence[Button], width: int) -> list[Sequence[Button]]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]
