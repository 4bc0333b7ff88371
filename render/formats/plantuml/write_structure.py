"""Architecture diagrams of every notation as PlantUML, and C4 with its standard macros."""

from diagram.core.notice import Notice
from diagram.types.architecture.model import Connection, Group, Service, Structure
from render.formats.plantuml.text import quote
from render.formats.plantuml.writer import PlantUmlWriter, label, stereotype
from render.formats.textual.writer import inside

# Otherwise it is a rectangle.
_KEYWORDS = {
    **{k: k for k in ("component", "interface", "artifact", "package", "node")},
    **{k: k for k in ("database", "queue", "storage", "cloud")},
    "person": "actor",
}
_ARROWS = {
    "call": "-->",
    "link": "--",
    "provides": "--",
    "requires": "--(",
    "dependency": "..>",
    "realization": "..|>",
    "inheritance": "--|>",
    "aggregation": "o--",
    "composition": "*--",
}
_MACROS = {
    "person": "Person",
    "system": "System",
    "external": "System",
    "component": "Component",
    "database": "ContainerDb",
    "storage": "ContainerDb",
    "queue": "ContainerQueue",
}
_FORMS = {"database": "Db", "queue": "Queue"}
_BOUNDARIES = {"system": "System_Boundary", "container": "Container_Boundary"}


def _with_technology(text: str, technology: str) -> str:
    return "\n".join(filter(None, (text, technology and f"[{technology}]")))


class StructureWriter(PlantUmlWriter[Structure]):
    def write_body(self) -> None:
        self.write_direction()
        self._contents(None)
        self.gap()
        for link in self.diagram.connections:
            self.connection(link)
        self.write_notes()

    def _contents(self, holder: str | None) -> None:
        for group in inside(self.diagram.groups, "parent", holder):
            with self.block(*self.opening(group), "{"):
                self._contents(group.id)
        for service in inside(self.diagram.services, "group", holder):
            self.line(*self.declaration(service))

    def opening(self, group: Group) -> list[str]:
        return self.declaration(group)

    def declaration(self, element: Service | Group) -> list[str]:
        if element.description:
            self.lose(Notice("Descriptions are left out."), element.id)
        name = quote(_with_technology(element.name, element.technology))
        word, alias = _KEYWORDS.get(element.kind, "rectangle"), self.alias(element.id)
        said = element.stereotype or "external" * element.external
        said = said or element.kind * (element.kind in ("client", "gateway", "external"))
        return [word, name, "as", alias, stereotype(said), self.take_fill(element.id)]

    def connection(self, link: Connection) -> None:
        arrow = "<" * link.two_way * (link.kind in ("call", "dependency")) + _ARROWS[link.kind]
        arrow = arrow.replace("--", "..") if link.asynchronous else arrow
        if link.source_port or link.target_port:
            self.lose(Notice("A port is only named at the end of its line."), link.source)
        near, far = (
            (text := " ".join(filter(None, words))) and quote(text)
            for words in (
                (link.source_port, link.source_multiplicity),
                (link.target_port, link.target_multiplicity),
            )
        )
        text = label(_with_technology(link.label, link.technology))[2:]
        text = " ".join(filter(None, (stereotype(link.stereotype), text)))
        source, target = self.alias(link.source), self.alias(link.target)
        self.line(source, near, arrow, far, target, text and f": {text}")


class C4Writer(StructureWriter):
    def write_body(self) -> None:
        is_deployed = any(group.kind == "node" for group in self.diagram.groups)
        self.line("!include <C4/C4_Component>")
        if is_deployed:
            self.line("!include <C4/C4_Deployment>")
        if getattr(self.diagram, "level", "") != "component":
            self.lose(Notice("All levels are drawn."))
        super().write_body()

    def _call(self, macro: str, *aliases: str, texts: list[str]) -> list[str]:
        while texts[1:] and not texts[-1]:
            texts.pop()
        arguments = [*map(self.alias, aliases), *(quote(t, "()") if t else '""' for t in texts)]
        return [f"{macro}({', '.join(arguments)})"]

    def opening(self, group: Group) -> list[str]:
        if group.kind == "node":
            texts = [group.name, group.technology, group.description]
            return self._call("Deployment_Node", group.id, texts=texts)
        if group.external and group.kind == "system":
            return self._call("System_Ext", group.id, texts=[group.name, group.description])
        if group.description or (group.technology and group.kind in _BOUNDARIES):
            self.lose(Notice("Descriptions are left out."), group.id)
        texts = [group.name, *[group.technology] * (group.kind not in _BOUNDARIES)]
        return self._call(_BOUNDARIES.get(group.kind, "Boundary"), group.id, texts=texts)

    def declaration(self, element: Service | Group) -> list[str]:
        macro = _MACROS.get(element.kind, "Container")
        technology = [element.technology] * (macro not in ("Person", "System"))
        if macro in ("System", "Component") and element.stereotype in _FORMS:
            macro += _FORMS[element.stereotype]
        elif element.stereotype:
            self.lose(Notice("Stereotypes are left out."), element.id)
        macro += "_Ext" * (element.external or element.kind == "external")
        return self._call(macro, element.id, texts=[element.name, *technology, element.description])

    def connection(self, link: Connection) -> None:
        if link.kind != "call" or link.asynchronous or link.stereotype:
            self.lose(Notice("Each line becomes a plain arrow."), link.source)
        macro, texts = "BiRel" if link.two_way else "Rel", [link.label, link.technology]
        self.line(*self._call(macro, link.source, link.target, texts=texts))
