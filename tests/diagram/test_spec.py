from dataclasses import replace
from typing import Literal

import pytest

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef
from diagram.types import DRAFTED, SPECS
from pipeline.llm.prompting import bundled_prompt


class Loose(Element):
    owner: OptionalRef = None


class Wire(Link):
    pass


@pytest.mark.parametrize(("sort", "field"), [(Loose, "Loose.owner"), (Wire, "Wire.source")])
def test_a_reference_that_does_not_say_what_it_names_fails_at_import(sort, field):
    class Board(BaseDiagram):
        type: Literal["board"] = "board"
        things: list[sort] = []

    with pytest.raises(TypeError, match=field):
        replace(SPECS["source"], model=Board)


@pytest.mark.parametrize("name", DRAFTED)
def test_a_type_has_its_prompts_and_offers_types_that_exist(name):
    assert bundled_prompt(f"{name}-analyst") and bundled_prompt(f"{name}-architect")
    assert f"- `{name}`:" in bundled_prompt("intent")
    assert set(DRAFTED[name].kin) <= DRAFTED.keys() - {name}
