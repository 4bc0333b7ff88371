"""The service under crashes and load, on SQLite and on Redis. Exits with 1 if a target is missed.

python -m benchmarks.service [crashes] [acknowledgements] [costs]
"""

import argparse
import asyncio
import logging
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.service import crashes, speed
from benchmarks.service.rig import STORES


async def report_crashes(store, folder, options):
    threads = options.threads
    outcome = await crashes.run(
        store, folder, threads=threads, kills=options.kills, seed=options.seed
    )
    print("  " + ", ".join(f"{count} {name}" for name, count in sorted(outcome.trouble.items())))
    print(f"  {outcome.finished} of {threads} threads finished")
    print(
        f"  {outcome.acknowledged} messages acknowledged: {outcome.unapplied} unapplied, "
        f"{outcome.applied_twice} applied twice, {outcome.out_of_order} threads out of order"
    )
    print(f"  {outcome.repeated_posts} of {outcome.posts} posts were repeats")
    kills = sum(count for name, count in outcome.trouble.items() if name.startswith("SIGKILL"))
    return outcome.is_exact(threads) and kills == options.kills + (store == "redis")


async def report_acknowledgements(store, folder, options):
    waits, model_calls = await speed.acknowledgements(
        store, folder, in_flight=options.in_flight, seconds=options.seconds
    )
    cuts = statistics.quantiles(waits, n=100, method="inclusive")
    print(
        f"  {len(waits)} acknowledgements with {options.in_flight} turns or more in flight "
        f"(median {statistics.median(model_calls):.0f} model calls): median {1000 * cuts[49]:.0f} "
        f"ms, 99th percentile {1000 * cuts[98]:.0f} ms, slowest {1000 * max(waits):.0f} ms"
    )
    return cuts[98] < 0.3


async def report_costs(store, folder, options):
    few, many = await speed.costs(store, folder, sessions=options.sessions, turns=options.turns)
    for size in (few, many):
        print(
            f"  {size.sessions} sessions: {size.median_ms:.1f} ms from message to last post, of "
            f"which {1000 * statistics.median(size.handling_seconds):.1f} ms handling; "
            f"{size.resident_mb:.0f} MB resident, {size.stored_mb:.0f} MB stored"
        )
    slower, larger = many.median_ms / few.median_ms - 1, many.resident_mb / few.resident_mb - 1
    session_kb = 1000 * (many.stored_mb - few.stored_mb) / (many.sessions - few.sessions)
    print(f"  time {slower:+.1%}, memory {larger:+.1%}; a session takes {session_kb:.1f} KB")
    if store == "redis":
        print(f"  a turn takes {1000 * many.redis_cpu_per_turn:.1f} ms of Redis's processor time")
    return few.median_ms < 50 and max(slower, larger) < 0.2


PARTS = {
    "crashes": report_crashes,
    "acknowledgements": report_acknowledgements,
    "costs": report_costs,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--store", choices=STORES)
    parser.add_argument("--keep", type=Path, help="a new folder for the stores and logs")
    sizes = {"threads": 1000, "kills": 10, "seed": 1, "in-flight": 200, "seconds": 50}
    for name, default in (sizes | {"sessions": 1000, "turns": 50}).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options, met = parser.parse_args(), True
    # The fakes would report each request that a kill cuts off.
    logging.getLogger("aiohttp").setLevel(logging.CRITICAL)
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            for store in [options.store] if options.store else STORES:
                print(f"{part}, {store}", flush=True)
                folder = Path(options.keep or scratch, part, store).resolve()
                started = time.monotonic()
                passed = asyncio.run(PARTS[part](store, folder, options))
                verdict = "met" if passed else "MISSED"
                print(f"  {verdict} ({time.monotonic() - started:.0f} s)", flush=True)
                met &= passed
    sys.exit(not met)


main()
