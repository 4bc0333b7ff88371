"""What the program knows of architecture diagrams, and of each other notation."""

from dataclasses import replace

from diagram.core.derived_edits import adding
from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers
from diagram.types.architecture import model, rules
from diagram.types.architecture.edits import EDITS, SetLevel
from diagram.types.architecture.lines import describe, level
from diagram.types.architecture.model import Connection, Group, Service


def _groups(fields: str, kinds: str = "", about: str = "", required: bool = False) -> Listing:
    return Listing("groups", adding(Group, fields.split()), required, tuple(kinds.split()), about)


def _services(fields: str, kinds: str, about: str = "") -> Listing:
    return Listing("services", adding(Service, fields.split()), True, tuple(kinds.split()), about)


def _connections(fields: str, kinds: str = "") -> tuple[Listing]:
    edit = adding(Connection, ("source", "target", *fields.split()))
    return (Listing("connections", edit, kinds=tuple(kinds.split())),)


ARCHITECTURE = DraftedSpec(
    model=model.ArchitectureDiagram,
    title=Notice("Architecture diagram"),
    in_a_sentence=Notice("an architecture diagram"),
    lines=Notice("connections"),
    shows=Notice("services, where they run and how they connect"),
    button=Notice("As architecture"),
    kin=("c4", "deployment", "sequence", "class"),
    triggers=Triggers(
        command="architecture|architektur",
        names=r"(?:(?:system|software)?archite[ck]ture?|infrastru[ck]ture?)"
        r"[ -]?(?:diagramm?|bild|skizze)",
        subjects=(
            r"(?:system |software |system|software)?archite[ck]ture?|infrastru[ck]ture?"
            r"|systemlandschaft"
        ),
        hints=(
            r"micro-?services?|load[ -]?balancers?|gateway|kubernetes|cluster|vpc|subnets?"
            r"|aws|azure|cdn|kafka|rabbitmq|redis|postgres\w*|front-?end|back-?end|deployed|hosted"
            r"|runs? (?:in|on)|(?:läuft|laufen) (?:in|im|auf)|rechenzentrum|data ?cent(?:er|re)"
        ),
    ),
    describe=describe,
    edits=EDITS,
    rules=rules.RULES,
    elements=(
        _groups("name parent technology"),
        _services(
            "name kind technology group",
            "service database queue storage gateway client external person",
        ),
    ),
    relations=_connections("label two_way asynchronous"),
)
COMPONENT = replace(
    ARCHITECTURE,
    model=model.ComponentDiagram,
    title=Notice("Component diagram"),
    in_a_sentence=Notice("a component diagram"),
    shows=Notice("components, and the interfaces that they provide and require"),
    button=Notice("As components"),
    kin=("architecture", "package", "deployment", "class"),
    triggers=Triggers(
        command="components?|komponenten?",
        names=rf"(?:component|komponenten){DIAGRAM}",
        subjects="components|komponenten",
        hints=r"(?:provided|required) interfaces?|(?:angebotene|benötigte)n? schnittstellen?",
    ),
    rules=(*rules.RULES, rules.required_is_provided),
    elements=(
        _groups("name kind parent stereotype", "component package", "One that holds others."),
        _services("name kind group stereotype", "component interface database queue person"),
    ),
    relations=_connections(
        "kind label stereotype source_port target_port", "dependency provides requires call link"
    ),
)
DEPLOYMENT = replace(
    ARCHITECTURE,
    model=model.DeploymentDiagram,
    title=Notice("Deployment diagram"),
    in_a_sentence=Notice("a deployment diagram"),
    shows=Notice("which artifacts run on which nodes"),
    button=Notice("As deployment"),
    kin=("architecture", "component", "c4", "sequence"),
    triggers=Triggers(
        command="deployment|verteilungs?",
        names=rf"(?:deployment|verteilungs){DIAGRAM}",
        subjects="deployment|verteilung",
        hints=r"artifacts?|artefakte?|execution environments?|ausführungsumgebung\w*",
    ),
    rules=(*rules.RULES, rules.artifacts_are_deployed),
    elements=(
        _groups("name kind parent stereotype technology", "node group", "A node.", required=True),
        _services("name kind group technology", "artifact component database queue cloud person"),
    ),
    relations=_connections(
        "kind label stereotype source_multiplicity target_multiplicity", "link dependency"
    ),
)
PACKAGE = replace(
    ARCHITECTURE,
    model=model.PackageDiagram,
    title=Notice("Package diagram"),
    in_a_sentence=Notice("a package diagram"),
    lines=Notice("dependencies"),
    shows=Notice("packages or layers, and which depends on which"),
    button=Notice("As packages"),
    kin=("component", "class", "architecture", "mindmap"),
    triggers=Triggers(
        command="packages?|pakete?",
        names=rf"(?:package|paket){DIAGRAM}",
        subjects="(?:package|module) (?:structure|dependencies)|(?:paket|modul)struktur",
        hints=r"namespaces?|namensr[aä]ume?|subpackages?|unterpakete?",
    ),
    rules=(*rules.RULES, rules.no_circles),
    elements=(_groups("name kind parent stereotype", "package", "A package.", required=True),),
    relations=_connections("kind stereotype label", "dependency"),
)
C4 = replace(
    ARCHITECTURE,
    model=model.C4Diagram,
    title=Notice("C4 diagram"),
    in_a_sentence=Notice("a C4 diagram"),
    shows=Notice("people, systems, their containers and components"),
    button=Notice("As C4"),
    kin=("architecture", "component", "deployment", "sequence"),
    triggers=Triggers(
        command="c4",
        names=rf"c4(?:[ -](?:context|container|component|kontext|komponenten))?{DIAGRAM}"
        rf"|(?:(?:system ?)?[ck]ontext|container){DIAGRAM}",
        subjects="c4|system ?[ck]ontext",
        hints="c4",
    ),
    describe_settings=level,
    edits=(*EDITS, SetLevel),
    rules=(*rules.RULES, rules.levels_nest),
    elements=(
        _groups(
            "name kind parent technology description",
            "system container group",
            "A system with its containers, a container with its components, or an enterprise.",
        ),
        _services(
            "name kind technology description group external",
            "service person system client database queue storage component",
        ),
    ),
    relations=_connections("label technology asynchronous"),
)
SPECS = (ARCHITECTURE, COMPONENT, DEPLOYMENT, PACKAGE, C4)
