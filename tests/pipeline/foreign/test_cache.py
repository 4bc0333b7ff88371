from dataclasses import replace
from datetime import date
from types import SimpleNamespace

from bot.config.settings import Settings
from bot.store.opening import open_store
from bot.turn.picture_cache import StoreCache
from pipeline.foreign.cache import MemoryCache
from pipeline.foreign.settings import EngineSettings
from render.engines.finding import Source
from tests.redis_server import RedisServer

FLOW = Source("flowchart LR\n  a[x (y)] --> b[<img src='a.png'>]")


async def test_a_hit_is_the_same_result(renderer):
    first, second = [await renderer.render(FLOW, ("png", "svg")) for _ in range(2)]
    assert first.changes and first.warnings and not first.cached
    assert second == replace(first, cached=True, seconds=second.seconds)


async def test_each_part_of_the_key_counts(renderer_with, kroki):
    renderer = renderer_with(kroki_url=kroki.url)
    box = Source("a", "d2", engine="kroki")
    await renderer.render(box)
    assert (await renderer.render(box)).cached
    for source in (replace(box, text="b"), replace(box, type="pikchr"), replace(box, theme="dark")):
        assert not (await renderer.render(source)).cached
    assert not (await renderer.render(box, ("svg",))).cached
    assert not (await renderer.render(box, scale=3)).cached
    kroki.version = "0.33.0"
    updated = replace(renderer_with(kroki_url=kroki.url), cache=renderer.cache)
    await updated.engines.probed()
    assert not (await updated.render(box)).cached


async def test_memory_is_bounded_in_age_count_and_bytes():
    now = 0
    cache = MemoryCache(EngineSettings(cache_hours=1, cache_entries=3, cache_mb=1e-5), lambda: now)

    async def kept():
        return "".join([key for key in "abcdef" if await cache.get(key)])

    for key in "abcd":
        await cache.put(key, b"12")
    assert await kept() == "bcd"
    now = 1800
    await cache.put("e", b"12345678")
    await cache.put("f", b"x" * 11)
    assert await kept() == "de"
    now = 3600
    assert await kept() == "e"


async def test_workers_share_pictures_through_redis(renderer_with, tmp_path):
    async with RedisServer(tmp_path) as redis:
        settings = Settings(_env_file=None, redis_url=redis.url)
        async with open_store(settings) as one, open_store(settings) as other:
            first, second = (
                replace(renderer_with(), cache=StoreCache(store, settings))
                for store in (one, other)
            )
            assert not (await first.render(FLOW)).cached
            assert (await second.render(FLOW)).cached
            elsewhere = replace(second, cache=StoreCache(other, settings, chat="slack/T2/C1"))
            assert not (await elsewhere.render(FLOW)).cached


async def test_a_gantt_chart_is_drawn_anew_the_next_day(renderer, monkeypatch):
    chart = Source("gantt\n  title Plan\n  Build :2027-01-04, 3d")
    assert [(await renderer.render(chart, ("svg",))).cached for _ in range(2)] == [False, True]
    monkeypatch.setattr("pipeline.foreign.renderer.date", SimpleNamespace(today=lambda: date.max))
    assert not (await renderer.render(chart, ("svg",))).cached
