"""The class model in an XMI 2 file. All else in it is counted and left out."""

import re
from collections import Counter, defaultdict
from itertools import islice, product
from typing import Any
from xml.etree.ElementTree import Element

from diagram.core.base import Note
from diagram.core.linking import link
from diagram.core.notice import Notice, UserError
from diagram.types.classes.model import (
    Attribute,
    ClassDiagram,
    ClassKind,
    Constraint,
    Method,
    NaryAssociation,
    NaryEnd,
    Package,
    Parameter,
    Relation,
    RelationKind,
    UmlClass,
)
from diagram.types.classes.notation import VISIBILITY_SIGNS
from render.formats.xmi.write import FLAGS, SET_FLAGS
from render.formats.xml import parse_xml

_CLASSES: dict[str, ClassKind] = {"Interface": "interface", "Enumeration": "enum"}
_CLASSES |= dict.fromkeys(("Class", "AssociationClass", "DataType", "Signal"), "class")
_DIRECTED: dict[str, RelationKind] = dict.fromkeys(
    ("Dependency", "Usage", "Abstraction"), "dependency"
)
_DIRECTED |= dict.fromkeys(("Realization", "InterfaceRealization"), "realization")
_WHOLES: dict[str | None, RelationKind] = {"shared": "aggregation", "composite": "composition"}
# These are read as parts of others.
_SILENT = ("PrimitiveType", "GeneralizationSet", "Constraint", "Comment", "Package", "Model")
_IMPLIED_TYPES = {"ownedComment": "Comment", "ownedRule": "Constraint"}
_IMPLIED_VALUES = {"LiteralInteger": "0", "LiteralBoolean": "false"}
_ENDS = ("client", "general", "contract", "supplier")
_DEEPEST = 10
# One dependency joins each of its clients to each of its suppliers.
_MOST_PAIRS = 400
# Parts of a class that a class diagram does not show.
_UNSHOWN = ("ownedBehavior", "ownedConnector", "ownedReception", "ownedTemplateSignature")


def read_xmi(text: str) -> tuple[ClassDiagram, list[Notice]]:
    root = parse_xml(text, "XMI")
    if root.get("xmi.version", "").startswith("1"):
        raise UserError(Notice("This is XMI 1. Export the model as XMI 2, and send that."))
    return _Reader(root).read()


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2].rpartition(":")[2]


def _xmi(node: Element, key: str) -> str:
    """Each version has another namespace."""
    return next((value for name, value in node.items() if name.endswith(f"}}{key}")), "")


def _type(node: Element) -> str:
    return _name(_xmi(node, "type") or _IMPLIED_TYPES.get(node.tag, node.tag))


def _refs(node: Element, key: str) -> list[str]:
    """Tools write them as an attribute, or as elements."""
    children = (_xmi(child, "idref") or child.get("href", "") for child in node.findall(key))
    return [*node.get(key, "").split(), *children]


def _text(node: Element | None) -> str:
    if node is None:
        return ""
    return (node.get("body") or node.findtext("body") or node.get("value") or "").strip()


