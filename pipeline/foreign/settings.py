"""What the operator decides about engines."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class EngineSettings:
    off: tuple[str, ...] = ()
    # A server is used only if its address is set, because it gets to see the source.
    kroki_url: str = field(default="", repr=False)
    plantuml_server_url: str = field(default="", repr=False)
    mermaid_ink_url: str = field(default="", repr=False)
    server_seconds: float = 20
    repair_rounds: int = 3
    cache_hours: float = 24
    cache_entries: int = 500
    cache_mb: float = 100
