"""Model to PNG: umlbot beside a warm PlantUML, on the same diagrams at the same scale.

    python benchmarks/drawing_speed.py [--runs 9]

With UMLBOT_SHARED set, the reference class models are drawn as a batch too.
PlantUML must be on PATH: micromamba create -n plantuml -c conda-forge plantuml
Each round draws another diagram, and our caches of measured text are emptied before each run.
"""

import argparse
import multiprocessing
import operator
import os
import random
import resource
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from render.api import render
from render.drawing import place
from render.fonts.shaping import shape
from render.formats.source import read_source
from render.layout.sequence import blocks
from render.options import FORMATS, RenderOptions
from render.text import text_width

SYLLABLES = [start + vowel for start in "bcdfgklmnprstv" for vowel in "aeiou"]
TYPES = ("String", "int", "Date", "Money", "boolean")
BUILDS = ("system", "wasi")
# Enough for the Java compiler to settle.
WARM_UP_SECONDS = 20
NO_PIXEL_LIMIT = 10_000


def word(rng: random.Random) -> str:
    return "".join(rng.choices(SYLLABLES, k=rng.randint(3, 4)))


def class_source(count: int, seed: int) -> str:
    """4 attributes and 3 methods a class, and 1.3 relations a class."""
    rng = random.Random(seed)
    names = [f"{word(rng).title()}{index}" for index in range(count)]
    lines = []
    for name in names:
        lines.append(f"class {name} {{")
        lines += [f"-{word(rng)}: {rng.choice(TYPES)}" for _ in range(4)]
        lines += [f"+{word(rng)}(id: int): {rng.choice(TYPES)}" for _ in range(3)]
        lines.append("}")
    pairs = {(rng.randrange(index), index) for index in range(1, count)}
    while len(pairs) < round(1.3 * count):
        pairs.add(tuple(sorted(rng.sample(range(count), 2))))
    for first, second in sorted(pairs):
        arrow = rng.choice(("<|--", '"1" *-- "0..*"', '"1" -- "*"', '"0..1" --> "1"'))
        label = f" : {word(rng)}" if "--" in arrow[3:] and rng.random() < 0.5 else ""
        lines.append(f"{names[first]} {arrow} {names[second]}{label}")
    return "\n".join(lines)


