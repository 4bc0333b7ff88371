"""The types beyond the first five, as Mermaid, as pictures and as draw.io files."""

import io
import re
import zipfile
from datetime import date
from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from diagram.core.notice import UserError
from diagram.diff import overlay
from diagram.io.files import load_diagram
from diagram.types import FURTHER_TYPES, MODELS
from diagram.types.gantt.model import GanttDiagram
from render.api import render
from render.engines.mermaid import Merman
from render.graph_layout import lay_out
from render.options import RenderOptions
from render.types.table import attached_formats, write_mermaid
from tests.diagram.helpers import edited, loaded, op, sample, texts
from tests.strategies import examples

SAMPLES = (*FURTHER_TYPES, "organisation")
_PIECES = [
    *"\"'`#;:<>&%*_~\\|{}[]()$@!=-+.,/ ä漢1a",
    *("end", "title ", "section ", "click ", "style ", "direction TB", "after ", "PK", "class "),
    *("%%", "-->", "<b>", "</p>", "<br>", "&amp;", "#35;", "$$x$$", "**a**", "_a_", "~T~", ":::"),
    *("fa:fa-car", "[a](b)", "www.a.de", "http://a", "2030-01-01", "::icon(a)", "1. ", "\\n"),
]
NAMES = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=5).map("".join).filter(str.strip)
_ALIKE = str.maketrans("”‘∖‹∼", '"`\\<~', "\u2060\u200b \n\xa0")


def shown(diagram):
    """All that Mermaid letters, without spaces and invisible characters."""
    root = fromstring(Merman().svg(write_mermaid(diagram).text, "mermaid", None))
    labels = (e for e in root.iter() if e.tag.endswith(("}text", "}foreignObject")))
    return "".join(text for label in labels for text in label.itertext()).translate(_ALIKE)


def every_text_being(text):
    """A diagram of each form, and how often it shows the text."""
    one, two = {"id": "one", "name": text}, {"id": "two", "name": text}
    box, link = {"id": "box", "name": text}, {"source": "one", "target": "two"}
    topics = [one, two | {"parent": "one", "role": text}]
    yield loaded("mindmap", topics=topics), 3
    yield loaded("mindmap", title=text, topics=[one, two]), 3
    yield loaded("mindmap", form="organisation", title=text, topics=topics), 4
    tasks = [one | {"section": "box", "start": "2030-01-01"}, two | {"owner": text}]
    yield loaded("gantt", title=text, sections=[box], tasks=tasks, dependencies=[link]), 5
    entities = [one | {"attributes": [{"name": text, "type": text}]}, two]
    yield loaded("er", title=text, entities=entities, relationships=[link | {"label": text}]), 6
    services = [one | {"group": "box", "technology": text}, two | {"kind": "database"}]
    connections = [link | {"label": text}]
    yield loaded("architecture", groups=[box], services=services, connections=connections), 5
    nodes = [one | {"lane": "box"}, two | {"kind": "decision"}]
    yield loaded("flowchart", lanes=[box], nodes=nodes, flows=[link | {"guard": f"{text}."}]), 4


@examples(30)
@given(NAMES)
@example('Q&A: "50%" <b>of</b> #1; *a* _b_')
@example("title of the book")
@example("milestone")
def test_mermaid_parses_and_shows_whatever_names_we_write(text):
    for diagram, times in every_text_being(text):
        assert shown(diagram).count(text.translate(_ALIKE)) >= times, write_mermaid(diagram).text


@pytest.mark.parametrize("name", SAMPLES)
def test_a_zip_holds_every_format_that_the_type_has(name):
    diagram = sample(name)
    rendered = render(diagram, RenderOptions(formats=("zip",), scale=1))
    archive = zipfile.ZipFile(io.BytesIO(rendered.files["zip"]))
    extensions = {entry.rpartition(".")[2] for entry in archive.namelist()} - {"pdf"}
    assert extensions - {"mmd", "md", "puml"} == {"png", "svg", "json", "uxf", "drawio", "html"}
    assert extensions & {"mmd", "puml"}
    assert load_diagram(archive.read("diagram.json").decode()).diagram == diagram
    assert rendered.uxf_faults == ()


@pytest.mark.parametrize(
    ("type_", "format_"), [("er", "xmi"), ("flowchart", "puml"), ("object", "mmd")]
)
def test_a_format_that_does_not_apply_is_refused_with_a_way_out(type_, format_):
    with pytest.raises(UserError, match="Ask for svg"):
        render(sample(type_), RenderOptions(formats=(format_,)))
    assert list(render(sample(type_), RenderOptions(formats=(format_, "json"))).files) == ["json"]


