"""Reading a thread, within Slack's rate limits."""

import asyncio

from adapters.channel import TemporaryError
from adapters.messages import Discussion, Person, Place, Remark
from adapters.slack import markup
from adapters.slack.api import Json, SlackApi
from adapters.slack.attachments import attachments_in
from adapters.slack.incoming import Identity, is_from_person
from adapters.slack.users import Users

PAGE_SIZE = 200
MAX_MESSAGES = 1000
# Apps distributed outside the Marketplace get 15 messages a minute; nobody waits for all.
MAX_WAIT_SECONDS = 130
MAX_FAILURES = 5
NAME_SECONDS = 10


async def read_discussion(api: SlackApi, users: Users, bot: Identity, place: Place) -> Discussion:
    messages, complete = await _read_pages(api, place)
    written = [
        (m["user"], m.get("text") or "", attachments_in(m))
        for m in messages
        if is_from_person(m, bot)
    ]
    named = {
        user for author, text, _ in written for user in (author, *markup.mentioned_users(text))
    }
    known = await users.names(named - {bot.user}, NAME_SECONDS)
    remarks = (
        Remark(author=Person(id=author, name=known.get(author, "")), text=plain, attachments=files)
        for author, text, files in written
        if (plain := markup.plain_text(text, bot.user, known)) or files
    )
    return Discussion(remarks=tuple(remarks), complete=complete)


async def _read_pages(api: SlackApi, place: Place) -> tuple[list[Json], bool]:
    # By ts, because every page begins with the root.
    messages: dict[str, Json] = {}
    cursor = None
    waited = failures = 0.0
    while len(messages) < MAX_MESSAGES:
        try:
            page = await api.call(
                "conversations.replies",
                channel=place.chat,
                ts=place.thread,
                limit=min(PAGE_SIZE, MAX_MESSAGES - len(messages)),
                cursor=cursor,
            )
        except TemporaryError as error:
            pause = error.retry_after or 0.25 * 2**failures
            waited += pause
            failures += 1
            if waited <= MAX_WAIT_SECONDS and failures <= MAX_FAILURES:
                await asyncio.sleep(pause)
                continue
            if not messages:
                raise
            break
        failures = 0
        messages |= {message["ts"]: message for message in page["messages"]}
        cursor = (page["response_metadata"] or {}).get("next_cursor")
        if not cursor:
            return list(messages.values()), True
    return list(messages.values()), False
