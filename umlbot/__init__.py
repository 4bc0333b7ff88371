"""From a discussion to a reviewed UML diagram.

The names in `__all__` are the public Python interface. All other modules and packages are internal.
"""

from render.engines.base import Engine, SourceError
from umlbot.api import draw, render
from umlbot.release import VERSION
from umlbot.result import Result, UmlbotError

__version__ = VERSION
__all__ = ["Engine", "Result", "SourceError", "UmlbotError", "__version__", "draw", "render"]
