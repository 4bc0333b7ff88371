"""PlantUML class diagrams."""

import re

from diagram.types import Diagram
from diagram.types.classes.model import Constraint, Package, Relation, UmlClass
from diagram.types.classes.notation import split_constraint
from render.formats.plantuml.reader import PlantUmlReader, is_dashed
from render.formats.textual.classes import (
    KINDS,
    ClassDraft,
    End,
    Head,
    read_end,
)
from render.formats.textual.lines import MAX_DEPTH, Line, Misfit, Unclosed, unquote, unreadable
from render.formats.textual.log import Log, Nesting
from render.formats.textual.markup import strip_tags
from render.formats.textual.members import read_members
from render.formats.textual.reader import Grammar, Statement

_HEADS: dict[str, Head] = {
    "": "",
    "<": "arrow",
    ">": "arrow",
    "<|": "triangle",
    "|>": "triangle",
    "^": "triangle",
    "o": "aggregation",
    "*": "composition",
}
CROWS_FEET = {"||": "1", "o|": "0..1", "o{": "0..*", "|{": "1..*", "{": "*"}
SEPARATOR = re.compile(r"(--|==|__|\.\.)(.*\1)?|-{3,}|={3,}|_{3,}")


class ClassReader(PlantUmlReader):
    grammar = Grammar("plantuml", "classes", "link", "setting", "command", "addition")
    draft: ClassDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = ClassDraft(log)
        # The key of the package in force; `together` repeats the one around it.
        self._scopes: Nesting[str] = Nesting(log)
        self._by_short_key: dict[str, UmlClass] = {}
        self._packages_by_short_key: dict[str, Package] = {}
        self._declared: set[str] = set()
        # What a note without a name belongs to: the newest class, or the last line.
        self._newest: list[str] = []
        self._last_ends: list[str] = []
        # Association classes that were named before their association.
        self._early_pairs: list[tuple[str, str, str]] = []
        self._untied: dict[frozenset[str], list[Relation]] = {}
        self._last_between: dict[frozenset[str], Relation] = {}

    @property
    def _scope(self) -> str:
        return self._scopes.blocks[-1] if self._scopes.blocks else ""

    def _qualified(self, key: str) -> str:
        return f"{self._scope}.{key}" if self._scope else key

    def _package_id(self, key: str) -> str | None:
        return self.draft.packages[key].id if key else None

    def _package(self, path: str, name: str = "") -> str:
        """Its key. Without a `name`, each step of the path is a package of its own."""
        steps = [path] if name else path.split(".", MAX_DEPTH)
        key, packages = self._scope, self.draft.packages
        if len(steps) > 1 and steps[0] in packages and self._qualified(steps[0]) not in packages:
            key = ""  # It leads down from an outermost package.
        for step in filter(None, steps):
            parent, key = self._package_id(key), f"{key}.{step}" if key else step
            if key not in packages:
                shown = name or self.text(step)
                packages[key] = Package(id=self.draft.new_id(key), name=shown, parent=parent)
        return key

    def _add(self, key: str, *, dotted: bool) -> UmlClass:
        path, _, short = key.rpartition(".") if dotted else ("", "", key)
        is_outermost = path in self.draft.packages and "." not in path
        package = path if is_outermost else self._package(path)
        full = f"{package}.{short}" if package else short
        added = self.draft.classes.get(full) or self.draft.add_class(
            full, self.text(short), self._package_id(package)
        )
        self._by_short_key.setdefault(short, added)
        self._newest = [added.id]
        return added

    def _class(self, raw: str) -> UmlClass:
        """The class that a name means here; it is created at its first mention."""
        key, classes = unquote(raw), self.draft.classes
        if raw.startswith(".") and "." not in raw[1:]:  # outside all namespaces
            key = raw[1:]
            return classes.get(key) or self.draft.add_class(key, key, None)
        if key == raw:
            key = self._without_member(key).lstrip(".")
        if not key:
            raise unreadable(self.log.line)
        known = classes.get(self._qualified(key)) or classes.get(key)
        return known or self._by_short_key.get(key) or self._add(key, dotted=unquote(raw) == raw)

    def _without_member(self, key: str) -> str:
        owner = key.partition("::")[0]
        if owner != key and owner in self._by_short_key:
            self.log.simplified(key)
            return owner
        return key.replace("::", ".")

    def _declare(self, key: str, *, dotted: bool) -> UmlClass:
        mentioned = self._by_short_key.get(key)
        if mentioned and mentioned.id not in self._declared:
            mentioned.package = self._package_id(self._scope) or mentioned.package
            return self.draft.classes.get(self._qualified(key), mentioned)
        if mentioned and not self._scope:
            return self.draft.classes.get(key, mentioned)
        return self._add(key.replace("::", ".").lstrip(".") if dotted else key, dotted=dotted)

    def on_declaration(self, statement: Statement) -> None:
        raw, alias = statement["NAME"], statement["ALIAS"]
        key, name = self.key_and_name(raw, alias)
        declared = self._declare(key, dotted=key in (raw, alias))
        self._declared.add(declared.id)
        if alias:
            declared.name = name
        if not declared.name.endswith(generic := self.text(statement["GENERIC"])):
            declared.name += generic
        self._set_kind(declared, statement["KIND"].lower())
        self._describe(declared, statement)
        self._newest = [declared.id]
        for parents in statement.all("PARENTS"):
            self._inherit(declared, parents)
        if body := statement["BODY"] or (self.peek() == "{" and next(self.lines()).text):
            self._body(declared, body[1:].strip())

    def _set_kind(self, declared: UmlClass, keyword: str) -> None:
        if keyword[0] in "-+#~":
            self.log.simplified(keyword)
        word = keyword.lstrip("-+#~").split()[0]
        if word in ("<>", "diamond"):
            self.draft.diamonds.add(declared.id)
        elif word in ("()", "circle"):
            declared.kind = "interface"
        elif word in KINDS:
            declared.kind = KINDS[word]
        elif word != "class":
            declared.stereotype = declared.stereotype or word

    def _describe(self, described: UmlClass, statement: Statement) -> None:
        for stereotype in self.stereotypes(statement):
            self.draft.stereotype(described, stereotype, self.text)
        self.decorate(statement, described.id)

    def _inherit(self, child: UmlClass, clause: str) -> None:
        keyword, _, names = clause.partition(" ")
        implements = keyword.lower() == "implements"
        for _ in range(3):  # as deep as the grammar nests type arguments
            names = re.sub("<[^<>]*+>", "", names)
        for name in re.findall(r'"[^"]*+"|[^ ,]++', names):
            parent = self._class(name)
            if parent.id not in self._declared and (implements or child.kind == "interface"):
                parent.kind = "interface"
            self.draft.relate(End(child.id), End(parent.id, "triangle"), dashed=implements)

    def _body(self, owner: UmlClass, text: str) -> None:
        opening, inline = self.log.line, True
        while True:
            closed = text.endswith("}") and text.count("}") > text.count("{")
            text = text[:-1].strip() if closed else text
            for member in re.split(r"(?<!\d);", text) if inline else [text]:
                self._member(owner, member.strip())
            if closed:
                return
            line = next(self.lines(), None)
            if line is None or re.match(r"(class|interface|enum) \w++ ?\{", line.text):
                raise Unclosed(opening)
            text, inline = line.text, False

    def _member(self, owner: UmlClass, text: str) -> None:
        if SEPARATOR.fullmatch(text) and not re.fullmatch(r"__\w+__", text):
            if text.strip("-=_. "):
                self.log.simplified(text)
        elif text:
            # A tag's bracket would be taken for a generic type's.
            self.draft.add_member(owner, strip_tags(text, self.log) or text)

    def on_member(self, statement: Statement) -> None:
        self._member(self._class(statement["NAME"]), statement["LABEL"][1:].strip())

    def on_stereotype(self, statement: Statement) -> None:
        self._describe(self._class(statement["NAME"]), statement)

    def on_package(self, statement: Statement) -> None:
        scope = self._scope
        if statement["PACKAGE_NAME"]:
            key, name = self.key_and_name(statement["PACKAGE_NAME"], statement["ALIAS"])
            is_path = key == statement["PACKAGE_NAME"] and not statement["ALIAS"] and key.strip(".")
            scope = self._package(key, "" if is_path else name or key)
            self._packages_by_short_key.setdefault(key, self.draft.packages[scope])
        self.decorate(statement, self._package_id(scope))
        for shape in statement.all("STEREOTYPE"):
            self.log.styling(shape)
        braced = statement["OPEN"] or (self.peek() == "{" and next(self.lines()))
        if not braced and statement["PACKAGE"].lower() not in ("package", "namespace"):
            raise unreadable(self.log.line)
        if not statement["CLOSE"]:
            self._scopes.open(scope)

    def on_together(self, _: Statement) -> None:
        self.log.styling("together")
        self._scopes.open(self._scope)

    def on_close(self, _: Statement) -> None:
        self._scopes.close()

    def on_note(self, statement: Statement) -> None:
        name = statement["NAME"]
        targets = [self._element(name)] if name else self._newest
        self.draft.note(self.note_text(statement), *targets)

    def on_link_note(self, statement: Statement) -> None:
        self.log.simplified("note on link")
        self.draft.note(self.note_text(statement), *self._last_ends)

    def _named_package(self, raw: str) -> Package | None:
        key, packages = unquote(raw), self.draft.packages
        if key in self._by_short_key or key in self.draft.classes:
            return None
        known = packages.get(self._qualified(key)) or packages.get(key)
        return known or self._packages_by_short_key.get(key)

    def _element(self, raw: str) -> str:
        return (self._named_package(raw) or self._class(raw)).id

    def on_link(self, statement: Statement) -> None:
        self.decorate(statement)
        left = statement["SOURCE"] or statement["SOURCE_PAIR"]
        right = statement["TARGET"] or statement["QUOTED_TARGET"] or statement["TARGET_PAIR"]
        if not self.is_visible(statement["ARROW"]):
            for name in (left, right):
                if not name.startswith("(") and unquote(name) not in self.draft.named_notes:
                    self._element(name)
            return
        for one, other in ((left, right), (right, left)):
            if one.startswith("("):
                self._association_class(one, other, statement)
                return
            if note := self.draft.named_notes.get(unquote(one)):
                if unquote(other) not in self.draft.named_notes:
                    note.targets.append(self._element(other))
                return
        self._relation(left, right, statement)

    def _association_class(self, pair: str, name: str, statement: Statement) -> None:
        if name.startswith("("):
            ends = (
                frozenset(self._class(e.strip()).id for e in p[1:-1].split(","))
                for p in (pair, name)
            )
            self._constraint([self._last_between.get(each) for each in ends], statement)
            return
        if statement["LABEL"] or statement["SOURCE_END"] or statement["TARGET_END"]:
            self.log.simplified(self.log.line.text)
        first, second = (self._class(end.strip()).id for end in pair[1:-1].split(","))
        tied = self._class(name).id
        if not self._tie(first, second, tied):
            self._early_pairs.append((first, second, tied))

    def on_links_constraint(self, statement: Statement) -> None:
        self.decorate(statement)
        self._constraint([None, None, *self.draft.relations][-2:], statement)

    def _constraint(self, relations: list[Relation | None], statement: Statement) -> None:
        label = statement["LABEL"][1:].strip()
        text = self.text(split_constraint(label)[1] or label)
        if not text or None in relations or relations[0] is relations[1]:
            raise unreadable(self.log.line)
        for relation in filter(None, relations):
            relation.id = relation.id or self.draft.new_id("/relation")
        ids = [relation.id for relation in filter(None, relations)]
        self.draft.constraints.append(Constraint(text=text, targets=ids))

    def _tie(self, first: str, second: str, tied: str) -> bool:
        """As in PlantUML, a pair means the last line between the two."""
        if candidates := self._untied.get(frozenset((first, second))):
            candidates.pop().association_class = tied
            return True
        return False

    def _relation(self, left: str, right: str, statement: Statement) -> None:
        arrow = statement["ARROW"]
        heads = re.split(r"[-.=](?:.*[-.=\]])?", arrow)
        mirrored = heads[0][::-1].replace("}", "{")
        ends = (
            self._end(left, heads[0], mirrored, "SOURCE", statement),
            self._end(right, heads[-1], heads[-1], "TARGET", statement),
        )
        # Between crow's feet, a dashed line is still an association.
        dashed = is_dashed(arrow) and not CROWS_FEET.keys() & {mirrored, heads[-1]}
        self.draft.relate(
            *ends, dashed=dashed, label=statement["LABEL"][1:].strip(), decode=self.text
        )
        self._last_ends = [end.element for end in ends]
        if not dashed and "triangle" not in (ends[0].head, ends[1].head):
            self._untied.setdefault(frozenset(self._last_ends), []).append(self.draft.relations[-1])
            self._last_between[frozenset(self._last_ends)] = self.draft.relations[-1]

    def _end(self, name: str, head: str, foot: str, side: str, statement: Statement) -> End:
        said = unquote(statement[f"{side}_END"])
        multiplicity, role, constraint = read_end(said, r"\n", self.text)
        if head not in _HEADS and foot not in CROWS_FEET:
            self.log.simplified(statement["ARROW"])
        return End(
            self._element(name),
            _HEADS.get(head, ""),
            multiplicity or CROWS_FEET.get(foot),
            self.name(statement[f"{side}_ROLE"][1:]) or role,
            constraint,
            self.text(statement[f"{side}_QUALIFIER"][1:-1]),
        )

    def finish(self) -> Diagram:
        self._scopes.finish()
        for first, second, tied in self._early_pairs:
            if not self._tie(first, second, tied):
                relation = Relation(source=first, target=second, association_class=tied)
                self.draft.relations.append(relation)
        if self.draft.packages and not self.draft.classes:
            raise Misfit(self.log.line)  # It is a package or a deployment diagram.
        return self.draft.finish(
            lambda text, classes, in_enum: read_members(text, self.text, classes, in_enum=in_enum),
            self.text,
        )
