"""Telling a password from a type, a reference or a word."""

import re

# A plain word, because it has to be valid in every diagram language.
MASK = "REDACTED"

# The start and end of a secret, and what to call it.
Found = tuple[int, int, str]

# Placeholders, types, and words that say something about a password.
_NO_SECRET = re.compile(
    rf"{MASK}|[$%*{{(\[!&?]\W*|\$[{{(].*|\$[A-Z_]+|\{{\{{.*|%\w+%|%\(.*|#\{{.*|&lt;.*|\*+|\.+|"
    r"(?:str|string|(?:ci)?text|n?(?:var)?char|bytes?|binary|blob|u?int|integer|long|number|bool|"
    r"boolean|uuid|guid|object|any|hash|hashed|encrypted|required|optional|true|false|yes|no|null|"
    r"none|nil|undefined|base|[bs]crypt|argon2i?d?|pbkdf|sha|md5|oauth|jwt)\d*(?:[(\[?!].*)?",
    re.IGNORECASE,
)
_TYPE_NAME = re.compile(r"(?:[A-Z]++[a-z]*+\d*+){2,}(?<!\d)|[A-Z]{2,}-?\d{1,3}")
# An address, a path, a call, a multiplicity, a measure such as "30-minute", and a date.
_NOTATION = re.compile(
    r"\w+://.*|/(?!(?:.*?[a-z][A-Z]){2}).*"
    r"|[\w.]+[(\[].*|\d*\.\.[\d*n]+|\d+-[^\W\d]+|\d{4}-\d\d-\d\d.*|\*[A-Z][a-z]+"
)
_SYMBOL = re.compile(r"[\d@#$%^*+=]|[!?&](?!lt;|gt;)\S|!$")


def is_no_secret(value: str) -> bool:
    return not value or bool(_NO_SECRET.fullmatch(value))


def is_type_name(value: str) -> bool:
    return bool(_TYPE_NAME.fullmatch(value))


def looks_like_password(value: str) -> bool:
    """Letters with a digit or a symbol, in no form that a diagram or code would explain."""
    is_mixed = _SYMBOL.search(value) and re.search(r"[^\W\d]", value)
    return len(value) >= 6 and bool(is_mixed) and not _is_explained(value)


def looks_generated(value: str) -> bool:
    """Enough to go by where the name is as common as `key`."""
    kinds = sum(bool(re.search(kind, value)) for kind in (r"\d", "[a-z]", "[A-Z]"))
    is_dense = (kinds == 3 and len(value) >= 10) or re.search(r"(?=[a-f]*\d)[\da-f]{20}", value)
    return bool(is_dense) and " " not in value and not _is_explained(value)


def _is_explained(value: str) -> bool:
    # A random string can alternate its cases as a type's name does, but not in whole words.
    is_type = is_type_name(value) and not re.search(r"\d(?:[a-z]|[A-Z][a-z]?(?![a-z]))", value)
    return is_type or bool(_NOTATION.fullmatch(value))
