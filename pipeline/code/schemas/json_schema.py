"""The schemas of OpenAPI and JSON Schema files as classes."""

import posixpath
import re
from collections.abc import Sequence
from urllib.parse import unquote

from diagram.core.notice import Notice
from diagram.types.classes.model import Attribute, ClassDiagram, Relation, UmlClass
from pipeline.code.files import SourceFile
from pipeline.code.schemas.data import Data, documents_in
from pipeline.code.whole import Whole, id_of, left_out

_DEEPEST = 12


def schema_diagram(files: Sequence[SourceFile]) -> Whole:
    documents, notices, unread = documents_in(files)
    reader = _Reader(documents)
    whole = reader.read()
    unknown = left_out(Notice("References that lead to none of the files"), [*reader.unknown])
    whole.notices, whole.unread = [*notices, *unknown], unread
    return whole


def _alternatives(schema: Data) -> list[Data]:
    options = (*schema["oneOf"].items, *schema["anyOf"].items)
    return [option for option in options if option["type"].text != "null"]


def _is_class(schema: Data) -> bool:
    """Any other is a name for a plain value or a list."""
    is_union = (
        len([each for each in _alternatives(schema) if each["$ref"] or each["properties"]]) > 1
    )
    is_bare = schema["type"].text == "object" and not schema["additionalProperties"].entries
    return bool(schema["properties"] or schema["enum"] or schema["allOf"]) or is_union or is_bare


