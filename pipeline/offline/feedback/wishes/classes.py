"""Wishes about classes: new ones, subclasses, kinds and members."""

import re
from typing import Any

from diagram.classes.edits import (
    AddClass,
    AddMembers,
    AddRelation,
    Change,
    ChangeMember,
    NewAttribute,
    NewMethod,
)
from diagram.classes.model import UmlClass
from diagram.edits import Edit
from pipeline.agents.plain_edits import members_of
from pipeline.offline.feedback.wishes import associations, common
from pipeline.offline.feedback.wishes.forms import (
    ADD,
    ARTICLE,
    CALLED,
    CONTRAST,
    MODAL,
    forms,
    new_name,
)
from pipeline.offline.feedback.wishes.lookup import Lookup, entries
from pipeline.offline.spelling import class_name, imperative, member_name
from pipeline.text.matching import Passage, same_name

_KIND = r"(?P<kind>abstract|interface|enum)(?:eration)?(?: class)?"
_SUB = (
    r"(?:(?:new|special|specific|further|additional|second|third|two|three|four|spezielle) )?"
    r"(?:kinds?|types?|sorts?|sub-?class(?:es)?|subtypes?|speciali[sz]ations?|unterklassen?|art)"
)
_SORT = r"attribute?s?|fields?|propert(?:y|ies)|methode?[sn]?|operations?|values?|literals?|feld"
_HAS = (
    r"(?:has|have|needs?|gets?|stores?|keeps?(?: track of)?|records?|tracks?|holds?|carry|carries"
    r"|knows?|comes? with|includes?|(?:is|are) missing|lacks?|hat|haben|braucht|brauchen|bekommt)"
)
_KEEP = (
    r"(?:we (?:need to|want to|should|must|have to) )?(?:store|record|track|know|save|keep(?:"
    r" track of)?)"
)
_TYPED = re.compile(r"(?i)(.+?)(?:: ?| of type | as an? | \((?:an? )?)([\w<>\[\]]+)\)?")


def _new_class(words: str) -> str:
    name = new_name(
        re.sub(rf"(?i)\b(?:class(?:es)?|klasse)\b{CALLED} ?| hinzu$", "", words).strip()
    )
    return name if re.fullmatch(r"[A-Z]\w*[^\Ws]", name) else class_name(name)


def _add(look: Lookup, names: str, members: str = "") -> list[Edit]:
    kind = re.search(rf"(?i)\b{_KIND}\b{CALLED} ?", names)
    new = [_new_class(entry) for entry in entries(names.replace(kind[0], "") if kind else names)]
    about_others = rf"{_SORT}|notes?|multiplicit\w+|types|colou?rs?|details?|to|of|for|in|on|zu\w?"
    if not all(new) or Passage(names).has(about_others):
        return []
    meant: Any = kind["kind"].lower() if kind else "class"
    edits: list[Edit] = [AddClass(name=name, kind=meant) for name in new]
    given = _members(look, UmlClass(id=new[-1], name=new[-1], kind=meant), members)
    return [] if members and not given else edits + given


def _add_named(look: Lookup, name: str, members: str = "") -> list[Edit]:
    return _add(look, _new_class(name), members)


def _add_related(look: Lookup, name: str, words: str, members: str = "") -> list[Edit]:
    """As in "Add a class Lock that belongs to a bike"."""
    added = _add(look, name, members)
    if not added:
        return []
    after = look.after(added)
    related = _inherit_or_relate(after, f"{after.diagram.classes[-1].name} {words}")
    return added + related if related else []


def _inherit_or_relate(look: Lookup, text: str) -> list[Edit]:
    for form in (*_INHERITING, *_CONNECTING, *associations.STATEMENTS):
        if edits := form.read(look, text):
            return edits
    return []


def _inherit(look: Lookup, children: str, parent: str, members: str = "") -> list[Edit]:
    if not (base := look.one(parent, UmlClass)):
        return []
    edits: list[Edit] = []
    for entry in entries(children):
        known = look.one(entry, UmlClass)
        if not (name := known.name if known else _new_class(look.meant(entry))) or known is base:
            return []
        edits += [] if known else [AddClass(name=name)]
        realises = base.kind == "interface" and not (known and known.kind == "interface")
        kind: Any = "realization" if realises else "inheritance"
        edits.append(AddRelation(source=name, target=base.id, kind=kind))
    given = _members(look, UmlClass(id=name, name=name), members)
    return [] if members and not given else edits + given


