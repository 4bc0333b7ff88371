"""How reading time grows with the source. Run as `python -m benchmarks.source_speed`.

Each shape of input is read at two sizes. In step with the input, the time ratio equals the size
ratio. The shapes are ordinary diagrams, and single long lines made to upset regular expressions.
"""

import contextlib
import re
import time
from collections.abc import Callable
from functools import partial

from diagram.core.notice import UserError
from render.formats.source import read_source

ORDINARY_SIZE = 500_000
HOSTILE_SIZE = 50_000
GROWTH = 5
CLOCK_NOISE = 0.01
PLANTUML = "@startuml\n{}\n@enduml"
ORDINARY = {
    "PlantUML class": (PLANTUML, 'class A{n} {{\n +x: int\n}}\nA{n} "1" --> "*" B{n} : has\n'),
    "PlantUML sequence": (PLANTUML, "A{n} -> B ++ : ask\nnote left : why\nreturn answer\n"),
    "PlantUML use case": (PLANTUML, ":User {n}: --> (Do {n})\n"),
    "PlantUML state": (PLANTUML, "S{n} --> T{n} : go [ok] / log\n[*] --> S{n}\n"),
    "PlantUML activity": (PLANTUML, "if (ok?) then (yes)\n:Step {n};\nendif\n"),
    "Mermaid class": ("classDiagram\n{}", "A{n} <|-- B{n}\nB{n} : +List~int~ items\n"),
    "Mermaid sequence": ("sequenceDiagram\n{}", "A{n}->>+B: ask\nB-->>-A{n}: answer\n"),
    "Mermaid state": ("stateDiagram-v2\n{}", "S{n} --> T{n} : go\n"),
    "Mermaid flowchart": ("flowchart TD\n{}", "a{n}[Step] -->|yes| b{n}{{Ok?}}\n"),
}
LINES = [
    *(PLANTUML.format(line) for line in ("@", "A -> B : @", "class A {\n@\n}", "class A@")),
    *(
        PLANTUML.format(line)
        for line in ("(a) --> @", "[*] --> A : @", ":@;", "if (@", 'A "@" -- B')
    ),
    *("classDiagram\n@", "classDiagram\nA : @", "classDiagram\nclass A@", "sequenceDiagram\n@"),
    *("sequenceDiagram\nA->>B: @", "stateDiagram\nA --> B : @", "graph TD\n@", "graph TD\na -- @"),
    *("@", "@startuml @"),
]
PIECES = [
    *"a-.=<>([{)]}\"'*~/\\:;,|#%&`_\n",
    "a ",
    "a.",
    "<b ",
    "<<",
    "[[",
    "a~",
    "** ",
    ": ",
    "-> ",
    "-- ",
]


def ordinary(frame: str, unit: str, size: int) -> str:
    count = size // len(unit.format(n=1000))
    return frame.format("".join(unit.format(n=n) for n in range(count)))


def hostile(line: str, piece: str, size: int) -> str:
    return re.sub("@(?!start|end)", lambda _: piece * (size // len(piece)), line)


def seconds(text: str) -> float:
    start = time.process_time()
    with contextlib.suppress(UserError):
        read_source(text)
    return time.process_time() - start


def measure(make: Callable[[int], str], size: int) -> tuple[float, float]:
    """The CPU seconds at `size`, and their ratio to those for the smaller input."""
    small, large = seconds(make(size // GROWTH)), seconds(make(size))
    return large, large / max(small, CLOCK_NOISE)


def main() -> None:
    print(f"CPU seconds, and their ratio to those for 1/{GROWTH} of the input")
    print(f"{ORDINARY_SIZE:,} characters:")
    for name, (frame, unit) in ORDINARY.items():
        seconds(ordinary(frame, unit, 100))  # builds the grammars
        print(
            "{:6.2f} s  x{:4.1f} ".format(*measure(partial(ordinary, frame, unit), ORDINARY_SIZE)),
            name,
        )
    rows = [
        (*measure(partial(hostile, line, piece), HOSTILE_SIZE), piece, line)
        for line in LINES
        for piece in PIECES
    ]
    print(
        f"{HOSTILE_SIZE:,} characters, the slowest and the steepest of {len(rows)} hostile lines:"
    )
    for row in (max(rows), max(rows, key=lambda row: row[1])):
        print("{:6.2f} s  x{:4.1f}  {!r} repeated in {!r}".format(*row))


if __name__ == "__main__":
    main()
