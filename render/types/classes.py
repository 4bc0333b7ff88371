"""The graph of a class diagram."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from diagram.core.base import Style
from diagram.types.classes.model import ClassDiagram, Relation, RelationKind, UmlClass
from diagram.types.classes.notation import attribute_text, constrained, method_text
from render.layout import boxes
from render.layout.graph import Edge, Graph, Node, Pull, Text
from render.scene import LINE_HEIGHT, Head
from render.text import one_line
from render.types.building import (
    add_junction,
    add_notes,
    follow_direction,
    forward_side,
    name_line,
    nest,
    share_trunks,
    texts,
)

_NAME_WIDTH = 270
_KEYWORDS = {"interface": "interface", "enum": "enumeration"}
# The head at the source, the head at the target, whether it is dashed, and its pull.
LOOKS: dict[RelationKind, tuple[Head, Head, bool, Pull]] = {
    "association": ("none", "none", False, "near"),
    "aggregation": ("diamond", "none", False, "lean"),
    "composition": ("filled_diamond", "none", False, "lean"),
    "inheritance": ("none", "triangle", False, "parent"),
    "realization": ("none", "triangle", True, "parent"),
    "dependency": ("none", "open", True, "lean"),
}
# A label that is no verb, or that has a pointer of its own.
READS_NO_WAY = re.compile(r"^[«<{\[(]|[→←◀◄▲▼]")


def class_graph(diagram: ClassDiagram) -> Graph:
    nodes = {c.id: _class_node(c, diagram.style) for c in diagram.classes}
    nodes |= {p.id: boxes.heading(p.id, "package", [boxes.lines(p.name)]) for p in diagram.packages}
    nodes |= {n.id: boxes.diamond(n.id, n.name) for n in diagram.nary_associations}
    nest(nodes, ((c.id, c.package) for c in diagram.classes))
    nest(nodes, ((p.id, p.parent) for p in diagram.packages))
    boxes.enlarge_if_empty(nodes[p.id] for p in diagram.packages)

    edges = [_edge(relation, nodes) for relation in diagram.relations]
    follow_direction(edges, diagram)
    share_trunks(edge for edge in edges if edge.pull == "parent")
    _mark_generalisation_sets(diagram, {edge.id: edge for edge in edges})
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    graph.companions = [(nodes[a], nodes[b]) for a, b in _enumerations_and_users(diagram)]
    graph.companions += _neighbours_in_sets(edges)
    for relation in diagram.relations:
        if relation.association_class:
            edges.append(_tie(nodes[relation.association_class], add_junction(graph, relation.id)))
    for id_, ends, text in constraint_lines(diagram):
        first, second = (add_junction(graph, end) for end in ends)
        edges.append(Edge(id_, first, second, dashed=True, texts={"middle": text}))
    for nary in diagram.nary_associations:
        for index, end in enumerate(nary.ends):
            words = texts(target_multiplicity=end.multiplicity, target_role=end.role)
            edges.append(Edge(f"{nary.id}/{index}", nodes[nary.id], nodes[end.target], texts=words))
        if nary.association_class:
            edges.append(_tie(nodes[nary.association_class], nodes[nary.id]))
    add_notes(graph, diagram)
    return graph


def constraint_lines(diagram: ClassDiagram) -> Iterator[tuple[str, tuple[str, str], Text]]:
    """Each one's id, the two relations that it joins, and its text."""
    for rule in diagram.constraints:
        text = boxes.label(constrained("", rule.text)) or Text(("{}",), 12, LINE_HEIGHT)
        for index, pair in enumerate(pairwise(dict.fromkeys(rule.targets))):
            yield f"{rule.id}/{index}" if index else rule.id, pair, text


def _tie(association_class: Node, association: Node) -> Edge:
    return Edge(f"{association.id}/class", association_class, association, dashed=True)


