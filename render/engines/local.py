"""The engines on this machine, ours and plug-ins. All of it runs in a drawing process."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points

from diagram.core.notice import Notice, UserError
from diagram.io.files import load_diagram
from diagram.types import Diagram
from render.engines.base import Engine, EngineError, EngineInfo, SourceError, UnfitError
from render.engines.catalogue import JSON, needs_dark_page, source_types
from render.engines.d2 import D2
from render.engines.graphviz import Graphviz
from render.engines.mermaid import Mermaidx, Merman
from render.engines.plantuml import PlantUml
from render.engines.svg.cleaning import clean
from render.engines.svg.files import write_files
from render.engines.vega import Vega
from render.options import Graphviz as Build
from render.options import Rendered, RenderOptions

log = logging.getLogger(__name__)
ENTRY_POINTS = "umlbot.engines"


@dataclass(frozen=True)
class _BuiltIn:
    make: Callable[[Build], Engine]
    languages: tuple[str, ...]
    install: str


# In the order in which they are tried.
_BUILT_IN = {
    "merman": _BuiltIn(lambda _: Merman(), ("mermaid",), "pip install 'merman<0.10'"),
    "mermaidx": _BuiltIn(lambda _: Mermaidx(), ("mermaid",), "pip install mermaidx"),
    "graphviz": _BuiltIn(Graphviz, ("graphviz",), "apt install graphviz"),
    "plantuml": _BuiltIn(
        lambda _: PlantUml(), ("plantuml",), "conda install -c conda-forge plantuml"
    ),
    "d2": _BuiltIn(lambda _: D2(), ("d2",), "conda install -c conda-forge d2"),
    "vega": _BuiltIn(lambda _: Vega(), ("vega", "vegalite"), "pip install vl-convert-python"),
}


def describe(build: Build) -> list[EngineInfo]:
    """Plug-ins come last, so that installing one changes no picture that was drawn before."""
    found = []
    for name, entry in _BUILT_IN.items():
        types = tuple(t.name for t in source_types().values() if t.language in entry.languages)
        hint = Notice("Install it: {command}", command=entry.install)
        found.append(EngineInfo(name, types, _engine(name, build).version(), hint))
    for name in sorted(entry_points(group=ENTRY_POINTS).names - _BUILT_IN.keys()):
        try:
            found.append(_described(name, _engine(name, build)))
        except Exception as error:
            log.warning("The engine %s cannot be loaded: %r", name, error)
            hint = Notice("Its package cannot be loaded ({error}).", error=type(error).__name__)
            found.append(EngineInfo(name, (), None, hint))
    return found


def draw(name: str, text: str, type_: str, theme: str | None, options: RenderOptions) -> Rendered:
    with _blamed_on_engine():
        engine = _engine(name, options.graphviz)
        svg = engine.svg(text, type_, theme)
        remarks = [Notice("{remark}", remark=remark) for remark in engine.remarks(text)]
    rendered = finish(svg, text, theme, options)
    return replace(rendered, warnings=(*remarks, *rendered.warnings))


def check(name: str, text: str, type_: str, build: Build) -> None:
    with _blamed_on_engine():
        _engine(name, build).check(text, type_)


def finish(svg: str, source: str, theme: str | None, options: RenderOptions) -> Rendered:
    """From any engine's or server's SVG to the files."""
    is_dark = needs_dark_page(source, theme)
    return write_files(clean(svg, dark=is_dark), options, is_dark=is_dark)


def import_one(text: str, type_: str) -> tuple[Diagram, tuple[Notice, ...]]:
    """As a typed diagram of our own, with what that lost."""
    from render.formats.source import read_source
    from render.formats.textual import lines

    try:
        first, *others = [load_diagram(text)] if type_ == JSON else read_source(text)
    except UserError as error:
        reason = error.notices[0]
        for notice in error.notices[1:]:
            reason = Notice("{first} {second}", first=reason, second=notice)
        line = error.line.number if isinstance(error, lines.SourceError) else None
        # Only an unknown kind of diagram comes without its line's error.
        if line is None and "kind" in dict(reason.values):
            raise UnfitError(reason) from None
        raise SourceError(reason, line) from None
    if others:
        raise UnfitError(Notice("It must hold one diagram. Give each a block of its own."))
    return first.diagram, first.warnings


@cache
def _engine(name: str, build: Build) -> Engine:
    if name in _BUILT_IN:
        return _BUILT_IN[name].make(build)
    engine: Engine = entry_points(group=ENTRY_POINTS)[name].load()()
    return engine


def _described(name: str, engine: Engine) -> EngineInfo:
    examples: Mapping[str, str] = {k.lower(): str(v) for k, v in engine.examples.items()}
    hint = Notice("Install it: {command}", command=engine.install or name)
    return EngineInfo(name, tuple(examples), engine.version(), hint, examples, tuple(engine.themes))


@contextmanager
def _blamed_on_engine() -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        # A plug-in's own subclass could not be read outside this process.
        raise SourceError(error.reason, error.line) from None
    except UserError:
        raise
    except Exception as error:
        said = re.sub(r"\s+", " ", f"{type(error).__name__}: {error}")[:200]
        raise EngineError(Notice("{reason}", reason=said)) from None
