"""How reading time grows with the source. Run as `python -m benchmarks.source_speed`.

Each shape of input is read at two sizes. In step with the input, the time ratio equals the size
ratio. The shapes are ordinary diagrams, and single long lines made to upset regular expressions.
"""

import argparse
import contextlib
import time
from collections.abc import Callable, Iterator

from diagram.notice import UserError
from render.formats.source import read_source

GROWTH = 5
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
    "@",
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
    "-- ",
]


def shapes() -> Iterator[tuple[str, Callable[[int], str]]]:
    for name, (frame, unit) in ORDINARY.items():

        def ordinary(size: int, frame: str = frame, unit: str = unit) -> str:
            count = size // len(unit.format(n=1000))
            return frame.format("".join(unit.format(n=n) for n in range(count)))

        yield name, ordinary
    for line in LINES:
        for piece in PIECES:

            def hostile(size: int, line: str = line, piece: str = piece) -> str:
                head, _, tail = line.replace("@enduml", "\0").rpartition("@")
                return head + piece * (size // len(piece)) + tail.replace("\0", "@enduml")

            yield f"{piece!r} repeated in {line!r}", hostile


def seconds(text: str) -> float:
    start = time.process_time()
    with contextlib.suppress(UserError):
        read_source(text)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=500_000, help="characters of the larger input")
    size = parser.parse_args().size
    rows = []
    for name, make in shapes():
        seconds(make(100))  # builds the grammars
        small, large = seconds(make(size // GROWTH)), seconds(make(size))
        rows.append((name, large, large / max(small, 0.01)))
    hostile = rows[len(ORDINARY) :]
    slowest = sorted(hostile, key=lambda row: -row[1])[:12]
    print(f"CPU seconds for {size:,} characters, and the ratio to 1/{GROWTH} of them")
    for name, large, ratio in (*rows[: len(ORDINARY)], *slowest):
        print(f"{large:6.2f} s  x{ratio:4.1f}  {name}")
    print(f"Highest ratio of {len(hostile)} hostile shapes: {max(row[2] for row in hostile):.1f}")


if __name__ == "__main__":
    main()
