"""Samples, short ways to write edits, and random edits."""

import json
from pathlib import Path
from typing import Annotated, Literal, get_args, get_origin

from hypothesis import strategies as st
from pydantic import BaseModel, ValidationError

from diagram.core.edits import apply_edits
from diagram.core.naming import names_in
from diagram.io.files import load_diagram
from diagram.summary import describe
from diagram.types import DIAGRAM_TYPES, SPECS

SAMPLES = Path(__file__).parent / "samples"
_TEXTS = (
    "",
    "New",
    "Other",
    "true",
    "1",
    "0..*",
    "enum",
    "inheritance",
    "alt",
    "final",
    "{x}\n<ü>",
)
_REFERRING = {"target", "source", "owner", "of", "anchor", "first", "last", "participant"}


def sample(type_):
    return load_diagram((SAMPLES / f"{type_}.json").read_text(encoding="utf-8")).diagram


def loaded(type_, **lists):
    return load_diagram(json.dumps({"type": type_, **lists})).diagram


def texts(notices):
    return [str(notice) for notice in notices]


def lines(diagram):
    """The id of each item, by the line that describes it."""
    names = names_in(diagram)
    return {str(describe(diagram, item, names)): item.id for item in diagram.items()}


def attempt(diagram, *edits):
    """Edits are dicts, in which a value such as "#Bike is a" stands for that line's id."""
    models = {edit.model_fields["op"].default: edit for edit in SPECS[diagram.type].edits}

    def resolved(value):
        if isinstance(value, str) and value.startswith("#"):
            return next(id_ for line, id_ in lines(diagram).items() if line.startswith(value[1:]))
        return list(map(resolved, value)) if isinstance(value, list) else value

    typed = [models[e["op"]].model_validate({k: resolved(v) for k, v in e.items()}) for e in edits]
    return apply_edits(diagram, typed)


def edited(diagram, *edits):
    result = attempt(diagram, *edits)
    assert result.refusals == ()
    return result.diagram


def op(op, /, **fields):
    return {"op": op, **fields}


def random_edits(diagram):
    """Well-formed edits about the diagram's own items, whether they can apply or not."""
    refs = [item.id for item in diagram.items()] + [e.name for e in diagram.elements()]
    members = [p.name for p in diagram.parts() if hasattr(p, "name") and not hasattr(p, "id")]
    refs, words = st.sampled_from([*refs, "Nothing"]), st.sampled_from(_TEXTS)

    def values(annotation, field):
        origin, arguments = get_origin(annotation), get_args(annotation)
        if annotation is str:
            if field == "member":
                return st.sampled_from([*members, "new"])
            return refs if field in _REFERRING else st.just("") | words | refs
        if annotation in (bool, int):
            return st.booleans() if annotation is bool else st.integers(0, 3)
        if origin is Literal:
            return st.sampled_from(arguments)
        if origin is list:
            return st.lists(values(arguments[0], field.removesuffix("s")), max_size=3)
        if origin is Annotated:
            return values(arguments[0], field)
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            fields = {n: values(f.annotation, n) for n, f in annotation.model_fields.items()}
            return st.fixed_dictionaries(fields)
        return st.one_of([values(argument, field) for argument in arguments])

    def valid(model, data):
        try:
            return model.model_validate(data)
        except ValidationError:
            return None

    models = st.sampled_from(SPECS[diagram.type].edits)
    return models.flatmap(lambda m: values(m, "").map(lambda data: valid(m, data))).filter(bool)


@st.composite
def versions(draw):
    """A sample, the edits, and what they make of it."""
    old = sample(draw(st.sampled_from(DIAGRAM_TYPES)))
    edits = draw(st.lists(random_edits(old), min_size=1, max_size=8))
    return old, edits, apply_edits(old, edits).diagram
