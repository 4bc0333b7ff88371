"""SQL's tables as an ER diagram, after all of its statements have had their effect."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp

from diagram.core.base import Evidence
from diagram.core.notice import Notice
from diagram.types.er import Column, Entity, ErDiagram, Relationship
from pipeline.code.files import SourceFile
from pipeline.code.schemas.statements import dialects, statements
from pipeline.code.whole import Whole, evidence_at, id_of, left_out

# It warns of each statement that it cannot parse, and quotes it.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_UNDOES = re.compile(r"(?:^|[/._-])(?:down|rollback|undo)\.sql$|(?:^|/)U\d[^/]*__", re.I)
_USUAL_SCHEMAS = ("", "public", "dbo", "main")
# These change nothing that the diagram shows, and the parser knows few of them.
_UNSHOWN = re.compile(
    r"\b(?:owner to|(?:set|drop) default|add generated|(?:en|dis)able|replica identity|cluster on"
    r"|(?:no)?check constraint|attach partition|force row|set \(|set statistics|add\s+default)\b"
    r"|\b(?:convert to|auto_increment ?=|engine ?=|row_format ?=|default \(.*\) for)",
    re.I,
)
_NOISE = re.compile(
    r"\bWITH (?:NO)?CHECK\b(?=\s+ADD)|\b(?:NON)?CLUSTERED\b|\bNOT VALID\b"
    r"|\bUSING (?:BTREE|HASH)\b(?=\s*[,)])"
    r"|\bWITH \(\s*PAD_INDEX[^()]*\)|\b(?:TEXTIMAGE_)?ON \[PRIMARY\]",
    re.I,
)


@dataclass
class _Key:
    kind: str
    name: str
    columns: list[Column]
    evidence: list[Evidence]
    # Of a foreign key. The table may be made later.
    parent: str = ""


@dataclass
class _Table:
    name: str
    evidence: list[Evidence]
    columns: dict[str, Column] = field(default_factory=dict)
    keys: list[_Key] = field(default_factory=list)

    def named(self, nodes: Iterable[exp.Expr]) -> list[Column]:
        names = ((node.find(exp.Identifier) or node).name.lower() for node in nodes)
        return [self.columns[name] for name in names if name in self.columns]


def er_diagram(files: Sequence[SourceFile]) -> Whole:
    schema = _Schema()
    for file in sorted(files, key=lambda file: _in_order(file.path)):
        if not (files[1:] and _UNDOES.search(file.path)):
            schema.read(file)
    return schema.finish()


def _in_order(path: str) -> list[tuple[int, str]]:
    """V2 comes before V10."""
    parts = re.findall(r"\d{1,18}|\D+", path.lower())
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in parts]


def _name(node: exp.Expr) -> str:
    table = node.find(exp.Table)
    if table is None:
        return node.name
    return table.name if table.db.lower() in _USUAL_SCHEMAS else f"{table.db}.{table.name}"


class _Schema:
    def __init__(self) -> None:
        self._tables: dict[str, _Table] = {}
        self._unread: list[str] = []
        self._repeated: dict[str, None] = {}
        self._where: list[Evidence] = []
        self._dialect = ""

    def read(self, file: SourceFile) -> None:
        likely = dialects(file.text)
        for line, text in statements(file.text):
            self._where = evidence_at(file, line)
            is_read = self._statement(_NOISE.sub("", text), likely)
            if not (is_read or (text[:5].lower() == "alter" and _UNSHOWN.search(text))):
                self._unread.append(f"{file.path}:{line}")

    def _statement(self, text: str, likely: list[str]) -> bool:
        if renames := re.fullmatch(r"(?is)rename\s+table\s+(.*)", text):
            pairs = (re.sub(r"(?i)\sto\s", " RENAME TO ", pair) for pair in renames[1].split(","))
            return False not in [self._statement(f"ALTER TABLE {pair}", likely) for pair in pairs]
        for self._dialect in likely:
            try:
                parsed = sqlglot.parse_one(text, dialect=self._dialect)
            except (sqlglot.errors.SqlglotError, RecursionError):
                continue
            if not parsed.find(exp.Command):
                return self._apply(parsed)
        # The parser takes few mixtures of actions, so each gets a statement of its own.
        head = re.match(r"(?is)(alter\s+table\s+(?:only\s+|if exists\s+)*\S+\s)(.*)", text)
        actions = (
            re.split(r"(?i),\s*(?=(?:add|drop|alter|modify|change|rename)\s)", head[2])
            if head
            else []
        )
        if not (head and actions[1:]):
            return False
        unread = [action for action in actions if not self._statement(head[1] + action, likely)]
        return all(map(_UNSHOWN.search, unread))

    def _apply(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Drop):
            for dropped in node.find_all(exp.Table):
                self._tables.pop(_name(dropped).lower(), None)
        elif isinstance(node, exp.Create) and node.kind == "TABLE":
            self._create(node)
        elif table := self._table(_name(node)):
            if isinstance(node, exp.Create) and not node.find(exp.Where):
                self._key(table, "unique", node.this.name, table.named(node.find_all(exp.Ordered)))
            for action in node.args.get("actions") or ():
                self._alter(table, action)
        else:
            return False
        return True

    def _table(self, name: str) -> _Table | None:
        """A search path may make the schema's name needless."""
        key = name.lower()
        if key in self._tables:
            return self._tables[key]
        alike = [
            t for k, t in self._tables.items() if k.rpartition(".")[2] == key.rpartition(".")[2]
        ]
        return alike[0] if len(alike) == 1 else None

    def _create(self, node: exp.Create) -> None:
        name = _name(node.this)
        if (
            not name
            or node.find(exp.PartitionedOfProperty)
            or (name.lower() in self._tables and node.args.get("exists"))
        ):
            return
        if name.lower() in self._tables:
            self._repeated[name] = None
        table = self._tables[name.lower()] = _Table(name, self._where)
        for model in node.find_all(exp.LikeProperty, exp.InheritsProperty):
            if other := self._table(_name(model)):
                table.columns |= {key: column.model_copy() for key, column in other.columns.items()}
        parts = node.this.expressions if isinstance(node.this, exp.Schema) else []
        for part in sorted(parts, key=lambda p: not isinstance(p, exp.ColumnDef | exp.Identifier)):
            self._add(table, part)

    def _add(self, table: _Table, node: exp.Expr, name: str = "") -> None:
        if isinstance(node, exp.ColumnDef | exp.Identifier):
            self._column(table, node)
        elif isinstance(node, exp.Constraint | exp.AddConstraint | exp.Schema):
            for part in node.expressions:
                self._add(table, part, node.name)
        elif isinstance(node, exp.PrimaryKey):
            self._key(table, "primary", name, table.named(node.expressions))
        elif isinstance(node, exp.ForeignKey) and (reference := node.args.get("reference")):
            self._key(table, "foreign", name, table.named(node.expressions), _name(reference))
        elif isinstance(node, exp.UniqueColumnConstraint) and node.this:
            self._key(table, "unique", name or node.this.name, table.named(node.this.expressions))

    def _column(self, table: _Table, node: exp.Expr) -> None:
        if not node.name:
            return
        column = table.columns.setdefault(node.name.lower(), Column(name=node.name))
        column.type, column.not_null = self._type(node.args.get("kind")), False
        for rule in node.args.get("constraints") or ():
            kind = rule.args.get("kind")
            if isinstance(kind, exp.NotNullColumnConstraint):
                column.not_null = not kind.args.get("allow_null")
            elif isinstance(kind, exp.PrimaryKeyColumnConstraint):
                self._key(table, "primary", rule.name, [column])
            elif isinstance(kind, exp.UniqueColumnConstraint):
                self._key(table, "unique", rule.name, [column])
            elif isinstance(kind, exp.Reference):
                self._key(table, "foreign", rule.name, [column], _name(kind))

    def _type(self, kind: exp.Expr | None) -> str:
        text = kind.sql(dialect=self._dialect) if kind else ""
        return text if len(text) <= 40 else text.partition("(")[0]

    def _key(
        self, table: _Table, kind: str, name: str, columns: list[Column], parent: str = ""
    ) -> None:
        # A key without a name is dropped by the one that PostgreSQL gives it.
        stem = "_".join(
            [table.name.rpartition(".")[2], *(c.name for c in columns if kind != "primary")]
        )
        usual = f"{stem}_{ {'primary': 'pkey', 'unique': 'key', 'foreign': 'fkey'}[kind] }"
        if columns:
            table.keys.append(_Key(kind, (name or usual).lower(), columns, self._where, parent))

    def _alter(self, table: _Table, action: exp.Expr) -> None:
        if isinstance(action, exp.AlterRename):
            self._rename(table, _name(action.this))
        elif isinstance(action, exp.RenameColumn):
            _rename_column(table, action.this.name, action.args["to"].name)
        elif isinstance(action, exp.ModifyColumn):
            _rename_column(
                table, (action.args.get("rename_from") or action.this).name, action.this.name
            )
            self._column(table, action.this)
        elif isinstance(action, exp.AlterColumn):
            for column in table.named([action.this]):
                column.type = self._type(action.args.get("dtype")) or column.type
                if (allowed := action.args.get("allow_null")) is not None:
                    column.not_null = not allowed
        elif isinstance(action, exp.DropPrimaryKey):
            table.keys = [key for key in table.keys if key.kind != "primary"]
        elif isinstance(action, exp.Drop):
            _drop(table, action)
        else:
            self._add(table, action)

    def _rename(self, table: _Table, name: str) -> None:
        for key in (key for each in self._tables.values() for key in each.keys):
            key.parent = name if key.parent.lower() == table.name.lower() else key.parent
        self._tables[name.lower()] = self._tables.pop(table.name.lower())
        table.name = name

    def finish(self) -> Whole:
        diagram, missing = ErDiagram(), dict[str, None]()
        for key, table in self._tables.items():
            for each in table.keys:
                for column in each.columns:
                    column.primary_key |= each.kind == "primary"
                    column.foreign_key |= each.kind == "foreign"
                    column.unique |= each.kind == "unique" and not each.columns[1:]
            columns = [*table.columns.values()]
            diagram.entities.append(
                Entity(id=id_of(key), name=table.name, attributes=columns, evidence=table.evidence)
            )
            foreign = {
                (k.parent, *map(id, k.columns)): k for k in table.keys if k.kind == "foreign"
            }
            counts = Counter(each.parent for each in foreign.values())
            for each in foreign.values():
                if parent := self._table(each.parent):
                    diagram.relationships.append(
                        _relationship(parent, table, each, counts[each.parent] > 1)
                    )
                else:
                    missing[each.parent] = None
        return Whole(
            diagram,
            {id_of(key): tuple(table.name.split(".")[:-1]) for key, table in self._tables.items()},
            [
                *left_out(
                    Notice("Statements that I cannot read, or whose table is not there"),
                    self._unread,
                ),
                *left_out(Notice("Tables that keys refer to, and that are not there"), [*missing]),
                *left_out(
                    Notice("Tables that are made twice, of which the last counts"),
                    [*self._repeated],
                ),
            ],
        )


