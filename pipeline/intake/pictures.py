"""Pictures in the one form that is sent to a model."""

import io

from PIL import Image, ImageOps, ImageSequence

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import Document, Page, ReadingLimits

# Providers scale anything larger down themselves.
LONGEST_SIDE = 2000
# Below this it is an icon or a logo.
SHORTEST_CONTENT = 300
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "AVIF")


def read_picture(content: bytes, name: str, limits: ReadingLimits) -> Document:
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            # A scanner's TIFF has pages; the frames of the others are an animation.
            if image.format != "TIFF":
                return Document(name, "picture", (Page("", picture=as_jpeg(image)),), len(content))
            pages = tuple(
                Page("", number, as_jpeg(frame) if number <= limits.pictures else b"")
                for number, frame in enumerate(ImageSequence.Iterator(image), 1)
            )
    except Image.DecompressionBombError as error:
        raise UserError(
            Notice("{name} has too many pixels. Send a smaller picture.", name=name)
        ) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise refusals.damaged(name) from error
    return Document(name, "picture", pages, len(content))


def is_decoration(content: bytes) -> bool:
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            return min(image.size) < SHORTEST_CONTENT
    except (OSError, Image.DecompressionBombError):
        return True


def as_jpeg(image: Image.Image) -> bytes:
    """Upright, on white, and without the camera's data, such as where it was taken."""
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256)
    image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    sheet = Image.new("RGB", image.size, "white")
    sheet.paste(image, mask=image)
    saved = io.BytesIO()
    sheet.save(saved, "JPEG", quality=85)
    return saved.getvalue()