def test_a_chat_gets_mermaid_source_where_the_type_has_no_plantuml():
    assert attached_formats("gantt", ("png", "uxf", "puml", "xmi")) == ("png", "uxf", "mmd")
    assert attached_formats("class", ("png", "uxf")) == ("png", "uxf")


@pytest.mark.parametrize("type_", FURTHER_TYPES)
def test_an_empty_plan_is_not_drawn(type_):
    with pytest.raises(UserError, match="nothing to draw"):
        render(MODELS[type_](), RenderOptions(formats=("png",)))


def test_each_step_of_a_flowchart_lies_in_its_lane_and_lanes_stand_side_by_side():
    diagram = sample("flowchart")
    scene = lay_out(diagram)
    boxes = {shape.id: shape.box for shape in scene.shapes}
    assert len({(boxes[lane.id].y, boxes[lane.id].h) for lane in diagram.lanes}) == 1
    for node in diagram.nodes:
        assert boxes[node.lane].x < boxes[node.id].x < boxes[node.id].right < boxes[node.lane].right
    assert {label.lines for c in scene.connectors for label in c.labels} == {("yes",), ("no",)}


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "gantt"])
def test_draw_io_cells_are_named_apart_and_joined(name):
    diagram = sample(name)
    cells = list(
        fromstring(render(diagram, RenderOptions(("drawio",))).files["drawio"]).iter("mxCell")
    )
    values = " ".join(" ".join(cell.get("value", "").split()) for cell in cells)
    assert all(element.name in values for element in diagram.elements())
    edges = [cell for cell in cells if cell.get("edge")]
    assert len(edges) >= 3
    assert all(edge.get("source") and edge.get("target") for edge in edges)
    assert ("endArrow=ERzeroToMany" in edges[0].get("style")) == (name == "er")
    holders = {element.id for element in diagram.elements() if element.is_container}
    boxes = [shape.box for shape in lay_out(diagram).shapes if shape.id not in holders]
    for a, b in combinations(boxes, 2):
        assert a.right <= b.x or b.right <= a.x or a.bottom <= b.y or b.bottom <= a.y


def test_a_gantt_chart_keeps_its_dependencies_where_mermaid_would_give_the_same_dates():
    tasks = [{"name": "Dig", "duration": 1.5, "progress": 100}, {"name": "Pour", "duration": 2}]
    links = [{"source": "Dig", "target": "Pour"}]
    plan = loaded("gantt", start="2030-03-08", tasks=tasks, dependencies=links)
    assert write_mermaid(plan).text.endswith(
        "Dig :done, Dig, 2030-03-08T00:00, 2030-03-09T12:00\n    Pour :Pour, after Dig, 2d\n"
    )
    plan.working_days = True
    assert write_mermaid(plan).text.endswith("Pour :Pour, 2030-03-11T12:00, 2030-03-13T12:00\n")


def test_a_chart_without_any_date_shows_no_invented_one():
    plan = loaded("gantt", tasks=[{"name": "Dig", "duration": 5}])
    assert "counts from its first day" in texts(write_mermaid(plan).warnings)[0]
    assert shown(plan) == "123456Dig"
    plan.start = date(2030, 3, 4)
    assert "2030-03-04" in shown(plan)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "flowchart"])
def test_a_difference_is_marked_and_explained_in_the_picture(name):
    old = sample(name)
    *_, renamed, gone = old.elements()
    new = edited(old, op("remove", target=gone.id), op("rename", target=renamed.id, name="Anew"))
    merged, marks = overlay(old, new)
    options = RenderOptions(("svg",), marks=marks, legend={"removed": "entfernt"})
    marked = render(merged, options).files["svg"].decode()
    assert gone.name in marked and "Anew" in marked and "entfernt" in marked
    assert "entfernt" not in render(merged, RenderOptions(("svg",))).files["svg"].decode()


@pytest.mark.parametrize("days", [3, 9, 11, 18, 24, 63, 90, 126, 170])
def test_a_gantt_axis_has_room_for_its_dates(days):
    chart = GanttDiagram(tasks=[{"name": "Pack", "start": "2027-03-01", "duration": days}])
    count, unit = re.search(r"tickInterval (\d+)(\w+)", write_mermaid(chart).text).groups()
    assert days / (int(count) * {"day": 1, "week": 7, "month": 30}[unit]) <= 9


def test_markdown_keeps_a_title_and_names_as_text():
    diagram = sample("er").model_copy(update={"title": "<b>[a](b) @all ```"})
    diagram.entities[0].name = "```"
    text = render(diagram, RenderOptions(formats=("md",))).files["md"].decode()
    heading, block = MarkdownIt().parse(text)[1::2]
    assert [(t.type, t.content) for t in heading.children] == [("text", "<b>[a](b) @\u200ball ```")]
    assert block.info == "mermaid" and "erDiagram" in block.content
