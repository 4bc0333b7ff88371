import io
import re
import shutil
from dataclasses import replace
from html import unescape

import pytest
from PIL import Image

from pipeline.foreign.cache import MemoryCache
from pipeline.foreign.engines import Engines
from pipeline.foreign.settings import EngineSettings

LOCAL = ("umlbot", "merman", "mermaidx", "graphviz", "plantuml", "d2", "vega")


def configured(drawer, graphviz="auto", **settings):
    """A renderer with its own settings, cache and breaker, on the shared drawing process."""
    own, shared = EngineSettings(**settings), drawer.sources
    return replace(
        shared,
        engines=Engines(own, graphviz, shared.call),
        cache=MemoryCache(own),
        defaults=replace(shared.defaults, graphviz=graphviz),
    )


def need(engine):
    program = {"plantuml": "plantuml", "d2": "d2", "graphviz": "dot"}.get(engine)
    if program and not shutil.which(program):
        pytest.skip(f"needs {program}: micromamba install -c conda-forge {engine}")


def words_in(svg):
    text = svg if isinstance(svg, str) else svg.decode()
    return unescape(" ".join(re.findall(r"<text[^>]*>([^<]*)</text>", text)))


def image(content):
    return Image.open(io.BytesIO(content))


def outcomes(result):
    return [(attempt.engine, attempt.outcome) for attempt in result.attempts]


def said(notices):
    return " ".join(map(str, notices))
