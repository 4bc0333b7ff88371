"""The viewer, used in Chromium by mouse, keyboard and touch."""

import html
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selenium.webdriver import ActionChains, Keys

from diagram.core.base import Evidence
from diagram.core.linking import link
from diagram.types import DRAFTED
from diagram.types.classes.model import Attribute
from render.api import render
from render.engines.svg.cleaning import clean
from render.engines.svg.files import write_files
from render.formats.viewer.page import tabs_in, write_page
from render.options import RenderOptions
from tests.console import chromium
from tests.diagram.helpers import sample
from tests.render.layout.models import seeded_classes

HOSTILE = '</script><img src="http://127.0.0.1:9/x" onerror="document.title=1"><!--'
QUOTE = "Only the requirements say this."


def page_of(diagram, format_="html"):
    return render(diagram, RenderOptions((format_,))).files[format_]


@pytest.mark.parametrize("type_", DRAFTED)
def test_every_type_has_its_elements_where_they_are_drawn(type_):
    diagram = sample(type_)
    diagram.elements()[-1].evidence = [Evidence(quote=QUOTE)]
    (tab,) = tabs_in(page := page_of(diagram))
    width, height = tab["size"]
    assert len(tab["parts"]) > 1 and QUOTE.encode() not in page
    for x, y, w, h in (part["box"] for part in tab["parts"]):
        assert 0 <= x <= x + w <= width + 1 and 0 <= y <= y + h <= height + 1
    assert {end for line in tab["lines"] for end in line["ends"]} & {p["id"] for p in tab["parts"]}


@given(st.text() | st.just(HOSTILE))
def test_any_text_comes_back_and_ends_no_script(text):
    page = write_page([{"title": text}], {"Search": text})
    assert tabs_in(page) == [{"title": text}]
    assert (page.count(b"</script"), page.count(b"<!--")) == (2, 0)


@pytest.fixture(scope="module")
def viewer(tmp_path_factory):
    folder, diagram = tmp_path_factory.mktemp("viewer"), link(seeded_classes(100, 1))
    wanted = next(c for c in diagram.classes if c.id == diagram.relations[0].source)
    wanted.name, wanted.evidence = "Zürich", [Evidence(quote=QUOTE)]
    wanted.attributes = [Attribute(name="needle", type="Date"), Attribute(name=HOSTILE)]
    diagram.title = HOSTILE
    tabs = tabs_in(page_of(diagram, "quotes.html")) + tabs_in(page_of(sample("sequence")))
    (folder / "page.html").write_bytes(write_page(tabs, {}))
    lines = sum(wanted.id in (line.source, line.target) for line in diagram.relations)
    with chromium(folder) as browser:
        yield Viewer(browser, (folder / "page.html").as_uri(), lines)


