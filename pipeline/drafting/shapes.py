"""What each diagram type asks of a model, derived from its spec."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from types import GenericAlias
from typing import Annotated, Any, Literal, cast

from pydantic import Field, create_model
from pydantic.alias_generators import to_pascal

from diagram.core.spec import DraftedSpec, Listing
from diagram.types import DRAFTED, DiagramType
from pipeline.drafting import special_answers as special
from pipeline.drafting.answers import ColourGroup, Drafted, Edits, Elements
from pipeline.drafting.applying import Answer
from pipeline.drafting.questions import Question
from pipeline.evidence.quotes import Quoting


@dataclass(frozen=True)
class Shapes:
    elements: type[Answer]
    relations: type[Answer]
    edits: type[Answer]
    repairs: type[Answer]


_FIRST_STEPS: dict[DiagramType, type[Drafted]] = {
    "mindmap": special.MindmapElements,
    "gantt": special.GanttElements,
}
_SECOND_STEPS: dict[DiagramType, type[Drafted]] = {
    "sequence": special.SequenceRelations,
    "mindmap": special.MindmapRelations,
}


def _shapes(spec: DraftedSpec) -> Shapes:
    name, first = spec.model.__name__.removesuffix("Diagram"), _FIRST_STEPS.get(spec.name, Elements)
    edit: Any = Annotated[reduce(or_, spec.edits), Field(discriminator="op")]
    bases = (special.Dated, Edits) if issubclass(first, special.Dated) else (Edits,)
    return Shapes(
        _step(f"{name}Elements", first, spec.elements, colours=spec.groups_by_colour),
        _step(f"{name}Relations", Drafted, spec.relations)
        if spec.relations
        else _SECOND_STEPS[spec.name],
        cast(type[Answer], create_model(f"{name}Edits", __base__=bases, edits=(list[edit], ...))),
        create_model(f"{name}Repairs", __base__=Edits, edits=(list[edit], ...)),
    )


def _step(
    title: str, base: type[Drafted], listings: tuple[Listing, ...], *, colours: bool = False
) -> type[Drafted]:
    fields: dict[str, Any] = {
        listing.name: (GenericAlias(list, _entry(listing)), ... if listing.required else [])
        for listing in listings
    }
    if colours:
        fields["colour_groups"] = (list[ColourGroup], [])
    fields |= {"assumptions": (list[str], []), "questions": (list[Question], [])}
    return create_model(title, __base__=base, **fields)


def _entry(listing: Listing) -> Any:
    edit, kinds = listing.edit, listing.kinds
    narrowed: dict[str, Any] = {"kind": (Literal[kinds], kinds[0])} if kinds else {}
    return create_model(
        f"{to_pascal(listing.name)}Entry",
        __base__=(Quoting, edit) if listing.quoted else (edit,),
        __doc__=listing.about or edit.__doc__,
        **narrowed,
    )


SHAPES = {name: _shapes(spec) for name, spec in DRAFTED.items()}
