"""Ways to draft class diagrams that the pipeline could take, and what its answers cost.

    python -m benchmarks.drafting whole|checked CASES FIRST   scores every third case from the FIRST
    python -m benchmarks.drafting tokens ANSWERS              a folder of a model's JSON answers

`whole` asks for classes and relations in one call. `checked` makes the pipeline's two calls, and a
third that holds each requirement against the draft. Compare them with `umlbot eval --every 3`.

`tokens` counts each answer as it was written, and the same content with every field spelt out, as
a strict server demands of a plain schema. Words, runs of signs and numbers count as one token each.
"""

import asyncio
import json
import re
import sys
from collections import Counter
from contextlib import aclosing, suppress
from pathlib import Path
from statistics import fmean

from pydantic import ValidationError, create_model

from bot.config.models import Models
from bot.config.settings import load_settings
from diagram.rules import mend
from diagram.types.classes.model import ClassDiagram
from diagram.types.classes.new_members import NewAttribute, NewMethod
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.agents.refiner import refine
from pipeline.drafting.applying import Task, applied
from pipeline.drafting.brief import Brief
from pipeline.drafting.shapes import SHAPES
from pipeline.llm.asking import Asker
from umlbot.evaluation.cases import REQUIREMENTS, model_of, pick_cases

CHECK = (
    "Go through the requirements sentence by sentence. Where the diagram misses or contradicts "
    "what one says, mend that. Remove what no sentence needs. Change nothing else."
)


async def whole(asker, text):
    first, second = SHAPES["class"].elements, SHAPES["class"].relations.model_fields
    lines = {name: (second[name].annotation, []) for name in ("relations", "nary_associations")}
    shape, task = create_model("WholeDraft", __base__=first, **lines), Task(ClassDiagram(), text)
    material = {"requirements": text, "note": "Do the architect's work too, in this one answer."}
    schema = shape.schema_to_ask(task)
    answer = await asker.ask(
        "class-analyst", material, shape, schema=schema, guides=["class-architect"]
    )
    return applied(answer.proposed(task), task).diagram


async def checked(asker, text):
    classes = await analyse(asker, "class", Brief(text))
    draft = await relate(asker, classes.diagram, classes.brief)
    return mend(draft.diagram)[0], (
        await refine(asker, draft.diagram, CHECK, classes.brief)
    ).diagram


async def score(way, folder, first):
    async def drafts(case):
        made = await way(Asker(models.for_roles()), (case.folder / REQUIREMENTS).read_text("utf-8"))
        return [case.scores(model_of(mend(d)[0])) for d in (made if way is checked else [made])]

    async with aclosing(Models(load_settings())) as models:
        cases = await asyncio.gather(*map(drafts, pick_cases(folder, [], 3, first)))
    for scores in zip(*cases, strict=True):
        print({kind: round(fmean(s[kind] for s in scores if kind in s), 3) for kind in scores[0]})


def spelt_out(value):
    if isinstance(value, NewAttribute | NewMethod):
        built = value.built()
        return {k: spelt_out(getattr(built, k) or v) for k, v in value if hasattr(built, k)}
    if isinstance(value, list):
        return [*map(spelt_out, value)]
    if hasattr(type(value), "model_fields"):
        return {key: spelt_out(inner) for key, inner in value if key not in ("op", "constraint")}
    return value


def tokens(folder):
    def count(data):
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[^\w\s]+", text))

    written, plain = Counter(), Counter()
    for data in (json.loads(path.read_bytes()) for path in folder.glob("*.json")):
        for type_ in ("class", "sequence", "activity"):
            for shape in (SHAPES[type_].elements, SHAPES[type_].relations):
                with suppress(ValidationError):
                    if data.keys() == shape.model_fields.keys():
                        plain[type_] += count(spelt_out(shape.model_validate(data)))
                        written[type_] += count(data)
    for type_, total in plain.items():
        print(f"{type_:10}{written[type_]:8} of {total:8}: {1 - written[type_] / total:.0%} fewer")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["tokens", answers]:
            tokens(Path(answers))
        case [("whole" | "checked") as name, cases, first]:
            asyncio.run(score(globals()[name], Path(cases), int(first)))
        case _:
            sys.exit(__doc__)
