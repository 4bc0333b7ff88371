"""Hypothesis strategies for random, valid, linked diagrams with awkward text."""

from typing import get_args

from hypothesis import settings
from hypothesis import strategies as st

from diagram.core.base import Colour, Fill, Layout, Note, Style, View
from diagram.types import state, usecase
from diagram.types.activity import model as activity
from diagram.types.classes import model as classes

AWKWARD = (
    "type=admin",
    "style=bold",
    "bg=red",
    "lt=<<-",
    "m1=x",
    "__init__",
    "/api/",
    "*bold*",
    "--",
    "// note",
    "plan v",
    "List<List<T>>",
    "_umletcode=",
    "customelement=",
    "a & b <c> \"d\" 'e' ]]>",
    'n0 -> n1 [label="x"]; }',
    "C:\\users\\n",
    "Größenänderung",
    "Παραγγελία",
    "Заказ клиента",
    "طلب العميل",
    "注文の明細",
    "顾客订单管理系统的非常长的名称没有任何空格",
    "Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichenherstellungsverordnung",
    "a name of very many words that goes on and on, well past the width of any sensible box",
)
PLAIN = ("A", "id", "Order", "Customer", "places", "is part of", "Delivery address", "owner")
MULTIPLICITIES = ("1", "*", "0..1", "1..*", "0..*", "2..12", "0..1*")

names = st.sampled_from(PLAIN) | st.sampled_from(AWKWARD)
labels = st.just("") | st.sampled_from(PLAIN) | st.just("") | names
_multiplicities = st.none() | st.sampled_from(MULTIPLICITIES)


def _one_of(literal):
    return st.sampled_from(get_args(literal))


def _maybe(ids):
    return st.none() | st.sampled_from(ids) if ids else st.none()


def _ids(draw, prefix, most, least=0):
    return [f"{prefix}{number}" for number in range(draw(st.integers(least, most)))]


def _nested(draw, model, ids):
    """Each inside an earlier one or none, so that there is no cycle."""
    return [
        model(id=id_, name=draw(names), parent=draw(_maybe(ids[:number])))
        for number, id_ in enumerate(ids)
    ]


def _links(draw, ids, most):
    """The id, source and target of each."""
    ends = st.sampled_from(ids)
    return [
        {"id": id_, "source": draw(ends), "target": draw(ends)}
        for id_ in (_ids(draw, "r", most) if ids else ())
    ]


def _without_cycles(relations):
    """Inheritance points from a later element to an earlier one, or becomes an association."""
    for relation in relations:
        if relation.kind in ("inheritance", "realization"):
            relation.source, relation.target = sorted((relation.source, relation.target))[::-1]
            if relation.source == relation.target or relation.source[0] != relation.target[0]:
                relation.kind = "association"
    return relations


def _finish(draw, diagram):
    ids = [item.id for item in diagram.items()]
    targets = st.lists(st.sampled_from(ids), max_size=2, unique=True) if ids else st.just([])
    diagram.notes = [
        Note(id=id_, text=draw(names), targets=draw(targets)) for id_ in _ids(draw, "note", 2)
    ]
    diagram.title = draw(labels)
    diagram.layout = Layout(
        direction=draw(st.sampled_from(("auto", "auto", "down", "right"))),
        shape=draw(st.sampled_from(("auto", "auto", "wide", "tall"))),
    )
    diagram.style = Style(
        fills=[Fill(element=e.id, colour=draw(_one_of(Colour))) for e in diagram.elements()[:2]],
        monochrome=draw(st.booleans()),
        view=draw(st.builds(View, methods=st.booleans(), visibility=st.booleans())),
    )
    return diagram


_visibilities = st.none() | _one_of(classes.Visibility)
_attributes = st.builds(
    classes.Attribute, name=names, type=labels, visibility=_visibilities, static=st.booleans()
)
_methods = st.builds(
    classes.Method,
    name=names,
    parameters=st.lists(st.builds(classes.Parameter, name=names, type=labels), max_size=2),
    return_type=labels,
    visibility=_visibilities,
    static=st.booleans(),
    abstract=st.booleans(),
)


