"""A database's tables and keys while statements change them, and their ER diagram at the end."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from diagram.core.base import Evidence
from diagram.core.notice import Notice
from diagram.types.er import Column, Entity, ErDiagram, Relationship
from pipeline.code.whole import Whole, id_of, left_out

# As PostgreSQL ends the name of a key that has none.
KeyKind = Literal["pkey", "key", "fkey"]


@dataclass
class Key:
    kind: KeyKind
    # In lower case. One without a name has those that the databases would give it.
    names: set[str]
    columns: list[Column]
    evidence: list[Evidence]
    # Of a foreign key. The table may be made later.
    parent: str = ""


@dataclass(eq=False)
class Table:
    name: str
    evidence: list[Evidence]
    columns: dict[str, Column] = field(default_factory=dict)
    keys: list[Key] = field(default_factory=list)

    def named(self, names: Iterable[str]) -> list[Column]:
        return [self.columns[name] for name in map(str.lower, names) if name in self.columns]

    def add_key(
        self,
        kind: KeyKind,
        name: str,
        columns: list[Column],
        where: list[Evidence],
        parent: str = "",
    ) -> None:
        own, names = self.name.rpartition(".")[2], [c.name for c in columns if kind != "pkey"]
        number = 1 + sum(key.kind == "fkey" for key in self.keys)
        by_mysql = f"{own}_ibfk_{number}" if kind == "fkey" else "".join(names[:1])
        known_as = [name] if name else ["_".join((own, *names, kind)), by_mysql]
        if columns:
            self.keys.append(Key(kind, {*map(str.lower, known_as)}, columns, where, parent))

    def drop_keys(self, is_meant: Callable[[Key], object]) -> None:
        self.keys = [key for key in self.keys if not is_meant(key)]

    def drop_column(self, name: str) -> None:
        gone = self.columns.pop(name.lower(), None)
        self.drop_keys(lambda key: any(column is gone for column in key.columns))

    def rename_column(self, old: str, new: str) -> None:
        for column in self.named([old]):
            column.name = new
        self.columns = {column.name.lower(): column for column in self.columns.values()}


class Tables:
    def __init__(self) -> None:
        # By its name without a schema.
        self._by_name: dict[str, list[Table]] = defaultdict(list)
        self._repeated: dict[str, None] = {}

    def all(self) -> list[Table]:
        return [table for alike in self._by_name.values() for table in alike]

    def find(self, name: str, *, exactly: bool = False) -> Table | None:
        """A search path may make the schema's name needless."""
        alike = self._by_name.get(_bare(name), [])
        same = [table for table in alike if table.name.lower() == name.lower()]
        loose = [table for table in alike if not (exactly or ("." in name and "." in table.name))]
        return (same or loose)[0] if len(same or loose) == 1 else None

    def add(self, table: Table) -> None:
        if earlier := self.find(table.name, exactly=True):
            self._repeated[table.name] = None
            self.drop(earlier)
        self._by_name[_bare(table.name)].append(table)

    def drop(self, table: Table, *, cascades: bool = False) -> None:
        for other in self.all() if cascades else ():
            other.drop_keys(lambda key: key.parent and self.find(key.parent) is table)
        self._by_name[_bare(table.name)].remove(table)

    def rename(self, table: Table, name: str) -> None:
        schema, dot, _ = table.name.rpartition(".")
        name = name if "." in name else schema + dot + name
        for key in (key for other in self.all() for key in other.keys if key.parent):
            key.parent = name if self.find(key.parent) is table else key.parent
        self.drop(table)
        table.name = name
        self.add(table)

    def as_whole(self) -> Whole:
        diagram, missing = ErDiagram(), dict[str, None]()
        whole = Whole(diagram, {_id(t): tuple(t.name.split(".")[:-1]) for t in self.all()})
        for table in self.all():
            diagram.entities.append(_entity(table))
            keys = [(self.find(key.parent), key) for key in table.keys if key.kind == "fkey"]
            missing |= {key.parent: None for parent, key in keys if not parent}
            distinct = {(up, *map(id, key.columns)): (up, key) for up, key in keys if up}.values()
            counts = Counter(parent for parent, _ in distinct)
            diagram.relationships += (
                _relationship(up, table, key, counts[up] > 1) for up, key in distinct
            )
        whole.notices = [
            *left_out(Notice("Tables that keys refer to, and that are not there"), [*missing]),
            *left_out(
                Notice("Tables that are made twice, of which the last counts"), [*self._repeated]
            ),
        ]
        return whole


def _bare(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _id(table: Table) -> str:
    return id_of(table.name.lower())


def _entity(table: Table) -> Entity:
    for key in table.keys:
        for column in key.columns:
            column.primary_key |= key.kind == "pkey"
            column.foreign_key |= key.kind == "fkey"
            column.unique |= key.kind == "key" and len(key.columns) == 1
    columns = [*table.columns.values()]
    return Entity(id=_id(table), name=table.name, attributes=columns, evidence=table.evidence)


def _relationship(parent: Table, child: Table, key: Key, is_one_of_several: bool) -> Relationship:
    own, names = {*map(id, key.columns)}, [column.name for column in key.columns]
    is_single = any(k.kind != "fkey" and {*map(id, k.columns)} <= own for k in child.keys)
    is_needed = all(column.not_null or column.primary_key for column in key.columns)
    return Relationship(
        id=id_of(_id(parent), _id(child), names),
        source=_id(parent),
        target=_id(child),
        source_multiplicity="1" if is_needed else "0..1",
        target_multiplicity="0..1" if is_single else "0..*",
        label=", ".join(names) if is_one_of_several else "",
        dashed=not all(column.primary_key for column in key.columns),
        evidence=key.evidence,
    )
