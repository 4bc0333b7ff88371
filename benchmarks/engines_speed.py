"""Mermaid source to PNG: umlbot against mermaid-cli with its browser open, and against its cache.

    python benchmarks/engines_speed.py --browser /usr/bin/chromium

    PUPPETEER_SKIP_DOWNLOAD=1 npm install --prefix .tools/mermaid-cli @mermaid-js/mermaid-cli

Both draw the same diagrams at 2x, in turns.
"""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path

from bot.config.settings import Settings
from bot.store.opening import open_store
from bot.turn.picture_cache import StoreCache
from render.engines.finding import Source
from umlbot.rendering import open_drawer

# Reads a source a line, and answers with the size of its PNG.
MERMAID_CLI = """
import readline from "node:readline";
import puppeteer from "puppeteer";
import { renderMermaid } from "@mermaid-js/mermaid-cli";
// Chromium's sandbox does not start as root. It sees only the diagrams below.
const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
const executablePath = process.argv[1];
const browser = await puppeteer.launch({ executablePath, headless: "shell", args });
const viewport = { width: 800, height: 600, deviceScaleFactor: 2 };
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { data } = await renderMermaid(browser, JSON.parse(line), "png", { viewport });
  console.log(data.length);
}
await browser.close();
"""
NAMES = ["Order", "Invoice", "Parcel", "Refund", "Voucher", "Account", "Courier", "Depot"]
# Each name with its parent in a tree.
PAIRS = [(NAMES[(index - 1) // 2], name) for index, name in enumerate(NAMES) if index]
DIAGRAMS = {
    "flowchart TD": [f"{a}[Check the {a}] -->|next| {b}[Check the {b}]" for a, b in PAIRS],
    "sequenceDiagram": [f"{a}->>{b}: update the {b}" for a, b in PAIRS],
    "classDiagram": [f"class {b} {{\n+int id\n+total() Money\n}}\n{a} --> {b}" for a, b in PAIRS],
    "stateDiagram-v2": [f"{a} --> {b}: done" for a, b in PAIRS],
    "erDiagram": [f"{b} {{\nint id PK\nstring name\n}}\n{a} ||--o{{ {b} : has" for a, b in PAIRS],
    "gantt": [f"{name} :2027-01-{3 * day + 1:02}, 5d" for day, name in enumerate(NAMES)],
    "mindmap": ["Shop", *(" " * (2 + index % 2 * 2) + name for index, name in enumerate(NAMES))],
    "pie": [f'"{name}" : {len(name)}' for name in NAMES],
    "timeline": [f"{2020 + year} : {name}" for year, name in enumerate(NAMES)],
    "gitGraph": [f'commit id: "{name}"' for name in NAMES],
}


async def timed(work):
    started = time.perf_counter()
    result = await work
    return 1000 * (time.perf_counter() - started), result


async def by_mermaid_cli(node, text):
    node.stdin.write(json.dumps(text).encode() + b"\n")
    assert int(await node.stdout.readline()) > 1000


async def measure(renderer, node, header, rounds):
    """Medians for mermaid-cli, a miss and a hit. The first round only warms up."""
    times = []
    for number in range(rounds + 1):
        text = "\n".join([header, *DIAGRAMS[header], f"%% round {number}"])
        theirs, _ = await timed(by_mermaid_cli(node, text))
        miss, first = await timed(renderer.render(Source(text, engine="mermaid")))
        hit, second = await timed(renderer.render(Source(text, engine="mermaid")))
        assert not first.cached and second.cached and first.files == second.files
        times.append((theirs, miss, hit))
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def report(name, theirs, miss, hit):
    print(
        f"{name:<16}{theirs:>12.0f}{miss:>8.0f}{hit:>8.2f}{theirs / miss:>10.1f}{miss / hit:>10.0f}"
    )


async def main(arguments):
    node = await asyncio.create_subprocess_exec(
        *("node", "--input-type=module", "-e", MERMAID_CLI, arguments.browser),
        cwd=arguments.mermaid_cli,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    print("ms               mermaid-cli    miss     hit  cli/miss  miss/hit")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(_env_file=None, data_dir=Path(folder), redis_url="")
        async with open_store(settings) as store, open_drawer(settings) as drawer:
            renderer = drawer.with_cache(StoreCache(store, settings, "benchmark")).sources
            for header in DIAGRAMS:
                rows.append(await measure(renderer, node, header, arguments.rounds))
                report(header, *rows[-1])
    node.stdin.close()
    await node.wait()
    report("median", *map(statistics.median, zip(*rows, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", required=True)
    parser.add_argument("--mermaid-cli", default=".tools/mermaid-cli")
    parser.add_argument("--rounds", type=int, default=5)
    asyncio.run(main(parser.parse_args()))