class _Reader:
    def __init__(self, root: Element) -> None:
        self._models = (
            [root]
            if _name(root.tag) != "XMI"
            else [n for n in root if _type(n) in ("Model", "Package")]
        )
        seen: set[str] = set()
        for number, node in enumerate(root.iter()):
            # Every element needs an id of its own. Of namesakes, references mean the first.
            if (id_ := _xmi(node, "id")) in seen or not id_:
                node.attrib = {"{}id": f"/{number}"} | {
                    k: v for k, v in node.items() if not k.endswith("}id")
                }
            seen.add(id_)
        everything = [node for model in self._models for node in model.iter()]
        self._nodes = {_xmi(node, "id"): node for node in root.iter()}
        self._owners = {child: node for node in everything for child in node}
        self._diagram, self._left_out = ClassDiagram(), Counter[str]()
        self._classes: dict[str, UmlClass] = {}
        self._lines: list[Element] = []
        self._rules: dict[str, list[str]] = defaultdict(list)
        self._parts = {kind: [n for n in everything if _type(n) == kind] for kind in _SILENT}
        for rule in self._parts["Constraint"]:
            if len(ids := _refs(rule, "constrainedElement")) == 1:
                self._rules[ids[0]].append(self._wording(rule))
        self._stereotypes: dict[str, list[str]] = defaultdict(list)
        for node in root:
            for id_ in (value for key, value in node.items() if key.startswith("base_")):
                self._stereotypes[id_].append(_name(node.tag))
        self._joined = {id_ for n in everything for key in _ENDS for id_ in _refs(n, key)}

    def read(self) -> tuple[ClassDiagram, list[Notice]]:
        diagram = self._diagram
        for model in self._models:
            self._contents(model, None, 0)
        if not diagram.classes:
            raise UserError(
                Notice("The XMI file holds no class. I read only class models from XMI.")
            )
        known = self._classes.keys() | {package.id for package in diagram.packages}
        for node in self._lines:
            self._line(node, known)
        self._sets()
        self._remarks()
        name = self._models[0].get("name", "")
        diagram.title = "" if name in ("Model", "RootModel", "EA_Model") else name
        parts = ", ".join(f"{kind} ({count})" for kind, count in self._left_out.most_common(30))
        notice = Notice("I read only the class model, and left out: {parts}.", parts=parts)
        return link(diagram), [notice] * bool(parts)

    def _contents(self, holder: Element, package: str | None, depth: int) -> bool:
        """Whether there is anything to draw in it."""
        count = len(self._classes) + len(self._diagram.packages)
        for node in (
            n for n in holder if n.tag in ("packagedElement", "ownedMember", "nestedClassifier")
        ):
            type_, id_ = _type(node), _xmi(node, "id")
            if type_ in ("Package", "Model") and depth < _DEEPEST:
                self._lines += (parents := node.findall("generalization"))
                if self._contents(node, id_, depth + 1) or parents or id_ in self._joined:
                    self._diagram.packages.append(
                        Package(id=id_, name=node.get("name") or "…", parent=package)
                    )
            elif (
                type_ in _CLASSES
                and node.get("name")
                and id_ not in self._classes
                and depth <= _DEEPEST
            ):
                self._class(node, package)
                self._contents(node, package, depth + 1)
            elif type_ not in (*_SILENT[:4], "Association", *_DIRECTED):
                self._left_out[type_] += 1
            if type_ in ("Association", "AssociationClass", *_DIRECTED):
                self._lines.append(node)
        return len(self._classes) + len(self._diagram.packages) > count

    def _class(self, node: Element, package: str | None) -> None:
        id_, type_ = _xmi(node, "id"), _type(node)
        own = next((n.get("stereotype", "") for n in node if n.get("extender") == "umlbot"), "")
        properties = (
            n
            for n in node.findall("ownedAttribute")
            if n.get("name") and not _refs(n, "association")
        )
        self._classes[id_] = UmlClass(
            id=id_,
            name=node.attrib["name"],
            kind="abstract"
            if type_.endswith("Class") and node.get("isAbstract") == "true"
            else _CLASSES[type_],
            stereotype=own
            or ", ".join(self._stereotypes[id_])
            or {"DataType": "dataType", "Signal": "signal"}.get(type_, ""),
            package=package,
            constraint=self._constraint(node),
            attributes=list(map(self._attribute, properties)),
            methods=[self._method(n) for n in node.findall("ownedOperation") if n.get("name")],
            literals=[n.attrib["name"] for n in node.findall("ownedLiteral") if n.get("name")],
        )
        self._diagram.classes.append(self._classes[id_])
        self._left_out.update(_type(part) for part in node if part.tag in _UNSHOWN)
        self._lines += [*node.findall("generalization"), *node.findall("interfaceRealization")]

    def _member(self, node: Element) -> dict[str, Any]:
        visibility = node.get("visibility") if node.get("visibility") in VISIBILITY_SIGNS else None
        return {
            "name": node.get("name"),
            "visibility": visibility,
            "static": node.get("isStatic") == "true",
        }

    def _attribute(self, node: Element) -> Attribute:
        count = _multiplicity(node)
        return Attribute(
            **self._member(node),
            type=self._type_name(node),
            default=self._default(node.find("defaultValue")),
            multiplicity=count if count and count != "1" else "",
            derived=node.get("isDerived") == "true",
            constraint=self._constraint(node),
        )

    def _default(self, value: Element | None) -> str:
        literal = self._nodes.get(value.get("instance", "")) if value is not None else None
        if value is None or literal is not None:
            return "" if literal is None else literal.get("name", "")
        return _text(value) or _IMPLIED_VALUES.get(_type(value), "")

    def _method(self, node: Element) -> Method:
        method = Method(**self._member(node), abstract=node.get("isAbstract") == "true")
        for given in node.findall("ownedParameter"):
            type_, count = self._type_name(given), _multiplicity(given)
            type_ += f"[{count}]" * (bool(type_) and count not in (None, "1"))
            if given.get("direction") == "return":
                method.return_type = type_
            elif name := given.get("name"):
                way = given.get("direction") if given.get("direction") in ("out", "inout") else ""
                default = self._default(given.find("defaultValue"))
                type_ += f" = {default}" * bool(default)
                method.parameters.append(Parameter(name=f"{way} {name}".strip(), type=type_))
            elif type_:
                method.parameters.append(Parameter(name=type_))
        return method

    def _type_name(self, node: Element) -> str:
        """A library's type is named at the end of its address, unless that is a mere id."""
        ref = next(iter(_refs(node, "type")), "")
        if ref in self._nodes:
            return self._nodes[ref].get("name", "")
        if (name := ref.rpartition("#")[2]).startswith("_"):
            self._left_out["type"] += 1
            return ""
        # Enterprise Architect puts the language first.
        return re.sub(r"^EA\w*?_", "", name).strip("/")

    def _wording(self, rule: Element) -> str:
        return _text(rule.find("specification")) or rule.get("name", "")

    def _constraint(self, node: Element) -> str:
        flags = [word for word, (key, value) in FLAGS.items() if node.get(key) == value]
        # Some tools write this on every property.
        flags = [
            word for word in flags if word != "nonunique" or (_multiplicity(node) or "1")[-1] != "1"
        ]
        return ", ".join(filter(None, (*flags, *self._rules.pop(_xmi(node, "id"), ()))))

    def _line(self, node: Element, known: set[str]) -> None:
        type_, id_ = _type(node), _xmi(node, "id")
        if type_.startswith("Association"):
            self._association(node)
            return
        owner = _xmi(self._owners[node], "id")
        targets = [ref for key in _ENDS[1:] for ref in _refs(node, key)]
        clients, suppliers = _refs(node, "client") or [owner], dict.fromkeys(targets) or [""]
        pairs = islice(product(clients, suppliers), _MOST_PAIRS)
        if (count := len(clients) * len(suppliers)) > _MOST_PAIRS:
            self._left_out[type_] += count - _MOST_PAIRS
        kind = (
            "inheritance" if node.tag == "generalization" else _DIRECTED.get(type_, "realization")
        )
        for number, (source, target) in enumerate(pairs):
            if source in known and target in known:
                line = Relation(kind=kind, source=source, target=target, label=node.get("name", ""))
                line.id, line.constraint = (
                    f"{id_}/{number}" if number else id_,
                    self._constraint(node),
                )
                self._diagram.relations.append(line)
            else:
                self._left_out[type_] += 1

    def _association(self, node: Element) -> None:
        listed = [self._nodes[ref] for ref in _refs(node, "memberEnd") if ref in self._nodes]
        ends = list(dict.fromkeys([*listed, *node.findall("ownedEnd")]))
        types = [next(iter(_refs(end, "type")), "") for end in ends]
        if len(ends) < 2 or not all(type_ in self._classes for type_ in types):
            self._left_out["Association"] += 1
            return
        id_ = _xmi(node, "id")
        tied = id_ if id_ in self._classes else None
        id_, name = (f"{id_}/line", "") if tied else (id_, node.get("name", ""))
        if ends[2:]:
            legs = [
                NaryEnd(target=type_, multiplicity=_multiplicity(end), role=end.get("name", ""))
                for end, type_ in zip(ends, types, strict=True)
            ]
            self._diagram.nary_associations.append(
                NaryAssociation(id=id_, name=name, ends=legs, association_class=tied)
            )
            return
        line = Relation(
            id=id_, source=types[0], target=types[1], label=name, association_class=tied
        )
        line.constraint = "" if tied else self._constraint(node)
        arrows = [
            self._owners.get(e) is not node or _xmi(e, "id") in _refs(node, "navigableOwnedEnd")
            for e in ends
        ]
        # The end that is marked is the part's.
        if ends[0].get("aggregation") in _WHOLES:
            line.source, line.target, ends, arrows = (
                line.target,
                line.source,
                ends[::-1],
                arrows[::-1],
            )
            line.reading = "backward"
        line.kind = _WHOLES.get(ends[1].get("aggregation"), "association")
        line.navigable = (
            "both" if all(arrows) else "source" if arrows[0] else "target" if arrows[1] else "none"
        )
        for side, other, end in zip(("source", "target"), ("target", "source"), ends, strict=True):
            setattr(line, f"{side}_role", end.get("name", ""))
            setattr(line, f"{side}_multiplicity", _multiplicity(end))
            setattr(line, f"{side}_constraint", self._constraint(end))
            keys = (
                ": ".join(filter(None, (q.get("name"), self._type_name(q))))
                for q in end.findall("qualifier")
            )
            setattr(line, f"{other}_qualifier", ", ".join(keys))
        self._diagram.relations.append(line)

    def _sets(self) -> None:
        lines = {line.id: line for line in self._diagram.relations}
        for node in self._parts["GeneralizationSet"]:
            words = [
                said[node.get(flag) != "true"]
                for flag, said in SET_FLAGS.items()
                if flag in node.attrib
            ]
            for line in filter(None, map(lines.get, _refs(node, "generalization"))):
                line.generalisation_set = node.get("name", "")
                line.constraint = ", ".join(filter(None, (*words, line.constraint)))

    def _remarks(self) -> None:
        diagram = self._diagram
        lines, items = (
            {line.id for line in diagram.relations},
            {item.id for item in diagram.items()},
        )
        for rule in self._parts["Constraint"]:
            ids = list(dict.fromkeys(_refs(rule, "constrainedElement")))
            if ids[1:] and lines.issuperset(ids) and self._wording(rule):
                diagram.constraints.append(Constraint(text=self._wording(rule), targets=ids))
            elif len(ids) != 1 or ids[0] in self._rules:
                self._left_out["Constraint"] += 1
        for comment in self._parts["Comment"]:
            owner = {_xmi(self._owners[comment], "id")} & items
            about = _refs(comment, "annotatedElement") or [*owner]
            if _text(comment) and (items.intersection(about) or not about):
                diagram.notes.append(
                    Note(text=_text(comment), targets=[i for i in about if i in items])
                )
            else:
                self._left_out["Comment"] += 1


def _multiplicity(node: Element) -> str | None:
    lower, upper = node.find("lowerValue"), node.find("upperValue")
    if lower is None and upper is None:
        return None
    # A value that is left out is 0, and a bound that is left out is 1.
    least, most = ("1" if bound is None else _text(bound) or "0" for bound in (lower, upper))
    least, most = "0" if least in ("-1", "*") else least, "*" if most == "-1" else most
    return most if least == most else f"{least}..{most}"
