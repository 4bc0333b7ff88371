"""Imported PlantUML files against PlantUML's own SVG.

Run as `python -m benchmarks.plantuml_files FOLDER`, with `plantuml` on the PATH. Of each `.puml`
file in the folder, the first diagram is drawn both ways, and these are counted:

    kind       elements                       lines
    sequence   lifelines                      messages
    activity   actions (rounded boxes)        not comparable: the SVG has loose segments
    mind map   boxes                          branches
    Gantt      rows (texts of size 11)        arrows
    others     shapes, containers and notes   links, except a note's pointer

Activities, mind maps and Gantt charts have no groups in the SVG, so a theme can upset their
counts. Equal counts say nothing about texts or arrowheads: look at the pictures too.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from diagram.core.notice import UserError
from diagram.types.sequence.model import SequenceDiagram
from render.api import render
from render.formats.source import read_source
from render.graph_layout import lay_out
from render.layout.sequence.rows import lay_out_sequence
from render.options import RenderOptions

# Elements and lines.
Counts = tuple[int, int | None]
ELEMENTS = ("entity", "cluster", "start_entity", "end_entity")


def run_plantuml(files: list[Path], folder: Path) -> None:
    """One run, with no network: C4 comes from PlantUML's own library."""
    for file in files:
        text = file.read_text(encoding="utf-8")
        # A name after `@startuml` would become the SVG's name.
        text = re.sub(r"(?m)^(\s*@start[a-z]+).*", r"\1", text)
        text = re.sub(r"!include(?:url)? +http\S+/(C4\w*)\.puml", r"!include <C4/\1>", text)
        # These change how the SVG is written, and the counting goes by that.
        text = re.sub(r"(?im)^\s*(?:scale \d|hide empty description).*", "", text)
        (folder / file.name).write_text(text, encoding="utf-8")
    command = ["plantuml", "-tsvg", "-charset", "UTF-8", str(folder)]
    subprocess.run(command, env=os.environ | {"PLANTUML_SECURITY_PROFILE": "SANDBOX"}, check=False)


def count_theirs(svg: Path) -> Counts | None:
    """None if PlantUML rejects the file."""
    root = ElementTree.parse(svg).getroot() if svg.exists() else None
    if root is None or not (kind := root.get("data-diagram-type")):
        return None
    groups = root.findall(".//{*}g")
    classes = Counter(group.get("class") for group in groups)
    boxes = sum(rect.get("rx") == "12.5" for rect in root.findall(".//{*}rect"))
    paths = root.findall(".//{*}path")
    if kind == "SEQUENCE":
        return classes["participant-lifeline"], classes["message"]
    if kind == "ACTIVITY":
        return boxes, None
    if kind == "MINDMAP":
        # A topic may have no box.
        return max(boxes, len(paths) + 1), len(paths)
    if kind == "GANTT":
        # A name that is partly bold is several texts.
        rows = {text.get("y") for text in root.findall(".//{*}text[@font-size='11']")}
        return len(rows), sum("stroke-width:1.5" in path.get("style", "") for path in paths)
    notes = {g.get("id") for g in groups if re.search(r"\bGMN\d", g.get("data-qualified-name", ""))}
    links = [group for group in groups if group.get("class") == "link"]
    lines = sum(not notes & {g.get("data-entity-1"), g.get("data-entity-2")} for g in links)
    return sum(classes[name] for name in ELEMENTS), lines


def count_ours(file: Path) -> tuple[Counts, int]:
    """What is in our picture, and the number of warnings."""
    imported = read_source(file.read_text(encoding="utf-8"))[0]
    diagram = imported.diagram
    warnings = len(imported.warnings + render(diagram, RenderOptions(formats=("svg",))).warnings)
    if isinstance(diagram, SequenceDiagram):
        sequence = lay_out_sequence(diagram)
        return (len(sequence.lifelines), len(sequence.arrows)), warnings
    scene = lay_out(diagram, "auto")
    if diagram.type == "activity":
        return (sum(shape.kind == "rounded" for shape in scene.shapes), None), warnings
    notes = {shape.id for shape in scene.shapes if shape.kind == "note"}
    lines = sum(not notes & {line.source, line.target} for line in scene.connectors)
    return (sum(shape.kind != "text" for shape in scene.shapes), lines), warnings


def compare(file: Path, theirs: Counts | None) -> tuple[str, str]:
    """The verdict, and the figures or the reason."""
    if theirs is None:
        return "rejected", "by PlantUML"
    try:
        ours, warnings = count_ours(file)
    except UserError as error:
        return "not drawn", str(error)
    lines = "not comparable" if theirs[1] is None else f"{ours[1]}/{theirs[1]}"
    figures = f"{f'{ours[0]}/{theirs[0]}':<10}{lines:<16}{warnings}"
    return "agree" if ours == theirs else "DIFFER", figures


def main(folder: Path) -> None:
    files = sorted(folder.glob("*.puml"))
    with tempfile.TemporaryDirectory() as name:
        run_plantuml(files, Path(name))
        theirs = {file: count_theirs(Path(name, f"{file.stem}.svg")) for file in files}
    totals: Counter[str] = Counter()
    print(f"{'ours/PlantUML':<35}{'elements':<10}{'lines':<16}warnings")
    for file in files:
        verdict, details = compare(file, theirs[file])
        totals[verdict] += 1
        print(f"{file.name:<24}{verdict:<11}{details}")
    drawn = totals["agree"] + totals["DIFFER"]
    print(f"Drawn by our renderer: {drawn}/{drawn + totals['not drawn']}")
    print(f"Counts agree: {totals['agree']}/{drawn}")
    print(f"Rejected by PlantUML: {totals['rejected']}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
