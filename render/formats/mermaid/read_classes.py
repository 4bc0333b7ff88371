"""Mermaid class diagrams."""

import re
from collections.abc import Container

from diagram.types.classes.model import ClassDiagram, Package, UmlClass
from render.formats.mermaid.reader import MermaidReader
from render.formats.mermaid.text import BREAK, with_plain_breaks
from render.formats.textual.classes import (
    KINDS,
    ClassDraft,
    End,
    Head,
    read_end,
)
from render.formats.textual.lines import Line, Unclosed, unquote
from render.formats.textual.log import Log, Nesting
from render.formats.textual.members import Decode, Member, read_members
from render.formats.textual.reader import Grammar, Statement

NARY = "n-ary"

_HEADS: dict[str, Head] = {
    "<": "arrow",
    ">": "arrow",
    "<|": "triangle",
    "|>": "triangle",
    "()": "triangle",
    "o": "aggregation",
    "*": "composition",
}
_CLASSIFIERS = {"$": "{static}", "*": "{abstract}"}


def with_angles(text: str) -> str:
    """`List~List~int~~` as `List<List<int>>`. A tilde between two words opens."""
    if text.count("~", 1) < 2:
        return text
    opened = re.sub(r"(?<=\w)~(?=[\w?(\[])", "<", text)
    return opened[0] + opened[1:].replace("~", ">") if opened != text else text


def read_member(
    text: str, decode: Decode, classes: Container[str], *, in_enum: bool
) -> list[Member]:
    flag = ""
    if classifier := re.search(r"(?<=\))[$*](?= |$)|\$$|(?<=\w)\$(?= ?:)", text):
        flag = _CLASSIFIERS[classifier[0]]
        text = text[: classifier.start()] + text[classifier.end() :]
    elif text.endswith("*") and ")" in text:
        flag, text = _CLASSIFIERS["*"], text[:-1]
    # Only an attribute has a constraint. After a method, braces are its return type.
    if not re.match(r"[^:=(]*+\(", text):
        text = re.sub(r"(?<= )#123;(.+)#125;$", r"{\1}", text)
    return read_members(flag + with_angles(text), decode, classes, in_enum=in_enum)


class ClassReader(MermaidReader):
    grammar = Grammar("mermaid", "classes", "link", "setting", "command", "member")
    draft: ClassDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = ClassDraft(log)
        self._namespaces: Nesting[Package] = Nesting(log)

    def element_id(self, key: str) -> str | None:
        return self.draft.classes[key].id if key in self.draft.classes else None

    def _class(self, raw: str, generic: str = "") -> UmlClass:
        key = raw.strip("`")
        found = self.draft.classes.get(key) or self.draft.add_class(key, self.text(key), None)
        if generic and found.name == key:
            found.name = self.text(with_angles(key + generic))
        return found

    def on_declaration(self, statement: Statement) -> None:
        declared = self._class(statement["NAME"], statement["GENERIC"])
        declared.name = self.name(statement["TITLE"][1:-1]) or declared.name
        declared.kind = KINDS.get(statement["KIND"].split()[0], declared.kind)
        if self._namespaces.blocks:
            declared.package = self._namespaces.innermost.id
        self.classify(statement["NAME"].strip("`"), statement["CSS_CLASS"])
        for annotation in statement.all("ANNOTATION"):
            self._member(declared, annotation)
        if body := statement["BODY"] or (self.peek() == "{" and next(self.lines()).text):
            self._body(declared, body[1:].strip())

    def _body(self, owner: UmlClass, text: str) -> None:
        opening = self.log.line
        while not (text.endswith("}") and text.count("}") > text.count("{")):
            self._member(owner, text)
            line = next(self.lines(), None)
            if line is None or re.match(r"class \w++ ?\{", line.text):
                raise Unclosed(opening)
            text = line.text
        self._member(owner, text[:-1].strip())

    def _member(self, owner: UmlClass, text: str) -> None:
        if annotation := re.match("<<([^<>]*+)>>|«([^«»]*+)»", text):
            word, text = (annotation[1] or annotation[2] or "").strip(), text[annotation.end() :]
            if word == NARY:
                self.draft.diamonds.add(owner.id)
            else:
                self.draft.stereotype(owner, word, self.text)
        if text.strip("- "):
            self.draft.add_member(owner, text.strip())

    def on_member(self, statement: Statement) -> None:
        owner = self._class(statement["NAME"], statement["GENERIC"])
        self._member(owner, statement["LABEL"][1:].strip())

    def on_annotation(self, statement: Statement) -> None:
        self._member(self._class(statement["NAME"], statement["GENERIC"]), statement["ANNOTATION"])

    def on_namespace(self, statement: Statement) -> None:
        parent = self._namespaces.innermost.id if self._namespaces.blocks else None
        short = statement["NAME"].strip("`")
        key, name = f"{parent}.{short}", self.name(statement["TITLE"][1:-1]) or self.text(short)
        package = Package(id=self.draft.new_id(key), name=name or short, parent=parent)
        package = self.draft.packages.setdefault(key, package)
        if not statement["CLOSE"]:
            self._namespaces.open(package)

    def on_close(self, _: Statement) -> None:
        self._namespaces.close()

    def on_note(self, statement: Statement) -> None:
        targets = [self._class(name).id for name in statement.all("NAME")]
        self.draft.note(self.name(statement["STRING"]), *targets)

    def on_link(self, statement: Statement) -> None:
        arrow = statement["ARROW"]
        left, right = re.split(r"[-.]+", arrow)
        if "()" in arrow:
            self.log.simplified(arrow)
        self.draft.relate(
            self._end("SOURCE", left, statement),
            self._end("TARGET", right, statement),
            dashed="." in arrow or "()" in arrow,
            label=statement["LABEL"][1:].strip(),
            decode=self.text,
        )

    def _end(self, side: str, head: str, statement: Statement) -> End:
        element = self._class(statement[side], statement[f"{side}_GENERIC"])
        text = with_plain_breaks(unquote(statement[f"{side}_END"]))
        return End(element.id, _HEADS.get(head, ""), *read_end(text, BREAK, self.text))

    def finish(self) -> ClassDiagram:
        self._namespaces.finish()
        self.apply_fills()
        return self.draft.finish(
            lambda text, classes, enum: read_member(text, self.text, classes, in_enum=enum),
            self.text,
        )
