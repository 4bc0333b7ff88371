"""Typed edits of flowcharts, which are those of activity diagrams."""

from diagram.core.edits import Confirm, Edit
from diagram.types.activity import edits as activity

EDITS: tuple[type[Edit], ...] = (*activity.EDITS, Confirm)
