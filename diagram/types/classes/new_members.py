"""Attributes and methods as a model writes them."""

import re
from collections.abc import Callable
from typing import Any, Literal

from diagram.core.edits import Proposal
from diagram.types.classes.model import (
    Attribute,
    Method,
    Named,
    Visibility,
)
from diagram.types.classes.notation import (
    attribute_fields,
    method_fields,
)

_ASSUMED = "assumed"


class NewMember(Named, Proposal):
    pass


class NewParameter(NewMember):
    type: str = ""


class NewAttribute(NewMember):
    """The name may carry more notation: `/age`, `tags [0..*] {ordered}`, `number {id}`."""

    type: str = ""
    visibility: Literal["unspecified", Visibility] = "unspecified"
    static: bool = False

    def built(self) -> Attribute:
        attribute = Attribute.model_validate(_specified(self, attribute_fields))
        rules = re.split(r"(, ?)", attribute.constraint)
        attribute.assumed = _ASSUMED in rules
        if attribute.assumed:
            at = rules.index(_ASSUMED)
            # With the comma before it, or else after it.
            del rules[max(at - 1, 0) : max(at + 1, 2)]
        attribute.constraint = "".join(rules)
        return attribute


class NewMethod(NewMember):
    parameters: list[NewParameter] = []
    return_type: str = ""
    visibility: Literal["unspecified", Visibility] = "unspecified"
    static: bool = False
    abstract: bool = False

    def built(self) -> Method:
        return Method.model_validate(_specified(self, method_fields))


def _specified(member: NewMember, read: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """A model may write a whole signature as the name. What it gives in own fields wins."""
    flag, _, rest = re.sub(r"^([-+#~]) ?(static |abstract )", r"\2\1", member.name).partition(" ")
    is_flag = rest and flag in ("static", "abstract") and flag in type(member).model_fields
    in_name = read(rest) | {flag: True} if is_flag else read(member.name)
    return in_name | member.model_dump(exclude_defaults=True, exclude={"name"})
