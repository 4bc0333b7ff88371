"""The graph of a class diagram."""

from diagram.core.base import View
from diagram.types.classes.model import ClassDiagram, Relation, RelationKind, UmlClass
from diagram.types.classes.notation import attribute_text, method_text
from render.layout import boxes
from render.layout.graph import Edge, Graph, Node, Pull
from render.scene import Head
from render.types.building import add_junction, add_notes, forward_side, nest, share_trunks, texts

_NAME_WIDTH = 270
_KEYWORDS = {"interface": "interface", "enum": "enumeration"}
# The head at the source, the head at the target, whether it is dashed, and its pull.
_LOOKS: dict[RelationKind, tuple[Head, Head, bool, Pull]] = {
    "association": ("none", "none", False, "near"),
    "aggregation": ("diamond", "none", False, "lean"),
    "composition": ("filled_diamond", "none", False, "lean"),
    "inheritance": ("none", "triangle", False, "parent"),
    "realization": ("none", "triangle", True, "parent"),
    "dependency": ("none", "open", True, "lean"),
}


def class_graph(diagram: ClassDiagram) -> Graph:
    nodes = {c.id: _class_node(c, diagram.style.view) for c in diagram.classes}
    nodes |= {p.id: boxes.heading(p.id, "package", [boxes.lines(p.name)]) for p in diagram.packages}
    nodes |= {n.id: boxes.diamond(n.id, n.name) for n in diagram.nary_associations}
    nest(nodes, ((c.id, c.package) for c in diagram.classes))
    nest(nodes, ((p.id, p.parent) for p in diagram.packages))
    boxes.enlarge_if_empty(nodes[p.id] for p in diagram.packages)

    edges = [_edge(relation, nodes) for relation in diagram.relations]
    if diagram.layout.direction != "auto":
        for edge in edges:
            edge.pull = "parent" if edge.pull == "parent" else "flow"
    share_trunks(edge for edge in edges if edge.pull == "parent")
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    for relation in diagram.relations:
        if relation.association_class:
            edges.append(_tie(nodes[relation.association_class], add_junction(graph, relation.id)))
    for nary in diagram.nary_associations:
        for index, end in enumerate(nary.ends):
            words = texts(target_multiplicity=end.multiplicity, target_role=end.role)
            edges.append(Edge(f"{nary.id}/{index}", nodes[nary.id], nodes[end.target], texts=words))
        if nary.association_class:
            edges.append(_tie(nodes[nary.association_class], nodes[nary.id]))
    add_notes(graph, diagram)
    return graph


def _tie(association_class: Node, association: Node) -> Edge:
    return Edge(f"{association.id}/class", association_class, association, dashed=True)


def _class_node(uml_class: UmlClass, view: View) -> Node:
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
    compartments = [tuple(line for member in members for line in member) for members in lists]
    width = max([_NAME_WIDTH, *map(boxes.widest, compartments)])
    name += boxes.lines(uml_class.name, width, bold=True, italic=abstract)
    return boxes.box(uml_class.id, "class", [name, *compartments])


def _edge(relation: Relation, nodes: dict[str, Node]) -> Edge:
    tail, head, dashed, pull = _LOOKS[relation.kind]
    if head == "none":
        head = "open" if relation.navigable in ("target", "both") else head
        tail = "open" if tail == "none" and relation.navigable in ("source", "both") else tail
    words = texts(
        middle=relation.label,
        source_multiplicity=relation.source_multiplicity,
        target_multiplicity=relation.target_multiplicity,
        source_role=relation.source_role,
        target_role=relation.target_role,
    )
    source, target = nodes[relation.source], nodes[relation.target]
    return Edge(relation.id, source, target, pull, dashed, (tail, head), words)