def _add_sibling(look: Lookup, sibling: str, names: str) -> list[Edit]:
    known = look.one(sibling, UmlClass)
    lines = [line for line in look.diagram.relations if known and line.source == known.id]
    parents = {line.target for line in lines if line.kind == "inheritance"}
    found = [other.name for other in look.diagram.classes if other.id in parents]
    return _inherit(look, names, found[0]) if len(found) == 1 else []


def _generalise(look: Lookup, parent: str, children: str) -> list[Edit]:
    added = [] if look.one(parent, UmlClass) else _add(look, parent)
    name = getattr(added[0], "name", "") if added else parent
    inherited = _inherit(look.after(added), children, name)
    return added + inherited if inherited else []


def _give(look: Lookup, owner: str, members: str) -> list[Edit]:
    owners = [look.one(entry, UmlClass) for entry in entries(owner)]
    given = [_members(look, one, members) if one else [] for one in owners]
    return [edit for edits in given for edit in edits] if all(given) else []


def _give_directly(look: Lookup, both: str) -> list[Edit]:
    words = both.split()
    cuts = range(1, len(words))
    tries = (_give(look, " ".join(words[:cut]), " ".join(words[cut:])) for cut in cuts)
    return next(filter(None, tries), [])


def _members(look: Lookup, owner: UmlClass, words: str) -> list[Edit]:
    edit, are_methods = AddMembers(owner=owner.id), False
    for entry in entries(
        re.sub(r"(?<!method)(?<!field)(?<!attribute) (?:for|on file|in order to) .*", "", words)
    ):
        if Passage(entry).has(_SORT):
            are_methods = Passage(entry).has("method\\w*|operations?")
        entry = re.sub(rf"(?i)(?:\b(?:two|three) )?\b(?:{_SORT})\b(?: to\b|{CALLED}) ?", "", entry)
        entry, type_ = typed.groups() if (typed := _TYPED.fullmatch(entry.strip())) else (entry, "")
        name = new_name(entry.replace("optional ", "").strip(), 4)
        is_counted = re.match(rf"(?i)(?:{associations.QUANTITY}|to|as|at|in|on|from)\b", name)
        is_call = are_methods or name.endswith(")")
        is_class = not is_call and owner.kind != "enum" and look.one(name, UmlClass)
        if not name or is_counted or Passage(name).has("^class| class|with") or is_class:
            return []
        if owner.kind == "enum":
            edit.literals.append(_literal(name, owner))
        elif is_call:
            call = name if "(" in name else member_name(imperative(name))
            edit.methods.append(NewMethod(name=call, return_type=type_))
        elif not same_name(name, members_of(owner)):
            spelt = name if "_" in name else member_name(name)
            edit.attributes.append(NewAttribute(name=spelt, type=type_))
    return [edit]


def _literal(name: str, enum: UmlClass) -> str:
    shouts = enum.literals and all(literal.isupper() for literal in enum.literals)
    return name.upper().replace(" ", "_") if shouts else name


def _enable(look: Lookup, owner: str, deed: str) -> list[Edit]:
    return [] if look.named(deed, UmlClass) else _give(look, owner, f"method {deed}")


def _change_kind(look: Lookup, what: str, kind: str) -> list[Edit]:
    found = look.one(what, UmlClass)
    return [Change(target=found.id, field="kind", value=kind.lower())] if found else []


def _change_member(look: Lookup, what: str, **values: str) -> list[Edit]:
    [(field, value)] = values.items()
    if field == "owner":
        value = heir.id if (heir := look.one(value, UmlClass)) else ""
    return [
        ChangeMember.model_validate(
            {"owner": thing.item.id, "member": thing.member, "field": field, "value": value}
        )
        for thing in look.things(what)
        if thing.member and value
    ]


