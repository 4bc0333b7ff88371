"""Seeded random diagrams with awkward text, limited to what a language can express."""

from typing import get_args

from diagram.core.base import Colour, Fill, Note
from diagram.types import state, usecase
from diagram.types.activity import model as activity
from diagram.types.classes import model as classes
from diagram.types.sequence import model as sequence

WORDS = [
    *("Order", "Person", "Card", "Node", "Database", "Queue", "Entity", "pay", "item_count"),
    *("Größe", "注文", "заказ", "طلب", "ग्राहक", "x", "o", "1", "42", "🙂"),
]
AWKWARD = [
    *"\"'`\\/|#%&$@!?*_~^=+-.,:;()[]{}<> \n\t“”«»—–\u00a0",
    *("end", "note", "class", "title", "as", "if", "else", "stop", "state", "actor", "subgraph"),
    *("style", "click", "default", "enum", "include", "extends", "abstract", "static", "primary"),
    *("start", "diamond", "graph", "root"),
    *("-->", "->>", "<|--", "..", "--", "==", "**b**", "//i//", "__init__", '""m""', "[*]", "(*)"),
    *("<b>", "</b>", "<br>", "<U+0041>", "&#65;", "#65;", "&amp;", "\\n", "<<x>>", "{static}"),
    *("List<List<T>>", "Map<K, V>", "~T~", "0..*", "String name", "f(x)", ":::", "```", "$$x$$"),
    *("!include /etc/hostname", "%date()", "%getenv(HOME)", "@enduml", "@startuml", "/'", "'/"),
    *("[[http://example.invalid]]", "<img:x.png>", "<&star>", "[a](b)", "%%{init: {}}%%", "%%"),
    *("direction LR", "end note", "classDiagram", "fa:fa-user", "wrap:", "<script>", "entry / x"),
]


