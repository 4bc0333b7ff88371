"""`/healthz`, `/readyz` and `/metrics`. They need no token, so they tell no more than figures."""

import asyncio
from collections.abc import Collection, Iterator

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, disable_created_metrics, generate_latest
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bot.store.base import Backlog, Store, StoreError
from umlbot.release import VERSION

# Less than probes and scrapers wait.
_PATIENCE = 2


def health_routes(store: Store, role: str, connected: Collection[str]) -> list[Route]:
    disable_created_metrics()  # type: ignore[no-untyped-call]

    async def alive(_: Request) -> Response:
        # Not the store's health: a restart would not mend that.
        return PlainTextResponse("ok")

    async def ready(_: Request) -> Response:
        try:
            await asyncio.wait_for(store.ping(), _PATIENCE)
        except (StoreError, TimeoutError):
            return PlainTextResponse("the store cannot be used", 503)
        # One is enough, so that an outage of Telegram does not turn Slack's events away.
        if not connected:
            return PlainTextResponse("no messenger is connected yet", 503)
        return PlainTextResponse("ok")

    async def metrics(_: Request) -> Response:
        try:
            backlog = await asyncio.wait_for(store.backlog(), _PATIENCE)
        except (StoreError, TimeoutError):
            backlog = None
        text = generate_latest() + generate_latest(_Moment(role, backlog))
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return [Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", metrics)]


class _Moment:
    """What is read from the store for one scrape, and so is the same in every process."""

    def __init__(self, role: str, backlog: Backlog | None) -> None:
        self._role = role
        self._backlog = backlog

    def collect(self) -> Iterator[Metric]:
        about = {"version": VERSION, "role": self._role}
        yield InfoMetricFamily("umlbot", "This process", about)
        yield GaugeMetricFamily("umlbot_store_up", "The store answers", self._backlog is not None)
        if backlog := self._backlog:
            for name, meaning, value in (
                ("queue_messages", "Messages that wait or are being handled", backlog.messages),
                ("queue_oldest_seconds", "The age of the oldest", backlog.oldest_seconds),
                ("queue_posts", "Posts that wait for delivery", backlog.posts),
                ("set_aside_messages", "Messages that failed for good", backlog.set_aside),
            ):
                yield GaugeMetricFamily(f"umlbot_{name}", meaning, value)