@st.composite
def class_diagrams(draw):
    packages, ids = _ids(draw, "p", 3), _ids(draw, "c", 9, least=1)
    diagram = classes.ClassDiagram(packages=_nested(draw, classes.Package, packages))
    for id_ in ids:
        kind = draw(_one_of(classes.ClassKind))
        diagram.classes.append(
            classes.UmlClass(
                id=id_,
                name=draw(names),
                kind=kind,
                stereotype=draw(labels),
                package=draw(_maybe(packages)),
                attributes=draw(st.lists(_attributes, max_size=3)),
                methods=draw(st.lists(_methods, max_size=2)),
                literals=draw(st.lists(names, max_size=3)) if kind == "enum" else [],
            )
        )
    for link in _links(draw, ids * 3 + packages, 12):
        relation = classes.Relation(**link, kind=draw(_one_of(classes.RelationKind)))
        if relation.kind not in ("inheritance", "realization"):
            relation.label = draw(labels)
        if relation.kind in ("association", "aggregation", "composition"):
            relation.source_multiplicity = draw(_multiplicities)
            relation.target_multiplicity = draw(_multiplicities)
            relation.source_role, relation.target_role = draw(labels), draw(labels)
            relation.navigable = draw(st.sampled_from(("none", "source", "target", "both")))
            relation.association_class = draw(st.sampled_from([None] * 4 * len(ids) + ids))
        diagram.relations.append(relation)
    _without_cycles(diagram.relations)
    ends = st.builds(
        classes.NaryEnd, target=st.sampled_from(ids), multiplicity=_multiplicities, role=labels
    )
    diagram.nary_associations = [
        classes.NaryAssociation(
            id=id_,
            name=draw(labels),
            ends=draw(st.lists(ends, min_size=2, max_size=5)),
            association_class=draw(_maybe(ids)),
        )
        for id_ in _ids(draw, "nary", 1)
    ]
    return _finish(draw, diagram)


@st.composite
def use_case_diagrams(draw):
    systems, actors, cases = _ids(draw, "s", 2), _ids(draw, "a", 4), _ids(draw, "u", 9, least=1)
    diagram = usecase.UseCaseDiagram(
        systems=_nested(draw, usecase.System, systems),
        actors=[
            usecase.Actor(
                id=i, name=draw(names), primary=draw(st.booleans()), stereotype=draw(labels)
            )
            for i in actors
        ],
        use_cases=[
            usecase.UseCase(id=id_, name=draw(names), system=draw(_maybe(systems))) for id_ in cases
        ],
    )
    for link in _links(draw, (actors + cases) * 3 + systems, 12):
        among_cases = link["source"] in cases and link["target"] in cases
        kinds = get_args(usecase.RelationKind) if among_cases else ("association", "inheritance")
        kind, label = draw(st.sampled_from(kinds)), draw(labels)
        diagram.relations.append(
            usecase.Relation(**link, kind=kind, label=label, directed=draw(st.booleans()))
        )
    _without_cycles(diagram.relations)
    return _finish(draw, diagram)


@st.composite
def activity_diagrams(draw):
    lanes, ids = _ids(draw, "l", 3), _ids(draw, "n", 12, least=1)
    kinds = st.just("action") | _one_of(activity.NodeKind)
    diagram = activity.ActivityDiagram(
        lanes=[activity.Lane(id=id_, name=draw(names)) for id_ in lanes],
        nodes=[
            activity.Node(id=id_, name=draw(names), kind=draw(kinds), lane=draw(_maybe(lanes)))
            for id_ in ids
        ],
        flows=[activity.Flow(**link, guard=draw(labels)) for link in _links(draw, ids, 14)],
    )
    return _finish(draw, diagram)


@st.composite
def state_diagrams(draw):
    diagram = state.StateDiagram()
    ids = _ids(draw, "s", 11, least=1)
    for id_ in ids:
        kind = draw(st.just("state") | _one_of(state.StateKind))
        parent = draw(_maybe([other.id for other in diagram.states if other.kind == "state"]))
        activities = draw(st.lists(names, max_size=2)) if kind == "state" else []
        diagram.states.append(
            state.State(id=id_, name=draw(names), kind=kind, parent=parent, activities=activities)
        )
    diagram.transitions = [
        state.Transition(**link, trigger=draw(labels), guard=draw(labels), effect=draw(labels))
        for link in _links(draw, ids, 14)
    ]
    return _finish(draw, diagram)


DIAGRAMS = {
    "class": class_diagrams(),
    "usecase": use_case_diagrams(),
    "activity": activity_diagrams(),
    "state": state_diagrams(),
}


def examples(count):
    """For a property test: so many when thorough, and a quarter of them when quick."""
    return settings(max_examples=max(3, count * settings.default.max_examples // 60))
