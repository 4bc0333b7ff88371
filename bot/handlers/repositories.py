"""A repository's address in a message counts as an attached archive."""

from adapters.messages import Attachment
from bot.commands.parsing import parse_addressed, parse_in_thread
from bot.locale.wording import literal
from bot.turn.turn import Turn
from pipeline.intake.repositories import without_addresses
from pipeline.text.captions import is_caption


def attach_repositories(turn: Turn) -> None:
    incoming, session = turn.incoming, turn.session
    words, addresses, remarks = without_addresses(
        incoming.text, turn.services.settings.repositories
    )
    slash, has_diagram = incoming.kind == "command", bool(session and session.versions)
    command = (
        parse_in_thread(words) if has_diagram and not slash else parse_addressed(words, slash=slash)
    )
    if command and command.name not in ("draw", "new", "misspelt"):
        return
    if session and has_diagram and not command:
        # Under a diagram, people also share links with each other, or want one in a note.
        if not (is_caption(words) and (session.current.code or incoming.speaks_to_bot)):
            return
    elif remarks and (session or not incoming.place.traits.has_threads or incoming.place.thread):
        turn.post(literal(turn.wording.notice(remarks[0])))
    if addresses:
        found = (Attachment(id=a.written, name=a.written, is_repository=True) for a in addresses)
        message = incoming.with_attachments((*incoming.attachments, *found))
        turn.incoming = message.model_copy(update={"text": words})
