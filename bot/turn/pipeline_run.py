"""The graph, run for one turn: with its model, its pictures and its status message."""

from bot.turn.picture_cache import drawer_of
from bot.turn.turn import Turn
from pipeline.graph import advance
from pipeline.state import Decision, State, Tools


async def run_graph(turn: Turn, state: State, decision: Decision | None) -> State:
    templates = turn.services.settings.templates_dir
    tools = Tools(
        turn.asker(),
        drawer_of(turn),
        on_progress=turn.status.show,
        templates=templates,
        can_ask=True,
    )
    return await turn.stoppable(advance(state, tools, decision))
