"""Samples, random sequence diagrams and short ways to a file."""

import io
import runpy
from functools import cache
from itertools import count
from pathlib import Path
from typing import get_args

from hypothesis import strategies as st
from PIL import Image

from diagram.core.base import Fill, Note, Style
from diagram.core.linking import link
from diagram.io.files import load_diagram
from diagram.types import CORE_TYPES
from diagram.types.sequence import model
from render.api import render
from render.formats.source import read_source
from render.options import RenderOptions
from tests.strategies import AWKWARD, PLAIN

SAMPLES = (*CORE_TYPES, "checkout")
_TESTS = Path(__file__).parent.parent
_SCRIPT_MARKUP = (
    "a;b",
    "a|b~c",
    "x\\",
    "\\;",
    " ",
    "a\n\nb",
    "x\n_umletcode=\ny",
    "\x00\x1b",
    "p1:x",
)

names = st.sampled_from(PLAIN) | st.sampled_from(AWKWARD) | st.sampled_from(_SCRIPT_MARKUP)
texts = st.just("") | st.sampled_from(PLAIN) | names


def sample(name):
    if name == "checkout":
        return read_source((_TESTS / "render/samples/checkout.puml").read_text("utf-8"))[0].diagram
    return load_diagram((_TESTS / f"diagram/samples/{name}.json").read_text("utf-8")).diagram


def sequence(*steps, participants="ABC", **fields):
    people = [model.Participant(id=name, name=name) for name in participants]
    return link(model.SequenceDiagram(participants=people, steps=list(steps), **fields))


def message(source, target, label="", kind="sync", **fields):
    return model.Message(source=source, target=target, label=label, kind=kind, **fields)


def event(step, participant):
    return model.LifelineEvent(step=step, participant=participant)


def fragment(operator, *operands):
    parts = [model.Operand(guard=guard, steps=steps) for guard, *steps in operands]
    return model.Fragment(operator=operator, operands=parts)


def file_of(diagram, format_, **options):
    return render(diagram, RenderOptions((format_,), **options)).files[format_]


def image_of(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


@cache
def _outside_checker(shared):
    return runpy.run_path(str(shared / "tools/check_uxf.py"))["check"]


def outside_faults(shared, folder, uxf):
    path = folder / "checked.uxf"
    path.write_bytes(uxf)
    return _outside_checker(shared)(path)[0]


def _steps(draw, ids, numbers, depth):
    one, several = st.sampled_from(ids), st.lists(st.sampled_from(ids), max_size=3, unique=True)
    ends = (
        st.tuples(one, one)
        | st.tuples(one, one)
        | st.tuples(one, st.none()).flatmap(st.permutations)
    )
    steps = []
    for _ in range(draw(st.integers(0, 4 if depth else 12))):
        id_, sort = f"s{next(numbers)}", draw(st.integers(0, 11))
        if sort < 5:
            kind = draw(st.sampled_from(get_args(model.MessageKind)))
            step = message(*draw(ends), draw(texts), kind)
        elif sort < 7:
            events = ("activate", "activate", "deactivate", "deactivate", "destroy")
            step = event(draw(st.sampled_from(events)), draw(one))
        elif sort == 7:
            side = draw(st.sampled_from(("over", "left", "right")))
            step = model.StepNote(text=draw(texts), participants=draw(several), side=side)
        elif sort == 8:
            step = model.Divider(text=draw(texts))
        elif sort == 9 or depth > 2:
            step = model.Reference(text=draw(texts), participants=draw(several))
        else:
            operands = [
                (draw(texts), *_steps(draw, ids, numbers, depth + 1))
                for _ in range(draw(st.integers(1, 3)))
            ]
            step = fragment(draw(st.sampled_from(get_args(model.Operator))), *operands)
            step.label = draw(texts)
        step.id = id_
        steps.append(step)
    return steps


@st.composite
def sequence_diagrams(draw):
    ids = [f"p{number}" for number in range(draw(st.integers(1, 5)))]
    kinds = st.sampled_from(get_args(model.ParticipantKind))
    diagram = model.SequenceDiagram(
        title=draw(texts),
        participants=[model.Participant(id=i, name=draw(names), kind=draw(kinds)) for i in ids],
        steps=_steps(draw, ids, count(), 0),
        numbered=draw(st.booleans()),
        style=Style(fills=[Fill(element="p0", colour="teal")], monochrome=draw(st.booleans())),
    )
    targets = st.lists(st.sampled_from([item.id for item in diagram.items()]), max_size=2)
    diagram.notes = [
        Note(id=f"n{number}", text=draw(texts), targets=draw(targets))
        for number in range(draw(st.integers(0, 2)))
    ]
    return diagram
