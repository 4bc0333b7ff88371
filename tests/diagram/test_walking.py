from typing import get_args

import pytest

from diagram.core.base import Evidence, Item, Layout, Style


def sorts_in(annotation):
    yield annotation
    for field in getattr(annotation, "model_fields", {}).values():
        yield from sorts_in(field.annotation)
    for inner in get_args(annotation):
        yield from sorts_in(inner)


@pytest.mark.parametrize("skipped", [Evidence, Layout, Style])
def test_the_parts_that_a_search_for_items_skips_hold_none(skipped):
    assert not [s for s in sorts_in(skipped) if isinstance(s, type) and issubclass(s, Item)]
