"""Whether freely worded feedback does what it asks and nothing else, with the configured model.

    python benchmarks/edits.py

The diagrams, the feedback and the solutions are model-labelled. No rule for plain edits reads any
of the feedback. A result is right if it equals the solution's, apart from the forms of words and
from what the feedback leaves open about a new item. Exits 1 below 16 of 20.
"""

import asyncio
import json
import sys
import time
from contextlib import aclosing

from bot.models import Models
from bot.settings import load_settings
from diagram.base import Item
from diagram.catalogue import CATALOGUE
from diagram.diff import changes
from diagram.edits import apply_edits
from diagram.files import load_diagram
from diagram.linking import reference_fields
from diagram.notice import UserError
from pipeline.agents.brief import Brief
from pipeline.agents.plain_edits import plain_edit
from pipeline.agents.refiner import refine
from pipeline.asking import Asker
from pipeline.text.matching import content_words, stem

NEEDED = 16


def named(*names, **fields):
    return [{"name": name, **fields} for name in names]


def line(source, target, **fields):
    return {"source": source, "target": target, **fields}


def message(source, target, label, **fields):
    return line(source, target, step="message", label=label, **fields)


def op(name, /, **fields):
    return {"op": name, **fields}


DIAGRAMS = {
    "class": {
        "classes": [
            {"name": "Harbour", "attributes": ["name"]},
            {"name": "Berth", "attributes": ["depth", "fee"]},
            {"name": "Boat", "attributes": ["length", "flag"]},
            {"name": "Skipper", "attributes": ["phone"]},
            {"name": "Mooring", "attributes": ["arrival"]},
            {"name": "Crane"},
        ],
        "relations": [
            line("Harbour", "Berth", kind="composition", id="berths"),
            line("Skipper", "Boat", label="owns", target_multiplicity="1", id="owns"),
            line("Mooring", "Boat", label="is for"),
            line("Mooring", "Berth", label="uses"),
            line("Skipper", "Berth", label="prefers", id="prefers"),
        ],
    },
    "usecase": {
        "actors": named("Gardener", "Treasurer"),
        "use_cases": named("Rent plot", "Borrow tool", "Collect dues"),
        "relations": [
            line("Gardener", "Rent plot"),
            line("Gardener", "Borrow tool"),
            line("Treasurer", "Collect dues"),
        ],
    },
    "sequence": {
        "participants": [*named("Skier", kind="actor"), *named("Turnstile", "Registry")],
        "steps": [
            message("Skier", "Turnstile", "show pass"),
            message("Turnstile", "Registry", "verify pass"),
            message("Turnstile", "Skier", "beep", id="beep"),
        ],
    },
    "activity": {
        "nodes": [
            *named("start", kind="initial"),
            *named("Knead dough", "Dust tray", "Bake bread", "Sell bread"),
            *named("end", kind="final"),
        ],
        "flows": [
            line("start", "Knead dough"),
            line("Knead dough", "Dust tray"),
            line("Dust tray", "Bake bread"),
            line("Bake bread", "Sell bread"),
            line("Sell bread", "end"),
        ],
    },
    "state": {
        "states": [*named("start", kind="initial"), *named("Docked", "Mowing", "Returning")],
        "transitions": [
            line("start", "Docked"),
            line("Docked", "Mowing", trigger="timer fires"),
            line("Mowing", "Returning", trigger="battery low"),
            line("Returning", "Docked", trigger="dock reached"),
        ],
    },
}
# The type of the diagram, the feedback, and the edits that do what it asks.
CASES = [
    (
        "class",
        "we also have to store the email of a skipper",
        op("add_members", owner="Skipper", attributes=["email"]),
    ),
    (
        "class",
        "boats need a width and a draught as well",
        op("add_members", owner="Boat", attributes=["width", "draught"]),
    ),
    ("class", "I don't think we need the crane at all", op("remove", target="Crane")),
    (
        "class",
        "Skipper should really be called Captain",
        op("rename", target="Skipper", name="Captain"),
    ),
    (
        "class",
        "nobody cares about the flag of a boat, take it out",
        op("remove_member", owner="Boat", member="flag"),
    ),
    (
        "class",
        "a yacht is a special kind of boat",
        op("add_class", name="Yacht"),
        op("add_relation", **line("Yacht", "Boat", kind="inheritance")),
    ),
    ("class", "the harbour operates the cranes", op("add_relation", **line("Harbour", "Crane"))),
    (
        "class",
        "one skipper can own several boats, not just one",
        op("change", target="owns", field="target_multiplicity", value="1..*"),
    ),
    ("class", "there should be no link between Skipper and Berth", op("remove", target="prefers")),
    (
        "class",
        "it would help if Mooring stood out in yellow",
        op("colour", targets=["Mooring"], colour="yellow"),
    ),
    ("class", "Crane brauchen wir nicht, das kann weg", op("remove", target="Crane")),
    (
        "usecase",
        "gardeners can also report damage",
        op("add_use_case", name="Report damage"),
        op("add_relation", **line("Gardener", "Report damage")),
    ),
    (
        "usecase",
        "we stopped lending tools, so get rid of Borrow tool",
        op("remove", target="Borrow tool"),
    ),
    (
        "usecase",
        "in our club the treasurer is called Cashier",
        op("rename", target="Treasurer", name="Cashier"),
    ),
    (
        "sequence",
        "at the end the turnstile tells the registry to count the ride",
        op("add_steps", steps=[message("Turnstile", "Registry", "count ride")]),
    ),
    ("sequence", "the beep is unnecessary", op("remove", target="beep")),
    (
        "activity",
        "after baking the bread, we slice the bread",
        op("insert_action", name="Slice bread", where="after", anchor="Bake bread"),
    ),
    ("activity", "we no longer dust the tray", op("skip_node", target="Dust tray")),
    (
        "state",
        "when it rains, it goes from mowing to returning",
        op("add_transition", **line("Mowing", "Returning", trigger="rains")),
    ),
    (
        "state",
        "Charging would be a better name than Docked",
        op("rename", target="Docked", name="Charging"),
    ),
]


