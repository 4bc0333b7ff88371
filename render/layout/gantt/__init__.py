"""A Gantt chart: a row for each task and section, an axis above them, and arrows between."""
