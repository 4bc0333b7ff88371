"""Seeded diagrams of every type that umlbot draws itself, in families that grow to the limits."""

import random
from itertools import product
from pathlib import Path

from diagram.core.base import Placement, Position
from diagram.types.activity.model import ActivityDiagram
from diagram.types.classes.model import ClassDiagram
from diagram.types.flowchart import FlowchartDiagram
from diagram.types.sequence.model import SequenceDiagram
from diagram.types.state import StateDiagram
from diagram.types.usecase import UseCaseDiagram
from render.drawing import place
from render.formats.uxf.read import read_uxf

MOST_LINES = 600
# Use case diagrams that leave straight lines too little room.
SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.json"))
_WORDS = ("order", "item", "user", "account", "plan", "route", "price", "status", "owner", "stock")
# The number of lines for each element. The first of them connect the diagram.
_DENSITIES = {"loose": 0, "islands": 1, "chain": 1, "hub": 2, "dense": 2, "mesh": 4, "bundles": 4}
# The number of elements for each container.
_NESTED = {"grouped": 8, "deep": 8, "crumbs": 3}
_SHAPES = ("sparse", "packed", *_DENSITIES, *_NESTED)
_WISHES = ("wide", "placed", "edited", "swapped", "pinned", "half-pinned", "piled", "imported")


def family_member(type_, shape, count, seed):
    """At most `count` elements. A shape such as "sparse pinned" ends in a wish.

    A packed diagram has twice `count` lines among a tenth of the elements, and bundles have many
    lines with the same ends.
    """
    dice = random.Random(f"{type_} {shape} {count} {seed}")
    shape, _, wish = shape.partition(" ")
    diagram = _BUILDERS[type_](shape, count, dice)
    if wish == "imported":
        return _imported(diagram)
    if wish:
        _add_wishes(diagram, wish, dice)
    return diagram


