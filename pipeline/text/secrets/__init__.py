"""Finding passwords, tokens and keys in what people send, so that no store or model gets them.

The shapes of tokens and the words that name a secret are those of detect-secrets. Its own rule for
`name = value` takes `password: String` for a secret, so that one is ours.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from diagram.core.naming import listed
from diagram.core.notice import Notice
from pipeline.text.secrets.assignments import by_name
from pipeline.text.secrets.shapes import by_shape
from pipeline.text.secrets.values import MASK

_KEY_FILE = re.compile(
    r"\.env(?:[.-].+)?|\.(?:envrc|netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)"
    r"|.+\.(?:env|tfvars|tfstate(?:\.backup)?|ppk|pem|key|p8|p12|pfx|jks|keystore|kdbx)|kubeconfig"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:[-_]\w+)?|env\.(?:prod|production|staging|dev|local)"
    r"|(?:.+[-_.])?(?:secrets?|credentials)(?:\..+)?\.(?:json|ya?ml|toml|ini|properties|csv)"
    r"|client_secret.*\.json|secrets?|credentials",
    re.IGNORECASE,
)
# What a second download or an editor adds to a name.
_COPY = re.compile(r" \(\d+\)|(?<=\.env)\.txt$")
_KEY_CONTENT = re.compile(rb"\W*BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File")
_SETTINGS_FILE = re.compile(
    r"(?i)\.(?:properties|ya?ml|ini|toml|cfg|cnf|conf|config|sh|service)$|dockerfile"
    r"|(?:config|settings)[\w.]*\.json$"
)
_PASTED_SETTINGS = re.compile(r"(?m)^(?:services:\n +[\w-]+:$|apiVersion: |spring(?::$|\.\w+\.))")
# Lines up to the next one of prose.
_SETTING_LINES = re.compile(r"(?m)^(?:(?:[ \t#-]|[\w.\[\]-]++ ?[:=]).*\n?|\n)++")


@dataclass(frozen=True)
class Masked:
    text: str
    # What each secret was called, or how it began.
    found: tuple[str, ...]


def is_key_file(name: str, content: bytes = b"") -> bool:
    """Whether it is there to hold secrets, so that nothing of it is read."""
    original = _COPY.sub("", name.rpartition("/")[2])
    return bool(_KEY_FILE.fullmatch(original) or _KEY_CONTENT.match(content[:200]))


def mask(text: str, file: str = "", *, is_program: bool = False) -> Masked:
    """In a `file` of settings, any word can be a password. Elsewhere it may be a type."""
    named = by_name(text, are_settings=bool(_SETTINGS_FILE.search(file)) and not is_program)
    spans = [
        *by_shape(text),
        *(s for s in named if not (is_program and _is_expression(text, *s[:2]))),
    ]
    for block in _SETTING_LINES.finditer(text):
        if _PASTED_SETTINGS.search(block[0]):
            offset, inside = block.start(), by_name(block[0], are_settings=True)
            spans += [(offset + start, offset + end, name) for start, end, name in inside]
    pieces, found, position = [], [], 0
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= position:
            # Lines keep their numbers.
            pieces += [text[position:start], MASK, "\n" * text.count("\n", start, end)]
            found.append(label)
        position = max(position, end)
    return Masked("".join(pieces) + text[position:], tuple(dict.fromkeys(found)))


def _is_expression(text: str, start: int, end: int) -> bool:
    """Outside of quotes and comments, brackets and dots are the program's, and no password's."""
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    is_spaced = before.endswith(" ") and not re.search(r"""["'`#]|//|/\*|^\s*\*""", before)
    return is_spaced and bool(re.match(r"[(\[{]|[A-Za-z_]\w*+[.(\[<?!]", text[start:end]))


def masked_in_file(name: str, found: Iterable[str]) -> Notice:
    return Notice("I masked the secrets in {name}: {what}.", name=name, what=_listed(found))


def masked_in_message(found: Iterable[str]) -> Notice:
    return Notice(
        "I masked what looks like a secret, and neither keep it nor pass it on: {what}.",
        what=_listed(found),
    )


def _listed(found: Iterable[str]) -> str | Notice:
    return listed(list(dict.fromkeys(found)))
