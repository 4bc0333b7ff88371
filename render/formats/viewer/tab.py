"""A drawn diagram as a tab: its picture, and where each element and line is in it."""

from collections.abc import Iterator

from diagram.core.base import Item, View
from diagram.core.naming import names_in
from diagram.summary import describe
from diagram.types import Diagram
from diagram.types.classes.model import UmlClass
from diagram.types.classes.notation import attribute_text, method_text
from diagram.types.er import Entity, column_text
from render.formats.svg import write_svg
from render.formats.viewer.page import Tab, picture_tab
from render.picture.primitives import Picture
from render.scene import Scene
from render.sequence_scene import SequenceScene


def tab_of(
    diagram: Diagram, scene: Scene | SequenceScene, picture: Picture, *, with_quotes: bool
) -> Tab:
    boxes = {shape.id: shape.box for shape in scene.shapes}
    if isinstance(scene, SequenceScene):
        boxes |= {lifeline.id: lifeline.head.box for lifeline in scene.lifelines}
        connectors = [arrow.connector for arrow in scene.arrows]
    else:
        connectors = [*scene.connectors]
    items, names = {item.id: item for item in diagram.items()}, names_in(diagram)

    def told(id_: str) -> Tab:
        # The further lines of a note or an association have ids of the form "<its id>/<part>".
        item = items.get(id_) or items.get(id_.rpartition("/")[0])
        quotes = [[e.quote, e.source] for e in item.evidence] if item and with_quotes else []
        return {"text": str(describe(diagram, item, names)) if item else "", "quotes": quotes}

    parts = [
        told(id_)
        | {"id": id_, "box": [*map(round, box)], "members": [*filter(None, _members(items[id_]))]}
        | ({"text": names[id_]} if isinstance(items[id_], UmlClass | Entity) else {})
        for id_, box in boxes.items()
        if id_ in items
    ]
    lines = [
        told(line.id)
        | {"ends": [line.source, line.target], "points": [[*map(round, p)] for p in line.points]}
        for line in connectors
    ]
    svg = write_svg(picture).decode()
    tab = picture_tab(svg, picture.width, picture.height, is_dark=diagram.style.dark)
    return tab | {"title": diagram.title, "parts": parts, "lines": lines}


def _members(item: Item) -> Iterator[str]:
    """All of them, whatever the view hides."""
    if isinstance(item, UmlClass):
        yield from item.literals
        yield from (attribute_text(each, View()) for each in item.attributes)
        yield from (method_text(each, View()) for each in item.methods)
    elif isinstance(item, Entity):
        yield from map(column_text, item.attributes)
    else:
        yield from (getattr(item, field, "") for field in ("description", "precondition"))
        for field in ("slots", "activities", "main_flow", "alternative_flows"):
            yield from getattr(item, field, ())
