"""Invented documents, written by other libraries than those that read them."""

import io
import re
import zipfile

import docx
from docx.oxml import parse_xml
from PIL import Image, ImageDraw
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Image as Figure
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
SCAN = object()


def picture(format="PNG", size=(600, 400), mode="RGB", **options):
    image = Image.new(mode, size, "white" if mode == "RGB" else 0)
    ImageDraw.Draw(image).rectangle((50, 50, 200, 120), fill="black")
    image.save(saved := io.BytesIO(), format, **options)
    return saved.getvalue()


def pdf(*pages, head="", **options):
    """A page is `SCAN`, or a text with a paragraph on each line and `# ` before a heading."""
    styles, story = getSampleStyleSheet(), []
    for page in pages:
        if page is SCAN:
            story.append(Figure(io.BytesIO(picture()), 430, 660))
        else:
            story += [
                Paragraph(line.removeprefix("# "), styles["h1" if line[0] == "#" else "Normal"])
                for line in page.splitlines()
            ]
        story.append(PageBreak())

    def running_head(canvas, document):
        if head:
            canvas.drawString(70, 810, f"{head} {document.page}")

    template = SimpleDocTemplate(saved := io.BytesIO(), **options)
    template.build(story, running_head, running_head)
    return saved.getvalue()


def word(*blocks):
    """A block is a paragraph's text, its XML, or a function that is given the document."""
    document = docx.Document()
    for block in blocks:
        if callable(block):
            block(document)
        elif block.startswith("<"):
            document.element.body.insert(-1, parse_xml(f"<w:p {WORD}>{block}</w:p>"))
        else:
            document.add_paragraph(block)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def archive(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return saved.getvalue()


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def chapters(*titles, sentences=12):
    """Markdown, in which chapter "Dock" is about the things Dock0, Dock1 and so on."""
    return "\n\n".join(
        f"## {title}\n\n"
        + "\n".join(f"Each {title}{n} must have a {title}{n + 1}." for n in range(sentences))
        for title in titles
    )


def named_things(ask):
    """An analyst's answer to `chapters`."""
    names = dict.fromkeys(re.findall(r"\b[A-Z][a-z]+\d+", ask.part("requirements")))
    return {"classes": [{"name": name} for name in names]}
