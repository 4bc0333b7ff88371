"""What the verbs of feedback mean in an ER diagram."""

from diagram.classes.edits import AddClass, AddRelation
from diagram.classes.model import ClassDiagram, UmlClass
from diagram.edits import Edit
from diagram.er.edits import AddEntity, AddRelationship, NewColumn
from diagram.er.model import Cardinality, ErDiagram
from diagram.naming import listed
from diagram.notice import Notice
from pipeline.agents.consulting import Proposed
from pipeline.offline.feedback import classes
from pipeline.offline.feedback.dialect import Dialect, Verb
from pipeline.text.matching import Passage


def _as_classes(diagram: ErDiagram) -> ClassDiagram:
    return ClassDiagram(classes=[UmlClass(id=e.id, name=e.name) for e in diagram.entities])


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


def _connect(diagram: ErDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    return _as_er(classes.DIALECT.connect(_as_classes(diagram), source, words, target, said))


def _verbs(diagram: ErDiagram, mentioned: list[str], said: Passage) -> list[Verb]:
    verbs = classes.DIALECT.verbs(_as_classes(diagram), mentioned, said)
    return ["give_attribute" if verb == "give_method" else verb for verb in verbs]


DIALECT = Dialect(_verbs, lambda _, name, __: AddEntity(name=name), _connect, classes.DIALECT.spell)
