"""What follows `render`: a type and options, then the source."""

import re
from collections.abc import Collection

from pydantic import BaseModel

from diagram.core.notice import Notice, UserError
from pipeline.foreign.renderer import check_scale
from render.engines.catalogue import language_of, type_named
from render.engines.finding import detect
from render.options import IMAGE_FORMATS

_NAMES = {"typ": "type", "thema": "theme", "maßstab": "scale"}
_OPTION = re.compile(
    r"(?:--|[—–])?(?P<name>type?|format|scale|maßstab|theme|thema|engine)(?: *+[=:] *+| ++)"
    r"(?P<value>[\w.,-]++)(?=[\s`]|$)"
    r"|(?P<format>png|svg|pdf|jpe?g)(?=[\s`,:]|$)[,:]?|(?P<scale>[\d.,]++)x(?=[\s`]|$)"
    r"|(?:this|it|please|as|with|das|bitte|als|mit)(?::|(?=\s*+(?:`|$)| [\w=]++(?:[\s`]|$)))",
    re.IGNORECASE,
)
_WORD = re.compile(r"([\w-]++):?(?=[\s`]|$)")


class RenderRequest(BaseModel):
    text: str = ""
    # Names and texts.
    files: list[tuple[str, str]] = []
    type: str | None = None
    theme: str | None = None
    engine: str | None = None
    format: str | None = None
    scale: float | None = None
    is_template: bool = False

    @property
    def options(self) -> dict[str, str | float]:
        return self.model_dump(include={"theme", "engine", "format", "scale"}, exclude_none=True)


def read_arguments(argument: str, added_types: Collection[str] = ()) -> RenderRequest:
    request, rest = RenderRequest(), argument.strip()
    while rest and not _is_source(rest):
        if option := _OPTION.match(rest):
            _set(request, option)
            rest = rest[option.end() :]
        elif (word := _WORD.match(rest)) and not request.type and _is_type(word, added_types):
            request.type, rest = word[1], rest[word.end() :]
        else:
            break
        # The first line of a drawing in characters keeps its indentation.
        rest = re.sub(r"\A(?:\s*\n|[ ,]*+)", "", rest)
        rest = rest.lstrip() if _OPTION.match(rest.lstrip()) else rest
    request.text = rest
    return request


def _is_source(text: str) -> bool:
    """As "flowchart TD" is, though its first word is also a type."""
    rest = "".join(text.split(maxsplit=1)[1:])
    stands_alone = rest[:1] in ("", "`") or _OPTION.match(rest) or (rest[0] != "{" and detect(rest))
    return bool(detect(text)) and not stands_alone


def _is_type(word: re.Match[str], added: Collection[str]) -> bool:
    following = word.string[word.end() :]
    rest = following.lstrip()
    if not rest or rest.startswith("`") or detect(rest) or _OPTION.match(rest):
        return True
    # "class Order {" is source, and "d2 a -> b" is not.
    known = type_named(word[1], added)
    return bool(known) and (following[0] == "\n" or language_of(str(known)) == known)


def _set(request: RenderRequest, option: re.Match[str]) -> None:
    name = (option["name"] or option.lastgroup or "").lower()
    name, value = _NAMES.get(name, name), (option["value"] or option[0]).lower().rstrip(",:.")
    if name == "scale":
        number = value.rstrip("x").replace(",", ".")
        request.scale = float(number) if re.fullmatch(r"\d*\.?\d+", number) else 0
        check_scale(request.scale)
    elif name == "format":
        request.format = value.replace("jpg", "jpeg")
        if request.format not in IMAGE_FORMATS:
            raise UserError(Notice("The format must be png, svg, pdf or jpeg."))
    elif name:
        setattr(request, name, value)
