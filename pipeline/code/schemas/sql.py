"""What SQL's statements do to tables."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence

import sqlglot
from sqlglot import exp

from diagram.core.base import Evidence
from diagram.core.notice import Notice
from diagram.types.er import Column
from pipeline.code.files import SourceFile
from pipeline.code.schemas.statements import dialects, in_order, statements
from pipeline.code.schemas.tables import Table, Tables
from pipeline.code.whole import Whole, evidence_at, left_out

# It warns of each statement that it cannot parse, and quotes it.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_USUAL_SCHEMAS = ("", "public", "dbo", "main")
_NAME = r"""(?:\[[^]]*+\]|"[^"]*+"|[^\s,;])++"""
_ALTER = re.compile(rf"(?is)(alter\s+table\s+(?:only\s+|if exists\s+)*({_NAME})\s+)(.*)")
# These change nothing that the diagram shows, and the parser knows few of them.
_UNSHOWN = re.compile(
    rf"(?is)owner to|(?:en|dis)able|replica identity|cluster on|(?:no)?check constraint|force row"
    rf"|set \(|convert to|auto_increment|engine|row_format|validate"
    rf"|add\s+(?:constraint {_NAME}\s+)?default"
    rf"|alter (?:column )?{_NAME}\s+(?:add generated|(?:set|drop) (?:default|statistics|storage))"
)
_NOISE = re.compile(
    r"(?i)\bWITH (?:NO)?CHECK\b(?=\s+ADD)|\b(?:(?:NON)?CLUSTERED|NOT VALID|ROWGUIDCOL)\b"
    r"|\bNOT FOR REPLICATION\b|\bUSING (?:BTREE|HASH)\b(?=\s*[,)])|\bWITH \(\s*PAD_INDEX[^()]*\)"
    r"|\b(?:TEXTIMAGE_)?ON \[PRIMARY\]|(?:(?<=\))|(?<=NULL)|(?<=CASCADE))\s+ENABLE\b"
)
# The parser would rewrite it.
_TYPE = re.compile(
    r"""(?i)\s*+(?:(?:set data )?type\s++)?((?:\[\w++\]|"[^"]++"|[\w.])++(?: varying| precision)?"""
    r"(?: ?\([^()]{0,30}\))?(?: with(?:out)? time zone| unsigned)?(?:\[\])*)"
)


def er_diagram(files: Sequence[SourceFile]) -> Whole:
    reader, unread = _Reader(), dict[str, str]()
    for file in in_order(files):
        likely = dialects(file.text)
        for line, text in statements(file.text):
            reader.where = evidence_at(file, line)
            if not reader.run(_NOISE.sub("", text), likely):
                unread[f"{file.path}:{line}"] = text
    whole = reader.tables.as_whole()
    whole.notices += left_out(
        Notice("Statements that I cannot read, or whose table is not there"), [*unread]
    )
    whole.unread = [text.partition("(")[0] for text in unread.values()]
    return whole


def _name(node: exp.Expr) -> str:
    table = node.find(exp.Table)
    if table is None:
        return node.name
    return table.name if table.db.lower() in _USUAL_SCHEMAS else f"{table.db}.{table.name}"


def _unquoted(name: str) -> str:
    schema, _, last = re.sub(r"""[]["`]""", "", name).rpartition(".")
    return last if schema.lower() in _USUAL_SCHEMAS else f"{schema}.{last}"


def _names(nodes: Iterable[exp.Expr]) -> Iterator[str]:
    return ((node.find(exp.Identifier) or node).name for node in nodes)


def _without_options(text: str) -> str:
    """A CREATE TABLE up to the bracket that closes its columns."""
    depth = 0
    for sign in re.finditer(r"'[^']*'|[()]", text):
        depth += (sign[0] == "(") - (sign[0] == ")")
        if sign[0] == ")" and not depth:
            return text[: sign.end()]
    return text