class Maker:
    def __init__(self, random, language, pieces=AWKWARD):
        self.random = random
        self.mermaid = language == "mermaid"
        self.pieces = pieces
        self.count = 0

    def text(self):
        pieces = self.random.choice([WORDS, self.pieces, self.pieces + WORDS * 4])
        return self.pick("", " ").join(self.random.choices(pieces, k=self.random.randint(1, 3)))

    def line(self):
        return self.text().replace("\n", "n")

    def maybe(self, value, otherwise=""):
        return value if self.random.random() < 0.4 else otherwise

    def pick(self, *values):
        return self.random.choice(values)

    def some(self, make, least=0, most=3):
        return [make() for _ in range(self.random.randint(least, most))]

    def named(self):
        self.count += 1
        return {"id": f"e{self.count}", "name": self.text()}

    def any_of(self, elements):
        return self.random.choice(elements).id if elements else None

    def containers(self, kind):
        made = []
        for _ in range(self.random.randint(0, 3)):
            made.append(kind(**self.named(), parent=self.maybe(self.any_of(made), None)))
        return made

    def dressed(self, diagram, elements, targets=(0, 1)):
        diagram.title = self.maybe(self.text())
        for _ in range(self.random.randint(0, 2) if elements else 0):
            chosen = self.random.sample(elements, min(self.pick(*targets), len(elements)))
            diagram.notes.append(Note(text=self.text(), targets=[each.id for each in chosen]))
        for element in elements[: self.pick(0, 1)]:
            diagram.style.fills.append(
                Fill(element=element.id, colour=self.pick(*get_args(Colour)))
            )
        return diagram

    def member(self):
        visibility = self.pick(None, *get_args(classes.Visibility))
        return {"name": self.text(), "visibility": visibility, "static": self.maybe(True, False)}

    def attribute(self):
        return classes.Attribute(
            **self.member(), type=self.maybe(self.text()), default=self.maybe(self.text())
        )

    def method(self):
        method = classes.Method(**self.member(), return_type=self.maybe(self.text()))
        method.abstract = self.maybe(not (method.static and self.mermaid), False)
        method.parameters = self.some(
            lambda: classes.Parameter(name=self.text(), type=self.maybe(self.text())), most=2
        )
        return method

    def uml_class(self, packages):
        kind = self.pick(*get_args(classes.ClassKind))
        return classes.UmlClass(
            **self.named(),
            kind=kind,
            stereotype=self.maybe(self.text()),
            package=self.maybe(self.any_of(packages), None),
            attributes=self.some(self.attribute, most=2),
            methods=self.some(self.method, most=2),
            literals=self.some(self.text) if kind == "enum" else [],
        )

    def multiplicity(self):
        return self.pick(None, None, "1", "*", "0..*", "0..1*", self.text())

    def class_relation(self, members):
        relation = classes.Relation(
            kind=self.pick(*get_args(classes.RelationKind)),
            source=self.any_of(members),
            target=self.any_of(members),
            source_multiplicity=self.multiplicity(),
            target_multiplicity=self.multiplicity(),
            source_role=self.maybe(self.text()),
            target_role=self.maybe(self.text()),
            label=self.maybe(self.text()),
        )
        if relation.kind in ("association", "aggregation", "composition"):
            both = ["both"] * (relation.kind == "association")
            relation.navigable = self.pick("none", "target", *both)
            others = [c for c in members if c.id not in (relation.source, relation.target)]
            if not self.mermaid:
                relation.association_class = self.maybe(self.any_of(others), None)
        return relation

    def class_diagram(self):
        packages = self.containers(classes.Package)
        members = self.some(lambda: self.uml_class(packages), 1, 4)
        if self.mermaid:
            members += [classes.UmlClass(**self.named(), package=each.id) for each in packages]

        def end():
            role, multiplicity = self.maybe(self.text()), self.multiplicity()
            return classes.NaryEnd(
                target=self.any_of(members), multiplicity=multiplicity, role=role
            )

        def nary():
            tied = self.maybe(self.any_of(members), None)
            name = self.maybe(f"of {self.text()}")
            return classes.NaryAssociation(
                name=name, ends=self.some(end, 2), association_class=tied
            )

        diagram = classes.ClassDiagram(
            packages=packages,
            classes=members,
            relations=self.some(lambda: self.class_relation(members), most=5),
            nary_associations=self.some(nary, most=1),
        )
        diagram.layout.direction = self.pick("auto", "right", "down")
        return self.dressed(diagram, members, (0, 1) if self.mermaid else (0, 1, 2))

    def usecase_diagram(self):
        systems = self.containers(usecase.System)

        def described():
            return self.named() | {"stereotype": self.maybe(self.text())}

        actors = self.some(lambda: usecase.Actor(**described(), primary=self.pick(True, False)))
        cases = self.some(
            lambda: usecase.UseCase(**described(), system=self.maybe(self.any_of(systems), None)), 1
        )
        diagram = usecase.UseCaseDiagram(systems=systems, actors=actors, use_cases=cases)
        for _ in range(self.random.randint(0, 5)):
            kind = self.pick("association", *get_args(usecase.RelationKind))
            directed = self.maybe(kind == "association", False)
            ends = [self.random.choice(actors + cases) for _ in range(2)]
            if kind == "association" and not directed:  # such a line runs from left to right
                ends.sort(
                    key=lambda end: {True: -1, False: 1}.get(getattr(end, "primary", None), 0)
                )
            relation = usecase.Relation(kind=kind, source=ends[0].id, target=ends[1].id)
            relation.label, relation.directed = self.maybe(self.text()), directed
            diagram.relations.append(relation)
        return self.dressed(diagram, actors + cases, (0, 1, 2))

    def message(self, people):
        ends = [self.any_of(people), self.any_of(people)]
        if not self.mermaid and self.random.random() < 0.2:
            ends[self.pick(0, 1)] = None
        kind = self.pick("sync", "async", "reply")
        return sequence.Message(
            kind=kind, source=ends[0], target=ends[1], label=self.maybe(self.text())
        )

    def fragment(self, people, depth):
        operator = self.pick(*get_args(sequence.Operator)[: -1 if self.mermaid else None])
        operands = self.some(
            lambda: sequence.Operand(
                guard=self.maybe(self.text()), steps=self.steps(people, depth + 1)
            ),
            least=1,
            most=3 if operator in ("alt", "par", "critical") else 1,
        )
        label = self.text() if operator == "group" else ""
        return sequence.Fragment(operator=operator, label=label, operands=operands)

    def steps(self, people, depth=0):
        steps = []
        for _ in range(self.random.randint(0, 4 - depth)):
            one = self.any_of(people)
            over = self.pick([one], list(dict.fromkeys((people[0].id, people[-1].id))))
            side = self.pick("over", "left", "right") if len(over) == 1 else "over"
            bar = [
                self.message(people),
                sequence.LifelineEvent(step="activate", participant=one),
                self.message(people),
                sequence.LifelineEvent(step="deactivate", participant=one),
            ]
            steps += self.pick(
                [self.message(people)],
                bar,
                [sequence.StepNote(text=self.text(), participants=over, side=side)],
                [sequence.Divider(text=self.maybe(self.text()))],
                [sequence.Reference(text=self.text(), participants=over)],
                [self.fragment(people, depth)] if depth < 2 else [],
            )
        return steps

    def sequence_diagram(self):
        kinds = get_args(sequence.ParticipantKind)
        people = self.some(lambda: sequence.Participant(**self.named(), kind=self.pick(*kinds)), 1)
        diagram = sequence.SequenceDiagram(
            steps=self.steps(people), numbered=self.pick(True, False)
        )
        if self.pick(True, False):
            born = sequence.Participant(**self.named())
            ends = {"source": self.any_of(people), "target": born.id}
            diagram.steps += [
                sequence.Message(kind="create", label=self.maybe(self.text()), **ends),
                sequence.Message(**ends),
                sequence.LifelineEvent(step="destroy", participant=born.id),
            ]
            people.insert(self.pick(0, len(people)), born)
        diagram.participants, diagram.title = people, self.maybe(self.text())
        return diagram

    def state_diagram(self):
        states = []
        for _ in range(self.random.randint(1, 7)):
            kind = self.pick("state", self.pick(*get_args(state.StateKind)))
            parent = self.maybe(self.any_of([s for s in states if s.kind == "state"]), None)
            states.append(state.State(**self.named(), kind=kind, parent=parent))
        for each in states:
            if each.kind != "state":
                each.name = ""
            elif not (self.mermaid and any(other.parent == each.id for other in states)):
                each.activities = self.some(self.line, most=2)

        def transition():
            texts = {part: self.maybe(self.text()) for part in ("trigger", "guard", "effect")}
            return state.Transition(source=self.any_of(states), target=self.any_of(states), **texts)

        diagram = state.StateDiagram(states=states, transitions=self.some(transition, most=6))
        plain = [each for each in states if each.kind == "state"]
        return self.dressed(diagram, plain, (1,) if self.mermaid else (0, 1))

    def node(self, diagram, kind):
        node = activity.Node(**self.named(), kind=kind, lane=self.any_of(diagram.lanes))
        node.name = node.name if kind in ("action", "decision") else ""
        diagram.nodes.append(node)
        return node.id

    def activity_diagram(self):
        """Any graph."""
        diagram = activity.ActivityDiagram(lanes=self.some(lambda: activity.Lane(**self.named())))
        kinds = ("action", "action", *get_args(activity.NodeKind))
        ids = self.some(lambda: self.node(diagram, self.pick(*kinds)), 1, 7)
        # A bar that only gathers is a join.
        targets = [node.id for node in diagram.nodes if node.kind != "fork"]
        for _ in range(self.random.randint(0, 8) if targets else 0):
            ends = {"source": self.pick(*ids), "target": self.pick(*targets)}
            diagram.flows.append(activity.Flow(**ends, guard=self.maybe(self.text())))
        return self.dressed(diagram, [node for node in diagram.nodes if node.kind == "action"])

    def nested_activity_diagram(self):
        """Sequences, choices, loops and parallel branches inside one another."""
        diagram = activity.ActivityDiagram(lanes=self.some(lambda: activity.Lane(**self.named())))

        def flow(source, target, guard=""):
            diagram.flows.append(activity.Flow(source=source, target=target, guard=guard))

        def step(before, kind, guard=""):
            node = self.node(diagram, kind)
            flow(before, node, guard)
            return node

        def block(before, depth, guard=""):
            last = step(before, "action", guard)
            form = self.pick("plain", "choice", "fork", "while", "repeat") if depth < 3 else "plain"
            if form in ("choice", "fork"):
                head = step(last, "decision" if form == "choice" else "fork")
                ends = self.some(lambda: block(head, depth + 1, self.maybe(self.text())), 2, 3)
                last = self.node(diagram, "merge" if form == "choice" else "join")
                for end in ends:
                    flow(end, last)
            elif form == "while":
                head = step(last, "decision")
                flow(block(head, depth + 1, self.text()), head)
                last = step(head, "action", self.maybe(self.text()))
            elif form == "repeat":
                head = step(last, "merge")
                test = step(block(head, depth + 1), "decision")
                flow(test, head, self.text())
                last = step(test, "action", self.maybe(self.text()))
            return last

        step(block(self.node(diagram, "initial"), self.pick(0, 1, 2)), "final")
        return self.dressed(diagram, [node for node in diagram.nodes if node.kind == "action"])


KINDS = ("class", "usecase", "sequence", "state", "activity", "nested_activity")


def random_diagram(kind, random, language, pieces=AWKWARD):
    return getattr(Maker(random, language, pieces), f"{kind}_diagram")()
