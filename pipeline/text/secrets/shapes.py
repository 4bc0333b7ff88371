"""Secrets that their shape or their place gives away, whatever they are called."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from pipeline.text.secrets.values import Found, is_no_secret

_BREAK = r"(?:\s|\\[rn]){1,20}+"
_PRIVATE_KEY = re.compile(
    # Pasted, a key may have lost its line breaks, or one end to another message.
    r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rf"((?:{_BREAK}[\w-]{{1,20}}: [\w,-]++)*+(?:{_BREAK}|(?=[\w+/]{{20}}))[A-Za-z0-9+/=]{{20,}}+"
    rf"(?:{_BREAK}[A-Za-z0-9+/=]++(?! [a-z]{{1,12}}\b))*+(?:{_BREAK}(?=-----END))?)"
    r"|\A([A-Za-z0-9+/=\s]{20,}+)(?=-----END [A-Z ]*PRIVATE KEY)"
)
# Between both its ends, whatever quotes, comments or joins its lines.
_FRAMED_KEY = re.compile(
    r"(?s)PRIVATE KEY(?: BLOCK)?-----((?:(?!PRIVATE KEY|-----END).)*+)-----END"
)
_PLACES = {
    "URL password": re.compile(
        r"://[^\s/:@]{0,100}+:(?P<value>[^\s/@]{1,200}+(?:@[^\s/@]{1,200}+(?=@))*+)@"
    ),
    "DSN password": re.compile(
        r"(?:thin:\w{1,60}+/|\w:(?=[^\s:@]{1,200}+@tcp\())(?P<value>[^\s:@]{1,200}+)@"
    ),
    "Authorization": re.compile(
        r"(?:\bBearer|uthorization\W{1,5}Basic) (?P<value>(?=[\w+/.~-]*[\d=])[\w+/.~=-]{12,}+)"
    ),
    "command's password": re.compile(
        r"\b(?:(?:mysql|mariadb)\w{0,9} (?:.{0,80}? )?-p|curl (?:.{0,80}? )?-u [\w.@-]{1,80}+:)"
        r"""(?P<value>[^\s"']{1,200}+)"""
    ),
    "IDENTIFIED BY": re.compile(
        r"(?i)\b(?:(?:create|alter) user|grant)\b[^;]{1,300}?\bidentified by "
        r"""(?!password\b|values\b)['"]?(?P<value>(?<=')[^'\n]+|[^\s;'"]+)"""
    ),
}
_KUBERNETES_DATA = re.compile(r"^(?:data|stringData):[ \t]*+\n(?:[ \t#].*\n?|\n)++", re.MULTILINE)
_ENTRY = re.compile(r"^( ++)(?P<name>[\w.-]++): *+(?P<value>.*(?:\n\1 .*)*+)", re.MULTILINE)
_YAML_DOCUMENT = re.compile(r"(?m)^(?:(?!---).+\n?|\n)++")
_LONG_WORD = re.compile(r"[\w+/=.:-]{20,4096}")
# Modules of detect-secrets whose patterns need nothing but the token to go by.
_DETECTORS = (
    *("discord", "github_token", "jwt", "mailchimp", "sendgrid", "slack"),
    *("square_oauth", "stripe", "twilio"),
)
# It lacks those of model providers, messengers and some code hosts.
_FURTHER_TOKENS = re.compile(
    r"(?<![^\W_])(?:(?:sk-|[rs]k_(?:live|test)_|xapp-|glpat-|github_pat_|hf_|npm_|pypi-|AIzaSy)"
    r"(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16}\b|(?:bot)?\d{8,12}:AA[\w-]{30,})"
)


def by_shape(text: str) -> Iterator[Found]:
    if "PRIVATE KEY" in text:
        for key in _PRIVATE_KEY.finditer(text):
            yield *key.span(key.lastindex or 0), "PRIVATE KEY"
        for key in _FRAMED_KEY.finditer(text):
            if re.search(r"[A-Za-z0-9+/]{40}", key[1]):
                yield *key.span(1), "PRIVATE KEY"
    if "kind: Secret" in text:
        yield from _in_kubernetes_secrets(text)
    for label, pattern in _PLACES.items():
        for found in pattern.finditer(text):
            if not (is_no_secret(found["value"]) or re.fullmatch("<.*|[A-Z_]+", found["value"])):
                yield *found.span("value"), label
    for word in _LONG_WORD.finditer(text):
        for pattern in _token_patterns():
            for found in pattern.finditer(text, *word.span()):
                yield *found.span(), f"{found[0][:4]}…"


def _in_kubernetes_secrets(text: str) -> Iterator[Found]:
    for document in _YAML_DOCUMENT.finditer(text):
        if re.search(r"(?m)^kind: Secret\b", document[0]):
            for data in _KUBERNETES_DATA.finditer(text, *document.span()):
                for entry in _ENTRY.finditer(text, *data.span()):
                    if not is_no_secret(entry["value"]):
                        yield *entry.span("value"), entry["name"]


@cache
def _token_patterns() -> list[re.Pattern[str]]:
    modules = (import_module(f"detect_secrets.plugins.{name}") for name in _DETECTORS)
    classes = (cls for module in modules for cls in vars(module).values() if isinstance(cls, type))
    lists = (vars(cls).get("denylist") for cls in classes)
    found = [p for patterns in lists if isinstance(patterns, list | tuple) for p in patterns]
    return [*found, _FURTHER_TOKENS]
