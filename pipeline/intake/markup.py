"""HTML as Markdown, and XML that is safe to parse."""

import re
import warnings

from bs4 import BeautifulSoup, Tag
from lxml import etree
from markdownify import ATX, MarkdownConverter

from pipeline.intake import refusals

_UNSEEN = ("script", "style", "template", "noscript", "title", "nav", "svg", "xml")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_MAX_SPAN = 100


class _Converter(MarkdownConverter):
    """For a reader: a link is its words, and emphasis would only come between a quote's."""

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return str(el.get("alt") or "")

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        cell = " ".join(text.split()).replace("|", r"\|")
        return f" {cell}{' |' * _span(el, 'colspan')}"

    convert_th = convert_td


def html_as_text(html: str) -> str:
    with warnings.catch_warnings():
        # About markup that looks like XML or like a file's name.
        warnings.simplefilter("ignore")
        soup = BeautifulSoup(html, "lxml", huge_tree=True)
    for element in (*soup(_UNSEEN), *soup(style=_HIDDEN), *soup(hidden=True)):
        element.extract()
    for table in soup("table"):
        _simplify(table)
    for element in soup(("a", "b", "strong", "i", "em", "code")):
        element.name = "span"
    converter = _Converter(
        heading_style=ATX,
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    try:
        text = converter.convert_soup(soup)
    except RecursionError:
        # Old pages never close their tags, and so nest thousands deep.
        text = soup.get_text("\n")
    text = text.replace("\xa0", " ")
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?<! ) ++$", "", text, flags=re.MULTILINE)).strip()


def parse_xml(text: str, name: str) -> etree._Element:
    """Of decoded text, whose declaration may name an encoding that it no longer has."""
    if "<!ENTITY" in text:
        raise refusals.entities(name)
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True)
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise refusals.malformed(name, error.lineno or 1) from error


def _simplify(table: Tag) -> None:
    rows = [row for row in table("tr") if row.find_parent("table") is table]
    cells = [list(row(("td", "th"), recursive=False)) for row in rows]
    if table.find("table") or all(len(row) < 2 for row in cells):
        # It only arranges the page, and its cells may hold whole chapters.
        groups = table(("thead", "tbody", "tfoot"), recursive=False)
        for element in (table, *groups, *rows, *(cell for row in cells for cell in row)):
            element.name = "div"
        return
    # A cell that spans rows is repeated in each, or those beside it would change columns.
    above: dict[int, tuple[Tag, int]] = {}
    for index, (row, waiting) in enumerate(zip(rows, cells, strict=True)):
        column = 0
        while (spans := column in above and above[column][1] > index) or waiting:
            if spans:
                cell = Tag(name="td", attrs={"colspan": str(_span(above[column][0], "colspan"))})
                cell.string = above[column][0].get_text(" ")
            else:
                cell = waiting.pop(0)
                above[column] = (cell, index + _span(cell, "rowspan"))
            row.append(cell)
            column += _span(cell, "colspan")


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, ""))
    return min(int(value), _MAX_SPAN) or 1 if re.fullmatch("[0-9]{1,9}", value) else 1
