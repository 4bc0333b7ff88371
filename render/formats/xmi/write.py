"""A class diagram as XMI 2.1, which most tools import."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from diagram.core.base import Item
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.types.classes.model import (
    Attribute,
    ClassDiagram,
    Method,
    NaryAssociation,
    Relation,
    UmlClass,
)
from diagram.types.classes.notation import attribute_fields
from render.formats.uxf.document import xml_text

_NAMESPACES = {
    "xmlns:xmi": "http://schema.omg.org/spec/XMI/2.1",
    "xmlns:uml": "http://schema.omg.org/spec/UML/2.1",
}
_TYPES = {"interface": "Interface", "enum": "Enumeration"}
_AGGREGATIONS = {"aggregation": "shared", "composition": "composite"}
# The constraints that UML has flags for.
FLAGS = {
    "ordered": ("isOrdered", "true"),
    "nonunique": ("isUnique", "false"),
    "readOnly": ("isReadOnly", "true"),
    "id": ("isID", "true"),
}
# With the words for true and for false.
SET_FLAGS = {"isCovering": ("complete", "incomplete"), "isDisjoint": ("disjoint", "overlapping")}
_BOUNDS = re.compile(r"(?:\d+\.\.)?(?:\d+|[*nNmM])")


def write_xmi(diagram: ClassDiagram) -> tuple[bytes, list[Notice]]:
    writer = _Writer(diagram)
    content, lost = writer.write(), [f"“{text}”" for text in dict.fromkeys(writer.lost) if text]
    notice = Notice("XMI has no place for these texts: {texts}.", texts=listed(lost[:20]))
    return content, [notice] * bool(lost)


class _Writer:
    def __init__(self, diagram: ClassDiagram) -> None:
        self._diagram, self._count = diagram, 0
        self.lost: list[str | None] = []
        # Ours may be any text, which XML's may not.
        self._ids = {item.id: f"id{number}" for number, item in enumerate(diagram.items())}
        self._root = Element("xmi:XMI", {"xmi:version": "2.1", **_NAMESPACES})
        self._model = self._add(self._root, "uml:Model", "Model", name=diagram.title or "Model")
        self._nodes: dict[str | None, Element] = {None: self._model}
        self._types = {each.name: self._ids[each.id] for each in diagram.classes}

    def write(self) -> bytes:
        diagram = self._diagram
        for package in diagram.packages:
            self._nodes[package.id] = self._packaged(package, "Package", name=package.name)
        for package in (package for package in diagram.packages if package.parent):
            self._model.remove(self._nodes[package.id])
            self._nodes[package.parent].append(self._nodes[package.id])
        for each in diagram.classes:
            self._class(each)
        for relation in diagram.relations:
            self._relation(relation)
        for nary in diagram.nary_associations:
            node = self._association(nary, nary.name)
            for end in nary.ends:
                self._end(node, end.target, end.role, end.multiplicity, "")
        self._sets()
        for rule in diagram.constraints:
            self._rule(rule.text, *(self._ids[id_] for id_ in rule.targets))
        for note in diagram.notes:
            targets = " ".join(self._ids[id_] for id_ in note.targets)
            self._add(
                self._model, "ownedComment", "Comment", body=note.text, annotatedElement=targets
            )
        indent(self._root)
        return (
            f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(self._root, "unicode")}\n'.encode()
        )

    def _add(
        self, parent: Element, tag: str, type_: str, id_: str = "", **given: object
    ) -> Element:
        self._count += 1
        values = {k: "true" if v is True else xml_text(str(v)) for k, v in given.items() if v}
        own = {"xmi:type": f"uml:{type_}", "xmi:id": id_ or f"part{self._count}"}
        return SubElement(parent, tag, own | values)

    def _packaged(
        self, item: Item, type_: str, within: str | None = None, **given: object
    ) -> Element:
        return self._add(self._nodes[within], "packagedElement", type_, self._ids[item.id], **given)

    def _type(self, name: str) -> str:
        if name and name not in self._types:
            node = self._add(self._model, "packagedElement", "PrimitiveType", name=name)
            self._types[name] = node.attrib["xmi:id"]
        return self._types.get(name, "")

    def _class(self, each: UmlClass) -> None:
        type_, is_abstract = _TYPES.get(each.kind, "Class"), each.kind == "abstract"
        node = self._packaged(each, type_, each.package, name=each.name, isAbstract=is_abstract)
        self._nodes[each.id] = node
        if each.stereotype:
            # A real stereotype would need a profile.
            SubElement(
                node, "xmi:Extension", extender="umlbot", stereotype=xml_text(each.stereotype)
            )
        self._rule(each.constraint, self._ids[each.id])
        for literal in each.literals:
            self._add(node, "ownedLiteral", "EnumerationLiteral", name=literal)
        for attribute in each.attributes:
            self._attribute(node, attribute)
        for method in each.methods:
            self._method(node, method)

    def _attribute(self, owner: Element, each: Attribute) -> None:
        flags = {"visibility": each.visibility, "isStatic": each.static, "isDerived": each.derived}
        node = self._add(
            owner,
            "ownedAttribute",
            "Property",
            "",
            name=each.name,
            type=self._type(each.type),
            **flags,
        )
        self._bounds(node, each.multiplicity, each.constraint)
        if each.default:
            self._add(node, "defaultValue", "LiteralString", value=each.default)

    def _method(self, owner: Element, each: Method) -> None:
        flags = {
            "visibility": each.visibility,
            "isStatic": each.static,
            "isAbstract": each.abstract,
        }
        node = self._add(owner, "ownedOperation", "Operation", "", name=each.name, **flags)
        for given in each.parameters:
            self._add(
                node, "ownedParameter", "Parameter", name=given.name, type=self._type(given.type)
            )
        if each.return_type:
            self._add(
                node,
                "ownedParameter",
                "Parameter",
                direction="return",
                type=self._type(each.return_type),
            )

    def _bounds(self, node: Element, multiplicity: str | None, constraint: str) -> None:
        bounds = (multiplicity or "").replace(" ", "")
        lower, dots, upper = bounds.partition("..")
        if not _BOUNDS.fullmatch(bounds):
            self.lost.append(multiplicity)
        else:
            upper = upper if dots else lower
            self._add(node, "lowerValue", "LiteralInteger", value=lower if lower.isdigit() else "0")
            self._add(
                node,
                "upperValue",
                "LiteralUnlimitedNatural",
                value=upper if upper.isdigit() else "*",
            )
        words = [word.strip() for word in constraint.split(",")]
        node.attrib |= dict(FLAGS[word] for word in words if word in FLAGS)
        self._rule(
            ", ".join(word for word in words if word and word not in FLAGS), node.attrib["xmi:id"]
        )

    def _rule(self, text: str, *ids: str) -> None:
        if text:
            rule = self._add(
                self._model, "ownedRule", "Constraint", constrainedElement=" ".join(ids)
            )
            self._add(rule, "specification", "OpaqueExpression", body=text)

    def _relation(self, line: Relation) -> None:
        client, supplier = self._ids[line.source], self._ids[line.target]
        if line.kind in ("inheritance", "realization", "dependency"):
            self.lost += [line.source_multiplicity, line.target_multiplicity]
            self.lost += [line.source_role, line.target_role]
            flags = {
                word for words in SET_FLAGS.values() for word in words if line.kind == "inheritance"
            }
            words = (word.strip() for word in line.constraint.split(","))
            self._rule(", ".join(w for w in words if w and w not in flags), self._ids[line.id])
        if line.kind == "inheritance":
            self.lost.append(line.label)
            self._add(
                self._nodes[line.source],
                "generalization",
                "Generalization",
                self._ids[line.id],
                general=supplier,
            )
            return
        if line.kind in ("realization", "dependency"):
            self._packaged(
                line, line.kind.capitalize(), name=line.label, client=client, supplier=supplier
            )
            return
        if packages := [
            p.name for p in self._diagram.packages if p.id in (line.source, line.target)
        ]:
            # Only classes have associations.
            self.lost.append(f"{line.label or '—'} {packages[0]}")
            return
        node = self._association(line, line.label)
        self._rule(line.constraint, node.attrib["xmi:id"])
        navigable = []
        # A name reads from the first end to the second.
        for side, other in (("source", "target"), ("target", "source"))[
            :: -1 if line.reading == "backward" else 1
        ]:
            own = (
                getattr(line, f"{side}_{field}") for field in ("role", "multiplicity", "constraint")
            )
            end = self._end(node, getattr(line, side), *own)
            navigable += [end.attrib["xmi:id"]] * (line.navigable in (side, "both"))
            if side == "target" and line.kind in _AGGREGATIONS:
                end.set("aggregation", _AGGREGATIONS[line.kind])
            if qualifier := getattr(line, f"{other}_qualifier"):
                key = attribute_fields(qualifier)
                self._add(
                    end,
                    "qualifier",
                    "Property",
                    name=key["name"],
                    type=self._type(key.get("type", "")),
                )
        node.attrib |= {"navigableOwnedEnd": " ".join(navigable)} if navigable else {}

    def _association(self, item: Relation | NaryAssociation, name: str) -> Element:
        """An association class is one element, with the class's name."""
        node = self._nodes[item.association_class] if item.association_class else None
        if node is None or node.get("xmi:type") != "uml:Class":
            return self._packaged(item, "Association", name=name)
        self.lost.append(name)
        node.set("xmi:type", "uml:AssociationClass")
        self._ids[item.id] = node.attrib["xmi:id"]
        return node

    def _end(
        self, owner: Element, class_: str, role: str, count: str | None, constraint: str
    ) -> Element:
        end = self._add(
            owner,
            "ownedEnd",
            "Property",
            name=role,
            type=self._ids[class_],
            association=owner.get("xmi:id"),
        )
        owner.set("memberEnd", f"{owner.get('memberEnd', '')} {end.get('xmi:id')}".strip())
        self._bounds(end, count, constraint)
        return end

    def _sets(self) -> None:
        for lines in self._diagram.generalisation_sets():
            name = lines[0].generalisation_set
            words = {word.strip() for line in lines for word in line.constraint.split(",")}
            flags = {
                flag: "true" if yes in words else "false"
                for flag, (yes, no) in SET_FLAGS.items()
                if words & {yes, no}
            }
            if (name or flags) and lines[0].kind == "inheritance":
                members = " ".join(self._ids[line.id] for line in lines)
                given = {"name": name, "generalization": members, **flags}
                self._add(self._model, "packagedElement", "GeneralizationSet", "", **given)
