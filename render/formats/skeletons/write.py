"""From a diagram to the text of its skeleton."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from diagram.core.linking import link
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.types.classes.model import ClassDiagram
from diagram.types.er import ErDiagram
from render.formats.skeletons.model import Skeleton, skeleton_of
from render.formats.skeletons.programs import LANGUAGES, fit
from render.formats.skeletons.tables import tables_of_classes, tables_of_entities
from render.formats.textual.writer import Written

_MOST_NAMED = 8


def write_skeleton(diagram: ClassDiagram | ErDiagram, format_: str) -> Written:
    """The diagram's text gets in only as names, so there are no comments to break out of."""
    diagram, template = link(diagram), _templates().get_template(f"{format_}.jinja")
    if format_ == "sql" and isinstance(diagram, ErDiagram):
        skeleton = Skeleton()
        text = template.render(tables=tables_of_entities(diagram, skeleton))
    elif format_ == "sql":
        text = template.render(tables=tables_of_classes(skeleton := skeleton_of(diagram)))
    else:
        fit(skeleton := skeleton_of(diagram), LANGUAGES[format_])
        text = template.render(types=skeleton.types, plain=LANGUAGES[format_].type_names)
    losses = (
        _loss(format_, what, [*filter(None, where)])
        for what, where in skeleton.losses.items()
        if where
    )
    return Written(text.strip() + "\n", tuple(losses))


def _loss(format_: str, what: Notice, where: list[str]) -> Notice:
    if not where:
        return Notice("The {format} file does not keep {what}.", format=format_, what=what)
    shown = listed([*where[:_MOST_NAMED], *["…"] * bool(where[_MOST_NAMED:])])
    return Notice(
        "The {format} file does not keep {what}: {where}.", format=format_, what=what, where=shown
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("render.formats.skeletons", ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["quoted"] = lambda text, sign='"': (
        sign + text.replace(sign, sign * 2).replace("\0", "") + sign
    )
    return templates
