"""What the verbs of feedback mean in an architecture diagram."""

from diagram.architecture.edits import AddConnection, AddGroup, AddService, Change
from diagram.architecture.model import ArchitectureDiagram, ServiceKind
from diagram.edits import Edit
from pipeline.offline.feedback.dialect import Dialect
from pipeline.text.matching import Passage, capitalised, same_name

_KINDS: dict[ServiceKind, str] = {
    "queue": r"queue|broker|bus|topic|kafka|rabbitmq|warteschlange",
    "database": r"\w*datenbank|database|db|cache|postgres\w*|\w*sql|mongo\w*|redis",
    "storage": r"storage|bucket|s3|\w*speicher",
    "gateway": r"gateway|proxy|balancer|ingress|cdn|nginx",
    "client": r"app|browser|client|front ?end|website",
    "external": r"external|provider|extern\w*|\w*anbieter",
}
_ONLY_PLACES = (
    r"runs?|lives?|sits?|(?:are|is) (?:in|hosted|deployed)|contains?|läuft|laufen|enthält"
)


def _service(name: str, group: str) -> AddService:
    kinds = (kind for kind, words in _KINDS.items() if Passage(name).has(words))
    return AddService(name=name, kind=next(kinds, "service"), group=group)


def _add(diagram: ArchitectureDiagram, name: str, said: Passage) -> Edit:
    group = next(iter(said.in_order(group.name for group in diagram.groups)), "")
    return AddGroup(name=name) if said.has("group|gruppe") and not group else _service(name, group)


def _connect(
    diagram: ArchitectureDiagram, source: str, words: str, target: str, said: Passage
) -> Edit:
    return AddConnection(source=source, target=target, label=words)


def _settled(diagram: ArchitectureDiagram, mentioned: list[str], said: Passage) -> list[Edit]:
    groups = said.in_order(group.name for group in diagram.groups)
    if not groups or not said.has(rf"move|put|belongs|verschieb\w*|gehört|{_ONLY_PLACES}"):
        return []
    moved = [name for name in mentioned if not same_name(name, groups)]
    return [Change(target=name, field="group", value=groups[-1]) for name in moved]


DIALECT = Dialect(
    lambda _, mentioned, said: ["add" if not mentioned or said.has("^add") else "connect"],
    _add,
    _connect,
    capitalised,
    _settled,
)
