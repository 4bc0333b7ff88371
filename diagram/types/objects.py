"""Object diagrams: particular objects with their values, and the links between them."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from diagram.core import edits, faults
from diagram.core.base import BaseDiagram, Element, Item, Link, Note
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import Editor
from diagram.core.faults import Fault
from diagram.core.naming import Names, detailed, labelled
from diagram.core.notice import Notice
from diagram.core.spec import DraftedSpec, Listing, Triggers
from diagram.types.classes.model import Reading


class Object(Element):
    class_name: str = ""
    slots: list[str] = Field([], description="Each as `attribute = value`.")
    anonymous: bool = Field(False, description="Then its name is only a handle, and is not drawn.")

    @property
    def heading(self) -> str:
        parts = "" if self.anonymous and self.class_name else self.name, self.class_name
        return " : ".join(parts).strip() if self.class_name else self.name


class ObjectLink(Link):
    """`source` is the whole of a part."""

    joins = (Object,)
    kind: Literal["association", "aggregation", "composition", "dependency"] = "association"
    label: str = Field("", description="The association's name, which reads from source to target.")
    source_role: str = ""
    target_role: str = ""
    directed: bool = False
    reading: Reading = "forward"


class ObjectDiagram(BaseDiagram):
    type: Literal["object"] = "object"
    objects: list[Object] = []
    links: list[ObjectLink] = []


AddObject = adding(Object)
AddLink = adding(ObjectLink, ("source", "target", "kind", "label", "source_role", "target_role"))
_JOINTS = {"association": "—", "aggregation": "◇—", "composition": "◆—", "dependency": "⇢"}


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Object):
        return detailed(item.heading, *item.slots)
    assert isinstance(item, ObjectLink)
    line = f"{names[item.source]} {_JOINTS[item.kind]} {names[item.target]}"
    return detailed(labelled(line, item.label), item.source_role, item.target_role)


def _unique(editor: Editor[ObjectDiagram], names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    yield from faults.repeated_names(each for each in diagram.objects if not each.anonymous)
    yield from faults.repeated_links(editor, diagram.links, names, describe)
    for each in diagram.objects:
        attributes = Counter(slot.partition("=")[0].strip() for slot in each.slots if "=" in slot)
        for name in (name for name, count in attributes.items() if count > 1):
            yield Fault(Notice("“{what}” is there twice.", what=f"{each.name}.{name}"))


def _one_whole(editor: Editor[ObjectDiagram], names: Names) -> Iterator[Fault]:
    wholes: dict[str, str] = {}
    for link in editor.diagram.links:
        if (
            link.kind == "composition"
            and wholes.setdefault(link.target, link.source) != link.source
        ):
            what = describe(link, names)
            yield Fault(Notice("“{what}”: a part can belong to only one whole.", what=what))


SPEC = DraftedSpec(
    model=ObjectDiagram,
    title=Notice("Object diagram"),
    in_a_sentence=Notice("an object diagram"),
    lines=Notice("links"),
    shows=Notice("particular objects and their values, at one moment"),
    button=Notice("As objects"),
    kin=("class", "sequence", "er", "state"),
    triggers=Triggers(
        command="objects?|objekte?",
        names=r"(?:object|objekt|instance|instanz)[ -]?diagram\w*",
        subjects="instances|instanzen|snapshot|momentaufnahme",
        hints="instances?|instanz(?:en)?|snapshot|momentaufnahme",
    ),
    describe=describe,
    edits=(
        AddObject,
        AddLink,
        edits.AddNote,
        edits.Remove,
        edits.Rename,
        changing(
            "Change one field of an object, link or note. `slots` replaces all of its values.",
            Object,
            ObjectLink,
            Note,
        ),
        edits.PutBeside,
        edits.Arrange,
        *edits.COMMON_EDITS,
        edits.Confirm,
    ),
    rules=(_unique, _one_whole),
    elements=(Listing("objects", AddObject),),
    relations=(Listing("links", AddLink),),
)
