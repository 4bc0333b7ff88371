"""The CSS cascade, worked out once, so that no style sheet has to stay in the picture."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

Style = dict[str, str]
# Name, value, and whether it is important.
_Declaration = tuple[str, str, bool]

COLOURS = frozenset({"fill", "stroke", "stop-color", "flood-color"})
# What stays on a shape, as attributes.
PAINT = COLOURS | set(
    """fill-opacity fill-rule stroke-width stroke-opacity stroke-dasharray stroke-dashoffset
    stroke-linecap stroke-linejoin stroke-miterlimit opacity stop-opacity flood-opacity display
    visibility marker-start marker-mid marker-end clip-path clip-rule mask filter overflow rx ry
    shape-rendering paint-order""".split()  # noqa: SIM905
)
# What the lettering needs. A child inherits these.
LETTERING = frozenset(
    """color font-family font-size font-weight font-style text-anchor dominant-baseline
    alignment-baseline baseline-shift text-decoration white-space text-align line-height
    writing-mode""".split()  # noqa: SIM905
)
_KNOWN = PAINT | LETTERING | {"background-color", "background", "font", "transform"}
_INHERITED = LETTERING | {"fill", "fill-opacity", "visibility"}
_UNITS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)([a-z%]*)")
_FONT = re.compile(r"(.*?)([\d.]+(?:px|pt|em))(?:/\S+)?\s+(.+)")
_ROOT_STYLE: Style = {"font-size": "16", "color": "#000000"}


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def length(value: str | None, em: float = 16, default: float = 0) -> float:
    """In pixels. Of a list, the first."""
    if not (found := _LENGTH.match(value or "")):
        return default
    relative = {"em": em, "ex": em / 2, "%": em / 100, "rem": 16}
    return float(found[1]) * (relative.get(found[2]) or _UNITS.get(found[2], 1))


@lru_cache(maxsize=1 << 10)
def colour(value: str) -> str | None:
    """In a spelling that every reader of SVG knows. None if it is no plain colour."""
    parsed = parse_color(value)
    if parsed is None or isinstance(parsed, str):
        return None
    try:
        parts = parsed.to("srgb").coordinates
        red, green, blue = (min(max(round((part or 0) * 255), 0), 255) for part in parts)
    except (NotImplementedError, OverflowError, ValueError):
        return None
    if parsed.alpha < 1:
        return f"rgba({red},{green},{blue},{parsed.alpha:.3g})" if parsed.alpha else "none"
    return f"#{red:02x}{green:02x}{blue:02x}"


def own_styles(root: Element) -> dict[Element, Style]:
    """What attributes, style sheets and `style` say of each element, before inheritance."""
    sheets = ("".join(node.itertext()) for node in root.iter() if local_name(node.tag) == "style")
    matcher = _matcher("\n".join(sheets))
    styles = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        style = {name: value for name, value in element.items() if name in PAINT | LETTERING}
        rules = [rule for _, _, pseudo, rule in matcher.match(wrapper) if not pseudo]
        rules.append(_inline(element.get("style", "")))
        for wanted in (False, True):
            style |= {n: v for rule in rules for n, v, important in rule if important == wanted}
        styles[element] = style
    return styles


def inherit(parent: Style | None, own: Style) -> Style:
    """The element's whole style, with `font-size` in pixels."""
    parent = parent or _ROOT_STYLE
    style = {name: value for name, value in parent.items() if name in _INHERITED}
    style |= {name: value for name, value in own.items() if value not in ("inherit", "")}
    outer = float(parent["font-size"])
    style["font-size"] = str(length(own.get("font-size"), outer, outer))
    style["color"] = colour(style["color"]) or parent["color"]
    return style


@lru_cache(maxsize=32)
def _matcher(sheet: str) -> Any:
    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (declarations := tuple(_declared(rule.content))):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue
            for selector in selectors:
                matcher.add_selector(selector, declarations)
    return matcher


@lru_cache(maxsize=1 << 10)
def _inline(text: str) -> tuple[_Declaration, ...]:
    return tuple(_declared(text))


def _declared(content: Any) -> Iterator[_Declaration]:
    for found in tinycss2.parse_declaration_list(content, True, True):
        if found.type != "declaration" or found.lower_name not in _KNOWN:
            continue
        name, value = found.lower_name, tinycss2.serialize(found.value).strip()
        if name == "font" and (parts := _FONT.fullmatch(value)):
            yield "font-weight", "bold" if "bold" in parts[1] else "normal", found.important
            yield "font-size", parts[2], found.important
            yield "font-family", parts[3], found.important
        elif value and not re.search(r"var\(|undefined|NaN", value):
            yield name.replace("background-color", "background"), value, found.important
