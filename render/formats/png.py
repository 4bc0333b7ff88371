"""PNG, drawn and compressed in bands that fit the processor's cache."""

import math
import struct
import zlib
from collections.abc import Iterator

from isal import isal_zlib

from render.formats.raster import bands
from render.picture.primitives import Picture

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_RGB = bytes((8, 2, 0, 0, 0))
# aggdraw counts pixels in 16 bits, and so do many viewers.
_LONGEST_SIDE = 32_000


def fitting_scale(picture: Picture, scale: float, max_megapixels: float) -> float:
    by_area = math.sqrt(max_megapixels * 1e6 / (picture.width * picture.height))
    return min(scale, by_area, _LONGEST_SIDE / max(picture.width, picture.height))


def write_png(picture: Picture, scale: float) -> bytes:
    width, height = max(int(picture.width * scale), 1), max(int(picture.height * scale), 1)
    header = struct.pack(">II", width, height) + _EIGHT_BIT_RGB
    pixels = b"".join(_compressed_rows(picture, scale, width, height))
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", pixels) + _chunk(b"IEND", b"")


def _compressed_rows(picture: Picture, scale: float, width: int, height: int) -> Iterator[bytes]:
    # Pillow's encoder tries every filter on every row, which takes several times as long as
    # all the drawing and gains little on flat colours.
    compressor = isal_zlib.compressobj(2)
    for band in bands(picture, scale, width, height):
        # A row starts with its filter, 0: the padding of the row before it serves as that.
        rows = band.tobytes("raw", "RGB", 3 * width + 1)
        yield compressor.compress(b"\0")
        yield compressor.compress(memoryview(rows)[:-1])
    yield compressor.flush()


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
