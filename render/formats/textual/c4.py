"""C4's macros, which PlantUML and Mermaid share."""

import re

from diagram.types.architecture.model import Connection
from render.formats.textual.calls import Call
from render.formats.textual.lines import unreadable
from render.formats.textual.members import Decode
from render.formats.textual.structure import Box, StructureDraft

_ELEMENT = re.compile(r"(Person|System|Container|Component)(Db|Queue)?(_Ext)?")
_BOUNDARY = re.compile(r"(?:(Enterprise|System|Container)_)?Boundary")
_NODE = re.compile(r"(?:Deployment_)?Node(?:_[LR])?")
_RELATION = re.compile(r"(Bi)?Rel(Index)?(_Back)?(?:_(?:[UDLR]|Up|Down|Left|Right|Neighbor))?")
_STYLING = re.compile(
    r"(?:LAYOUT|SHOW|HIDE|SET|UPDATE)_\w++|Lay_\w++|(?:Add\w*Tag|Update\w++|Set(?:Default|Legend)\w++)"
)
IS_C4 = re.compile(rf"(?:{_ELEMENT.pattern}|{_BOUNDARY.pattern}|Deployment_Node\w*+) ?\(")
_INDEX = re.compile(r"\$index|(Last|Set)?Index\((\d{0,6})\)")


def box_of(call: Call, decode: Decode) -> tuple[str, Box] | None:
    """With its alias."""
    stereotype = ""
    if element := _ELEMENT.fullmatch(call.name):
        word, form = element[1].lower(), (element[2] or "").replace("Db", "database").lower()
        has_technology = word in ("container", "component")
        given = call.bound(["alias", "label", *["techn"] * has_technology, "descr"])
        word, stereotype = (form, "") if form and word == "container" else (word, form)
    elif boundary := _BOUNDARY.fullmatch(call.name):
        given = call.bound(["alias", "label", *["techn"] * (not boundary[1])])
        word = {"System": "system", "Container": "container"}.get(boundary[1], "group")
    elif _NODE.fullmatch(call.name):
        word, given = "node", call.bound(["alias", "label", "techn", "descr"])
    else:
        return None
    name, description = decode(given["label"]), decode(given.get("descr", ""))
    technology = decode(given.get("techn") or given.get("type", ""))
    return given["alias"], Box(word, name, technology, description, stereotype, "_Ext" in call.name)


class Relations:
    """In a dynamic diagram they are numbered."""

    def __init__(self, decode: Decode, *, numbered: bool) -> None:
        self._decode, self._numbered, self._next = decode, numbered, 1

    def of(self, call: Call) -> Connection | None:
        """Its ends are aliases."""
        if not (sort := _RELATION.fullmatch(call.name)):
            return None
        given = call.bound([*["index"] * bool(sort[2]), "from", "to", "label", "techn", "descr"])
        ends = (given["to"], given["from"]) if sort[3] else (given["from"], given["to"])
        label = "\n".join(filter(None, map(self._decode, (given["label"], given["descr"]))))
        if self._numbered or given.get("index"):
            label = f"{_INDEX.sub(self._index, given.get('index') or 'Index()')}: {label}"
        technology = self._decode(given["techn"])
        return Connection(
            source=ends[0],
            target=ends[1],
            label=label,
            technology=technology,
            two_way=bool(sort[1]),
        )

    def is_counting(self, call: Call) -> bool:
        number = (
            call.arguments[0]
            if call.arguments and re.fullmatch(r"\d{1,6}", call.arguments[0])
            else "1"
        )
        if call.name == "increment":
            self._next += int(number)
        elif call.name == "setIndex":
            self._next = int(number)
        return call.name in ("increment", "setIndex")

    def _index(self, found: re.Match[str]) -> str:
        if found[0] == "$index" or found[1] == "Last":
            return str(self._next - (found[1] == "Last"))
        number = int(found[2] or 1) if found[1] == "Set" else self._next
        self._next = number + (1 if found[1] else int(found[2] or 1))
        return str(number)


def is_styling(name: str) -> bool:
    return bool(_STYLING.fullmatch(name))


class C4Calls:
    def __init__(self, draft: StructureDraft, decode: Decode, *, numbered: bool) -> None:
        self._draft, self._decode = draft, decode
        self._relations = Relations(decode, numbered=numbered)

    def take(self, call: Call, *, opens: bool) -> bool:
        """False if it is none of C4's."""
        draft = self._draft
        if found := box_of(call, self._decode):
            if not found[0]:
                raise unreadable(draft.log.line)
            box = draft.declare(*found)
            if opens:
                draft.nesting.open(box.id)
        elif line := self._relations.of(call):
            line.source, line.target = self._id(line.source), self._id(line.target)
            draft.connections.append(line)
        elif is_styling(call.name):
            draft.log.styling(call.name)
        elif "Propert" in call.name:
            draft.log.simplified(call.name)
        else:
            return self._relations.is_counting(call)
        return True

    def _id(self, alias: str) -> str:
        if not alias:
            raise unreadable(self._draft.log.line)
        return (self._draft.boxes.get(alias) or self._draft.declare(alias, Box("system", alias))).id
