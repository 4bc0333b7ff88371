"""A class or an ER diagram as SQL's tables."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from diagram.core.notice import Notice
from diagram.types.er import Column, ErDiagram
from render.formats.skeletons.model import Skeleton, Type, Value, is_many, plain_type

_TYPES = {"whole": "INTEGER", "decimal": "NUMERIC", "real": "DOUBLE PRECISION", "flag": "BOOLEAN"}
_TYPES |= {"date": "DATE", "time": "TIME", "moment": "TIMESTAMP"}
# Only such a type is written as it is.
_SQL_TYPE = re.compile(
    r"(?i)(?:n?(?:var)?char|character(?: varying)?|text|uuid|(?:big|small)?(?:int|serial)|integer"
    r"|decimal|numeric|float|real|double precision|boolean|date|time(?:stamp)?|blob|bytea|jsonb?"
    r"|timestamptz|datetime2|tinyint|mediumint|n?varchar2|number(?=\()|money)"
    r"(?: ?\(\d+(?:, ?\d+)?\))?(?: with(?:out)? time zone)?"
)


@dataclass(eq=False)
class Table:
    name: str
    columns: list[Column] = field(default_factory=list)
    # Each with the table that its columns refer to.
    references: list[tuple[list[Column], "Table"]] = field(default_factory=list)
    uniques: list[list[Column]] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)

    @property
    def key(self) -> list[Column]:
        return [column for column in self.columns if column.primary_key]

    def add(self, column: Column) -> Column:
        column.name = _free(column.name, {each.name.lower() for each in self.columns})
        self.columns.append(column)
        return column

    def with_key(self) -> "Table":
        if not self.key:
            own = next((column for column in self.columns if column.name.lower() == "id"), None)
            self.columns.sort(key=lambda column: column is not own)
            (own or self._new_id()).primary_key = True
        return self

    def refer(self, parent: "Table", role: str, *, unique: bool = False, **flags: bool) -> None:
        key = parent.with_key().key
        made = [Column(name=f"{role}_{c.name}", type=c.type).model_copy(update=flags) for c in key]
        self.refer_by([*map(self.add, made)], parent, unique=unique)

    def refer_by(self, columns: list[Column], parent: "Table", *, unique: bool) -> None:
        self.references.append((columns, parent))
        if unique and columns != self.key and not columns[0].unique:
            self.uniques.append(columns)

    def _new_id(self) -> Column:
        self.columns.insert(0, Column(name="id", type="INTEGER"))
        return self.columns[0]


class _Schema:
    def __init__(self, skeleton: Skeleton) -> None:
        self.tables: list[Table] = []
        self._skeleton = skeleton

    def table(self, name: str) -> Table:
        # SQLite keeps names that start so for itself.
        free = _free(re.sub("(?i)^(?=sqlite_)", "_", name), {t.name.lower() for t in self.tables})
        if free != name:
            self._skeleton.lose(Notice("names that I had to change"), f"{name} → {free}")
        self.tables.append(Table(free))
        return self.tables[-1]

    def join(self, one: Table, other: Table, role: str) -> None:
        both = self.table(f"{one.name}_{role}")
        both.refer(one, one.name, primary_key=True)
        both.refer(other, other.name, primary_key=True)
        self._skeleton.lose(Notice("many-to-many lines that became a table"), one.name, other.name)

    def in_order(self) -> list[Table]:
        """What is referred to comes first, as far as circles allow."""
        done: dict[Table, None] = {}
        while waiting := [table for table in self.tables if table not in done]:
            ready = [t for t in waiting if all(up in done or up is t for _, up in t.references)]
            done |= dict.fromkeys(ready or waiting[:1])
        return [table if table.columns else table.with_key() for table in done]


def tables_of_classes(skeleton: Skeleton) -> list[Table]:
    schema = _Schema(skeleton)
    tables = {type_: schema.table(type_.name) for type_ in skeleton.types}
    for type_, table in tables.items():
        for number, parent in enumerate(type_.parents):
            flags = {"unique": True, "not_null": True} if number else {"primary_key": True}
            table.refer(tables[parent], parent.name, **flags)
            skeleton.lose(Notice("inheritance, which became a shared key"), type_.name, parent.name)
        if type_.kind == "enum":
            table.add(Column(name="name", type="TEXT", primary_key=True))
            table.rows = [*dict.fromkeys(type_.literals)]
        for value in (each for each in type_.fields if isinstance(each.type, str)):
            if not value.is_many:
                is_needed = not (value.is_optional or table.rows)
                table.add(
                    Column(
                        name=value.name,
                        type=_type(value),
                        not_null=is_needed,
                        unique=value.is_unique,
                    )
                )
        table.with_key()
        if type_.operations:
            skeleton.lose(Notice("methods"), type_.name)
        for value in (each for each in type_.fields if each.is_unique and not each.is_many):
            skeleton.losses.get(Notice("constraints"), {}).pop(f"{type_.name}.{value.name}", None)
    for type_, table in tables.items():
        for value in type_.fields:
            _add_held(schema, table, value, tables)
    return schema.in_order()


def _add_held(schema: _Schema, table: Table, value: Value, tables: dict[Type, Table]) -> None:
    if isinstance(value.type, str):
        if value.is_many:
            values = schema.table(f"{table.name}_{value.name}")
            values.refer(table, table.name, not_null=True)
            values.add(Column(name=value.name, type=_type(value), not_null=True))
    elif not value.is_many:
        table.refer(
            tables[value.type],
            value.name,
            not_null=not (value.is_optional or table.rows),
            unique=not is_many(value.holders),
        )
    elif is_many(value.holders) or value.type.kind == "enum":
        schema.join(table, tables[value.type], value.name)
    else:
        tables[value.type].refer(table, table.name, not_null=value.holders in ("1", "1..1"))


def tables_of_entities(diagram: ErDiagram, skeleton: Skeleton) -> list[Table]:
    schema = _Schema(skeleton)
    tables = {entity.id: schema.table(entity.name) for entity in diagram.entities}
    for entity in diagram.entities:
        for column in entity.attributes:
            plain = plain_type(column.type)
            is_kept = _SQL_TYPE.fullmatch(column.type)
            type_ = column.type if is_kept else _TYPES.get(plain, "TEXT")
            if column.type and plain == "unknown" and not is_kept:
                skeleton.lose(Notice("types that I do not know"), column.type)
            if column.comment:
                skeleton.lose(Notice("constraints"), f"{entity.name}.{column.name}")
            tables[entity.id].add(column.model_copy(update={"type": type_}))
    if not any(table.key for table in schema.tables):
        schema.tables = [table.with_key() for table in schema.tables]
    for line in diagram.relationships:
        parent, child, count = tables[line.source], tables[line.target], line.source_multiplicity
        is_single = not is_many(line.target_multiplicity)
        if line.label.endswith("}"):
            skeleton.lose(Notice("constraints"), parent.name, child.name)
        if is_many(count) and not is_single:
            schema.join(parent, child, child.name)
            continue
        if is_many(count):
            parent, child, count, is_single = child, parent, line.target_multiplicity, False
        if own := _own_key(child, parent.with_key(), line.label, tables.values()):
            child.refer_by(own, parent, unique=is_single)
        else:
            child.refer(parent, parent.name, not_null=count == "1", unique=is_single)
    return schema.in_order()


def _own_key(child: Table, parent: Table, label: str, tables: Iterable[Table]) -> list[Column]:
    """The foreign key that the diagram already has for this line, by its name."""
    used = {id(column) for columns, _ in child.references for column in columns}
    free = [column for column in child.columns if column.foreign_key and id(column) not in used]
    keys = [column.name for column in parent.key]
    named = [column for column in free if column.name in label.split(", ")]
    alike = [column for column in free if _names(column, parent) or column.name in keys]
    unclaimed = [
        c
        for c in free
        if len(free) == 1 and not any(_names(c, t) for t in tables if t is not child)
    ]
    found = (named or alike or unclaimed)[: len(keys)]
    return found if len(found) == len(keys) else []


def _names(column: Column, table: Table) -> bool:
    return re.sub(r"\W|_|e?s$", "", table.name.lower()) in column.name.lower().replace("_", "")


def _type(value: Value) -> str:
    return _TYPES.get(str(value.type), "TEXT")


def _free(name: str, taken: set[str]) -> str:
    stem = "".join(c if c.isprintable() else " " for c in name).strip() or "unnamed"
    return next(
        new
        for n in range(len(taken) + 1)
        if (new := f"{stem}{n + 1 if n else ''}").lower() not in taken
    )
