"""Feedback for a small model: a few plain verbs, offered only as far as the words allow them."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from pydantic import ValidationError, create_model

from diagram.activity.edits import SkipNode
from diagram.activity.model import Node
from diagram.base import Element, Item
from diagram.catalogue import CATALOGUE
from diagram.edits import Confirm, Edit, apply_edits
from diagram.naming import listed, one_line
from diagram.notice import Notice
from diagram.summary import element_names
from diagram.types import Diagram
from pipeline.agents.consulting import Answer, Proposed, Task
from pipeline.agents.plain_edits import COLOUR_WORDS, members_of
from pipeline.models.base import JsonSchema
from pipeline.models.schemas import one_of, record, titled, up_to
from pipeline.offline.feedback.conditions import event_in, without_event
from pipeline.offline.feedback.dialect import Dialect
from pipeline.offline.feedback.wishes.chat import is_command
from pipeline.offline.feedback.wishes.forms import NEGATION, REMARK, understood
from pipeline.offline.shapes import NAME, PHRASE, if_full
from pipeline.offline.spelling import member_name
from pipeline.text.matching import Passage, capitalised, content_words, same_name, words_of

Wish = dict[str, str]

_MAX_EDITS = 4

_REMOVE = (
    r"remove|delete|drop|rid|lose|kill|(?<!has )(?<!have )(?<!if )no(?!-)|not needed|unnecessary"
    r"|(?:don.?t|doesn.?t|not) (?:need|want)"
    r"|(?:take|leave) .*out|should go|lösch\w*|entfern\w*|streich\w*|kein\w*|weg|raus"
)
_WISH = r"should|must|needs?|missing|soll\w*|muss|müssen|fehl\w+"
# Neither a question nor a wish to alter what is there asks for anything new.
_NOTHING_NEW = r"^(?:why|what|which|who|warum|wieso|swap|move|reorder|fix|change|merge|split|keep)"
_KEEP = (
    r"except|apart from|außer|(?:don.?t|not|never|nicht) (?:remove|delete|drop|lösch\w*|entfern\w*)"
)
_CONFIRM = (
    r"^(?:\w+, )?(?:keep|accept|confirm)\b.* suggest\w+"
    r"|^(?:die |alle )?vorschl[aä]ge? (?:behalten|übernehmen)"
)
_RENAME = (
    r"rename|(?:be|is|are) (?:called|named)|(?<!not )call|replace|instead(?! of the)|(?<!to )change"
    r"|\w*benenn\w*|heiß\w+|nenn\w*"
)
_LINE = (
    r"relations?|associations?|lines?|links?|arrows?|connections?|transitions?|flows?|between"
    r"|beziehung|zwischen"
)
# What stands before the element at which a new line begins.
_LEADS = (
    r"^(?:(?:ok|okay|but|and|also|then|first|finally|at the end|an?|the|each|every) ?)*$"
    r"|\b(?:from|while)(?: the)?$"
)
_LINKING = re.compile(r"(?i)\b(?:while|from|becomes?|goes|gets|again|then|also|can|should)\b")
_SIDES = {
    "left": "left|links",
    "right": "right(?! after| before| at| away)|rechts",
    "above": "above|über",
    "below": "below|under|unter",
}
_HIDE = r"(?:hide|without|no|ohne)(?: the| all)? "
_LOOKS: dict[str, tuple[str, dict[str, Any]]] = {
    "wider": ("wider?|landscape|breiter", {"op": "arrange", "how": "wide"}),
    "taller": ("taller|narrower|portrait|schmaler", {"op": "arrange", "how": "tall"}),
    "left to right": ("left.to.right|horizontal(?:ly)?", {"op": "arrange", "how": "left_to_right"}),
    "top to bottom": ("top.to.bottom|vertical(?:ly)?", {"op": "arrange", "how": "top_to_bottom"}),
    "black and white": (
        rf"black.and.white|monochrome|{_HIDE}colou?rs?|schwarz.?weiß",
        {"op": "black_and_white", "on": True},
    ),
    "in colour": ("in colou?r|colou?rs (?:back|again)", {"op": "black_and_white", "on": False}),
    "hide methods": (_HIDE + "methode?[sn]", {"op": "show", "detail": "methods", "on": False}),
    "show methods": ("show(?: the| all)? methods", {"op": "show", "detail": "methods", "on": True}),
}


class Wishes(Answer):
    dialect: ClassVar[Dialect]
    edits: list[Wish] = []

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        reading = Reading(_by_rule(task, cls.dialect)[1], cls.dialect)
        if reading.settled() or not (verbs := reading.verbs()):
            return titled("SmallEdits")
        options = [record(do=one_of([verb]), **fields) for verb, fields in verbs.items()]
        return titled("SmallEdits", edits=up_to(_MAX_EDITS, {"anyOf": options}))

    def proposed(self, task: Task) -> Proposed:
        read, rest = _by_rule(task, self.dialect)
        proposed = Reading(rest, self.dialect).proposed(self.edits)
        proposed.edits[:0] = read.edits
        proposed.notices += read.notices
        subjects = [" ".join(v for key, v in wish.items() if key != "do") for wish in self.edits]
        proposed.notices += if_full(subjects, _MAX_EDITS)
        return proposed


def _by_rule(task: Task, dialect: Dialect) -> tuple[Proposed, Task]:
    """What code makes of the feedback, and what is left for the model."""
    if not dialect.forms:
        return Proposed(), task
    found = understood(task.diagram, task.text, dialect.forms)
    # Beside a wish that is met, the rest is mostly its reason, which the model would draw too.
    looks = "|".join(cue for cue, _ in _LOOKS.values())
    asked = [text for text in found.rest if not found.edits or Passage(text).has(looks)]
    read = Proposed(found.edits)
    if missed := [text for text in found.rest if text not in asked and _is_wish(text)]:
        read.notices.append(
            Notice(
                "I changed nothing for this part; say it on its own: {what}.", what=listed(missed)
            )
        )
    return read, Task(apply_edits(task.diagram, found.edits).diagram, ". ".join(asked))


def _is_wish(text: str) -> bool:
    """Of its own: "please add that" only points back."""
    said = Passage(text)
    return (is_command(text) or said.has(_WISH)) and not said.has(
        r"not sure|^(?:we )?\w+ (?:it|them|that|this|those|these)"
    )


def answer_in(dialect: Dialect) -> type[Answer]:
    wishes = create_model("Wishes", __base__=Wishes)
    wishes.dialect = dialect
    return wishes


class Reading:
    """One piece of feedback beside the diagram that it is about."""

    def __init__(self, task: Task, dialect: Dialect) -> None:
        self._diagram, self._said, self._dialect = task.diagram, Passage(task.text), dialect
        self._names = element_names(task.diagram)
        self._mentioned = _mentioned(self._names, self._said)
        self._proposed = Proposed()
        self._joined: set[frozenset[str | None]] = set()
        self._offered = {
            e.model_fields["op"].default: e for e in CATALOGUE[task.diagram.type].edits
        }

    def settled(self) -> list[Edit]:
        """The edits that need no model."""
        if "confirm" in self._offered and self._said.has(_CONFIRM):
            return [Confirm(targets=self._mentioned)]
        if self._said.has(_REMOVE) and self._mentioned:
            return []
        return self._dialect.settled(self._diagram, self._mentioned, self._said)

    def _can(self, op: str, **fields: object) -> bool:
        """Whether the diagram's type has this edit."""
        try:
            self._edit(op, **fields)
        except (KeyError, ValidationError):
            return False
        return True

    def verbs(self) -> dict[str, dict[str, JsonSchema]]:
        """What the model may answer: the fields by verb."""
        said, name = self._said, one_of(self._mentioned)
        verbs: dict[str, dict[str, JsonSchema]] = {}
        if looks := [k for k, (cue, e) in _LOOKS.items() if said.has(cue) and self._can(**e)]:
            verbs["look"] = {"how": one_of(looks)}
        colours = [colour for colour, cue in COLOUR_WORDS.items() if said.has(cue)]
        if self._mentioned and colours and "colour" in self._offered:
            verbs["colour"] = {"name": name, "colour": one_of(colours)}
        sides = [side for side, cue in _SIDES.items() if said.has(cue)]
        if self._mentioned[1:] and sides and "place" in self._offered:
            verbs["place"] = {"name": name, "side": one_of(sides), "of": name}
        if said.has(_REMOVE) and not said.has(_KEEP):
            if said.has(_LINE) and self._mentioned[1:]:
                verbs["disconnect"] = {"source": name, "target": name}
            elif things := self._things():
                verbs["remove"] = {"name": one_of(things)}
        if said.has(_RENAME) and (things := self._things()):
            verbs["rename"] = {"old": one_of(things), "new": PHRASE}
        is_statement = (
            said.text
            and not verbs
            and not said.has(f"{_REMOVE}|{NEGATION}|{_NOTHING_NEW}|{REMARK}")
        )
        if is_statement or said.has(r"(?<!not )(?<!n't )(?:add|insert)|hinzu\w*"):
            verbs |= self._adding_verbs()
        return verbs

    def _adding_verbs(self) -> dict[str, dict[str, JsonSchema]]:
        member = {"owner": one_of(self._mentioned), "name": NAME}
        fields = {
            "add": {"name": PHRASE},
            "add_action": {"name": PHRASE},
            "give_attribute": member,
            "give_method": member,
            "connect": self._line_fields(),
        }
        verbs = self._dialect.verbs(self._diagram, self._mentioned, self._said)
        # A remark on a member or a line that is there asks for no new element.
        if not self._mentioned and self._things() and not self._said.has(r"add|new|hinzu\w*"):
            return {}
        return {verb: fields[verb] for verb in verbs}

    def _line_fields(self) -> dict[str, JsonSchema]:
        """An end is free only where the feedback names no element that could be it."""
        source = target = self._new_end()
        if self._mentioned[1:]:
            source = target = one_of(self._mentioned)
        elif self._mentioned:
            named = self._said.in_order([*self._mentioned, *words_of(self._mentioned[0])])
            if named and re.search(_LEADS, self._said.before(named[0])):
                source = one_of(self._mentioned)
            else:
                target = one_of(self._mentioned)
        return {"source": source, "label": PHRASE, "target": target}

    def _new_end(self) -> JsonSchema:
        """In "if the door opens, it is paused", the new state is not Door."""
        if self._diagram.type != "state" or not event_in(self._said):
            return PHRASE
        words = content_words(_LINKING.sub("", without_event(self._said).text))
        return one_of([capitalised(word) for word in words if not self._known(word)] or [""])

    def proposed(self, wishes: list[Wish]) -> Proposed:
        verbs = {
            "add": self._add,
            "add_action": self._add,
            "give_attribute": self._give,
            "give_method": self._give,
            "connect": self._connect,
            "disconnect": self._disconnect,
            "remove": self._remove,
            "rename": self._rename,
            "colour": self._colour,
            "place": self._place,
            "look": self._look,
        }
        if settled := self.settled():
            return Proposed(settled)
        allowed = self.verbs()
        # A server that cannot enforce the schema may let anything through.
        for wish in (w for w in wishes if _fits(w, allowed.get(w.get("do", "")))):
            edits = verbs[wish["do"]](wish)
            self._proposed.edits += [edit for edit in edits if edit not in self._proposed.edits]
        return self._proposed

    def _things(self) -> dict[str, tuple[Item, str]]:
        """What the feedback names, by that name: an item, and the member of it if one is meant."""
        things: dict[str, tuple[Item, str]] = {}
        for item in self._diagram.items():
            members = _mentioned(members_of(item), self._said)
            name = getattr(item, "name", "")
            for member in members:
                if name in self._mentioned or not _shared(member, self._diagram):
                    things[member] = (item, member)
            if name in self._mentioned and not members and not self._is_owner(name):
                things[name] = (item, "")
        for item in self._diagram.items():
            text = getattr(item, "trigger", "") or getattr(item, "label", "")
            is_named = self._said.names(text) and not Passage(" ".join(self._mentioned)).names(text)
            if is_named and self._diagram.type not in ("class", "er"):
                things.setdefault(text, (item, ""))
        return things

    def _is_owner(self, name: str) -> bool:
        """In "drop the price from Bike", Bike stays even if it has no price."""
        before, after = self._said.before(name), self._said.after(name)
        return bool(
            re.search(r"\b(?:from|(?<!rid )(?<!instead )of|in|on|to|aus|von)(?: the)?$", before)
            or re.match(r"(?:s|(?:has|have|needs?) no|(?:does|do|should) not \w+) \w", after)
        )

    def _edit(self, op: str, **fields: object) -> Edit:
        return self._offered[op].model_validate(fields)

    def _founded(self, phrase: str) -> bool:
        if not (found := self._said.names(phrase)):
            notice = Notice(
                "Left out, because the text does not say so: {what}.", what=one_line(phrase)
            )
            self._proposed.notices += [notice] * (notice not in self._proposed.notices)
        return found

    def _known(self, name: str) -> str | None:
        return same_name(name, self._names)

    def _add(self, wish: Wish) -> Iterator[Edit]:
        name = self._dialect.spell(wish["name"])
        if not self._known(name) and self._founded(name):
            edit = self._dialect.add(self._diagram, name, self._said)
            self._names.append(getattr(edit, "name", name))
            yield edit

    def _give(self, wish: Wish) -> Iterator[Edit]:
        name, field = member_name(wish["name"]), wish["do"].removeprefix("give_") + "s"
        if known := self._known(name):
            yield from self._connect({"source": wish["owner"], "label": "", "target": known})
        elif self._founded(name):
            yield self._edit("add_members", owner=wish["owner"], **{field: [name]})

    def _connect(self, wish: Wish) -> Iterator[Edit]:
        for end in (wish["source"], wish["target"]):
            yield from self._add({"name": end})
        source, target = self._known(wish["source"]), self._known(wish["target"])
        ends = frozenset((source, target))
        if source and target and source != target and ends not in self._joined:
            self._joined.add(ends)
            words = wish["label"] if self._said.supports(wish["label"]) else ""
            yield self._dialect.connect(self._diagram, source, words, target, self._said)

    def _disconnect(self, wish: Wish) -> Iterator[Edit]:
        ids = {element.name: element.id for element in self._diagram.elements()}
        ends = (ids.get(wish["source"]), ids.get(wish["target"]))
        lines = {
            i.id: (i.source, getattr(i, "target", None))
            for i in self._diagram.items()
            if hasattr(i, "source")
        }
        found = [id_ for id_, own in lines.items() if own == ends]
        for id_ in found or [id_ for id_, own in lines.items() if own == ends[::-1]]:
            yield self._edit("remove", target=id_)

    def _remove(self, wish: Wish) -> Iterator[Edit]:
        item, member = self._things()[wish["name"]]
        if member:
            yield self._edit("remove_member", owner=item.id, member=member)
        elif isinstance(item, Node) and item.kind == "action":
            yield SkipNode(target=item.id)
        else:
            yield self._edit("remove", target=item.id)

    def _rename(self, wish: Wish) -> Iterator[Edit]:
        (item, member), new = self._things()[wish["old"]], wish["new"]
        if not self._founded(new):
            return
        if member:
            value = member_name(new)
            yield self._edit(
                "change_member", owner=item.id, member=member, field="name", value=value
            )
        else:
            name = self._dialect.spell(new) if isinstance(item, Element) else new
            yield self._edit("rename", target=item.id, name=name)

    def _colour(self, wish: Wish) -> Iterator[Edit]:
        yield self._edit("colour", targets=[wish["name"]], colour=wish["colour"])

    def _place(self, wish: Wish) -> Iterator[Edit]:
        yield self._edit("place", target=wish["name"], side=wish["side"], of=wish["of"])

    def _look(self, wish: Wish) -> Iterator[Edit]:
        yield self._edit(**_LOOKS[wish["how"]][1])


def _fits(wish: Wish, fields: dict[str, JsonSchema] | None) -> bool:
    return fields is not None and all(
        name in wish and wish[name] in field.get("enum", [wish[name]])
        for name, field in fields.items()
    )


def _mentioned(names: list[str], said: Passage) -> list[str]:
    """Those named in full, and those named in part by words that no full name explains."""
    # "Remove the road exam" names RoadExam, and not Exam as well.
    full = said.in_order(names)
    # "Weigh the pet" names "Weigh pet", and not "Examine pet" as well.
    full += [name for name in names if " " in name and name not in full and said.names(name)]
    explained = Passage(" ".join(full))
    return full + [
        name
        for name in names
        if " " in name
        and name not in full
        and said.supports(name)
        and said.share(name) > explained.share(name)
    ]


def _shared(member: str, diagram: Diagram) -> bool:
    return sum(member in members_of(item) for item in diagram.items()) > 1