_WITH = r"(?:,? (?:with|that has|which has|having|mit) <members>)?"
_TYPE = r"(?P<type>string|int|integer|float|double|decimal|bool|boolean|date|datetime|long)"
_INHERITING = forms(
    _inherit,
    rf"{ADD} {ARTICLE}?{_SUB} (?:of|to|for|under) <parent>(?:,? (?:called|named)|[:,])"
    rf" <children>{_WITH}",
    rf"{ADD} {ARTICLE}?{_SUB}{CALLED} <children> (?:of|to|for|under|von) <parent>{_WITH}",
    rf"(?:{ADD} |make )?<children>(?:,|,? as| als|,? (?:which|that) (?:is|are)| (?:is|are|ist|sind)"
    rf"| {MODAL}be)? {ARTICLE}?{_SUB} (?:of|von) <parent>{_WITH}(?: hinzu)?",
    rf"(?:{ADD} |make |let )?<children>(?:,? (?:which|that))? {MODAL}?(?:inherit(?:s|ing)? from"
    rf"|extend(?:s|ing)?|implements?|derives? from|erbt von) <parent>{_WITH}",
    rf"<parent> {MODAL}?{_HAS} {ARTICLE}?{_SUB}{CALLED} <children>",
    r"<parent> (?:can be|is|are) either <children>",
    rf"<children> (?:is|are|ist|sind|should be) (?:an? |eine? )?(?:special )?<parent>{_WITH}",
)
_CONNECTING = forms(associations.connect, *common.CONNECT)
FORMS = (
    *associations.CHANGES,
    *forms(
        _change_kind,
        rf"(?:make|turn|mark|change) <what> (?:into |as |to )?(?:an? )?{_KIND}",
        rf"<what> (?:{MODAL}be(?:come)?|is) (?:an? )?{_KIND}{CONTRAST}",
    ),
    *forms(
        _change_member,
        r"(?:change|set) the type of <what> to (?:an? )?(?P<type>\w+)",
        rf"<what> (?:{MODAL}be|is) (?:an? |of type ){_TYPE}{CONTRAST}",
        rf"<what> {MODAL}be (?P<visibility>private|public|protected)",
        r"make <what> (?P<visibility>private|public|protected)",
        r"move <what> (?:up |down |over )?(?:to|into) <owner>",
        rf"<what> (?:belongs?|should be) (?:to|in|on) <owner>{CONTRAST}",
    ),
    *common.FORMS,
    *_INHERITING,
    *forms(
        _generalise,
        rf"<children> are (?:both|all) (?:{_SUB} of )?<parent>",
        rf"{ADD} {ARTICLE}?(?:common )?(?:super|base |parent )class{CALLED} <parent> (?:for|of)"
        rf" <children>",
        rf"<children> {MODAL}?(?:both )?(?:inherit from|(?:have|share|get) a common \w+ ?class)"
        rf" <parent>",
    ),
    *forms(
        _add_sibling,
        r"(?:besides|apart from|next to) <sibling>,? (?:there (?:is|are)|we have) <names>",
    ),
    *_CONNECTING,
    *forms(
        _add_related,
        rf"{ADD} <name>{_WITH},? (?:and )?(?P<words>(?:linked|connected|associated) .+)",
        rf"{ADD} <name>{_WITH},? (?:that|which|who) <words>",
    ),
    *forms(
        _give,
        rf"(?:{_KEEP}|{ADD} \w+ \w+) (?:whether|if) <owner> (?:is|was|has been) <members>",
        rf"<owner> {MODAL}?{_HAS} <members>",
        rf"(?:{_KEEP}|{ADD}|put) <members> (?:to|for|on|in|of|zu[mr]?|bei) <owner>(?: hinzu)?",
        rf"(?:{_KEEP}|{ADD}) (?P<members>.+) (?:to|for|on|in|of) <owner>",
        rf"(?:{_KEEP}|{ADD}) <owner>(?:'s|(?<=s)') <members>",
        rf"(?:for|on|in) <owner>,? (?:{_KEEP}|{ADD}) <members>",
        r"<members> (?:is|are) missing (?:from|in|on|for) <owner>",
        r"(?:bei|beim|in) <owner> fehl(?:t|en) <members>",
        r"<owner> soll\w* (?P<members>(?:eine?n?|die|das|den) .+) (?:haben|bekommen)",
    ),
    *forms(_give_directly, r"(?:give|gib) <both>"),
    *forms(_add_named, rf"{ADD} (?:an? )?(?:new |separate )?class{CALLED} <name>{_WITH}"),
    *forms(_add, rf"{ADD} <names>{_WITH}", r"<names> (?:is|are) missing"),
    *associations.STATEMENTS,
    *forms(_enable, rf"<owner> {MODAL}be able to <deed>"),
)