def _rename_column(table: _Table, old: str, new: str) -> None:
    for column in table.columns.values():
        column.name = new if column.name.lower() == old.lower() else column.name
    table.columns = {column.name.lower(): column for column in table.columns.values()}


def _drop(table: _Table, action: exp.Drop) -> None:
    names = {node.name.lower() for node in action.find_all(exp.Identifier)}
    if action.kind in ("COLUMN", None):
        gone = [id(table.columns.pop(name)) for name in names & table.columns.keys()]
        table.keys = [key for key in table.keys if not any(id(c) in gone for c in key.columns)]
    else:
        table.keys = [key for key in table.keys if key.name not in names]


def _relationship(
    parent: _Table, child: _Table, key: _Key, is_one_of_several: bool
) -> Relationship:
    own, names = {*map(id, key.columns)}, [column.name for column in key.columns]
    is_single = any(k.kind != "foreign" and {*map(id, k.columns)} <= own for k in child.keys)
    return Relationship(
        id=id_of(parent.name.lower(), child.name.lower(), names),
        source=id_of(parent.name.lower()),
        target=id_of(child.name.lower()),
        source_multiplicity="1"
        if all(c.not_null or c.primary_key for c in key.columns)
        else "0..1",
        target_multiplicity="0..1" if is_single else "0..*",
        label=", ".join(names) * is_one_of_several,
        dashed=not all(column.primary_key for column in key.columns),
        evidence=key.evidence,
    )
