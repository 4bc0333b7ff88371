"""Reading a thread, within Slack's rate limits."""

from collections.abc import Mapping
from typing import Any

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from adapters.channel import TemporaryError
from adapters.messages import Discussion, Person, Place, Remark
from adapters.retrying import growing_pauses
from adapters.slack import markup
from adapters.slack.api import Json, SlackApi
from adapters.slack.embedded import carried_by, posted_by_app
from adapters.slack.incoming import Identity, is_from_person
from adapters.slack.users import Users
from adapters.text import encodable

PAGE_SIZE = 200
MAX_MESSAGES = 1000
# Apps distributed outside the Marketplace get 15 messages a minute; nobody waits for all.
MAX_WAIT_SECONDS = 130
MAX_FAILURES = 5
NAME_SECONDS = 10


async def read_discussion(api: SlackApi, users: Users, bot: Identity, place: Place) -> Discussion:
    messages, complete = await _read_pages(api, place)
    written = [(m, text) for m in messages if (text := _text_of(m, bot)) is not None]
    named = {user for m, text in written for user in (m.get("user"), *markup.mentioned_users(text))}
    known = await users.names(filter(None, named - {bot.user}), NAME_SECONDS)
    remarks = (
        Remark(
            id=message["ts"],
            author=_author(message, known),
            text=markup.plain_text(text, bot.user, known),
            attachments=carried_by(message),
        )
        for message, text in written
    )
    return Discussion(
        remarks=tuple(r for r in remarks if r.text or r.attachments), complete=complete
    )


def _text_of(message: Json, bot: Identity) -> str | None:
    """None for our own posts, and for notices such as "joined"."""
    if is_from_person(message, bot):
        return message.get("text") or ""
    is_by_app = message.get("bot_id") and message.get("user") != bot.user
    return posted_by_app(message) if is_by_app else None


def _author(message: Json, known: Mapping[str, str]) -> Person:
    id_ = message.get("user") or message["bot_id"]
    app = message.get("username") or (message.get("bot_profile") or {}).get("name")
    return Person(id=id_, name=encodable(app or known.get(id_, "")))


async def _read_pages(api: SlackApi, place: Place) -> tuple[list[Json], bool]:
    # By ts, because every page begins with the root.
    messages: dict[str, Json] = {}
    cursor = None
    waited = 0.0

    async def read_page(limit: int, cursor: str | None) -> Any:
        return await api.call(
            "conversations.replies", channel=place.chat, ts=place.thread, limit=limit, cursor=cursor
        )

    def is_enough(state: RetryCallState) -> bool:
        nonlocal waited
        waited += state.upcoming_sleep
        return waited > MAX_WAIT_SECONDS or state.attempt_number > MAX_FAILURES

    retrying = AsyncRetrying(
        retry=retry_if_exception_type(TemporaryError),
        wait=growing_pauses(0.25, MAX_WAIT_SECONDS),
        stop=is_enough,
        reraise=True,
    )
    while len(messages) < MAX_MESSAGES:
        limit = min(PAGE_SIZE, MAX_MESSAGES - len(messages))
        try:
            page: Json = await retrying(read_page, limit, cursor)
        except TemporaryError:
            if not messages:
                raise
            break
        messages |= {message["ts"]: message for message in page["messages"]}
        cursor = (page["response_metadata"] or {}).get("next_cursor")
        if not cursor:
            return list(messages.values()), True
    return list(messages.values()), False
