"""One Word document for stakeholders: the diagrams, and all that they rest on."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt
from PIL import Image

from diagram.core.base import Element, without_label
from diagram.core.editor import name_key
from diagram.summary import assumed_members
from diagram.types import SPECS, Diagram
from diagram.types.usecase import UseCase, UseCaseDiagram
from render.formats.uxf.document import xml_text
from render.options import REPORT_WORDS, Chapter

# In centimetres, on A4.
_PAGE, _MARGIN = (21.0, 29.7), 2.0
_WIDTH, _TALLEST = _PAGE[0] - 2 * _MARGIN, 21.0
# Pixels of a picture at twice its size, so that a small diagram is not blown up.
_PIXELS_PER_CM = 85
_WITH_TERMS = (
    "class",
    "er",
    "usecase",
    "sequence",
    "architecture",
    "component",
    "deployment",
    "c4",
)


def write_report(
    chapters: Sequence[Chapter], png_of: Callable[[Diagram], bytes], words: Mapping[str, str]
) -> bytes:
    """`words` translates those of `REPORT_WORDS`, and the names of the types."""
    report = _Report(words)
    files = dict.fromkeys(
        each.file for c in chapters for each in c.diagram.requirements if each.file
    )
    report.begin(chapters[0].diagram.title, ", ".join(files))
    for number, chapter in enumerate(chapters, 1):
        report.diagram(number, chapter, png_of(chapter.diagram))
    diagrams = [chapter.diagram for chapter in chapters]
    report.section("glossary", ("term", "meaning"), (4, 13), _glossary(diagrams))
    report.use_cases([diagram for diagram in diagrams if isinstance(diagram, UseCaseDiagram)])
    report.section(
        "requirements",
        ("id", "requirement", "reflected_by"),
        (2, 9, 6),
        _traced(diagrams, report.say("diagram")),
    )
    numbered = list(enumerate(diagrams, 1))
    assumed = [(str(n), text) for n, diagram in numbered for text in _assumed(diagram, report)]
    report.section("assumptions", ("diagram", "assumption"), (2.5, 14.5), assumed)
    asked = [(str(n), a.question, a.text) for n, d in numbered for a in d.assumptions if a.question]
    report.section("questions", ("diagram", "question", "for_now"), (2.5, 8.5, 6), asked)
    approvals = [
        (str(n), *row) for n, chapter in enumerate(chapters, 1) for row in chapter.approvals
    ]
    report.section(
        "approvals", ("diagram", "version", "step", "by", "when"), (2.5, 2, 4, 4, 4.5), approvals
    )
    return report.saved()


class _Report:
    def __init__(self, words: Mapping[str, str]) -> None:
        self._words, self._document = words, docx.Document()

    def say(self, key: str) -> str:
        english = REPORT_WORDS[key].template
        return self._words.get(english, english)

    def begin(self, title: str, files: str) -> None:
        document, page = self._document, self._document.sections[0]
        page.page_width, page.page_height = map(Cm, _PAGE)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(_MARGIN)
        document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Calibri", Pt(10)
        facts = document.core_properties
        facts.author, facts.comments, facts.title = "umlbot", "", xml_text(title)[:200]
        footer, number = page.footer.paragraphs[0], OxmlElement("w:fldSimple")
        number.set(qn("w:instr"), "PAGE")
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(number)
        document.add_heading(xml_text(title) or self.say("report"), 0)
        if files:
            document.add_paragraph(xml_text(f"{self.say('sources')}: {files}"))

    def diagram(self, number: int, chapter: Chapter, png: bytes) -> None:
        diagram, document = chapter.diagram, self._document
        sort = SPECS[diagram.type].title.template
        heading = ": ".join(filter(None, (self._words.get(sort, sort), diagram.title)))
        document.add_heading(xml_text(f"{number}. {heading}"), 1)
        if chapter.caption:
            document.add_paragraph(xml_text(chapter.caption)).paragraph_format.keep_with_next = True
        width, height = Image.open(io.BytesIO(png)).size
        fitting = min(_WIDTH, width / _PIXELS_PER_CM, _TALLEST * width / height)
        document.add_picture(io.BytesIO(png), width=Cm(fitting))
        document.paragraphs[-1].alignment = WD_ALIGN_PARAGRAPH.CENTER

    def use_cases(self, diagrams: Sequence[UseCaseDiagram]) -> None:
        cases = [(diagram, case) for diagram in diagrams for case in diagram.use_cases]
        if cases:
            self._document.add_heading(self.say("use_cases"), 1)
        for diagram, case in cases:
            self._document.add_heading(xml_text(case.name), 2)
            steps = "\n".join(f"{number}. {step}" for number, step in enumerate(case.main_flow, 1))
            rows = {
                "actors": ", ".join(_actors_of(diagram, case)),
                "precondition": case.precondition,
                "main_flow": steps,
                "alternative_flows": "\n".join(case.alternative_flows),
            }
            self._table((4, 13), [(self.say(key), text or "—") for key, text in rows.items()], "")

    def section(
        self,
        key: str,
        columns: Sequence[str],
        widths: Sequence[float],
        rows: Iterable[Sequence[str]],
    ) -> None:
        self._document.add_heading(self.say(key), 1)
        if listed := list(rows):
            # Such as that of the ids, in a document that has none.
            used = [index for index in range(len(columns)) if any(row[index] for row in listed)]
            cells = [[row[index] for index in used] for row in ([*map(self.say, columns)], *listed)]
            self._table([widths[index] for index in used], cells, "Light List Accent 1")
        else:
            self._document.add_paragraph(self.say("none"))

    def saved(self) -> bytes:
        self._document.save(output := io.BytesIO())
        return output.getvalue()

    def _table(self, widths: Sequence[float], rows: Sequence[Sequence[str]], style: str) -> None:
        """With a `style`, the first row is a heading on every page."""
        table = self._document.add_table(0, len(widths), style or "Table Grid")
        table.autofit = False
        table._tbl.tblPr.find(qn("w:tblLook")).attrib.update(
            {qn("w:firstColumn"): "0", qn("w:val"): "0420"}
        )
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Cm(width * _WIDTH / sum(widths))
        for number, texts in enumerate(rows):
            row = table.add_row()
            rules = ("w:cantSplit", "w:tblHeader") if style and not number else ("w:cantSplit",)
            row._tr.get_or_add_trPr().extend(map(OxmlElement, rules))
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = "\n".join(map(xml_text, text.split("\n")))
                cell.paragraphs[0].paragraph_format.keep_with_next = number < (
                    1 if style else len(rows) - 1
                )


def _assumed(diagram: Diagram, report: _Report) -> Iterator[str]:
    yield from (each.text for each in diagram.assumptions if not each.question)
    if names := assumed_members(diagram):
        yield f"{report.say('members')}: {', '.join(names)}"


def _glossary(diagrams: Sequence[Diagram]) -> list[tuple[str, str]]:
    """In the words of the requirements, so that nothing is defined that they do not say."""
    terms: dict[str, tuple[str, str]] = {}
    for diagram in (diagram for diagram in diagrams if diagram.type in _WITH_TERMS):
        # What the team said in the thread is evidence too, but defines nothing.
        stated = " ".join(each.text for each in diagram.requirements)
        for element in diagram.elements():
            is_term = element.name and not (element.is_container or isinstance(element, UseCase))
            if is_term and not terms.get(key := name_key(element.name), ("", ""))[1]:
                terms[key] = element.name, "\n".join(filter(None, _meanings(element, stated)))
    return [(name, meaning or "—") for _, (name, meaning) in sorted(terms.items())]


def _meanings(element: Element, stated: str) -> Iterator[str]:
    def place(quote: str) -> int:
        """A sentence that begins with a thing is most likely about it."""
        found = name_key(quote).find(name_key(element.name))
        return found if found >= 0 else len(stated)

    quotes = (without_label(one.quote) for one in element.evidence if not one.is_in_code)
    best = min((quote for quote in quotes if not stated or quote in stated), key=place, default="")
    yield getattr(element, "description", "") or (f"“{best}”" if best else "")
    attributes = (each.name for each in getattr(element, "attributes", ()))
    members = [*getattr(element, "literals", ()), *attributes]
    yield f"({', '.join(members)})" if members else ""


def _traced(diagrams: Sequence[Diagram], word: str) -> list[tuple[str, str, str]]:
    """One row for each requirement, over all diagrams."""
    rows: dict[tuple[str, str], list[str]] = {}
    for number, diagram in enumerate(diagrams, 1):
        for stated in diagram.requirements:
            found = rows.setdefault((stated.id, stated.text), [])
            if names := "; ".join(stated.reflected_by):
                found.append(f"{word} {number}: {names}" if diagrams[1:] else names)
    return [(*key, "\n".join(names) or "—") for key, names in rows.items()]


def _actors_of(diagram: UseCaseDiagram, case: UseCase) -> list[str]:
    """With none of its own, those of the use cases that it is a part of."""
    ids = [case.id]
    for id_ in ids:
        own = [line for line in diagram.relations if id_ in (line.source, line.target)]
        ends = {end for line in own for end in (line.source, line.target)}
        if names := [actor.name for actor in diagram.actors if actor.id in ends]:
            return names
        wholes = [line.source for line in own if line.kind == "include"]
        wholes += [line.target for line in own if line.kind == "extend"]
        ids += [whole for whole in wholes if whole not in ids]
    return []
