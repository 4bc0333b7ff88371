"""The graph of agents, and one run of it from a review to the next."""

import pickle
from functools import cache
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from pipeline import nodes
from pipeline.state import Decision, Feedback, Show, State, Tools

_RUN: RunnableConfig = {"configurable": {"thread_id": "turn"}, "recursion_limit": 50}


async def advance(state: State, tools: Tools, decision: Decision | None = None) -> State:
    """Runs to the next review: from the start, or with a decision from the review at `stage`.

    The session is the only stored state. The graph's checkpoints last for this call.
    """
    graph = _graph().copy({"checkpointer": InMemorySaver(serde=_InProcess())})
    values = await graph.ainvoke(state, _RUN, context=tools, durability="exit")
    if decision is not None:
        resume: Command[Any] = Command(resume=decision)
        values = await graph.ainvoke(resume, _RUN, context=tools, durability="exit")
    return State(**{key: value for key, value in values.items() if key != "__interrupt__"})


@cache
def _graph() -> CompiledStateGraph[State, Tools, State, State]:
    graph = StateGraph(State, context_schema=Tools)
    graph.add_node("intent", nodes.intent)
    graph.add_node("analyst", nodes.analyst)
    graph.add_node("architect", nodes.architect)
    graph.add_node("generator", nodes.generator)
    graph.add_node("validator", nodes.validator)
    graph.add_node("refiner", nodes.refiner)
    graph.add_node("review", nodes.review)
    graph.add_conditional_edges(START, _entry, ["intent", "review"])
    graph.add_conditional_edges("intent", _after_intent, ["analyst", "generator"])
    graph.add_conditional_edges("analyst", _after_analyst, ["generator", "review", END])
    for agent in ("architect", "refiner", "validator"):
        graph.add_conditional_edges(agent, _after_change, ["generator", "review"])
    graph.add_conditional_edges("generator", _after_generator, ["validator", "review"])
    graph.add_conditional_edges("review", _after_review, ["architect", "generator", "refiner", END])
    return graph.compile()


def _entry(state: State) -> str:
    return "intent" if state.stage == "new" else "review"


def _after_intent(state: State) -> str:
    return "analyst" if state.diagram is None else "generator"


def _after_analyst(state: State) -> str:
    return END if state.diagram is None else _after_change(state)


def _after_change(state: State) -> str:
    nobody_looks = state.stage in state.skipped_reviews and state.stage != "final"
    return "generator" if state.changed and not nobody_looks else "review"


def _after_generator(state: State) -> str:
    return "validator" if state.stage in ("final", "saved") else "review"


def _after_review(state: State) -> str:
    if isinstance(state.decision, Feedback):
        return "refiner"
    if isinstance(state.decision, Show) or state.stage == "final":
        return "generator"
    return "architect" if state.stage == "elements" else END


class _InProcess:
    """Checkpoints never leave the process, so any object may be in them."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return "pickle", pickle.dumps(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return pickle.loads(data[1])
