"""What the grammar read as classes, for an ER diagram."""

from diagram.core.edits import Edit
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.types.classes.edits import AddClass, AddRelation
from diagram.types.er import AddEntity, AddRelationship, Cardinality, NewColumn
from pipeline.drafting.applying import Proposed


def as_entities(proposed: Proposed) -> Proposed:
    """What was proposed for a class diagram."""
    guessed = [
        f"{edit.source} – {edit.target}"
        for edit in proposed.edits
        if isinstance(edit, AddRelation)
        and edit.kind != "inheritance"
        and not (edit.source_multiplicity and edit.target_multiplicity)
    ]
    notice = Notice(
        "Where the text does not say how many, I assumed one to many: {names}.",
        names=listed(guessed),
    )
    return Proposed(list(map(_as_er, proposed.edits)), proposed.notices + [notice] * bool(guessed))


def _as_er(edit: Edit) -> Edit:
    if isinstance(edit, AddClass):
        names = [attribute.name for attribute in edit.attributes]
        columns = [NewColumn(name=name, primary_key=name.lower() == "id") for name in names]
        return AddEntity(name=edit.name, attributes=columns)
    if not isinstance(edit, AddRelation):
        return edit
    is_a = edit.kind == "inheritance"
    return AddRelationship(
        source=edit.source,
        target=edit.target,
        label="is a" if is_a else edit.label,
        source_multiplicity=_cardinality(
            edit.source_multiplicity or ("0..1" if is_a else _unstated_source(edit))
        ),
        target_multiplicity=_cardinality(edit.target_multiplicity or ("1" if is_a else "0..*")),
    )


def _unstated_source(relation: AddRelation) -> str:
    """The unstated end: where a source has one target, that target mostly has many sources."""
    return "0..*" if relation.target_multiplicity in ("1", "0..1") else "1"


def _cardinality(multiplicity: str) -> Cardinality:
    least, _, most = multiplicity.partition("..")
    optional = least in ("0", "*")
    if (most or least) == "1":
        return "0..1" if optional else "1"
    return "0..*" if optional else "1..*"
