"""A page of tables, or of boxes and arrows. Our shapes are larger, so its places are spread out."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

from diagram.core.base import Position
from diagram.core.edits import swap_ends
from diagram.types import Diagram
from diagram.types.architecture.model import UNNAMED_PORT, Connection, ConnectionKind
from diagram.types.er import Cardinality, Entity, ErDiagram, Relationship, column_text
from render.formats.drawio.document import END_BOX
from render.formats.drawio.lines import heads, is_dashed, labels
from render.formats.drawio.parsing import Cell, Page
from render.formats.drawio.to_umlet import PLAIN_FILLS
from render.formats.textual.columns import read_column
from render.formats.textual.draft import Draft
from render.formats.textual.log import Log
from render.formats.textual.structure import Box, StructureDraft
from render.formats.uxf.panel import stereotypes_and_name
from render.formats.uxf.sticking import is_near
from render.geometry import on_grid
from render.scene import LINE_HEIGHT, Head, Point
from render.text import text_width

_WORDS = {
    "module": "component",
    "component": "component",
    "cube": "node",
    "folder": "package",
    "umlActor": "person",
    "actor": "person",
    "cloud": "cloud",
    "process": "queue",
    "hexagon": "gateway",
    **dict.fromkeys(("cylinder", "cylinder3", "datastore", "database"), "database"),
}
_SAID = {"component": "component", "artifact": "artifact", "device": "node"}
_COUNTS: dict[Head, Cardinality] = {"0..1": "0..1", "0..*": "0..*", "1..*": "1..*"}
_KINDS: dict[Head, ConnectionKind] = {
    "none": "link",
    "socket": "requires",
    "ball": "link",
    "triangle": "inheritance",
}
# A shape that is no larger is an icon, a port or a ball.
_SMALL = 32
_GAP, _MOST_SPREAD = 70, 2.2


def read_tables(page: Page) -> tuple[Diagram, list[Cell]]:
    """With what it has no place for."""
    draft, entities, sizes = Draft(Log()), dict[Cell, Entity](), dict[Cell, tuple[float, float]]()
    for shape in (s for s in page.wholes if s.text and not _is_remark(s)):
        rows = (
            " ".join(c.text for c in (row, *row.children[::-1]) if c.text) for row in shape.rows
        )
        columns = list(filter(None, (read_column(row, str) for row in rows)))
        entities[shape] = Entity(id=draft.new_id(shape.text), name=shape.text, attributes=columns)
        width = max(map(text_width, (shape.text, *map(column_text, columns))))
        sizes[shape] = width + 50, LINE_HEIGHT * len(columns) + 40
    links, lost = [], [s for s in page.shapes if s.rows and not s.text]
    for line in page.lines:
        source, target = (entities.get(end.whole()) if end else None for end in line.ends)
        near, far = (_COUNTS.get(head, "1") for head in heads(line))
        if source and target:
            label = " ".join(labels(line)["c"]).strip(" ▶◀▲▼")
            link = Relationship(source=source.id, target=target.id, label=label)
            link.source_multiplicity, link.target_multiplicity, link.dashed = (
                near,
                far,
                is_dashed(line),
            )
            links.append(link)
        else:
            lost.append(line)
    _remarks(draft, list(filter(_is_remark, page.wholes)), page)
    diagram = ErDiagram(entities=list(entities.values()), relationships=links, **draft.common())
    diagram.layout.pinned = _spread(sizes, {shape: entity.id for shape, entity in entities.items()})
    return diagram, lost


def read_boxes(page: Page) -> tuple[Diagram, list[Cell]]:
    """With what it has no place for."""
    draft = StructureDraft(Log())
    shapes = [s for s in page.wholes if s.shape != "group" and END_BOX not in s.style]
    joined = {end for line in page.lines for end in line.ends}
    balls = [shape for shape in shapes if shape.shape == "ellipse" and _is_small(shape)]
    # A socket is often fixed to an unseen dot on its ball.
    seen = [ball for ball in balls if ball.style.get("strokeColor") != "none"]
    dots = [
        b
        for b in balls
        if any(a.holds(b) or (b not in seen and is_near(b.box.centre, a.box, 20)) for a in seen)
        or not (b in seen or b in joined or b.text)
    ]
    shapes, balls = ([each for each in cells if each not in dots] for cells in (shapes, balls))
    captions = {
        ball: next(
            (s for s in shapes if s.shape == "text" and is_near(ball.box.centre, s.box, 25)), ball
        )
        for ball in balls
    }
    remarks = [
        s for s in shapes if _is_remark(s) and s not in joined and s not in captions.values()
    ]
    squares = [s for s in shapes if s in joined and s.shape in ("", "rect") and _is_small(s)]
    named = [s for s in shapes if s.text and s not in (*remarks, *balls, *captions.values())]
    ports = _ports(squares, [s for s in named if not _is_small(s)])
    large = [s for s in named if s not in ports]
    icons = [s for s in shapes if not s.text and _is_small(s) and s not in balls]
    boxes = {
        s: draft.declare(s.id, _box(s, [i for i in icons if s.holds(i)], large)) for s in large
    }
    boxes |= {
        b: draft.declare(b.id, Box("interface", b.text or captions[b].text or "interface"))
        for b in balls
    }
    for shape, box in boxes.items():
        around = min((s for s in large if s.holds(shape)), key=_area, default=None)
        box.parent = boxes[around].id if around else None
        if (
            re.fullmatch("#[0-9a-fA-F]{6}", fill := shape.style.get("fillColor", ""))
            and fill not in PLAIN_FILLS
        ):
            draft.fill(box.id, fill)
    lost = [s for s in shapes if not s.text and not _is_small(s) and s.shape != "text"]
    for line in _spliced(page.lines):
        source, target = (_end(line, end, boxes) for end in (0, 1))
        if source and target:
            names = (ports.get(end, "") if end else "" for end in line.ends)
            draft.connections.append(_connection(line, source, target, *names))
        else:
            lost.append(line)
    _remarks(draft, remarks, page)
    diagram, holders = draft.finish(), {box.parent for box in boxes.values()}
    sizes = {s: _size(box) for s, box in boxes.items() if box.id not in holders}
    diagram.layout.pinned = _spread(sizes, {shape: box.id for shape, box in boxes.items()})
    return diagram, lost


def _ports(squares: list[Cell], owners: list[Cell]) -> dict[Cell, str]:
    """The names of those that sit on a shape."""
    on_shapes = (
        s for s in squares if any(is_near(s.box.centre, o.box, _SMALL / 2) for o in owners)
    )
    return {s: s.text or f"{UNNAMED_PORT}{number}" for number, s in enumerate(on_shapes, 1)}


def _spliced(lines: list[Cell]) -> list[Cell]:
    """One line that ends loose just where one other starts goes on as that one."""
    starts: dict[Point | None, list[Cell]] = defaultdict(list)
    for line in lines:
        if line.tips[0] and line.ends[1] and not line.ends[0]:
            starts[line.tips[0]].append(line)
    whole = {line: line for line in lines}
    for line in lines:
        if line.ends[0] and not line.ends[1] and len(starts[line.tips[1]]) == 1:
            rest = starts[line.tips[1]].pop()
            del whole[rest]
            style = line.style if heads(rest)[1] == "none" else rest.style
            ends, said = (line.ends[0], rest.ends[1]), line.lines + rest.lines
            children = line.children + rest.children
            whole[line] = replace(line, ends=ends, style=style, lines=said, children=children)
    return list(whole.values())


def _area(shape: Cell) -> float:
    return shape.box.w * shape.box.h


def _is_small(shape: Cell) -> bool:
    return max(shape.box[2:]) <= _SMALL


def _is_remark(shape: Cell) -> bool:
    is_bare = shape.shape == "text" and shape.style.get("strokeColor", "none") == "none"
    is_said = shape.text.startswith(("<<", "«"))
    return bool(shape.text) and (is_bare or shape.shape in ("note", "note2")) and not is_said


def _remarks(draft: Draft, remarks: list[Cell], page: Page) -> None:
    """Bare text above all else is the title."""
    top = min((shape.box.y for shape in page.shapes if shape not in remarks), default=0)
    for remark in remarks:
        if remark.shape == "text" and remark.box.centre.y < top and not draft.title:
            draft.title = remark.text
        else:
            draft.note("\n".join(remark.lines))


def _box(shape: Cell, icons: list[Cell], others: list[Cell]) -> Box:
    first, *rest = (line.strip().replace("<<", "«").replace(">>", "»") for line in shape.lines)
    if first.endswith("»") and rest:
        first, rest = f"{first} {rest[0]}", rest[1:]
    stereotypes, name = stereotypes_and_name(first)
    rest += [row.text for row in shape.rows if row.text]
    own = (
        icon.shape for icon in icons if not any(shape.holds(o) and o.holds(icon) for o in others)
    )
    marks = [
        _WORDS.get(shape.shape),
        *map(_SAID.get, stereotypes),
        *map((_WORDS | {"note": "artifact"}).get, own),
    ]
    word = next(filter(None, marks), "service")
    # A cloud provider's shape names its product.
    product = shape.style.get("resIcon", shape.style["shape"])
    technology = (
        product.rpartition(".")[2].replace("_", " ")
        if re.match(r"mxgraph\.(aws|gcp|azure)", product)
        else ""
    )
    said = ", ".join(each for each in stereotypes if each != word)
    return Box(word, name, technology, "\n".join(line for line in rest if line != "--"), said)


def _end(line: Cell, end: int, boxes: Mapping[Cell, Box]) -> Box | None:
    """A line to a port, or one that lies loose on a shape, ends on that shape."""
    own, tip = line.ends[end], line.tips[end]
    if own and own.whole() in boxes:
        return boxes[own.whole()]
    point = own.box.centre if own and not own.is_line else tip
    near = (shape for shape in boxes if point and is_near(point, shape.box, _SMALL / 2))
    nearest = min(near, key=_area, default=None)
    return boxes[nearest] if nearest else None


def _connection(line: Cell, source: Box, target: Box, *ports: str) -> Connection:
    (tail, head), words = heads(line), labels(line)
    text = " ".join(t for key in ("c", "r1", "r2") for t in words.get(key, ()))
    stereotypes, label = stereotypes_and_name(text.replace("<<", "«").replace(">>", "»") + " .")
    link = Connection(source=source.id, target=target.id, label=label[:-1].strip())
    link.stereotype = ", ".join(stereotypes)
    link.source_port, link.target_port = ports
    link.source_multiplicity, link.target_multiplicity = (
        " ".join(words.get(k, ())) for k in ("m1", "m2")
    )
    if head == "none" and tail != "none":
        swap_ends(link)
        tail, head = head, tail
    link.kind = _KINDS.get(head, "dependency" if is_dashed(line) else "call")
    link.two_way = tail == head and link.kind in ("call", "dependency")
    return link


def _size(box: Box) -> tuple[float, float]:
    if box.word == "interface":
        return 20, 20
    widths = [text_width(text, bold=True) for text in (box.name, box.stereotype, box.description)]
    return max(min(max(widths), 200) + 60, 120), 60 + LINE_HEIGHT * sum(
        w // 200 + 1 for w in widths if w
    )


def _spread(sizes: Mapping[Cell, tuple[float, float]], ids: Mapping[Cell, str]) -> list[Position]:
    """By the least factor that leaves room between all."""
    factor = 1.0
    for a, b in combinations(sizes, 2):
        apart = (abs(a.box.centre[axis] - b.box.centre[axis]) for axis in (0, 1))
        needed = ((sizes[a][axis] + sizes[b][axis]) / 2 + _GAP for axis in (0, 1))
        factor = max(factor, min(n / (d or 1e-9) for n, d in zip(needed, apart, strict=True)))
    # Room for the title, and for the groups around them.
    factor, margin = min(factor, _MOST_SPREAD), 2 * _GAP if len(ids) > len(sizes) else _GAP
    corners = {
        s: [s.box.centre[i] * factor - size[i] / 2 for i in (0, 1)] for s, size in sizes.items()
    }
    left, top = (
        min((corner[i] for corner in corners.values()), default=0) - margin for i in (0, 1)
    )
    return [
        Position(element=ids[s], x=on_grid(x - left), y=on_grid(y - top))
        for s, (x, y) in corners.items()
    ]
