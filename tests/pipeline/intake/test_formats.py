"""Each format gives its text, however it was saved; a bad file is named with its cause."""

import base64
import contextlib
import io
import json
import quopri
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from diagram.core.notice import UserError
from pipeline.intake.documents import ReadingLimits
from pipeline.intake.opening import open_file
from tests.files import SCAN, WORD, archive, pdf, picture, unpacked, word
from tests.strategies import examples

SENTENCE = "Die Bäckerei verkauft Brötchen für 2 €."
PAGE = f'<!DOCTYPE html>\n<html><head><meta charset="utf-8"></head>\n<p>{SENTENCE}</p></html>'
# The file's text, its kind, and what is read from it if that differs.
SAMPLES = {
    "text": (f"{SENTENCE}\nJeder Kunde zahlt bar.", "prose", None),
    "markdown": (f"# Läden\n\n- {SENTENCE}\n\n| a | b |\n|---|---|\n| 1 | 2 |", "prose", None),
    "html": (PAGE, "prose", SENTENCE),
    "json": (f'{{\n "note": "{SENTENCE}",\n "type": "class"\n}}', "code", None),
    "xml": (f'<?xml version="1.0" encoding="UTF-8"?>\n<shop>{SENTENCE}</shop>', "code", None),
    "yaml": (f"shop:\n  note: {SENTENCE}", "prose", None),
    "python": (f'class Laden:\n    """{SENTENCE}"""\n    preis: int', "code", None),
    "java": (f"// {SENTENCE}\nclass Laden {{\n  int preis;\n}}", "code", None),
}
WAYS_OF_SAVING = {
    **{name: lambda t, name=name: t.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252")},
    **{name: lambda t, name=name: t.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be")},
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "crlf twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "two marks": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "end of file mark": lambda text: f"{text}\r\n\x1a".encode(),
    "blank lines after": lambda text: f"{text}\n\n \n".encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "typeset": lambda text: text.replace("2 €", "2\xa0€").replace("Bäck", "Bäck\xad").encode(),
    # In a file of a few words, one zero passes for UTF-16.
    "a stray zero": lambda text: (text.replace("2 €", "2 €\0") + "\n" * 50).encode(),
}


def opened(content, **limits):
    content = content.encode() if isinstance(content, str) else content
    return open_file(content, "file", ReadingLimits(**limits), False)


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
@pytest.mark.parametrize("format", SAMPLES)
def test_every_way_of_saving_gives_the_same(format, way):
    text, kind, expected = SAMPLES[format]
    document = opened(WAYS_OF_SAVING[way](text))
    assert (document.kind, document.text) == (kind, expected or text)


def test_a_pdf_gives_paragraphs_and_headings_by_page():
    long = "The harbour office assigns a berth to every ship " * 5 + "that arrives."
    pages = [f"# Ships\n{long}\nA pilot boards.", *(f"Rule {n} holds." for n in range(3))]
    document = opened(pdf(*pages, head="Harbour, page"))
    assert [(page.number, page.text) for page in document.pages] == [
        (1, f"Harbour, page 1\n\n# Ships\n\n{long}\nA pilot boards."),
        *((n + 2, f"Rule {n} holds.") for n in range(3)),
    ]


def test_scanned_pages_become_pictures_up_to_the_limit():
    text, scan, past_the_limit = opened(pdf("A ship docks.", SCAN, SCAN), pictures=1).pages
    assert (text.picture, past_the_limit.picture) == (None, b"")
    assert Image.open(io.BytesIO(scan.picture)).height == 2000


def test_a_pdf_that_only_forbids_changes_is_read():
    locked = pdf("A ship docks.", encrypt=StandardEncryption("", "owner", canModify=0))
    assert opened(locked).text == "A ship docks."


def test_a_docx_keeps_its_structure():
    def table(document):
        cells = document.add_table(3, 2)
        for row, texts in zip(
            cells.rows, [("Thing", "Field"), ("Ship", "a|b"), ("", "flag")], strict=True
        ):
            row.cells[0].text, row.cells[1].text = texts
        cells.cell(1, 0).merge(cells.cell(2, 0))

    content = word(
        lambda document: document.add_heading("Ships", 1),
        lambda document: document.add_paragraph("tankers", "List Bullet"),
        lambda document: document.add_paragraph("dock", "List Number"),
        table,
    )
    assert opened(content).text == (
        "# Ships\n\n- tankers\n\n1. dock\n\n"
        "| Thing | Field |\n| --- | --- |\n| Ship | a\\|b |\n| Ship | flag |"
    )


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_tracked_changes_count_as_accepted_and_text_boxes_and_footnotes_are_read():
    box = f"<v:shape><v:textbox><w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    parts = unpacked(
        word(
            run("A ship has ")
            + "<w:del><w:r><w:delText>one</w:delText></w:r></w:del>"
            + f"<w:moveFrom>{run('old ')}</w:moveFrom>"
            + f"<w:ins>{run('two ')}</w:ins><w:moveTo>{run('new ')}</w:moveTo>{run('masts.')}"
            + '<w:r><w:footnoteReference w:id="1"/></w:r>',
            f"<w:r><w:pict>{box}</v:textbox></v:shape></w:pict></w:r>",
            f"<w:sdt><w:sdtContent>{run('In a form field.')}</w:sdtContent></w:sdt>",
            lambda document: document.add_picture(io.BytesIO(picture())),
        )
    )
    note = f'<w:footnote w:id="1"><w:p>{run("Or three.")}</w:p></w:footnote>'
    parts["word/footnotes.xml"] = f"<w:footnotes {WORD}>{note}</w:footnotes>"
    document = opened(archive(parts))
    assert (
        document.text
        == "A ship has two new masts.[1]\n\nBoxed.\n\nIn a form field.\n\n1. Or three."
    )
    assert "which I did not read. Pictures: 1." in str(document.notices[0])


def test_a_docx_of_pasted_scans_gives_them_as_pages():
    (page,) = opened(word(lambda document: document.add_picture(io.BytesIO(picture())))).pages
    assert Image.open(io.BytesIO(page.picture)).size == (600, 400)


ODF = "urn:oasis:names:tc:opendocument:xmlns"
FLAT_ODT = (
    f'<o:document xmlns:o="{ODF}:office:1.0" xmlns:t="{ODF}:text:1.0"><o:body><o:text>'
    "<t:tracked-changes><t:p>gone</t:p></t:tracked-changes>"
    f"<t:p>{SENTENCE.replace(' ', '<t:s/>', 1)}</t:p></o:text></o:body></o:document>"
)
MHTML = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n{}\n--b--\n'
HTML_PART = "Content-Type: text/html; charset={}\nContent-Transfer-Encoding: {}\n\n{}"


@pytest.mark.parametrize(
    "content",
    [
        word(SENTENCE),
        pdf(SENTENCE),
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}Die B\'e4ckerei verkauft Br\'f6tchen "
        rb"f\u252?r 2 \'80.\par}",
        FLAT_ODT,
        archive(
            {
                "mimetype": "application/vnd.oasis.opendocument.text",
                "META-INF/manifest.xml": "<manifest/>",
                "content.xml": FLAT_ODT,
            }
        ),
        '<?xml version="1.0"?><w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/'
        f'2003/wordml"><w:body><w:p>{run(SENTENCE[:6])}\n {run(SENTENCE[6:])}</w:p></w:body>'
        "</w:wordDocument>",
        MHTML.format(
            HTML_PART.format(
                "windows-1252",
                "quoted-printable",
                quopri.encodestring(PAGE.encode("cp1252")).decode(),
            )
        ),
        MHTML.format(HTML_PART.format("utf-8", "base64", base64.b64encode(PAGE.encode()).decode())),
        "<p>Die B&auml;ckerei\n verkauft <a href=x>Br&#246;tchen</a> f&uuml;r 2&nbsp;&euro;.</p>",
        f"<HTML><style>p {{}}</style><script>x()</script><!-- no --><P hidden>no<P>{SENTENCE}",
        f"<html><table><tr><td><table><tr><td>{SENTENCE}</table></table>",
    ],
    ids=range(11),
)
def test_what_office_programs_and_browsers_save_gives_its_words(content):
    assert opened(content).text == SENTENCE


