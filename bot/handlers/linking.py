"""`link`: addresses that open the current version in an editor."""

from adapters.messages import Span
from bot.locale.wording import Text, lines
from bot.turn.turn import Turn
from bot.views.reviews import bullets, file_stem
from pipeline.links import links_to
from render.engines.catalogue import file_ending


async def link(turn: Turn, _: str) -> None:
    """A link that is too long for the messenger comes as its file."""
    version = turn.open_session.current
    links, losses = await turn.stoppable(
        links_to(turn.services.drawer, await turn.diagram_of(version))
    )
    if not links:
        turn.say("link.none")
        return
    said: list[Text] = []
    files = {}
    for each in links:
        if url := each.within(turn.incoming.place.traits.longest_link):
            said.append((Span(text=turn.wording.plain("link.open", name=each.name), url=url),))
        else:
            name = f"{file_stem(version)}.{file_ending(each.source.language)}"
            files[name] = each.source.text.encode()
            said.append(turn.wording.text("link.too_long", name=each.name, file=name))
    turn.post(lines(*said, bullets(turn.wording, losses)))
    for name, content in files.items():
        turn.upload(name, content)
