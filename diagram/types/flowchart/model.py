"""The typed flowchart. It has the parts of an activity diagram, and is drawn in plainer shapes."""

from typing import Literal

from diagram.types.activity.model import Process


class FlowchartDiagram(Process):
    """Any flow may have a `guard`, which is its label. A start or an end shows its name."""

    type: Literal["flowchart"] = "flowchart"