def test_a_terminals_colour_codes_are_left_out():
    assert opened("A \x1b[1;32mship\x1b[0m docks.").text == "A ship docks."


def test_a_page_that_never_closes_its_tags_is_read():
    assert opened("<html>" + "<div><font>ship " * 600).text.split() == ["ship"] * 600


def test_a_page_that_breaks_off_is_said_to():
    assert not opened(PAGE).notices
    assert "its end may be missing" in str(opened(PAGE[:-20]).notices[0])


def test_the_latin_code_page_is_a_setting_and_is_named():
    document = opened("Knihovna půjčuje knihy čtenářům.".encode("cp1250"), latin_code_page=1250)
    assert document.text == "Knihovna půjčuje knihy čtenářům."
    assert "as Windows-1250" in str(document.notices[0])


def test_a_file_in_two_encodings_is_never_read_in_silence():
    mixed = "Die Größe für Bäcker.".encode().replace("ü".encode(), b"\xfc")
    assert "save it as UTF-8" in str(opened(mixed).notices[0])


def test_a_workbook_is_a_table_and_no_folder():
    book = Workbook()
    book.active.append(["Task", "Days"])
    book.save(saved := io.BytesIO())
    document = opened(saved.getvalue())
    assert document.kind == "table" and "| Task | Days |" in document.text