class _Reader:
    def __init__(self, documents: list[Data]) -> None:
        self._documents = documents
        self._roots = {key: d for d in documents for key in (d.file.path, d["$id"].text) if key}
        self._diagram = ClassDiagram()
        self._whole = Whole(self._diagram, {})
        self._classes: dict[int, UmlClass] = {}
        self._waiting: list[tuple[UmlClass, Data]] = []
        self._lines: dict[str, Relation] = {}
        self.unknown: dict[str, None] = {}

    def read(self) -> Whole:
        for root in self._documents:
            self._diagram.title = self._diagram.title or root["info"]["title"].text
            for home in (root["components"]["schemas"], root["definitions"], root["$defs"]):
                for name, schema in home.entries.items():
                    self._declare(
                        name, self._followed(schema) if "#" not in schema["$ref"].text else schema
                    )
        for root in self._documents:
            stem = posixpath.basename(root.file.path).partition(".")[0]
            self._declare(root["title"].text or stem, root)
        for owner, schema in self._waiting:
            self._fill(owner, schema, 0)
        self._diagram.relations = [*self._lines.values()]
        return self._whole

    def _declare(self, name: str, schema: Data) -> UmlClass | None:
        if id(schema.node) not in self._classes and _is_class(schema):
            id_ = id_of(name)
            steps = schema.file.path.split("/")
            for detail in (steps[-1], "/".join(steps[-2:]), schema.file.path, len(self._classes)):
                if id_ in self._whole.paths:
                    name = f"{name.partition(' (')[0]} ({detail})"
                    id_ = id_of(name)
            made = self._classes[id(schema.node)] = UmlClass(
                id=id_, name=name or "…", evidence=schema.evidence
            )
            self._whole.paths[id_] = ()
            self._diagram.classes.append(made)
            self._waiting.append((made, schema))
        return self._classes.get(id(schema.node))

    def _followed(self, schema: Data) -> Data:
        """To where its references lead. Nothing is fetched."""
        for _ in range(_DEEPEST):
            if not (ref := schema["$ref"].text):
                break
            file, _, pointer = ref.partition("#")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(schema.file.path), file))
            target = self._roots.get(path if file else schema.file.path) or self._roots.get(file)
            for step in unquote(pointer).split("/")[1:]:
                target = target and target[step.replace("~1", "/").replace("~0", "~")]
            if target is None or target.node is None:
                self.unknown[ref] = None
                break
            schema = target
        return schema

    def _class_of(self, schema: Data, name: str) -> UmlClass | None:
        ref = schema["$ref"].text
        return self._declare(_last_name(ref) if ref else name, self._followed(schema))

    def _fill(self, owner: UmlClass, schema: Data, depth: int) -> None:
        if schema["enum"]:
            owner.kind, owner.literals = "enum", [*dict.fromkeys(schema["enum"].texts)]
        for part in schema["allOf"].items if depth < 2 else ():
            if not part["$ref"]:
                self._fill(owner, part, depth + 1)
            elif parent := self._class_of(part, ""):
                self._inherit(owner, parent, part)
        for number, option in enumerate(_alternatives(schema), 1):
            if (option["$ref"] or option["properties"]) and (
                child := self._class_of(option, option["title"].text or f"{owner.name}{number}")
            ):
                owner.kind = "abstract"
                self._inherit(child, owner, option)
        required = {
            name for part in (schema, *schema["allOf"].items) for name in part["required"].texts
        }
        for name, value in schema["properties"].entries.items():
            if name and all(name != known.name for known in owner.attributes):
                self._property(owner, name, value, is_required=name in required)

    def _inherit(self, child: UmlClass, parent: UmlClass, where: Data) -> None:
        if child is not parent:
            line = Relation(
                kind="inheritance", source=child.id, target=parent.id, evidence=where.evidence
            )
            line.id = id_of(child.id, parent.id)
            self._lines.setdefault(line.id, line)

    def _property(self, owner: UmlClass, name: str, value: Data, *, is_required: bool) -> None:
        options, least, most = self._unwrapped(value, "1" if is_required else "0", "1")
        count = (
            most if least == most else "*" if (least, most) == ("0", "*") else f"{least}..{most}"
        )
        types = []
        for option in options:
            own_name = option["title"].text or owner.name + name[:1].upper() + name[1:]
            is_inline = option["properties"] or option["allOf"]
            target = self._class_of(option, own_name) if option["$ref"] or is_inline else None
            types.append(target.name if target else self._plain_type(option))
            if target:
                line = Relation(
                    source=owner.id, target=target.id, target_role=name, evidence=value.evidence
                )
                line.id, line.navigable = id_of(owner.id, target.id, name), "target"
                line.kind = "association" if option["$ref"] else "composition"
                line.target_multiplicity = "0..1" if options[1:] and count == "1" else count
                self._lines[line.id] = line
                self._whole.repeats |= {} if options[1:] else {line.id: name}
        choices = options[0]["enum"].texts if len(options) == 1 else []
        owner.attributes.append(
            Attribute(
                name=name,
                type=" | ".join(dict.fromkeys(filter(None, types))),
                multiplicity=count * (count != "1"),
                constraint=" | ".join(choices[:6] + ["…"] * bool(choices[6:])),
            )
        )

    def _unwrapped(self, value: Data, least: str, most: str) -> tuple[list[Data], str, str]:
        """What it may hold, inside any lists and maps, and how many."""
        for _ in range(_DEEPEST):
            meant = self._followed(value)
            options, parts = (
                _alternatives(meant),
                [p for p in meant["allOf"].items if p["$ref"] or p["properties"] or p["type"]],
            )
            is_null = len(options) < len(meant["oneOf"].items + meant["anyOf"].items)
            if (
                is_null
                or "true" in (meant["nullable"].text, value["nullable"].text)
                or "null" in meant["type"].texts
            ):
                least = "0"
            if value["$ref"] and _is_class(meant):
                break
            if inner := (meant["items"].entries and meant["items"]) or (
                not meant["properties"]
                and meant["additionalProperties"].entries
                and meant["additionalProperties"]
            ):
                bounds = (
                    re.fullmatch(r"\d{1,9}", meant[key].text) for key in ("minItems", "maxItems")
                )
                low, high = (found[0] if found else "" for found in bounds)
                value, least, most = (
                    inner,
                    (low or "0") if least != "0" else "0",
                    (high or "*") if most == "1" else "*",
                )
            elif len(options) == 1 or (len(parts) == 1 and not meant["properties"]):
                value = (options or parts)[0]
            elif options and not meant["properties"]:
                return options, least, most
            else:
                break
        return [value], least, most

    def _plain_type(self, value: Data) -> str:
        meant = self._followed(value)
        named = " | ".join(type_ for type_ in meant["type"].texts if type_ != "null")
        return meant["format"].text or named or _last_name(meant["$ref"].text)


def _last_name(ref: str) -> str:
    last = unquote(ref).rpartition("/")[2]
    return last if "#/" in ref else last.partition(".")[0].strip("#")
