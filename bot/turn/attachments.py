"""A message's attachments, downloaded and read, with a report of how that went."""

from collections.abc import Sequence
from pathlib import Path

from adapters.channel import DownloadError
from adapters.messages import Attachment
from bot.locale.wording import lines, literal
from bot.metrics import note_outcome
from bot.turn.turn import Turn
from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import Document, Received
from pipeline.intake.reading import Reading, read_files
from pipeline.intake.repositories import fetch
from pipeline.intake.seeing import Eyes


async def read_attachments(
    turn: Turn, further: Sequence[Attachment] = (), *, sight: str = "transcriber"
) -> list[Document]:
    """The usable ones, of the message and of `further`.

    `sight` names the prompt for pictures. With none, no model is asked.
    """
    if sight in turn.documents:
        return turn.documents[sight]
    incoming = turn.incoming
    attachments = incoming.with_attachments((*further, *incoming.attachments)).attachments
    if not attachments:
        if incoming.has_attachments:
            turn.say("attachments_lost")
        return []
    reading = turn.peeked
    if (
        further
        or not reading
        or any(p.picture is not None for d in reading.documents for p in d.pages)
    ):
        reading = await turn.stoppable(_read(turn, attachments, sight))
    turn.documents[sight] = reading.documents
    if reading.report:
        turn.post(lines(*(literal(turn.wording.notice(notice)) for notice in reading.report)))
    if not reading.documents:
        note_outcome("unread", "None of its files could be read.")
    return reading.documents


async def peek_at_attachments(turn: Turn) -> list[Document]:
    """With no model and no report, since they may be none of the bot's business."""
    turn.peeked = turn.peeked or await turn.stoppable(_read(turn, turn.incoming.attachments, ""))
    return turn.peeked.documents


async def _read(turn: Turn, attachments: Sequence[Attachment], sight: str) -> Reading:
    limits = turn.services.settings.reading_limits
    files: list[Received | Path] = []
    failures: list[Notice] = []
    downloaded = 0
    for attachment in attachments:
        if attachment.is_folder:
            files.append(Path(attachment.id))
        elif attachment.is_repository:
            try:
                files.append(await _fetch(turn, attachment.id))
            except UserError as error:
                failures += error.notices
        elif attachment.text:
            files.append(Received(attachment.name, attachment.text.encode()))
        elif downloaded > limits.unpacked_mb * 1_000_000:
            failures += refusals.unpacks_too_large(attachment.name, limits.unpacked_mb).notices
        else:
            turn.status.show(Notice("Fetching {name}…", name=attachment.name))
            try:
                most = int(limits.file_mb * 1_000_000)
                file = await turn.channel.download(turn.incoming.place, attachment, most)
            except DownloadError as error:
                failures.append(explained(error))
            else:
                files.append(Received(file.name, file.content))
                downloaded += len(file.content)
    eyes = Eyes(turn.asker(), limits.pictures, sight) if sight else None
    reading = await read_files(files, limits, eyes, turn.status.show)
    return Reading(reading.documents, [*reading.report, *failures])


async def _fetch(turn: Turn, written: str) -> Received:
    settings, place = turn.services.settings, turn.conversation.place
    hosts = settings.repositories
    is_trusted = place.traits.is_local or place.chat in settings.repository_chats
    turn.status.show(Notice("Fetching {name}…", name=written))
    address = hosts.addresses_in(written)[0]
    return await fetch(address, hosts, settings.reading_limits, may_be_private=is_trusted)


def explained(error: DownloadError) -> Notice:
    name = error.name
    return {
        "too_large": refusals.too_large(name, round(error.limit / 1_000_000, 3)).notices[0],
        "no_access": Notice(
            "I am not allowed to fetch {name} ({reason}). On Slack, the app needs the files:read "
            "scope and must be in the channel.",
            name=name,
            reason=str(error),
        ),
        "gone": Notice("{name} was not found. Check the name, or send it again.", name=name),
        "external": Notice(
            "{name} is only a link to another service. Attach the file itself.", name=name
        ),
        "temporary": Notice(
            "{name} could not be fetched ({reason}). Send it again in a minute.",
            name=name,
            reason=str(error),
        ),
    }[error.cause]
