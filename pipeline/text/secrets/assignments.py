"""Secrets that their name gives away, as in `password = hunter`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from pipeline.text.secrets.values import (
    Found,
    is_no_secret,
    is_type_name,
    looks_generated,
    looks_like_password,
)

_FURTHER_NAMES = (
    r"passwort|kennwort|passphrase|requirepass|(?<=[._-])pass(?![a-z])"
    r"|(?:secret|access|signing|encryption|master|private|api)[_.-]?key"
)
# These also name much else, so the value has to tell.
_COMMON_NAMES = r"(?:(?<![a-z])|(?-i:(?=[A-Z][a-z])))(?:pass|pw|key|auth)(?![a-z])"
# A name that ends so holds something about a secret.
_ABOUT = re.compile(r"(?i)(?:ur[li]|name|file|path|ref|type|header|endpoint|format|algorithm)$")
_VALUE = (
    r"""(?:(?:[bru@]|""|'')?(?P<quote>\\?["'`“„])"""
    r"""(?P<quoted>(?:(?!(?P=quote))(?:[^“”\\\n]|\\.)){1,4000}+)(?:(?P=quote)|[“”])"""
    r"""|(?P<bare>[^\s"'`<]{1,2000}+))"""
)
_BETWEEN = (
    # `name: type = value`, with Markdown's emphasis or a YAML block.
    r"""(?:(?:\[\d*\]|[\\"'`\]*]{0,2})(?:(?:: ?| )[\w.\[\]&?]{1,40}(?: \| None)?(?= = ))?"""
    r"""(?P<gap>[ \t]*+)(?P<sign>:=|=>|=(?!=)|:(?!:))(?:\*\*? )?[ \t\xa0]*+"""
    r"""(?P<below>(?P<block>[|>][-+]?)?\n[ \t]++)?"""
    r"""|(?P<tag>(?:["']|</name>\s{0,40}+<value)?>\s{0,40}+(?:<!\[CDATA\[)?)"""
    r"""|(?P<pair>["']?,?\s{0,40}+["']?(?<!\w)value["']? ?[:=] ?)"""
    r"""|(?P<call>(?:\(|["'], ?| \|\| )(?=["']))|(?P<space>[ \t]++))"""
)
_VARIABLE = re.compile(r"[A-Z\d]+(?:_[A-Z\d]+)+|[\w-]+(?:\.[\w-]+){2,}")
_ARROW_BEFORE = re.compile(r"(?:--|->|(?<!\.)\.\.(?!\.)|<-)[^:]*$")


@dataclass(frozen=True)
class _Assignment:
    parts: re.Match[str]
    name: str
    # Its start, which is enough to judge it by.
    value: str
    # What stands before the name, and after the value, on their lines.
    lead: str
    rest: str

    @property
    def is_named(self) -> bool:
        return bool(re.search(rf"(?:{_names()})\d?$", self.name, re.IGNORECASE))

    @property
    def is_tight(self) -> bool:
        return f"{self.parts['name']}={self.parts['bare']}" == self.parts[0]

    @property
    def is_variable(self) -> bool:
        """As a shell sets one, where any sign can be part of the value."""
        return self.is_tight and bool(_VARIABLE.fullmatch(self.name))

    @property
    def begins_line(self) -> bool:
        return not self.lead.strip(" \t-")


def by_name(text: str, are_settings: bool) -> Iterator[Found]:
    position = 0
    while parts := _pattern().search(text, position):
        before = text[max(0, parts.start() - 80) : parts.start()].rpartition("\n")[2]
        prefix = re.search(r"[\w.-]*$", before)
        assert prefix is not None
        name, lead = prefix[0] + parts["name"], before[: prefix.start()]
        value = parts["quoted"] or _unpunctuated(parts["bare"], lead, are_settings)
        start = parts.start("quoted" if parts["quote"] else "bare")
        end = start + len(value)
        rest = text[end : end + 200].partition("\n")[0]
        found = _Assignment(parts, name, value[:100], lead, rest)
        # A value that is no secret may hold the next name.
        position = parts.end("name")
        if not is_no_secret(found.value) and _is_secret(found, are_settings):
            position = _whole_value_end(found, end, are_settings)
            yield start, position, name.strip("-")


def _is_secret(found: _Assignment, are_settings: bool) -> bool:
    parts, name, value = found.parts, found.name, found.value
    if parts["space"] or parts["call"]:
        return found.is_named and _is_argument(found)
    if parts["tag"]:
        is_element = found.lead.endswith(("<", 'name="', 'key="', "<name>"))
        # In `List<Token> tokens`, the brackets are a type's.
        is_element &= (
            parts["tag"][0] != ">" or not re.search(r"\w<$", found.lead) or "</" in found.rest
        )
        return found.is_named and is_element and found.rest[:2] in ("</", "]]", "")
    if parts["below"] and not (parts["block"] or parts["quote"]):
        is_scalar = not (found.rest.strip() or value.endswith(":") or value[0] in "{[#-")
        return are_settings and found.is_named and is_scalar
    # A description in a file of settings is prose.
    are_settings &= not (parts["sign"] == ":" and re.search(r": \w[^,{]* $", found.lead))
    if not are_settings and _is_diagram_notation(found):
        return False
    if not found.is_named:
        return _is_secret_under_longer_name(found, are_settings)
    if parts["quote"] or parts["pair"] or parts["block"]:
        return are_settings or _is_literal(value, name)
    if value[0] in "{[#" and (parts["sign"] != "=" or not are_settings):
        return False
    return are_settings or found.is_variable or _is_setting(found) or _is_password(found)


def _whole_value_end(found: _Assignment, end: int, are_settings: bool) -> int:
    """A YAML block has several lines, and in a file of settings a password may have spaces."""
    parts = found.parts
    if parts["block"]:
        indent = parts["below"].partition("\n")[2]
        block = re.compile(rf".*(?:\n{indent}.*)*+").match(parts.string, end)
        return block.end() if block else end
    if are_settings and parts["sign"] and not parts["quote"] and found.begins_line:
        return end + len(re.sub(r"\s+#.*", "", found.rest).rstrip())
    if found.is_variable and (rest := re.match(r"""[<'][^\s"`,;]+""", found.rest)):
        return end + rest.end()
    return end


def _unpunctuated(value: str, lead: str, are_settings: bool) -> str:
    """Without what ends it in a connection string, a URL, a list or a sentence."""
    if lead.endswith((";", "?", "&")):
        value = re.split("[;&]", value)[0]
    # Only in a call or a signature is what follows a comma the next parameter.
    unclosed = re.sub(r"\([^()]*\)", "", lead)
    if not are_settings and re.search(r"\w\([^)]*$|\{[^}]*$", unclosed):
        value = re.split(r",\w+[=:]", value)[0]
    return re.sub(r"\\n.*|\]\]>$", "", value).rstrip(",;.)]}")


def _is_argument(found: _Assignment) -> bool:
    """Of a command, a call or an SQL statement."""
    name, value = found.name, found.value
    if name.startswith("--") or found.lead.strip() == "ENV" or name == "requirepass":
        return value[0] != "-"
    if found.lead.strip() == "#define":
        return bool(found.parts["quote"])
    if found.parts["call"]:
        return looks_like_password(value) and not re.fullmatch(r"[a-z\d]+(?:[_ ]\w+)+", value)
    return found.parts["quote"] == "'" and (name.isupper() or found.lead.endswith("with "))


def _is_diagram_notation(found: _Assignment) -> bool:
    """A line's label, an attribute with its visibility, or a task of a Gantt chart."""
    parts = found.parts
    if parts["sign"] != ":" or looks_generated(found.value):
        return False
    is_member = found.lead.strip() in ("+", "~") or re.match(r"-\w", found.name)
    if _ARROW_BEFORE.search(found.lead + found.name):
        return True
    is_task = parts["gap"] and parts.end("sign") == parts.start("bare")
    may_be_type = not (parts["quote"] or looks_like_password(found.value))
    return bool(is_task or (may_be_type and (parts["gap"] or is_member)))


def _is_secret_under_longer_name(found: _Assignment, are_settings: bool) -> bool:
    """Such as DB_PASSWORD_PROD, or STRIPE_KEY."""
    if _ABOUT.search(found.name):
        return False
    is_setting = are_settings or bool(_VARIABLE.fullmatch(found.name))
    if is_setting and re.search(f"{_names()}|^pass$", found.name, re.IGNORECASE):
        return looks_like_password(found.value)
    may_be_type = found.parts["sign"] == ":" and not (is_setting or found.parts["quote"])
    return looks_generated(found.value) and not (may_be_type and len(found.value) < 16)


def _is_literal(value: str, name: str) -> bool:
    """Rather than a label such as "Enter your password", or the name once more."""
    letters, own = (re.sub(r"[\W_]", "", text).lower() for text in (value, name))
    is_word = letters.isalpha() and (own.endswith("token") or letters in own)
    return not (is_word or (" " in value and not re.search(r"\d", value)))


def _is_password(found: _Assignment) -> bool:
    value = found.value
    if value.isdigit():
        return len(value) >= 4 and "pass" in found.name.lower()
    is_code = found.parts["sign"] == "=" and re.fullmatch(r"[a-z][\w.]*", value)
    is_variable = is_code and re.search(f"[_.]|{_names()}", value, re.IGNORECASE)
    return looks_like_password(value) and not is_variable


def _is_setting(found: _Assignment) -> bool:
    """Whether a plain word is a value here, as in a pasted file of settings, and no type."""
    parts, name, lead = found.parts, found.name, found.lead
    value, is_line = parts["bare"][:100].rstrip(",;}"), found.begins_line and not found.rest.strip()
    if re.search(r"[(\[.]", value) or value.lower() in name.lower().split("."):
        return False
    if _VARIABLE.fullmatch(name):
        return parts["sign"] == "=" or not is_type_name(value)
    if parts["sign"] == "=":
        is_listed = name.startswith("--") or lead.endswith((";", "?", "&"))
        return found.is_tight and (is_line or is_listed)
    is_word = re.fullmatch(r"[a-z\d-]+", value) and not lead.strip()
    return parts["sign"] == ":" and is_line and bool(is_word) and "pass" in name.lower()


@cache
def _names() -> str:
    names = "|".join((_FURTHER_NAMES, *import_module("detect_secrets.plugins.keyword").DENYLIST))
    # Its "recaptcha_.*key" would run on to the end of the line, from every start.
    return names.replace(".*", r"\w{0,20}")


@cache
def _pattern() -> re.Pattern[str]:
    name = rf"(?:{_names()})[\w.-]{{0,40}}+|{_COMMON_NAMES}"
    return re.compile(rf"(?P<name>{name}){_BETWEEN}{_VALUE}", re.IGNORECASE)
