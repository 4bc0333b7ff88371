"""From a discussion to a reviewed UML diagram.

The names in `__all__` are the public Python interface. All other modules and packages are internal.
"""

from importlib.metadata import version

from render.engines.base import Engine, SourceError
from umlbot.api import Result, UmlbotError, draw, render

__version__ = version("umlbot")
__all__ = ["Engine", "Result", "SourceError", "UmlbotError", "__version__", "draw", "render"]