def _mark_generalisation_sets(diagram: ClassDiagram, edges: dict[str, Edge]) -> None:
    """Each has a trunk of its own, with its name and constraints at the triangle."""
    sets = diagram.generalisation_sets()
    count = Counter((lines[0].target, lines[0].kind) for lines in sets)
    for lines in sets:
        relation, name = lines[0], lines[0].generalisation_set
        constraints = ", ".join(dict.fromkeys(r.constraint for r in lines if r.constraint))
        key = name or (constraints if count[relation.target, relation.kind] > 1 else "")
        for edge in (edges[line.id] for line in lines):
            edge.trunk = edge.trunk and edge.trunk._replace(name=key)
        edge = edges[relation.id]
        words = "\n".join(filter(None, (relation.target_role, name)))
        edge.texts |= texts(target_role=constrained(words, constraints, "\n"))


def _neighbours_in_sets(edges: list[Edge]) -> list[tuple[Node, Node]]:
    """The children of a set stand together, or its line would cross that of another."""
    sets = defaultdict(list)
    for edge in edges:
        if edge.trunk and edge.trunk.name:
            sets[edge.trunk].append(edge.source)
    return [pair for children in sets.values() for pair in pairwise(children)]


def _enumerations_and_users(diagram: ClassDiagram) -> list[tuple[str, str]]:
    """For those that no line holds in place: the first class with an attribute of that type."""
    joined = {end for relation in diagram.relations for end in (relation.source, relation.target)}
    users: dict[str, str] = {}
    for owner in diagram.classes:
        for attribute in owner.attributes:
            for word in re.findall(r"\w+", attribute.type or attribute.name):
                users.setdefault(word.casefold(), owner.id)
    loose = (c for c in diagram.classes if c.kind == "enum" and c.id not in joined)
    return [(c.id, users[c.name.casefold()]) for c in loose if c.name.casefold() in users]


def _class_node(uml_class: UmlClass, style: Style) -> Node:
    view = style.view
    abstract = uml_class.kind == "abstract" and view.abstract_markers
    name = boxes.stereotype_lines(_KEYWORDS.get(uml_class.kind, ""), uml_class.stereotype)
    literals = [boxes.member_lines(literal) for literal in uml_class.literals]
    attributes = [
        boxes.member_lines(attribute_text(attribute, view), underline=attribute.static)
        for attribute in uml_class.attributes
    ]
    methods = [
        boxes.member_lines(
            method_text(method, view),
            italic=method.abstract and view.abstract_markers,
            underline=method.static,
        )
        for method in (uml_class.methods if view.methods else ())
    ]
    lists = [members for members in (literals, attributes, methods) if members]
    if style.strict and uml_class.kind != "enum" and view.methods:
        lists = [*filter(None, [literals]), attributes, methods]
    compartments = [tuple(line for member in members for line in member) for members in lists]
    width = max([_NAME_WIDTH, *map(boxes.widest, compartments)])
    name += boxes.lines(uml_class.name, width, bold=True, italic=abstract)
    said = dict.fromkeys(
        filter(None, ("abstract" * (abstract and style.strict), uml_class.constraint))
    )
    name += boxes.lines(constrained("", ", ".join(said)), width) if said else ()
    return boxes.box(uml_class.id, "class", [name, *compartments])


def _edge(relation: Relation, nodes: dict[str, Node]) -> Edge:
    tail, head, dashed, pull = LOOKS[relation.kind]
    is_association = head == "none"
    if is_association:
        head = "open" if relation.navigable in ("target", "both") else head
        tail = "open" if tail == "none" and relation.navigable in ("source", "both") else tail
    # A triangle that somebody typed would not turn with the line.
    label = relation.label.rstrip(" ▶►") if is_association else relation.label
    words = texts(
        middle=constrained(label, "" if pull == "parent" else relation.constraint, "\n"),
        source_multiplicity=relation.source_multiplicity,
        target_multiplicity=relation.target_multiplicity,
        source_role=constrained(relation.source_role, relation.source_constraint, "\n"),
        target_role=constrained(relation.target_role, relation.target_constraint, "\n"),
    )
    source, target = nodes[relation.source], nodes[relation.target]
    edge = Edge(relation.id, source, target, pull, dashed, (tail, head), words)
    qualifiers = relation.source_qualifier, relation.target_qualifier
    near, far = (one_line(text).strip() or None for text in qualifiers)
    edge.end_boxes = near, far
    if is_association and label.strip():
        name_line(edge, "none" if READS_NO_WAY.search(label) else relation.reading)
    return edge
