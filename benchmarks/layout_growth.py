"""Whether layout time grows smoothly with a diagram's size. Exits with 1 if it does not.

    python -m benchmarks.layout_growth [--only REGEX] [--seed 0] [--graphviz system]

Every family of seeded diagrams grows up to the limit of 300 elements or 600 lines. Times are CPU
times, Graphviz included, as multiples of a yardstick that is measured beside each family: a class
diagram of 200 classes. Then two crowded use case diagrams race a cold PlantUML, which must be on
PATH: micromamba create -n plantuml -c conda-forge plantuml
"""

import argparse
import math
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import median

from diagram.io.files import load_diagram
from render.api import render
from render.drawing import place
from render.options import RenderOptions
from render.types.table import write_plantuml
from tests.render.layout.families import FAMILIES, SAMPLES, family_member

SIZES = (8, 15, 27, 45, 80, 150, 300)
# A cliff: so many times a larger diagram's time, or a smaller one's time for each item.
CLIFF = 3
# In yardsticks. A layout that takes longer is stopped, and counts as a cliff.
PATIENCE = 30
RACES = 5


def cpu_seconds(work: Callable[[], object]) -> float:
    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = clock()
    work()
    return clock() - start


def give_up(*_: object) -> None:
    raise TimeoutError


def measure(diagrams: list, graphviz: str) -> tuple[float, list[float]]:
    """The yardstick in seconds, and each diagram's time in yardsticks."""
    yardstick = partial(place, family_member("class", "sparse", 200, 0), graphviz)
    before, seconds = cpu_seconds(yardstick), []
    for diagram in diagrams:
        try:
            signal.setitimer(signal.ITIMER_PROF, PATIENCE * before)
            seconds.append(cpu_seconds(partial(place, diagram, graphviz)))
        except TimeoutError:
            seconds.append(math.inf)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    unit = (before + cpu_seconds(yardstick)) / 2
    return unit, [taken / unit for taken in seconds]


def steepness(items: list[int], times: list[float]) -> float:
    """Of the worst pair. Less than a yardstick counts as one, since nobody waits for that."""
    if math.inf in times:
        return math.inf
    pairs = combinations(zip(items, (max(taken, 1) for taken in times), strict=True), 2)
    return max(max(t / u, (u / large) / (t / small)) for (small, t), (large, u) in pairs)


def growth(families: list[tuple[str, str]], seed: int, graphviz: str) -> list[str]:
    print(f"{'Size':30}{''.join(f'{size:6}' for size in SIZES)}  steepness")
    cliffs, units = [], []
    for type_, shape in families:
        diagrams = [family_member(type_, shape, size, seed) for size in SIZES]
        items = [len(diagram.items()) for diagram in diagrams]
        unit, times = measure(diagrams, graphviz)
        if CLIFF < steepness(items, times) < math.inf:
            # A busy machine only ever adds time, so a real cliff shows twice.
            times = list(map(min, times, measure(diagrams, graphviz)[1]))
        steep, name = steepness(items, times), f"{type_} {shape}"
        cells = "".join(f"{taken:6.1f}" for taken in times)
        print(f"{name:30}{cells}{steep:11.1f}{'  CLIFF' * (steep > CLIFF)}", flush=True)
        cliffs += [name] * (steep > CLIFF)
        units.append(unit)
    if units:
        print(f"\n{len(cliffs)} cliffs in {len(units)} families; yardstick {median(units):.2f} s")
    return cliffs


def race(sample: Path, folder: Path) -> list[str]:
    """Whole processes in turns, from a file to a PNG. The first round fills the bytecode cache."""
    source = folder / f"{sample.stem}.puml"
    diagram = load_diagram(sample.read_text(encoding="utf-8")).diagram
    source.write_text(write_plantuml(diagram).text, encoding="utf-8")
    ours = [Path(sys.executable).with_name("umlbot"), "render", sample, "--out", folder / "ours"]
    commands = {
        "PlantUML": ["plantuml", "-tpng", source],
        "umlbot, same scale": [*ours, "--format", "png", "--scale", "1"],
        "umlbot, defaults": ours,
    }
    # An installed umlbot has its bytecode, as PlantUML has.
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
    run = partial(subprocess.run, env=environment, check=True, capture_output=True)
    works = {name: partial(run, command) for name, command in commands.items()}
    # As in a chat, whose drawing processes are running already.
    works["umlbot, drawing alone"] = partial(
        render, diagram, RenderOptions(formats=("png",), scale=1)
    )
    rounds = {name: [] for name in works}
    for _ in range(1 + RACES):
        for name, work in works.items():
            start = time.perf_counter()
            try:
                rounds[name].append((cpu_seconds(work), time.perf_counter() - start))
            except subprocess.CalledProcessError as error:
                print(f"{sample.stem}: {name} failed: {error.stderr.decode().strip()}")
                return [sample.stem]
    medians = {name: [*map(median, zip(*each[1:], strict=True))] for name, each in rounds.items()}
    their_cpu, their_wall = medians["PlantUML"]
    for name, (cpu, wall) in medians.items():
        print(
            f"{sample.stem}  {name:23}CPU {cpu:5.2f} s ({cpu / their_cpu:.2f})"
            f"   wall {wall:5.2f} s ({wall / their_wall:.2f})"
        )
    return [sample.stem] * (medians["umlbot, drawing alone"][1] >= their_wall)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", default="", help="such as 'usecase hub', 'pinned' or 'samples'")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--graphviz", choices=("system", "wasi"), default="system")
    options = parser.parse_args()
    families = [family for family in FAMILIES if re.search(options.only, " ".join(family))]
    samples = SAMPLES if re.search(options.only, "samples") else []
    if not (families or samples) or (samples and not shutil.which("plantuml")):
        sys.exit(__doc__)
    signal.signal(signal.SIGPROF, give_up)
    # Fonts and Graphviz load on first use.
    place(family_member("class", "sparse", 200, 0), options.graphviz)
    failures = growth(families, options.seed, options.graphviz) if families else []
    with tempfile.TemporaryDirectory() as folder:
        for sample in samples:
            failures += race(sample, Path(folder))
    if failures:
        sys.exit(f"Too slow: {', '.join(failures)}")


if __name__ == "__main__":
    main()
