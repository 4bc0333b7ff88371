"""Typed edits of flowcharts, which are those of activity diagrams."""

from diagram.activity import edits as activity
from diagram.edits import Confirm, Edit

EDITS: tuple[type[Edit], ...] = (*activity.EDITS, Confirm)
