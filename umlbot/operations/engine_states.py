"""Which engines work, for `doctor` and the console. A server is asked to draw an example."""

import asyncio
from base64 import b64encode
from dataclasses import dataclass
from typing import Literal

from diagram.core.notice import UserError
from pipeline.drawer import Drawer
from render.engines.base import EngineInfo
from render.engines.catalogue import source_types
from render.engines.finding import Source


@dataclass(frozen=True)
class EngineState:
    info: EngineInfo
    state: Literal["ok", "off", "failed"]
    # Its version, or how to get it to work.
    detail: str


async def engine_states(drawer: Drawer) -> list[EngineState]:
    """In the order in which they are tried."""
    engines = drawer.sources.engines
    pairs = zip(await engines.all(), await engines.probed(), strict=True)
    return await asyncio.gather(*(_state(drawer, set_up, probed) for set_up, probed in pairs))


async def _state(drawer: Drawer, set_up: EngineInfo, probed: EngineInfo) -> EngineState:
    if not probed.available:
        return EngineState(
            probed, "failed" if set_up.available else "off", str(probed.how_to_enable)
        )
    if probed.remote:
        # Kroki leaves Mermaid to a companion, which need not run.
        type_ = "plantuml" if "plantuml" in probed.types else probed.types[0]
        example = Source(source_types()[type_].example, type_, engine=probed.name)
        try:
            faults = " ".join(map(str, (await drawer.sources.validate(example)).errors))
        except UserError as error:
            faults = str(error)
        if faults:
            return EngineState(probed, "failed", faults)
    return EngineState(probed, "ok", probed.version or "answers")


@dataclass(frozen=True)
class Example:
    engine: str
    type: str
    # A PNG in base64, or else why there is none.
    picture: str = ""
    fault: str = ""


async def drawn_examples(drawer: Drawer) -> list[Example]:
    """One by each engine that is there, and of a plug-in one for each of its types."""
    found = []
    for info in (info for info in await drawer.sources.engines.all() if info.available):
        examples = info.examples or {info.types[0]: source_types()[info.types[0]].example}
        for type_, text in examples.items():
            try:
                drawn = await drawer.sources.render(Source(text, type_, engine=info.name), scale=1)
                found.append(Example(info.name, type_, b64encode(drawn.files["png"]).decode()))
            except UserError as error:
                found.append(Example(info.name, type_, fault=str(error)))
    return found