def sequence_source(count: int, seed: int) -> str:
    """Six participants; calls with replies and bars, and every third pair in a fragment."""
    rng = random.Random(seed)
    names = [f"{word(rng).title()}{index}" for index in range(6)]
    lines = [f"actor {names[0]}", *(f"participant {name}" for name in names[1:])]
    for index in range(count // 2):
        caller, called = rng.sample(names, 2)
        pair = [
            f"{caller} -> {called} ++ : {word(rng)}({word(rng)})",
            f"{called} --> {caller} -- : {word(rng)}",
        ]
        lines += [f"opt {word(rng)}", *pair, "end"] if index % 3 == 2 else pair
    return "\n".join(lines)


CASES = {
    "12 classes": partial(class_source, 12),
    "100 classes": partial(class_source, 100),
    "30 messages": partial(sequence_source, 30),
}


class Timing(NamedTuple):
    wall: float
    cpu: float
    megapixels: float


def cpu_seconds(process: psutil.Process) -> float:
    """With the children that have ended, such as dot."""
    if process.pid == os.getpid():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime
    return sum(process.cpu_times()[:4])


def timed(draw: Callable[[], object], process: psutil.Process) -> Timing:
    cpu, start = cpu_seconds(process), time.perf_counter()
    png = draw()
    wall, cpu = time.perf_counter() - start, cpu_seconds(process) - cpu
    width, height = struct.unpack(">II", png[16:24]) if isinstance(png, bytes) else (0, 0)
    return Timing(wall * 1000, cpu * 1000, width * height / 1e6)


class PlantUml:
    def __init__(self, pipe: subprocess.Popen) -> None:
        self._pipe = pipe
        self.draw("A -> B", 1)
        family = [psutil.Process(pipe.pid), *psutil.Process(pipe.pid).children(recursive=True)]
        self.process = next(process for process in family if process.name() == "java")

    def draw(self, source: str, scale: int) -> bytes:
        self._pipe.stdin.write(f"@startuml\nscale {scale}\n{source}\n@enduml\n".encode())
        self._pipe.stdin.flush()
        png = self._pipe.stdout.read(8)
        if not png.startswith(b"\x89PNG"):
            sys.exit(f"PlantUML drew no picture: {png + self._pipe.stdout.readline()!r}")
        while not png.endswith(b"IEND\xaeB`\x82"):
            length = self._pipe.stdout.read(4)
            png += length + self._pipe.stdout.read(struct.unpack(">I", length)[0] + 8)
        return png


@contextmanager
def running_plantuml() -> Iterator[PlantUml]:
    # With -pipeNoStderr a syntax error comes as text, where it would otherwise be a picture.
    command = ["plantuml", "-pipe", "-pipeNoStderr", "-tpng", "-charset", "UTF-8"]
    environment = os.environ | {"PLANTUML_LIMIT_SIZE": "65536"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, **pipes) as pipe:
        yield PlantUml(pipe)


def our_png(diagram, scale: int, build: str) -> bytes:
    return render(diagram, RenderOptions(("png",), scale, NO_PIXEL_LIMIT, build)).files["png"]


def one_round(plantuml: PlantUml, source: str, scale: int) -> dict[str, Timing]:
    us = psutil.Process()
    diagram = read_source(f"@startuml\n{source}\n@enduml")[0].diagram
    timings = {"PlantUML": timed(partial(plantuml.draw, source, scale), plantuml.process)}
    for build in BUILDS:
        forget_text()
        timings[build] = timed(partial(our_png, diagram, scale, build), us)
        forget_text()
        timings[f"{build} layout"] = timed(partial(place, diagram, build), us)
    return timings


def forget_text() -> None:
    for cached in (shape, text_width, blocks.measured):
        cached.cache_clear()


def report(case: str, scale: int, rounds: list[dict[str, Timing]]) -> None:
    def median(name: str) -> Timing:
        return Timing(*map(statistics.median, zip(*(one[name] for one in rounds), strict=True)))

    theirs = median("PlantUML")
    for build in BUILDS:
        ours, layout = median(build), median(f"{build} layout")
        print(
            f"| {case} | {scale}x | {build} | {theirs.wall:.0f} / {theirs.cpu:.0f} "
            f"| {ours.wall:.0f} / {ours.cpu:.0f} | {layout.wall:.0f} / {layout.cpu:.0f} "
            f"| {ours.wall / theirs.wall:.2f} / {ours.cpu / theirs.cpu:.2f} "
            f"| {theirs.megapixels:.1f} / {ours.megapixels:.1f} |",
            flush=True,
        )


def command_seconds(files: list[Path]) -> tuple[float, float]:
    """Ours and PlantUML's, each from a cold start to the PNG files at 2x."""
    with tempfile.TemporaryDirectory() as folder:
        commands = (
            [sys.executable, "-m", "umlbot", "render", "--engine=umlbot", "--format=png", "--out"],
            ["plantuml", "-Sdpi=192", "-DPLANTUML_LIMIT_SIZE=65536", "-o"],
        )
        seconds = []
        for command in commands:
            start = time.perf_counter()
            subprocess.run([*command, folder, *files], check=True, capture_output=True)
            seconds.append(time.perf_counter() - start)
    return seconds[0], seconds[1]


def report_commands(runs: int) -> None:
    def medians(files: list[Path]) -> list[float]:
        rounds = [command_seconds(files) for _ in range(runs + 1)][1:]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]

    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder, "small.puml")
        small.write_text(f"@startuml\n{class_source(6, 0)}\n@enduml")
        cold = ours, theirs = medians([small])
        print(f"6 classes from a cold start: {ours:.2f} s to {theirs:.2f} s, {ours / theirs:.2f}")
        models = Path(os.environ.get("UMLBOT_SHARED", folder)).glob("data/class/*/reference.puml")
        if batch := [Path(shutil.copy(m, f"{folder}/{m.parent.name}.puml")) for m in models]:
            ours, theirs = map(operator.sub, medians([small, *batch]), cold)
            print(f"{len(batch)} more models: {ours:.2f} s to {theirs:.2f} s, {ours / theirs:.2f}")


def largest_diagram(build: str) -> str:
    diagram = read_source(f"@startuml\n{class_source(300, 0)}\n@enduml")[0].diagram
    start = time.perf_counter()
    render(diagram, RenderOptions(FORMATS, graphviz=build))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    seconds = time.perf_counter() - start
    return f"300 classes in all formats, {build}: {seconds:.1f} s, peak {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    for program in ("plantuml", "dot"):
        if not shutil.which(program):
            sys.exit(f"{program} is not on PATH.\n\n{__doc__}")
    report_commands(runs)
    print(f"\nMedians of {runs} runs, in ms as wall / CPU. Load: {os.getloadavg()[0]:.1f}\n")
    print("| Diagram | Scale | Graphviz | PlantUML | umlbot | of it layout | Ratio | Megapixels |")
    print("|---" * 8 + "|")
    with running_plantuml() as plantuml:
        end = time.monotonic() + WARM_UP_SECONDS
        while time.monotonic() < end:
            for source in (class_source(12, -1), sequence_source(30, -1)):
                plantuml.draw(source, 1)
        for case, source in CASES.items():
            for scale in (1, 2):
                rounds = [one_round(plantuml, source(seed), scale) for seed in range(runs + 1)]
                report(case, scale, rounds[1:])
    print()
    for build in BUILDS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
            print(fresh_process.submit(largest_diagram, build).result())


if __name__ == "__main__":
    main()
