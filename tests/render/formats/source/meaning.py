"""A diagram without its ids and without the order of what has none, for comparing."""

import hashlib
import json

from diagram.core.base import Link
from diagram.core.linking import link, rewrite_references

ORDERED = {"participants", "steps", "lanes"}


def meaning(diagram):
    """Each id becomes a digest of its element and of what is around it, four steps far."""
    diagram = link(diagram)
    labels = {}
    for _ in range(4):
        relabelled = _relabelled(diagram, labels)
        around = {element.id: [_text(element)] for element in relabelled.elements()}
        for original, item in zip(diagram.items(), relabelled.items(), strict=True):
            if isinstance(item, Link):
                around[original.source].append("from" + _text(item))
                around[original.target].append("to" + _text(item))
        labels = {e.id: e.name + _digest(around[e.id]) for e in diagram.elements()}
    data = _without_ids(_relabelled(diagram, labels).model_dump(exclude_defaults=True))
    data["fills"] = data.pop("style", {}).get("fills", [])
    return {
        key: sorted(value, key=_json) if isinstance(value, list) and key not in ORDERED else value
        for key, value in data.items()
    } | {"type": diagram.type}


def _relabelled(diagram, labels):
    copy = diagram.model_copy(deep=True)
    rewrite_references(copy, lambda ref: labels.get(ref, ""))
    return copy


def _text(item):
    return _json(item.model_dump(exclude={"id"}))


def _json(data):
    return json.dumps(data, sort_keys=True)


def _digest(texts):
    return "#" + hashlib.sha256(repr(sorted(texts)).encode()).hexdigest()[:4]


def _without_ids(data):
    if isinstance(data, dict):
        return {key: _without_ids(value) for key, value in data.items() if key != "id"}
    return [_without_ids(value) for value in data] if isinstance(data, list) else data