def _imported(diagram):
    """The first half is read from a UMLet file, and the rest is added to it."""
    fields = [
        name for name in ("classes", "use_cases", "nodes", "states") if hasattr(diagram, name)
    ]
    elements = getattr(diagram, fields[0])
    lines = next(name for name in ("relations", "flows", "transitions") if hasattr(diagram, name))
    old, new = elements[: 1 + len(elements) // 2], elements[1 + len(elements) // 2 :]
    late = {element.id for element in new}
    early = [
        line for line in getattr(diagram, lines) if late.isdisjoint((line.source, line.target))
    ]
    first = diagram.model_copy(update={fields[0]: old, lines: early})
    imported = read_uxf(place(first, "auto").uxf()[0].decode())[0]
    getattr(imported, fields[0]).extend(new)
    getattr(imported, lines).extend(line for line in getattr(diagram, lines) if line not in early)
    return imported


def _add_wishes(diagram, wish, dice):
    layout, ids = diagram.layout, [e.id for e in diagram.elements() if e.id.startswith("n")]
    if wish == "wide":
        layout.shape = "wide"
    elif wish == "placed":
        pairs = (dice.sample(ids, 2) for _ in ids[::3])
        sides = ("left", "right", "above", "below")
        layout.placements = [Placement(element=a, side=dice.choice(sides), of=b) for a, b in pairs]
    elif wish in ("pinned", "piled"):
        pinned = ids[:1] if wish == "pinned" else ids[::2]
        layout.pinned = [
            Position(element=id_, x=10 * dice.randrange(30), y=10 * dice.randrange(30))
            for id_ in pinned
        ]
    else:
        before = place(diagram, "auto").positions
        half = [p for p in before if p.element in ids and dice.random() < 0.5]
        if wish == "half-pinned":
            layout.pinned = [p.model_copy(update={"x": p.x + 10 * dice.randrange(3)}) for p in half]
        elif wish == "edited":
            layout.previous = half
        else:
            # Two elements have changed places, as if each had moved to the other's container.
            first, last = before[len(before) // 2], before[-1]
            first.element, last.element = last.element, first.element
            layout.previous = list(before)


def _name(dice):
    return f"{dice.choice(_WORDS)} {dice.choice(_WORDS)}".capitalize()


def _label(dice):
    return dice.choice(("", "", dice.choice(_WORDS)))


def _pairs(shape, count, dice):
    """The numbers of each line's ends."""
    if shape == "packed":
        return [dice.sample(range(3 + count // 10), 2) for _ in range(2 * count)]
    pairs = []
    for number in range(1, min(int(_DENSITIES.get(shape, 1.25) * count), MOST_LINES)):
        if shape == "islands":
            pairs += [(number - 1, number)] if dice.random() < 0.6 else []
        elif number < count:
            nearest = {"chain": number - 1, "hub": 0}.get(shape)
            pairs.append((dice.randrange(number) if nearest is None else nearest, number))
        elif shape == "bundles":
            pairs.append(dice.choice(((0, 0), (0, 1), (1, 0), dice.choice(pairs))))
        else:
            pairs.append((dice.randrange(1, count), 0 if shape == "hub" else dice.randrange(count)))
    return pairs


def _parts(shape, count, dice, owner):
    """Containers, elements that name theirs as `owner`, and lines."""
    groups = 1 + count // _NESTED[shape] if shape in _NESTED else 0
    containers = [{"id": f"g{n}", "name": _name(dice)} for n in range(groups)]
    for number, container in enumerate(containers):
        if shape == "deep" and owner != "lane" and number % 10:
            container["parent"] = f"g{number - 1}"
    elements = [{"id": f"n{n}", "name": _name(dice)} for n in range(count - groups)]
    lines = _lines(_pairs(shape, len(elements), dice))
    if shape == "packed":
        del elements[3 + count // 10 :]
    for element in elements if groups else ():
        element[owner] = dice.choice(containers)["id"]
    return containers, elements, lines


def _lines(pairs):
    return [
        {"id": f"r{number}", "source": f"n{a}", "target": f"n{b}"}
        for number, (a, b) in enumerate(pairs)
    ]


def _classes(shape, count, dice):
    packages, classes, lines = _parts(shape, count, dice, "package")
    for number, line in enumerate(lines):
        if number < len(classes) - 1 and dice.random() < 0.25:
            line |= {"kind": "inheritance", "source": line["target"], "target": line["source"]}
        else:
            line |= {"label": _label(dice), "source_multiplicity": "1", "target_multiplicity": "*"}
    return ClassDiagram(packages=packages, classes=classes, relations=lines)


def _process(model):
    def build(shape, count, dice):
        lanes, nodes, lines = _parts(shape, count, dice, "lane")
        for node in nodes:
            node["kind"] = dice.choice(["action"] * 6 + ["decision", "decision", "merge", "fork"])
        nodes[0]["kind"] = "decision" if shape == "hub" else "initial"
        flows = [line | {"guard": _label(dice)} for line in lines]
        return model(lanes=lanes, nodes=nodes, flows=flows)

    return build


def _states(shape, count, dice):
    composites, states, lines = _parts(shape, count, dice, "parent")
    transitions = [line | {"trigger": dice.choice(_WORDS)} for line in lines]
    return StateDiagram(states=composites + states, transitions=transitions)


def _use_cases(shape, count, dice):
    """Lines mostly lead from actors. In a hub, every use case includes the same one."""
    systems, elements, lines = _parts(shape, count, dice, "system")
    actors = 1 + min(len(elements) // 6, 7)
    cases = range(actors, len(elements))
    if shape not in ("loose", "islands", "chain", "bundles", "packed"):
        each = min({"dense": 2, "mesh": 3}.get(shape, 1), actors, 450 // len(cases))
        pairs = [(actor, case) for case in cases for actor in dice.sample(range(actors), each)]
        if shape == "hub":
            pairs += [(case, cases[-1]) for case in cases[:-1]]
        else:
            pairs += [dice.sample(cases, 2) for _ in cases[::3]]
        lines = _lines(pairs)
    for line in lines:
        if min(int(line[end][1:]) for end in ("source", "target")) >= actors:
            line["kind"] = "include"
    return UseCaseDiagram(
        systems=systems,
        actors=[
            {"id": e["id"], "name": e["name"], "primary": number % 4 < 3}
            for number, e in enumerate(elements[:actors])
        ],
        use_cases=elements[actors:],
        relations=lines,
    )


def _sequence(shape, count, dice):
    """A bundle is a few participants with bars piled on bars."""
    people = 3 if shape == "bundles" else count
    participants = [{"id": f"n{n}", "name": _name(dice)} for n in range(people)]
    steps = []
    for number, (a, b) in enumerate(_pairs(shape, count, dice)):
        ends = {"source": f"n{a % people}", "target": f"n{b % people}"}
        steps.append({"id": f"m{number}", "step": "message", "label": _name(dice), **ends})
        if shape in ("bundles", "dense"):
            steps.append({"id": f"e{number}", "step": "activate", "participant": ends["target"]})
    for level in range({"grouped": 1, "deep": 10}.get(shape, 0)):
        size = 5 if level < 2 else len(steps)
        steps = [
            {
                "id": f"f{level}.{start}",
                "step": "fragment",
                "operator": "alt",
                "operands": [{"guard": _name(dice), "steps": steps[start : start + size]}],
            }
            for start in range(0, len(steps), size)
        ]
    return SequenceDiagram(participants=participants, steps=steps)


_BUILDERS = {
    "class": _classes,
    "usecase": _use_cases,
    "sequence": _sequence,
    "activity": _process(ActivityDiagram),
    "state": _states,
    "flowchart": _process(FlowchartDiagram),
}
FAMILIES = [(type_, shape) for type_, shape in product(_BUILDERS, _SHAPES)] + [
    (type_, f"{shape} {wish}")
    for type_, shape, wish in product(_BUILDERS, ("sparse", "grouped"), _WISHES)
    # A sequence takes no wishes, and a flowchart takes them as an activity does.
    if type_ not in ("sequence", "flowchart")
]
