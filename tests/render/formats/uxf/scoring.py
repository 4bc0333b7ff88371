"""Compares what was read with the relations that a picture shows."""

import re
from collections import Counter

from diagram.core.base import Link
from diagram.types.sequence.model import Message

_SYMBOLS = {"decision": "diamond", "merge": "diamond", "fork": "bar", "join": "bar"}
_UNDIRECTED = ("association", "both")


def _name(element):
    kind = getattr(element, "kind", "")
    if kind in ("initial", "final", *_SYMBOLS):
        return _SYMBOLS.get(kind, kind)
    return "".join(element.name.split())


def _find(diagram, end):
    pattern, _, number = end.partition("#")
    wanted = re.compile(".*".join(map(re.escape, pattern.split("…"))))
    places = {pin.element: (pin.y, pin.x) for pin in diagram.layout.pinned}
    ids = [element.id for element in diagram.elements() if wanted.fullmatch(_name(element))]
    ids.sort(key=lambda id_: places.get(id_, ()))
    if number:
        return ids[int(number) - 1] if len(ids) >= int(number) else end
    return ids[0] if len(ids) == 1 else end


def _kind(link):
    kind = getattr(link, "kind", "flow")
    if kind != "association":
        return kind
    arrows = getattr(link, "navigable", "target" if getattr(link, "directed", False) else "none")
    return {"none": kind, "target": "directed"}.get(arrows, arrows)


def _key(source, kind, target):
    return (kind, *(sorted((source, target)) if kind in _UNDIRECTED else (source, target)))


def compare(diagram, labels):
    """The labelled lines that were not found, and how many relations no label has."""
    links = [item for item in diagram.items() if isinstance(item, Link | Message)]
    found = Counter(_key(link.source, _kind(link), link.target) for link in links)
    missed = []
    for line in labels.strip().splitlines():
        source, kind, target = map(str.strip, line.split("|"))
        key = _key(_find(diagram, source), kind, _find(diagram, target))
        if found[key]:
            found[key] -= 1
        else:
            missed.append(line.strip())
    return missed, found.total()
