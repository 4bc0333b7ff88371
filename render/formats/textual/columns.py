"""A table's column, as people write it into an entity."""

import re

from diagram.types.er import Column
from render.formats.textual.members import Decode

_FLAGS = {
    "primary_key": r"PK|primary[ _]key",
    "foreign_key": r"FK\d?|foreign[ _]key",
    "unique": r"UK|UQ|unique",
    "not_null": r"NN|not[ _]null",
}
# As a word of its own, maybe among others in brackets: "[PK, NOT NULL]", "<<FK>>".
_FLAG = {
    flag: re.compile(rf"(?<![\w.])(?:{words})(?![\w.])", re.I) for flag, words in _FLAGS.items()
}
_EMPTY_BRACKETS = re.compile(
    r"<<[ ,/]*+>>|«[ ,/]*+»|(?<!\w)\[[ ,/]*+\]|(?<!\w)\([ ,/]*+\)|\{[ ,/]*+\}"
)
_REMARK = re.compile(r"<<([^<>]*+)>>|«([^«»]*+)»")
_NAME = re.compile(r"([^:]++):|([^ ,]++),?")


def read_column(text: str, decode: Decode) -> Column | None:
    """`* id : int <<PK>>`, `id int not null` and the like. A star means that it is needed."""
    needed, text = (
        text.startswith("*") and not text.startswith("**"),
        re.sub(r"^(?:\*(?!\*)|[-+#~]) ?", "", text),
    )
    text = decode(text)
    flags = {"not_null": needed}
    for flag, pattern in _FLAG.items():
        if (
            (rest := pattern.sub("", text)) != text
            and rest.strip(" :")
            and not _is_name(text, pattern)
        ):
            text, flags[flag] = rest, True
    text = _EMPTY_BRACKETS.sub("", text)
    remarks = [(first or second).strip(" ,") for first, second in _REMARK.findall(text)]
    text = " ".join(_REMARK.sub("", text).split()).strip(" ,;")
    if not (name := _NAME.match(text)):
        return None
    column = Column(name=(name[1] or name[2]).strip(), type=text[name.end() :].strip(" ,"))
    return column.model_copy(update=flags | {"comment": ", ".join(remarks)})


def _is_name(text: str, flag: re.Pattern[str]) -> bool:
    """A column may be called "pk" or "unique"."""
    first = flag.match(text)
    return bool(first and re.match(r" ?(?:key ?)?:", text[first.end() :], re.I))