class Viewer:
    def __init__(self, browser, address, lines):
        self.browser, self.address, self.lines, self.run = browser, address, lines, browser.run

    def open(self, width, height, *, is_phone):
        size = {"width": width, "height": height, "deviceScaleFactor": 1 + is_phone}
        self.tell("Emulation.setDeviceMetricsOverride", **size, mobile=is_phone)
        self.tell("Emulation.setTouchEmulationEnabled", enabled=is_phone)
        self.browser.requests()
        self.browser.driver.get(self.address)

    def tell(self, command, **arguments):
        self.browser.driver.execute_cdp_cmd(command, arguments)

    def keys(self, *keys):
        ActionChains(self.browser.driver).send_keys(*keys).perform()

    def touch(self, *steps):
        for number, points in enumerate(steps):
            fingers = [{"x": x, "y": y, "id": id_} for id_, (x, y) in enumerate(points)]
            self.tell(
                "Input.dispatchTouchEvent",
                type="touchMove" if number else "touchStart",
                touchPoints=fingers,
            )
        self.tell("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def mouse(self, type_, x, y, **more):
        self.tell("Input.dispatchMouseEvent", type=type_, x=x, y=y, **more)

    def box(self, selector):
        return self.run(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")

    def middle_of_marked(self):
        box = self.box("#marks rect")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def marked_lines(self):
        return self.run("document.querySelectorAll('#marks polyline').length")

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.driver.save_screenshot(Path(folder, f"{name}.png"))

    def is_quiet(self):
        assert self.run("document.documentElement.scrollWidth <= innerWidth")
        return (self.browser.requests(), self.browser.complaints()) == ([self.address], [])


@pytest.mark.slow
def test_on_a_desktop(viewer):
    viewer.open(1280, 800, is_phone=False)
    whole, stage = viewer.box("#picture"), viewer.box("#stage")
    assert whole["width"] <= stage["width"] + 1 and whole["height"] <= stage["height"] + 1
    assert viewer.run("document.title") == HOSTILE
    viewer.photograph("desktop-whole")
    viewer.keys("/", "NEEDLE")
    viewer.browser.sees("Zürich: needle")
    viewer.keys(Keys.ENTER)
    assert HOSTILE in viewer.browser.sees(QUOTE) and viewer.marked_lines() == viewer.lines
    assert viewer.box("#picture")["width"] > 2 * whole["width"]
    viewer.photograph("desktop-selected")
    viewer.browser.press("×")
    assert not viewer.marked_lines()
    for type_ in ("mousePressed", "mouseReleased"):
        viewer.mouse(type_, 640, 425, button="left")
    assert viewer.marked_lines() == viewer.lines
    at, before = viewer.middle_of_marked(), viewer.box("#picture")
    viewer.mouse("mouseWheel", *at, deltaX=0, deltaY=-100)
    viewer.browser.until(lambda _: viewer.box("#picture")["width"] > before["width"])
    assert viewer.middle_of_marked() == pytest.approx(at, abs=2)
    viewer.keys(Keys.ARROW_RIGHT)
    assert viewer.middle_of_marked() == pytest.approx((at[0] - 80, at[1]), abs=2)
    viewer.browser.press("◐")
    assert viewer.run("getComputedStyle(document.body).backgroundColor") == "rgb(26, 26, 26)"
    viewer.photograph("desktop-dark")
    viewer.keys(Keys.ESCAPE, "0")
    assert viewer.box("#picture") == whole
    viewer.run("document.querySelector('[role=tab]').focus()")
    viewer.keys(Keys.ARROW_RIGHT)
    assert viewer.run("document.title") == sample("sequence").title
    label = next(item.label for item in sample("sequence").items() if hasattr(item, "source"))
    viewer.run("(document.getElementById('search').value = '')")
    viewer.keys("/", f": {label}", Keys.ENTER)
    assert viewer.marked_lines() == 1 and label in viewer.run(
        "document.querySelector('h2').innerText"
    )
    assert viewer.is_quiet()


@pytest.mark.slow
def test_on_a_phone(viewer):
    viewer.open(390, 780, is_phone=True)
    whole = viewer.box("#picture")
    viewer.touch([(170, 400), (220, 400)], [(145, 400), (245, 400)], [(95, 400), (295, 400)])
    viewer.browser.until(lambda _: viewer.box("#picture")["width"] > 3 * whole["width"])
    viewer.keys("/", "zurich", Keys.ENTER)
    x, y = viewer.middle_of_marked()
    viewer.touch([(x, y)], [(x + 30, y)], [(x + 60, y)])
    viewer.browser.until(lambda _: viewer.middle_of_marked() == pytest.approx((x + 60, y), abs=2))
    viewer.photograph("phone-selected")
    viewer.touch([(2, viewer.box("#stage")["y"] + 2)])
    viewer.keys(Keys.ESCAPE, "/", Keys.BACKSPACE, "h")
    viewer.touch([viewer.middle_of_marked()])
    viewer.browser.sees("needle: Date")
    assert viewer.marked_lines() == viewer.lines and viewer.is_quiet()


@pytest.mark.slow
def test_another_engines_picture_is_searched_where_its_texts_are_drawn(viewer, tmp_path):
    svg = clean(
        '<svg width="800" height="600" viewBox="0 0 400 300"><text x="20" y="30">Harbour</text>'
        '<svg x="200" y="100" width="200" height="200" viewBox="0 0 100 100">'
        '<g transform="translate(50 20) rotate(90)"><text font-size="10">Ferry</text></g></svg>'
        f'<text x="20" y="280" font-size="5">{html.escape(HOSTILE)}</text></svg>'
    )
    (page := tmp_path / "page.html").write_bytes(
        write_files(svg, RenderOptions(("html",))).files["html"]
    )
    viewer = Viewer(viewer.browser, page.as_uri(), 0)
    viewer.open(1280, 800, is_phone=False)
    viewer.keys("/", "ferr", Keys.ENTER)
    assert viewer.run("document.querySelector('h2').innerText") == "Ferry"
    x, y, w, h = viewer.run("tab.parts[1].box")
    assert (x, y, w) == pytest.approx((604, 296, 50), abs=4) and h > 1.5 * w
    viewer.keys(Keys.ESCAPE, "/", *[Keys.BACKSPACE] * 4, "bour fer")
    assert viewer.run("document.querySelectorAll('#marks rect').length") == 2
    viewer.keys(*[Keys.BACKSPACE] * 8, "onerror")
    assert HOSTILE in viewer.browser.sees("onerror") and viewer.is_quiet()
