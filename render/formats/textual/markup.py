"""The HTML-like tags that both languages allow in text."""

import re

from render.formats.textual.log import Log

# In lower case only: `List<B>` is a type.
_TAG = re.compile(
    r"</?(b|i|u|s|w|em|strong|del|strike|small|big|code|plain|center|span|div|p|font|color|back"
    r"|size|sub|sup|a|img)(?:[ :=][^<>]*+)?>"
)
# As in `Maybe<a>`.
_TYPE_VARIABLE = re.compile(r"(?<=\w)<\w>(?!\w)")
_SCRIPT = re.compile(r"<(sub|sup)>([^<>]++)</\1>")


def strip_tags(text: str, log: Log) -> str:
    def script(match: re.Match[str]) -> str:
        log.styling(f"<{match[1]}>")
        sign = "_" if match[1] == "sub" else "^"
        return sign + (match[2] if match[2].isalnum() else f"({match[2]})")

    closed = set(re.findall(r"</(\w+)>", text))

    def tag(match: re.Match[str]) -> str:
        if match[1] not in closed and _TYPE_VARIABLE.match(match.string, match.start()):
            return match[0]
        (log.not_followed if match[1] in ("a", "img") else log.styling)(f"<{match[1]}>")
        return ""

    return _TAG.sub(tag, _SCRIPT.sub(script, text))


def character(code: int) -> str:
    """A lone surrogate could not be stored or sent."""
    return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)
