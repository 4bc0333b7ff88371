"""How reading time grows with a document. Run as `python -m benchmarks.reading_speed [PAGES]`.

Each format is read at a tenth of PAGES and at PAGES, and cut into parts and areas. "Alone" is that
work in this process; "as a request" adds the start of the capped child process.
"""

import asyncio
import random
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial

from pipeline.intake.areas import areas_in
from pipeline.intake.documents import Document, ReadingLimits, Received, requirements_in
from pipeline.intake.opening import open_file
from pipeline.intake.passages import room, split
from pipeline.intake.reading import read_files
from pipeline.llm.base import Abilities
from tests.files import pdf, word

GROWTH, ALLOWED = 10, 12
ROUNDS = 5
NOUNS = ("ship", "berth", "pilot", "cargo manifest", "crane", "customs officer", "invoice", "tug")
VERBS = ("must record", "can request", "shall notify", "belongs to", "is checked by")
FORMATS: dict[str, Callable[[list[str]], bytes]] = {
    "PDF": lambda pages: pdf(*pages, head="Harbour, page"),
    "DOCX": lambda pages: word(*"\n".join(pages).splitlines()),
    "HTML": lambda pages: ("<html><p>" + "</p><p>".join("\n".join(pages).splitlines())).encode(),
    "Markdown": lambda pages: "\n\n".join(pages).encode(),
}


def page(number: int) -> str:
    """About 400 words."""
    pick = random.Random(number).choice
    paragraphs = (
        " ".join(f"Each {pick(NOUNS)} {pick(VERBS)} the {pick(NOUNS)}." for _ in range(6))
        for _ in range(10)
    )
    return "\n".join((f"# Chapter {number}", *paragraphs))


def alone(content: bytes) -> Sequence[Document]:
    document = open_file(content, "file", ReadingLimits(), False)
    assert isinstance(document, Document)
    return [document]


def as_request(content: bytes) -> Sequence[Document]:
    reading = asyncio.run(read_files([Received("file", content)], ReadingLimits(), None))
    assert reading.documents, reading.report
    return reading.documents


def seconds(read: Callable[[], Sequence[Document]]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        requirements = requirements_in(read())
        split(requirements.text, room(Abilities()))
        areas_in(requirements)
        times.append(time.perf_counter() - start)
    return min(times)


def main(pages: int) -> bool:
    ratios = []
    for name, write in FORMATS.items():
        files = [write([page(n) for n in range(count)]) for count in (pages // GROWTH, pages)]
        for label, read in (("alone", alone), ("as a request", as_request)):
            short, long = (seconds(partial(read, content)) for content in files)
            ratios.append(long / short)
            print(f"{name:9}{label:13}{short:7.3f} s {long:7.3f} s {ratios[-1]:5.1f} times")
    return max(ratios) <= ALLOWED


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 300) else 1)
