"""Diagrams for tests and benchmarks: seeded ones, seeded edits, and the reference models."""

import json
import math
import random
import statistics

from diagram.core.base import Position
from diagram.core.linking import link
from diagram.types import MODELS, usecase
from diagram.types.architecture.model import Connection, Group, Service
from diagram.types.classes.model import Attribute, ClassDiagram, Package, Relation, UmlClass

_WORDS = ("order", "item", "user", "account", "plan", "route", "price", "status", "owner", "stock")
_KINDS = ["association"] * 6 + ["inheritance"] * 2 + ["composition"]
EDITS = ("add attribute", "rename", "add class", "add relation", "remove relation", "remove class")


def seeded_classes(count, seed, relations=None):
    """A connected class diagram: a random tree, and further associations."""
    dice = random.Random(seed)
    diagram = ClassDiagram(classes=[_class(dice, number) for number in range(count)])
    for number in range(int(1.25 * count) if relations is None else relations):
        in_tree = number < count - 1
        source = number + 1 if in_tree else dice.randrange(1, count)
        kind = dice.choice(_KINDS) if in_tree else "association"
        ends = f"c{source}", f"c{dice.randrange(source)}"
        diagram.relations.append(_relation(dice, f"r{number}", kind, *ends))
    return diagram


def seeded_use_cases(count, seed):
    """Each primary actor has its own cases and shares a few; a third are included or extend."""
    dice = random.Random(seed)
    primary = [usecase.Actor(id=f"a{n}", name=f"Role {n}") for n in range(1 + count // 6)]
    service = usecase.Actor(id="service", name="Service", primary=False)
    names = (f"{dice.choice(_WORDS)} {dice.choice(_WORDS)}".capitalize() for _ in range(count))
    cases = [usecase.UseCase(id=f"u{n}", name=name) for n, name in enumerate(names)]
    main, others = cases[: 2 * count // 3], cases[2 * count // 3 :]
    links = [(dice.choice(primary), case, "association") for case in main + main[::5]]
    links += [(dice.choice(main), case, "include") for case in others[::2] + others[::4]]
    links += [(case, dice.choice(main), "extend") for case in others[1::2]]
    links += [(case, service, "association") for case in dice.sample(cases, 2)]
    distinct = dict.fromkeys((source.id, target.id, kind) for source, target, kind in links)
    relations = [
        usecase.Relation(id=f"r{n}", source=source, target=target, kind=kind)
        for n, (source, target, kind) in enumerate(distinct)
    ]
    return usecase.UseCaseDiagram(actors=[*primary, service], use_cases=cases, relations=relations)


def edited(diagram, edit, seed):
    dice, changed = random.Random(seed), diagram.model_copy(deep=True)
    one, other = dice.sample(changed.classes, 2)
    if edit == "add attribute":
        one.attributes.append(Attribute(name="lastChanged", type="Date"))
    elif edit == "rename":
        one.name += "Record"
    elif edit == "add class":
        changed.classes.append(new := _class(dice, len(changed.classes)))
        changed.relations.append(_relation(dice, "new", dice.choice(_KINDS), new.id, one.id))
    elif edit == "add relation":
        changed.relations.append(_relation(dice, "new", "association", one.id, other.id))
    elif edit == "remove relation":
        changed.relations.remove(dice.choice(changed.relations))
    else:
        changed.classes.remove(one)
        changed.relations = [r for r in changed.relations if one.id not in (r.source, r.target)]
    return changed


def positions(scene):
    shapes = (shape for shape in scene.shapes if "/" not in shape.id)
    return [
        Position(element=shape.id, x=shape.box.x, y=shape.box.y, cell=shape.cell)
        for shape in shapes
    ]


def after(scene, diagram):
    """The diagram as the version that follows the one drawn in `scene`."""
    following = diagram.model_copy(deep=True)
    following.layout.previous = positions(scene)
    return following


def displacement(before, later):
    """How far the shapes of both scenes moved on average, apart from a shift of the whole."""
    old = {place.element: place for place in positions(before)}
    moves = [
        (p.x - old[p.element].x, p.y - old[p.element].y)
        for p in positions(later)
        if p.element in old
    ]
    shift = [statistics.median(move[axis] for move in moves) for axis in (0, 1)]
    return statistics.fmean(math.dist(move, shift) for move in moves)


def reference_model(path):
    """From a `reference.json`, which is in the scorer's shape."""
    data = json.loads(path.read_text(encoding="utf-8"))
    relations = data["relations"]
    for entry in data.get("association_classes", ()):
        ends = entry["between"]
        matches = (r for r in relations if sorted((r["source"], r["target"])) == sorted(ends))
        if (relation := next(matches, None)) is None:
            relations.append(relation := {"source": ends[0], "target": ends[1]})
        relation["association_class"] = entry["class"]
    nary = [{"ends": [{"target": n} for n in names]} for names in data.get("nary_associations", ())]
    return link(ClassDiagram(classes=data["classes"], relations=relations, nary_associations=nary))


def _class(dice, number):
    attributes = [
        Attribute(name=dice.choice(_WORDS), type="String") for _ in range(dice.randint(0, 4))
    ]
    return UmlClass(
        id=f"c{number}", name=f"{dice.choice(_WORDS).title()}{number}", attributes=attributes
    )


def _relation(dice, id_, kind, source, target):
    relation = Relation(id=id_, kind=kind, source=source, target=target)
    if kind != "inheritance":
        relation.source_multiplicity, relation.target_multiplicity = "1", "0..*"
        relation.label = dice.choice(("", "", dice.choice(_WORDS)))
    return relation


def seeded_families(seed):
    """As real models are: several trees, boxes of unequal size, an enumeration, a link's class."""
    dice = random.Random(seed)
    diagram = seeded_classes(count := dice.randint(7, 12), seed, relations=count + 1)
    diagram.relations = [r for r in diagram.relations if r.kind != "inheritance"]
    for parent in dice.sample(diagram.classes, dice.randint(2, 3)):
        for _ in range(dice.randint(2, 3)):
            diagram.classes.append(child := _class(dice, len(diagram.classes)))
            ends = child.id, parent.id
            diagram.relations.append(_relation(dice, f"is {child.id}", "inheritance", *ends))
            if dice.random() < 0.3:
                ends = child.id, f"c{dice.randrange(count)}"
                diagram.relations.append(_relation(dice, f"of {child.id}", "association", *ends))
    diagram.classes[dice.randrange(count)].attributes += [
        Attribute(name=f"{word}OfTheLastPeriod", type="Mode") for word in _WORDS[:6]
    ]
    diagram.classes += [
        UmlClass(id="mode", name="Mode", kind="enum", literals=["ON", "OFF"]),
        UmlClass(id="link", name="Link"),
    ]
    next(r for r in diagram.relations if r.kind == "association").association_class = "link"
    return diagram


def seeded_program(seed):
    """As code is: packages, a few very large classes, many small ones, and some with no line."""
    dice = random.Random(seed)
    packages = [Package(id=f"p{n}", name=f"part{n}") for n in range(dice.randint(0, 3))]
    diagram = ClassDiagram(packages=packages)
    for number in range(dice.randint(15, 35)):
        new = _class(dice, number)
        new.package = dice.choice([None, *(package.id for package in packages)])
        if dice.random() < 0.2:
            words = ("".join(dice.sample(_WORDS, dice.randint(1, 5))) for _ in range(30))
            new.attributes = [Attribute(name=word) for word in words][: dice.randint(8, 30)]
        near = [other for other in diagram.classes if other.package == new.package]
        for kind in ("inheritance", "association"):
            if (mates := near if dice.random() < 0.85 else diagram.classes) and dice.random() < 0.5:
                mate = dice.choice(mates[:3] if kind == "inheritance" else mates)
                diagram.relations.append(_relation(dice, f"{kind}{number}", kind, new.id, mate.id))
        diagram.classes.append(new)
    return diagram


def seeded_structure(seed, type_):
    """Components in packages, or artifacts on nodes. Most lines stay inside their group."""
    dice, is_deployed = random.Random(seed), type_ == "deployment"
    groups = [
        Group(id=f"g{n}", name=f"Part {n}", kind="node" if is_deployed else "package")
        for n in range(dice.randint(2, 5))
    ]
    services = [
        Service(
            id=f"s{n}",
            name=f"{dice.choice(_WORDS).capitalize()} {dice.choice(_WORDS)}",
            kind="artifact" if is_deployed else "component",
            group=groups[n % len(groups)].id,
        )
        for n in range(dice.randint(8, 16))
    ]
    pairs = set()
    while len(pairs) < 1.2 * len(services):
        a, b = dice.sample(services, 2)
        if (a.group == b.group or dice.random() < 0.3) and (b.id, a.id) not in pairs:
            pairs.add((a.id, b.id))
    connections = [
        Connection(id=f"{a}>{b}", source=a, target=b, kind="dependency", label=dice.choice(_WORDS))
        for a, b in sorted(pairs)
    ]
    return MODELS[type_](groups=groups, services=services, connections=connections)
