"""Takes secrets out of a text before it is logged or shown."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from pydantic import SecretStr

from bot.config.settings import Settings

MASK = "[secret]"
# A shorter secret is masked only where it stands as a word.
_UNMISTAKABLE = 8
# Secrets that no setting holds: tokens of installed workspaces, and URLs that work as a key.
_SHAPES = re.compile(
    r"\b(?:xox[a-z]|xapp)[.-][\w.-]{8,}"
    r"|\bsk-[\w*-]{16,}"
    r"|(?<=bot)\d+(?::|%3[Aa])[\w-]{8,}"
    r"|(?<=hooks\.slack\.com/)[\w/-]+"
    r"|(?<=://)[^\s/]+(?=@)"
)
_IN_QUERY = re.compile(
    r"([?&][\w-]{0,40}(?:key|token|secret|password|ticket|sig|signature|code)=)[^\s&#'\"]+", re.I
)


class Mask:
    def __init__(self, settings: Settings) -> None:
        known = sorted(set(_secrets(settings)) - {""}, key=len, reverse=True)
        patterns = [
            rf"\b{s}\b" if s.isalnum() and len(s) < _UNMISTAKABLE else re.escape(s) for s in known
        ]
        self._known = re.compile("|".join(patterns) or "(?!)")

    def __call__(self, text: str) -> str:
        return _IN_QUERY.sub(rf"\1{MASK}", _SHAPES.sub(MASK, self._known.sub(MASK, text)))


def _secrets(settings: Settings) -> Iterator[str]:
    # Local servers take any word for a key, and "none" or "ollama" must stay readable elsewhere.
    key = settings.openai_api_key.get_secret_value()
    placeholder = key if key.isalpha() and len(key) < _UNMISTAKABLE else None
    # An address without a password is none either, and may be the very word that advice needs.
    url = settings.redis_url.get_secret_value()
    for secret in settings.secrets():
        if secret == placeholder or (secret == url and not re.search("[@=]", url)):
            continue
        # A setting may list several keys.
        for part in (secret.strip(), *secret.replace(",", " ").split()):
            yield from (part, quote(part, safe=""))
    for _, value in settings:
        text = value.get_secret_value() if isinstance(value, SecretStr) else value
        if isinstance(text, str) and "://" in text:
            # Up to the last @, since people do not escape the / or # in a password.
            password = text.partition("://")[2].rpartition("@")[0].partition(":")[2]
            yield from (password, unquote(password))