def test_escapes_in_json_become_letters():
    data = {"name": "Größe 👩\u200d🔬", "path": "c:\\u00e4"}
    assert opened(json.dumps(data)).text == json.dumps(data, ensure_ascii=False)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("@startuml\nclass A\n@enduml", "diagram"),
        ("# Ships\n\n```mermaid\nclassDiagram\nA --> B\n```", "diagram"),
        ("A ship docks here. " * 30 + "\n```mermaid\nclassDiagram\nA --> B\n```", "prose"),
        ('{"version": 1, "type": "class", "classes": []}', "diagram"),
        ('{"type": "class", "classes": [{"name": "A"},]}', "diagram"),
        ('{"a": 1,} // of the shop', "code"),
        ('{"a": 1}\n{"a": 2}', "code"),
        ('<diagram program="umlet" version="15.1"></diagram>', "diagram"),
        ('<p align="center">Logo</p>\n\n# Ships\n\n<br>', "prose"),
        ("<b>Ships</b> dock, and <i>pilots</i> board <u>them</u>", "prose"),
        ("<ana> ships dock\n<ben> and leave", "prose"),
        ("[Ships] dock.", "prose"),
        ("BMW dealers sell cars. A file starts with %PDF-1.7 there.", "prose"),
    ],
)
def test_the_kind_is_judged_by_content(text, kind):
    document = opened(text)
    assert (document.kind, document.text) == (kind, text)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"])
def test_pictures_become_jpegs_of_a_size_that_models_take(format):
    (page,) = opened(picture(format, (3000, 300))).pages
    image = Image.open(io.BytesIO(page.picture))
    assert (image.format, image.size) == ("JPEG", (2000, 200))


def test_a_photo_is_turned_upright_and_a_clear_ground_is_white():
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = Image.open(io.BytesIO(opened(picture("JPEG", exif=exif)).pages[0].picture))
    assert (photo.size, dict(photo.getexif())) == ((400, 600), {})
    sketch = Image.open(io.BytesIO(opened(picture(mode="RGBA")).pages[0].picture))
    assert (sketch.getpixel((5, 5)), sketch.getpixel((100, 80))) == ((255,) * 3, (0,) * 3)


ENTITY = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><a>&c;</a>'
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
BAD = {
    "nothing": (b"", "is empty"),
    "blanks": ("\ufeff \n".encode("utf-16"), "is empty"),
    "blank docx": (word(""), "is empty"),
    "locked pdf": (pdf("A.", encrypt="secret"), "is encrypted"),
    "locked docx": (OLE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
    "doc": (OLE, "is in an old Office format"),
    "cut pdf": (pdf("A.", "B.")[:-200], "is damaged or cut short"),
    "cut docx": (word("A.")[:-100], "is damaged or cut short"),
    "cut png": (picture()[:-200], "is damaged or cut short"),
    "cut rtf": (rb"{\rtf1{\fonttbl} A ship", "is damaged or cut short"),
    "cut utf-16": ("A ship docks.".encode("utf-16")[:-1], "is not a text file"),
    "cut json": ('{"ships": [\n{"name": "A"}', "is cut short or malformed at line 2"),
    "cut xml": ('<?xml version="1.0"?>\n<a><b/>', "is cut short or malformed at line 2"),
    "entities": (ENTITY, "defines XML entities"),
    "entities in utf-16": (ENTITY.encode("utf-16"), "defines XML entities"),
    "entities in a docx": (
        archive(unpacked(word("A.")) | {"word/document.xml": ENTITY}),
        "defines XML entities",
    ),
    "sign-in page": (
        '<!DOCTYPE html><title>Harbour | Slack</title><a href="/signin?redir=x">Sign in</a>',
        "is Slack's sign-in page",
    ),
    "program": (b"\x7fELF\x02\x01\x01" + bytes(range(256)), "is no kind of file that I read"),
    "slides": (archive({"[Content_Types].xml": "", "ppt/x.xml": ""}), "is no kind of file"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_is_named_with_its_cause(case):
    content, cause = BAD[case]
    with pytest.raises(UserError, match=f"^file {cause}"):
        opened(content)


PIECES = ["<?xml ", "<html>", "<table>", "<tr>", "<td rowspan=3>", "<td colspan=x>", "<a>", "</a>"]
PIECES += [
    '{"',
    '"type": "class"',
    "}",
    "\\ud800",
    "MIME-Version: 1\n",
    "\n",
    "ä",
    "\0",
    "@startuml",
]


@examples(150)
@given(st.binary(max_size=40) | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_bytes_give_text_that_can_be_stored_or_a_refusal(content):
    with contextlib.suppress(UserError):
        assert opened(content).text.encode()


@pytest.mark.parametrize(
    ("name", "pages", "words"),
    [
        ("pure_library.pdf", 18, 3772),
        ("de_lastenheft_stay_in_sync.pdf", 4, 783),
        ("bus_scheduling.docx", 1, 276),
    ],
)
def test_other_peoples_documents_are_read_whole(shared, name, pages, words):
    document = opened((shared / "data/documents" / name).read_bytes())
    assert len(document.pages) == pages
    assert len(document.text.split()) == pytest.approx(words, rel=0.1)


def test_a_drawing_pasted_into_word_is_reported():
    parts = unpacked(word("A ship docks.")) | {"word/media/image1.emf": b"\x01\0\0\0"}
    (notice,) = open_file(archive(parts), "a.docx", ReadingLimits(), False).notices
    assert str(notice) == "a.docx has pictures beside its text, which I did not read. Pictures: 1."
