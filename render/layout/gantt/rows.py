"""The scene of a Gantt chart. Names stand in a column of their own, where no line runs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from diagram.core.base import Colour
from diagram.types.gantt.model import GanttDiagram, Section, Task
from diagram.types.gantt.schedule import Span, first_day, schedule
from render.layout import boxes
from render.layout.assembly import title_shape
from render.layout.gantt.arrows import arrow_path
from render.layout.gantt.axis import Axis
from render.layout.graph import round_up
from render.scene import LINE_HEIGHT, MARGIN, Connector, Line, Rect, Scene, Shape

_NAME_WIDTH = 320
_INDENT = 14
_BAR = 18
_SUMMARY = 12
_AXIS_ROW = 22
# From a bar's middle to where arrows pass it.
_GUTTER = 15
_NARROWEST = 6


@dataclass
class _Row:
    item: Task | Section
    depth: int
    # Of a section with no task, None.
    span: Span | None
    name: tuple[Line, ...]
    details: tuple[Line, ...]

    @property
    def height(self) -> int:
        return round_up(max(len(self.name), len(self.details)) * LINE_HEIGHT + 12, 2)


def gantt_scene(diagram: GanttDiagram) -> Scene:
    return _Chart(diagram).scene() if diagram.tasks else Scene(0, 0, (), ())


class _Chart:
    def __init__(self, diagram: GanttDiagram) -> None:
        self._diagram, self._spans = diagram, schedule(diagram)
        self._is_dated = first_day(diagram) is not None
        self._fills = {fill.element: fill.colour for fill in diagram.style.fills}
        self._inside: dict[str | None, list[Task | Section]] = defaultdict(list)
        for item in _in_order(diagram):
            self._inside[item.section if isinstance(item, Task) else item.parent].append(item)
        self._rows = list(self._rows_in(None, 0))
        names = max(row.depth * _INDENT + boxes.widest(row.name) for row in self._rows)
        details = max(boxes.widest(row.details) for row in self._rows)
        self._details_left = MARGIN + round_up(names + 16)
        self._details_width = round_up(details + 10) * bool(details)
        whole = _around(list(self._spans.values()))
        left = self._details_left + self._details_width + 30
        self._axis = Axis(whole.start, whole.end, left, self._is_dated)

    def _rows_in(self, section: str | None, depth: int) -> Iterator[_Row]:
        for item in self._inside[section]:
            name = boxes.lines(item.name, _NAME_WIDTH, bold=isinstance(item, Section))
            if isinstance(item, Task):
                yield _Row(item, depth, self._spans[item.id], name, self._details(item))
                continue
            inner = list(self._rows_in(item.id, depth + 1))
            spans = [row.span for row in inner if row.span]
            yield from (_Row(item, depth, _around(spans) if spans else None, name, ()), *inner)

    def _details(self, task: Task) -> tuple[Line, ...]:
        day = str(self._spans[task.id].start.date()) * (task.milestone and self._is_dated)
        progress = f"{task.progress}%" if task.progress else ""
        return boxes.details(", ".join(filter(None, (day, task.owner, progress))))

    def scene(self) -> Scene:
        axis, rows = self._axis, self._axis.rows()
        right = max(cell.right for cells in rows for cell in cells)
        title = title_shape(self._diagram.title, right)
        shapes, y = ([title], title.box.bottom + 10) if title else ([], MARGIN)
        top, rules = y + _AXIS_ROW * len(rows), []
        for cells in rows:
            for left, end, label in cells:
                rules.append(Rect(left, y, 0, _AXIS_ROW))
                text = (Line(label, bold=cells is not rows[-1], quiet=cells is rows[-1]),)
                shapes += _text(f"/axis{y}/{left}", Rect(left, y, end - left, _AXIS_ROW), text)
            y += _AXIS_ROW
        bars: dict[str, Shape] = {}
        for row in self._rows:
            rules.append(Rect(MARGIN, y, right - MARGIN, 0))
            shapes += self._labels(row, y)
            if row.span:
                bars[row.item.id] = self._bar(row, row.span, y + row.height // 2)
            y += row.height
        edges = [*(cell.left for cell in rows[-1]), rows[-1][-1].right]
        rules += [Rect(MARGIN, y, right - MARGIN, 0), *(Rect(x, top, 0, y - top) for x in edges)]
        days_off = axis.weekends() if self._diagram.working_days else ()
        shaded = [Rect(left, top, end - left, y - top) for left, end in days_off]
        shapes += [*bars.values(), *self._notes(y + MARGIN)]
        width = max(right + 10, *(shape.box.right for shape in shapes)) + MARGIN
        height = max(y, *(shape.box.bottom for shape in shapes)) + MARGIN
        return Scene(
            round(width),
            round(height),
            tuple(shapes),
            tuple(self._arrows(bars)),
            self._diagram.style.monochrome,
            backdrop=(*shaded, *rules),
        )

    def _labels(self, row: _Row, y: float) -> list[Shape]:
        left, id_ = MARGIN + row.depth * _INDENT, row.item.id
        name = Rect(left, y, self._details_left - left, row.height)
        details = Rect(self._details_left, y, self._details_width, row.height)
        own_id = f"{id_}/name" if row.span else id_
        return _text(own_id, name, row.name) + _text(f"{id_}/details", details, row.details)

    def _bar(self, row: _Row, span: Span, middle: float) -> Shape:
        item, left, right = row.item, self._axis.x(span.start), self._axis.x(span.end)
        height = _BAR if isinstance(item, Task) else _SUMMARY
        box = Rect(left, middle - height // 2, max(right - left, _NARROWEST), height)
        if isinstance(item, Section):
            return Shape(item.id, "class", box, fill=self._fills.get(item.id), figure="summary")
        usual: Colour = "orange" if item.milestone else "green" if item.progress == 100 else "blue"
        fill = self._fills.get(item.id) or self._fills.get(item.section or "", usual)
        if item.milestone:
            return Shape(item.id, "diamond", box._replace(x=left - _BAR // 2, w=_BAR), fill=fill)
        bar = Shape(item.id, "class", box, fill=fill, figure="task")
        return replace(bar, progress=(item.progress or 0) / 100)

    def _arrows(self, bars: dict[str, Shape]) -> Iterator[Connector]:
        # An arrow may cross a summary: the way round one is long, and hard to follow.
        bars = {id_: bar for id_, bar in bars.items() if bar.figure != "summary"}
        order, rects = {id_: n for n, id_ in enumerate(bars)}, [bar.box for bar in bars.values()]
        for link in self._diagram.dependencies:
            first, last = order[link.source], order[link.target]
            if first != last:
                between = rects[min(first, last) + 1 : max(first, last)]
                path = tuple(arrow_path(rects[first], rects[last], between, _GUTTER))
                yield Connector(
                    link.id, link.source, link.target, path, False, "none", "filled_triangle"
                )

    def _notes(self, y: float) -> Iterator[Shape]:
        names = {element.id: element.name for element in self._diagram.elements()}
        for note in self._diagram.notes:
            about = ", ".join(names[id_] for id_ in note.targets if id_ in names)
            text = boxes.lines(f"{about}: {note.text}" if about else note.text, 600)
            node = boxes.box(note.id, "note", [text], padding=30)
            area = Rect(MARGIN, y, node.w, node.h)
            yield Shape(note.id, "note", area, (text,), self._fills.get(note.id))
            y += node.h + MARGIN


def _in_order(diagram: GanttDiagram) -> list[Task | Section]:
    """Sections keep their order, and a task stands before the first whose tasks come after it."""
    parents = {section.id: section.parent for section in diagram.sections}
    first: dict[str, int] = {}
    for place, task in enumerate(diagram.tasks):
        holder = task.section
        while holder and holder not in first:
            first[holder], holder = place, parents[holder]
    places: dict[str, float] = {task.id: place for place, task in enumerate(diagram.tasks)}
    latest: dict[str | None, float] = defaultdict(float)
    for section in diagram.sections:
        latest[section.parent] = max(latest[section.parent], first.get(section.id, 0))
        places[section.id] = latest[section.parent]
    items: list[Task | Section] = [*diagram.tasks, *diagram.sections]
    return sorted(items, key=lambda item: places[item.id])


def _around(spans: list[Span]) -> Span:
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _text(id_: str, box: Rect, lines: tuple[Line, ...]) -> list[Shape]:
    return [Shape(id_, "text", box, (lines,), left_aligned=True)] * any(t.text for t in lines)
