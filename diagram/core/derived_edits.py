"""The plain edits of a diagram type, derived from its model so that no field is stated twice."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args, get_origin

from pydantic import Field, create_model
from pydantic.alias_generators import to_snake
from pydantic.fields import FieldInfo

from diagram.core.base import Item, Link
from diagram.core.editor import Editor
from diagram.core.edits import LIST_FIELDS, Change, Edit
from diagram.core.naming import bare_guard


class Add(Edit):
    sort: ClassVar[type[Item]]

    if TYPE_CHECKING:
        # Its fields exist only at run time.
        def __init__(self, **fields: Any) -> None: ...

        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...

    def apply(self, editor: Editor[Any]) -> None:
        fields = self.model_dump(exclude={"op"})
        if "guard" in fields:
            fields["guard"] = bare_guard(fields["guard"])
        item, lists = self.sort(**fields), type(editor.diagram).model_fields
        home = next(name for name in lists if get_args(lists[name].annotation) == (self.sort,))
        if isinstance(item, Link):
            editor.connect(item, getattr(editor.diagram, home))
        else:
            editor.add(item, getattr(editor.diagram, home))


def adding(sort: type[Item], only: Sequence[str] = ()) -> type[Add]:
    """`adding(UseCase)` is the edit `add_use_case`. A model reads the sort's descriptions."""
    op = f"add_{to_snake(sort.__name__)}"
    fields: dict[str, Any] = {"op": (Literal[op], op)}
    fields |= {name: _as_asked(name, sort.model_fields[name]) for name in only or _own(sort)}
    edit = create_model(f"Add{sort.__name__}", __base__=Add, __doc__=sort.__doc__, **fields)
    edit.sort = sort
    return edit


def changing(about: str, *sorts: type[Item], base: type[Change] = Change) -> type[Change]:
    """`change`, for the fields of these sorts that text can express. Names are for `rename`."""
    names = dict.fromkeys(
        name
        for sort in sorts
        for name in _own(sort)
        if name != "name" and (name in LIST_FIELDS or not _is_list(sort.model_fields[name]))
    )
    field: Any = Literal[tuple(names)]
    return create_model("Change", __base__=base, __doc__=about, field=(field, ...))


def _own(sort: type[Item]) -> list[str]:
    return [name for name in sort.model_fields if name not in Item.model_fields]


def _is_list(field: FieldInfo) -> bool:
    return get_origin(field.annotation) is list


def _as_asked(name: str, field: FieldInfo) -> tuple[Any, Any]:
    if name == "name" and not field.is_required():
        # Only an imported element may have none: an edit's needs a handle.
        return str, Field(min_length=1, description=field.description)
    if field.default is None:
        return str, Field("", description=field.description)
    return field.annotation, Field(field.default, description=field.description)