def diagram_of(type_):
    return load_diagram(json.dumps({"type": type_, **DIAGRAMS[type_]})).diagram


def solved(diagram, solution):
    offered = {edit.model_fields["op"].default: edit for edit in CATALOGUE[diagram.type].edits}
    edited = apply_edits(diagram, [offered[edit["op"]].model_validate(edit) for edit in solution])
    assert not edited.refusals, edited.refusals
    return edited.diagram


def stems(text):
    return frozenset(map(stem, content_words(text)))


def essence(item, diagram, before):
    """Its fields, with names for references and without the forms of words."""
    names = {element.id: element.name for element in diagram.elements()}
    known = [part for part in before.parts() if not isinstance(part, Item)]
    fields = {name: value for name, value in item if name not in Item.model_fields}
    for name, value in fields.items():
        if value and name in reference_fields(type(item)):
            fields[name] = stems(names[value])
        elif name in ("name", "label", "trigger"):
            fields[name] = stems(value)
        elif name in ("attributes", "methods"):
            fields[name] = [member if member in known else stems(member.name) for member in value]
        elif name.endswith("multiplicity") and value and value.endswith("*"):
            fields[name] = "many"
    return fields


def fits(wanted, got, is_new):
    """Of a new item, only what the solution gives counts, and a label may say more."""
    if not is_new:
        return wanted == got
    if wanted.get("kind") == "association" and got["source"] == wanted["target"]:
        got = got | {"source": got["target"], "target": got["source"]}
    if got.get("kind") == "async":
        got = got | {"kind": "sync"}
    return all(
        value <= got[name] if name in ("label", "trigger") else value == got[name]
        for name, value in wanted.items()
        if value or isinstance(value, list)
    )


def is_right(before, wanted, got):
    old, left = {item.id for item in before.items()}, got.items()
    for item in wanted.items():
        is_new, expected = item.id not in old, essence(item, wanted, before)
        candidates = left[:1] if before.type == "sequence" else left
        twins = [
            other
            for other in candidates
            if type(other) is type(item)
            and (other.id not in old if is_new else other.id == item.id)
            and fits(expected, essence(other, got, before), is_new)
        ]
        if not twins:
            return False
        left.remove(twins[0])
    looks = [(diagram.title, diagram.style, diagram.layout) for diagram in (wanted, got)]
    return not left and looks[0] == looks[1]


async def main():
    right = 0
    async with aclosing(Models(load_settings())) as models:
        asker = Asker(models.for_roles())
        for type_, feedback, *solution in CASES:
            before, started = diagram_of(type_), time.monotonic()
            assert plain_edit(before, feedback) is None, f"a rule reads “{feedback}”"
            try:
                got = (await refine(asker, before, feedback, Brief(""))).diagram
                did = "; ".join(map(str, changes(before, got))) or "nothing"
            except UserError as error:
                got, did = before, str(error)
            passed = is_right(before, solved(before, solution), got)
            right += passed
            seconds = time.monotonic() - started
            print(
                f"{'right' if passed else 'WRONG'} {seconds:4.0f} s  {feedback}: {did}", flush=True
            )
        print(f"{asker.models['diagram'].name}: {right} of {len(CASES)} right")
    return int(right < NEEDED)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
