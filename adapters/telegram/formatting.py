"""The marks that clients take out of pasted code, having read them as formatting."""

import re

from telegram import MessageEntity

_MARKS: dict[str, str] = {
    MessageEntity.BOLD: "**",
    MessageEntity.ITALIC: "__",
    MessageEntity.STRIKETHROUGH: "~~",
    MessageEntity.SPOILER: "||",
}
_BRACKETS = re.compile(r"[(){}\[\]]")
# Around the place of a name such as __init__: a member, a call, an assignment or a string.
_AS_NAME = re.compile(r"""\w\.\0|\0(?:[(\[]|\.\w| *=)|(?:==|in) ["']?\0["']""")


def eaten_mark(kind: str, before: str, covered: str, after: str) -> str:
    """What stood on both sides of `covered`, or nothing where it was meant as emphasis.

    Emphasis must stay without marks, or a bold "ok" or class name would not be understood.
    """
    if kind not in _MARKS:
        return ""
    mark = _MARKS[kind]
    splits_word = re.fullmatch(r"\w\w", before[-1:] + covered[:1]) or re.fullmatch(
        r"\w\w", covered[-1:] + after[:1]
    )
    is_name = covered.isidentifier() and _AS_NAME.search(f"{before[-5:]}\0{after[:5]}")
    is_code = (
        kind == MessageEntity.SPOILER
        or (kind == MessageEntity.ITALIC and is_name)
        or splits_word
        or _splits_brackets(covered)
        or mark[0] in (covered[:1], after[:1])
    )
    return mark if is_code else ""


def _splits_brackets(text: str) -> bool:
    depth = 0
    for bracket in _BRACKETS.findall(text):
        depth += 1 if bracket in "({[" else -1
        if depth < 0:
            return True
    return depth > 0
