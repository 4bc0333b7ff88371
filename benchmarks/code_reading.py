"""Diagrams from Python code, beside Python's own parser and pyreverse.

    python -m benchmarks.code_reading agreement PACKAGE...   classes, inheritance and associations
    python -m benchmarks.code_reading speed PACKAGE          from the folder to a picture
    python -m benchmarks.code_reading growth PACKAGE         two copies of it against twenty

Each PACKAGE is a folder with an `__init__.py`. pylint's `pyreverse` has to be on the PATH.

The reference for inheritance is read with `ast` alone: a base counts if its last name, after any
`import ... as`, is that of a class in the package, and its first name is not imported from
elsewhere. All is compared by the classes' bare names.
"""

import ast
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from pipeline.code.files import packed
from pipeline.code.project import Project
from pipeline.code.whole import Recipe
from pipeline.intake.bundles import open_folder
from pipeline.intake.documents import ReadingLimits

UMLBOT = Path(sys.executable).with_name("umlbot")
RUNS = 5


def by_ast(folder: Path) -> tuple[Counter, set]:
    trees = [ast.parse(path.read_bytes()) for path in sorted(folder.rglob("*.py"))]
    classes = Counter(n.name for t in trees for n in ast.walk(t) if isinstance(n, ast.ClassDef))
    parents = set()
    for tree in trees:
        meant = {}
        for node in (n for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom)):
            for alias in node.names:
                module = getattr(node, "module", None) or alias.name
                is_own = getattr(node, "level", 0) or module.split(".")[0] == folder.name
                meant[alias.asname or alias.name.split(".")[0]] = alias.name if is_own else None
        for node in (n for n in ast.walk(tree) if isinstance(n, ast.ClassDef)):
            for base in node.bases:
                first, *rest = ast.unparse(base).partition("[")[0].split(".")
                if (start := meant.get(first, first)) and [start, *rest][-1] in classes:
                    parents.add((node.name, [start, *rest][-1]))
    return classes, parents


def by_us(folder: Path) -> tuple[Counter, set, set]:
    files = open_folder(folder, folder.name, ReadingLimits()).project.sources
    files = [type(f)(f"{folder.name}/{f.path}", f.kind, f.text) for f in files]
    diagram = Project(files, with_tests=True).whole("class", Recipe()).diagram
    names = {each.id: each.name.rpartition(".")[2] for each in diagram.classes}
    lines = [(r.kind == "association", names[r.source], names[r.target]) for r in diagram.relations]
    parents, held = (
        {(a, b) for kind, a, b in lines if kind == is_held} for is_held in (False, True)
    )
    return Counter(names.values()), parents, held


def by_pyreverse(folder: Path) -> set:
    """Its lines for attributes, from the holder to what is held."""
    with tempfile.TemporaryDirectory() as out:
        command = ["pyreverse", "-f", "ALL", "-o", "dot", "-d", out, folder.name]
        subprocess.run(command, cwd=folder.parent, check=True, capture_output=True)
        text = Path(out, "classes.dot").read_text()
    lines = re.findall(r'"[^"]*?(\w+)" -> "[^"]*?(\w+)" \[arrowhead="(\w+)"', text)
    return {(a, b) if head == "vee" else (b, a) for a, b, head in lines if head != "empty"}


def agreement(*folders: Path) -> None:
    for folder in folders:
        (classes, parents), ours = by_ast(folder), by_us(folder)
        print(folder.name)
        for what, theirs, own in (
            ("classes, ast", classes, ours[0]),
            ("inheritance, ast", Counter(parents), Counter(ours[1])),
            ("associations, pyreverse", Counter(by_pyreverse(folder)), Counter(ours[2])),
        ):
            both, either = (theirs & own).total(), (theirs | own).total()
            counts = f"{theirs.total():5} ours{own.total():5} both{both:5}"
            print(f"  {what:25}{counts} {both / (either or 1):7.1%}")
            print(f"    only theirs: {sorted(theirs - own)[:12]}")
            print(f"    only ours: {sorted(own - theirs)[:12]}")


def timed(command: list, cwd: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)
    return time.perf_counter() - start


def speed(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        ours = [UMLBOT, "draw", folder.name, "--out", out]
        theirs = ["pyreverse", "-o", "png", "-d", out, folder.name]
        rounds = [[timed(c, folder.parent) for c in (ours, theirs)] for _ in range(1 + RUNS)]
    own, other = map(median, zip(*rounds[1:], strict=True))
    print(f"umlbot {own:.2f} s, pyreverse {other:.2f} s, ratio {own / other:.2f}")


def growth(folder: Path) -> None:
    figures = []
    for copies in (2, 20):
        with tempfile.TemporaryDirectory() as name:
            for number in range(copies):
                shutil.copytree(folder, Path(name, f"part{number}", folder.name))
            command = [sys.executable, "-m", __spec__.name, "cost", name]
            runs = [subprocess.check_output(command).split() for _ in range(3)]
            figures.append([min(map(float, column)) for column in zip(*runs, strict=True)])
        print(f"{copies:3} copies: {figures[-1][0]:.2f} s, {figures[-1][1]:.0f} MB")
    print("time x{:.1f}, memory x{:.1f}".format(*(b / a for a, b in zip(*figures, strict=True))))


def cost(folder: Path) -> None:
    """Of reading and choosing, without the start of the process and the picture."""
    from pipeline.code.choice import Choice
    from pipeline.code.reading import read

    def run(path: Path) -> None:
        read(packed(open_folder(path, "code", ReadingLimits()).project.sources), Choice(), 40)

    run(Path(__file__).parents[1] / "diagram/core")
    start, memory = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    run(folder)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory
    print(time.process_time() - start, grown / 1024)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (agreement, speed, growth, cost)}
    if len(sys.argv) < 3 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*(Path(name).resolve() for name in sys.argv[2:]))
