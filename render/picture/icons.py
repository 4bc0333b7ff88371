"""Finds each emblem's picture: in the operator's folder, among Simple Icons' logos, or Lucide's."""

import colorsys
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from zipfile import ZipFile

from PIL import Image as Bitmap
from PIL import ImageOps

from diagram.core.notice import Notice
from render.picture.primitives import Emblem, Image, Picture
from render.picture.theme import WHITE

# What people call a technology, and its name in Simple Icons. Only these count in an element's
# name, since many brands are ordinary words.
_WELL_KNOWN = {
    "postgres": "postgresql",
    "mongo": "mongodb",
    "kafka": "apachekafka",
    "cassandra": "apachecassandra",
    "tomcat": "apachetomcat",
    "java": "openjdk",
    "k8s": "kubernetes",
    "golang": "go",
    "node": "nodedotjs",
    "nodejs": "nodedotjs",
    "vue": "vuedotjs",
    "vuejs": "vuedotjs",
    "nextjs": "nextdotjs",
    "net": "dotnet",
    "aspnet": "dotnet",
    "rails": "rubyonrails",
    "traefik": "traefikproxy",
    "gcp": "googlecloud",
}
_UNMISTAKABLE = re.compile(
    "postgres(ql)?|mongo(db)?|(apache)?kafka|tomcat|k8s|kubernetes|docker|redis|rabbitmq|mysql"
    "|mariadb|sqlite|nginx|traefik|elasticsearch|keycloak|grafana|prometheus|minio|stripe|paypal"
    "|github|gitlab|cloudflare|clickhouse|neo4j|jenkins"
)
_LEADING = re.compile(
    f"{_UNMISTAKABLE.pattern}|java|javascript|typescript|python|kotlin|php|rust|golang|spring"
    "|react|angular|vue|django|flask|fastapi|laravel|android|linux|ubuntu|debian|apache|firebase"
)
# Simple Icons is CC0, but for logos that name a licence of their own.
_OPEN_LICENCES = ("CC0", "MIT", "Apache", "BSD")
# In the names of the cloud providers' files, as in "Arch_AWS-Lambda_48.svg".
_FILLER = re.compile(r"arch|res|icon|service|amazon|aws|azure|google|\d+")
# Sharp at the largest scale.
_OWN_ICON_PIXELS = 320


def with_icons(
    picture: Picture, folder: Path | None, monochrome: bool
) -> tuple[Picture, list[Notice]]:
    images, warnings = [], []
    for emblem in picture.emblems:
        image = _logo(emblem, monochrome, picture.page) or _symbol(emblem)
        if folder and not monochrome and (file := _file_for(emblem, folder)):
            try:
                image = Image(emblem.rect, "png", _as_png(file))
            except (OSError, ValueError):
                unreadable = Notice(
                    "The icon {name} in UMLBOT_ICONS_DIR is no SVG or PNG that I can read.",
                    name=file.name,
                )
                warnings.append(unreadable)
        images.append(image)
    return replace(picture, images=tuple(images)), warnings


@lru_cache(maxsize=64)
def pixels(content: bytes, size: int) -> Bitmap.Image:
    """Of an icon in PNG or SVG."""
    import resvg_py

    size = max(size, 1)
    if not content.startswith(b"\x89PNG"):
        content = resvg_py.svg_to_bytes(content.decode(), width=size, skip_system_fonts=True)
    return ImageOps.pad(Bitmap.open(io.BytesIO(content)).convert("RGBA"), (size, size))


def _as_png(file: Path) -> bytes:
    """As pixels, so that no script or link in the file gets into ours."""
    pixels(file.read_bytes(), _OWN_ICON_PIXELS).save(png := io.BytesIO(), "png")
    return png.getvalue()


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower().replace("++", "plusplus").replace("#", "sharp"))


def _technologies(emblem: Emblem) -> list[list[str]]:
    parts = re.split(r"[,/;&(]| (?:and|und|\+) ", emblem.icon.technology[:200])
    return list(filter(None, map(_words, parts)))


def _file_for(emblem: Emblem, folder: Path) -> Path | None:
    keys = map(_key, (*_technologies(emblem), _words(emblem.icon.name)))
    return next(filter(None, map(_files_in(folder).get, keys)), None)


def _key(words: list[str]) -> str:
    return "".join(word for word in words if not _FILLER.fullmatch(word))


@cache
def _files_in(folder: Path) -> dict[str, Path]:
    """Of one icon in several files, the SVG counts."""
    found = (file for ending in ("png", "svg") for file in sorted(folder.rglob(f"*.{ending}")))
    return {key: file for file in found if (key := _key(_words(file.stem)))}


def _brands(emblem: Emblem) -> Iterator[str]:
    """A first word alone must be a sure sign: a Delta Lake is no airline."""
    for words in _technologies(emblem):
        plain = [word for word in words if not re.fullmatch(r"v?\d+|x", word)]
        yield from (slug for slug in map("".join, (words, plain)) if slug != "shell")
        yield from filter(_LEADING.fullmatch, words[:1])


def _logo(emblem: Emblem, monochrome: bool, page: str) -> Image | None:
    from simple_icons_pack import get_icon

    named = filter(_UNMISTAKABLE.fullmatch, _words(emblem.icon.name))
    for slug in (*_brands(emblem), *named):
        logo = get_icon(_WELL_KNOWN.get(slug, slug))
        if logo and (logo.license or "CC0").startswith(_OPEN_LICENCES):
            lightness = colorsys.rgb_to_hls(*(c / 255 for c in bytes.fromhex(logo.hex)))[1]
            shows = lightness < 0.7 if page == WHITE else lightness > 0.6
            colour = f"#{logo.hex}" if shows and not monochrome else emblem.colour
            svg = logo.svg.replace("<svg ", f'<svg fill="{colour}" ', 1)
            return Image(emblem.rect, "svg+xml", svg.encode())
    return None


def _symbol(emblem: Emblem) -> Image:
    svg = _lucide(emblem.icon.symbol).replace("currentColor", emblem.colour)
    return Image(emblem.rect, "svg+xml", svg.replace('width="2"', 'width="1.6"', 1).encode())


@cache
def _lucide(name: str) -> str:
    with files("lucide").joinpath("lucide.zip").open("rb") as file, ZipFile(file) as archive:
        return archive.read(f"{name}.svg").decode()
