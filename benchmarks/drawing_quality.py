"""Crossings, struck labels, shapes and stability of our drawings, beside PlantUML's.

    UMLBOT_SHARED=... python -m benchmarks.drawing_quality

Both are measured by the same geometry, which shares no code with the layout. PlantUML and
Graphviz's dot must be on PATH: micromamba create -n plantuml -c conda-forge plantuml
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple
from xml.etree import ElementTree

from diagram.types.classes.model import ClassDiagram
from render.formats.source import read_source
from render.graph_layout import lay_out
from render.scene import Rect, Scene
from render.types.table import write_plantuml
from tests.render.layout import flaws, misreadings, models

BUILDS = ("system", "wasi")
SEEDS = range(30)
# Only the capitals' height of PlantUML's text counts; of ours, the whole line does.
CAP_HEIGHT = 0.73
CURVE_STEPS = 24
SVG = "{http://www.w3.org/2000/svg}"


class Measure(NamedTuple):
    crossings: int
    labels: int
    struck: int
    aspect: float
    area: float


def measure_ours(scene: Scene) -> Measure:
    return Measure(
        flaws.crossings([connector.points for connector in scene.connectors]),
        sum(len(connector.labels) for connector in scene.connectors),
        len(flaws.struck_labels(scene)),
        scene.width / scene.height,
        scene.width * scene.height,
    )


def measure_svg(path: Path) -> Measure:
    root = ElementTree.parse(path).getroot()
    links = [group for group in root.iter(f"{SVG}g") if group.get("class") == "link"]
    paths = [list(flatten(p.attrib["d"])) for link in links for p in link.iter(f"{SVG}path")]
    labels = [text_box(text) for link in links for text in link.iter(f"{SVG}text")]
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    struck = flaws.struck(labels, paths, [])
    return Measure(flaws.crossings(paths), len(labels), len(struck), width / height, width * height)


def text_box(text: ElementTree.Element) -> Rect:
    x, y, width, size = (float(text.attrib[key]) for key in ("x", "y", "textLength", "font-size"))
    return Rect(x, y - CAP_HEIGHT * size, width, CAP_HEIGHT * size)


def flatten(data: str) -> Iterator[tuple[float, float]]:
    """An SVG path of moves, lines and cubic curves as points."""
    at = 0j
    for command, numbers in re.findall(r"([MLC])([^MLC]*)", data):
        points = [
            complex(float(x), float(y)) for x, y in re.findall(r"([-\d.]+),([-\d.]+)", numbers)
        ]
        if command == "C":
            a, b, c = points
            shares = (step / CURVE_STEPS for step in range(1, CURVE_STEPS + 1))
            points = [
                (1 - t) ** 3 * at + 3 * (1 - t) ** 2 * t * a + 3 * (1 - t) * t**2 * b + t**3 * c
                for t in shares
            ]
        at = points[-1]
        yield from ((point.real, point.imag) for point in points)


def plantuml_measures(sources: list[str]) -> list[Measure]:
    with tempfile.TemporaryDirectory() as folder:
        for number, source in enumerate(sources):
            # A name after @startuml would name the picture.
            unnamed = re.sub(r"@startuml.*", "@startuml", source)
            Path(folder, f"{number}.puml").write_text(unnamed, encoding="utf-8")
        subprocess.run(["plantuml", "-tsvg", "-charset", "UTF-8", folder], check=True)
        return [measure_svg(Path(folder, f"{number}.svg")) for number in range(len(sources))]


def compare(title: str, sources: list[str]) -> None:
    diagrams = [read_source(source)[0].diagram for source in sources]
    rows = {"PlantUML": plantuml_measures(sources)}
    for build in BUILDS:
        rows[f"umlbot, {build}"] = [measure_ours(lay_out(diagram, build)) for diagram in diagrams]
    print(f"\n{title:34}crossings  labels  struck  width/height  within 1:2 to 2:1  area")
    for name, measures in rows.items():
        crossings, labels, struck, aspects, areas = zip(*measures, strict=True)
        shapely = sum(0.5 <= aspect <= 2 for aspect in aspects)
        print(
            f"  {name:32}{sum(crossings):9}{sum(labels):8}{sum(struck):8}"
            f"  {min(aspects):.2f} to {max(aspects):.2f}  {shapely} of {len(aspects):<11}"
            f"{sum(areas) / sum(measure.area for measure in rows['PlantUML']):.2f}"
        )


def misreadings_in(title: str, diagrams: list[ClassDiagram]) -> None:
    scenes = list(map(lay_out, diagrams))
    shares = sorted(map(misreadings.share_filled, scenes))
    aside, tangled = (
        sum(len(check(scene)) for scene in scenes)
        for check in (misreadings.parents_aside, misreadings.tangled_trees)
    )
    print(
        f"\n{title}: {aside} parents aside and {tangled} tangled trees in {len(scenes)} pictures. "
        f"Filled: {shares[0]:.0%} to {shares[-1]:.0%}, median {median(shares):.0%}"
    )


def stability(title: str, diagrams: list[ClassDiagram]) -> None:
    scenes = [lay_out(diagram) for diagram in diagrams]
    print(f"\nPixels moved by an edit, {title:9}with previous     without           crossings")
    print(f"{'':34}mean  median      mean  median      with  without")
    for edit in models.EDITS:
        versions = [models.edited(d, edit, seed) for seed, d in zip(SEEDS, diagrams, strict=True)]
        kept = [lay_out(models.after(s, d)) for s, d in zip(scenes, versions, strict=True)]
        anew = [lay_out(version) for version in versions]
        moves = [list(map(models.displacement, scenes, later)) for later in (kept, anew)]
        crossings = [sum(measure_ours(s).crossings for s in later) for later in (kept, anew)]
        cells = "".join(f"{fmean(moved):10.0f}{median(moved):8.0f}" for moved in moves)
        print(f"  {edit:26}{cells}{crossings[0]:10}{crossings[1]:9}")


def main() -> None:
    shared = os.environ.get("UMLBOT_SHARED")
    if not shared or not all(map(shutil.which, ("plantuml", "dot"))):
        sys.exit(__doc__)
    references = sorted(Path(shared).glob("data/class/*/reference.puml"))
    compare("Reference class diagrams", [path.read_text(encoding="utf-8") for path in references])
    seeded = {
        "Seeded class diagrams": [models.seeded_classes(8 + n % 15, 100 + n) for n in SEEDS],
        "Seeded families of classes": [models.seeded_families(1000 + n) for n in range(90)],
        "Seeded programs": [models.seeded_program(1000 + n) for n in SEEDS],
        "Seeded component diagrams": [models.seeded_structure(100 + n, "component") for n in SEEDS],
        "Seeded deployment diagrams": [models.seeded_structure(n, "deployment") for n in SEEDS],
        "Seeded use case diagrams": [models.seeded_use_cases(6 + n % 12, 100 + n) for n in SEEDS],
    }
    for title, diagrams in seeded.items():
        compare(title, [write_plantuml(diagram).text for diagram in diagrams])
    for title in ("Seeded families of classes", "Seeded programs"):
        misreadings_in(title, seeded[title])
    stability("classes", [models.seeded_classes(8 + seed % 9, seed) for seed in SEEDS])
    stability("programs", seeded["Seeded programs"])


if __name__ == "__main__":
    main()