class _Reader:
    def __init__(self) -> None:
        self.tables = Tables()
        self.where: list[Evidence] = []
        self._text = ""

    def run(self, text: str, likely: list[str]) -> bool:
        """Says whether all of it was understood."""
        alter = _ALTER.match(text)
        if parts := _in_simpler_words(text, alter):
            return False not in [self.run(part, likely) for part in parts]
        if alter and (_UNSHOWN.match(alter[3]) or self._unparsed(_unquoted(alter[2]), alter[3])):
            return True
        for self._text in dict.fromkeys((text, text if alter else _without_options(text))):
            for dialect in likely:
                try:
                    parsed = sqlglot.parse_one(self._text, dialect=dialect)
                except (sqlglot.errors.SqlglotError, RecursionError):
                    continue
                if not parsed.find(exp.Command):
                    return self._apply(parsed)
        return False

    def _unparsed(self, name: str, action: str) -> bool:
        """The two actions that matter and that the parser lacks."""
        if found := re.match(rf"(?i)attach partition ({_NAME})", action):
            if part := self.tables.find(_unquoted(found[1])):
                self.tables.drop(part)
        elif found := re.match(rf"(?i)rename constraint ({_NAME}) to ({_NAME})", action):
            old, new = (_unquoted(each).lower() for each in found.groups())
            for key in table.keys if (table := self.tables.find(name)) else ():
                key.names = {new} if old in key.names else key.names
        return bool(found)

    def _apply(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Drop) and node.kind == "INDEX":
            names = {name.lower() for name in _names(node.find_all(exp.Table))}
            for each in self.tables.all():
                each.drop_keys(lambda key: key.kind == "key" and key.names & names)
        elif isinstance(node, exp.Drop):
            for dropped in filter(
                None, map(self.tables.find, map(_name, node.find_all(exp.Table)))
            ):
                self.tables.drop(dropped, cascades=bool(node.args.get("cascade")))
        elif isinstance(node, exp.Create) and node.kind == "TABLE":
            self._create(node)
        elif isinstance(node, exp.Create | exp.Alter) and (table := self.tables.find(_name(node))):
            if isinstance(node, exp.Create) and not node.find(exp.Where):
                columns = table.named(_names(node.find_all(exp.Ordered)))
                table.add_key("key", node.this.name, columns, self.where)
            for action in node.args.get("actions") or ():
                self._alter(table, action)
        else:
            return False
        return True

    def _create(self, node: exp.Create) -> None:
        table = Table(_name(node.this), self.where)
        is_there = node.args.get("exists") and self.tables.find(table.name, exactly=True)
        if is_there or not table.name or node.find(exp.PartitionedOfProperty):
            return
        for model in node.find_all(exp.LikeProperty, exp.InheritsProperty):
            if other := self.tables.find(_name(model)):
                table.columns |= {key: column.model_copy() for key, column in other.columns.items()}
        self.tables.add(table)
        parts = node.this.expressions if isinstance(node.this, exp.Schema) else []
        for part in sorted(parts, key=lambda p: not isinstance(p, exp.ColumnDef | exp.Identifier)):
            self._add(table, part)

    def _add(self, table: Table, node: exp.Expr, name: str = "") -> None:
        if isinstance(node, exp.ColumnDef | exp.Identifier):
            if node.name and not (node.args.get("exists") and table.named([node.name])):
                self._column(table, node)
        elif isinstance(node, exp.Constraint | exp.AddConstraint | exp.Schema):
            for part in node.expressions:
                self._add(table, part, node.name)
        elif isinstance(node, exp.PrimaryKey):
            table.add_key("pkey", name, table.named(_names(node.expressions)), self.where)
        elif isinstance(node, exp.ForeignKey) and (parent := node.args.get("reference")):
            table.add_key(
                "fkey", name, table.named(_names(node.expressions)), self.where, _name(parent)
            )
        elif isinstance(node, exp.UniqueColumnConstraint) and node.this:
            columns = table.named(_names(node.this.expressions))
            table.add_key("key", name or node.this.name, columns, self.where)

    def _column(self, table: Table, node: exp.Expr) -> None:
        column = table.columns.setdefault(node.name.lower(), Column(name=node.name))
        column.type, column.not_null = self._type(node, node.args.get("kind")), False
        for rule in node.args.get("constraints") or ():
            kind = rule.args.get("kind")
            if isinstance(kind, exp.NotNullColumnConstraint):
                column.not_null = not kind.args.get("allow_null")
            elif isinstance(kind, exp.PrimaryKeyColumnConstraint):
                table.add_key("pkey", rule.name, [column], self.where)
            elif isinstance(kind, exp.UniqueColumnConstraint):
                table.add_key("key", rule.name, [column], self.where)
            elif isinstance(kind, exp.Reference):
                table.add_key("fkey", rule.name, [column], self.where, _name(kind))

    def _type(self, column: exp.Expr, kind: exp.Expr | None) -> str:
        """As it is written after the column's name."""
        end = column.this.meta.get("end") if kind else None
        found = _TYPE.match(self._text, end + 1) if end else None
        return re.sub(r'\[(\w+)\]|"', r"\1", " ".join(found[1].split())) if found else ""

    def _alter(self, table: Table, action: exp.Expr) -> None:
        if isinstance(action, exp.AlterRename):
            self.tables.rename(table, _name(action.this))
        elif isinstance(action, exp.RenameColumn):
            table.rename_column(action.this.name, action.args["to"].name)
        elif isinstance(action, exp.ModifyColumn):
            old = action.args.get("rename_from") or action.this
            table.rename_column(old.name, action.this.name)
            self._column(table, action.this)
        elif isinstance(action, exp.AlterColumn):
            for column in table.named([action.this.name]):
                column.type = self._type(action, action.args.get("dtype")) or column.type
                if (allowed := action.args.get("allow_null")) is not None:
                    column.not_null = not allowed
        elif isinstance(action, exp.DropPrimaryKey):
            table.drop_keys(lambda key: key.kind == "pkey")
        elif isinstance(action, exp.Drop):
            _drop(table, action)
        else:
            self._add(table, action)


def _drop(table: Table, action: exp.Drop) -> None:
    names = {node.name.lower() for node in action.find_all(exp.Identifier)}
    if action.kind in ("COLUMN", None):
        for name in names:
            table.drop_column(name)
    else:
        table.drop_keys(lambda key: key.names & names)


def _in_simpler_words(text: str, alter: re.Match[str] | None) -> list[str]:
    """The parser takes few mixtures of actions, and not every way to rename."""
    if renames := re.fullmatch(r"(?is)rename\s+table\s+(.*)", text):
        pairs = (re.sub(r"(?i)\sto\s", " RENAME TO ", pair) for pair in renames[1].split(","))
        return [f"ALTER TABLE {pair.strip()}" for pair in pairs]
    if call := re.match(r"(?is)exec[^']*'([^']*)'[^']*'([^']*)'[^']*(?:'(\w+)')?", text):
        table, _, column = call[1].rpartition(".")
        if (call[3] or "").lower() == "column":
            return [f"ALTER TABLE {table} RENAME COLUMN {column} TO {call[2]}"]
        return [] if call[3] else [f"ALTER TABLE {call[1]} RENAME TO {call[2]}"]
    verbs = "add|drop|alter|modify|change|rename"
    actions = re.split(rf"(?i),\s*(?=(?:{verbs})\s)", alter[3]) if alter else []
    return [alter[1] + action for action in actions] if alter and actions[1:] else []
