"""Short ways to write a diagram and to look at its scene."""

from render.graph_layout import lay_out
from tests.render.layout.flaws import flaws


def named(names, **fields):
    return [{"id": name, "name": name, **fields} for name in names.split()]


def links(arrows, **fields):
    ends = (arrow.split(">") for arrow in arrows.split())
    return [{"id": f"{a}>{b}", "source": a, "target": b, **fields} for a, b in ends]


class Drawn:
    """A diagram's scene, which must be free of flaws. Indexing gives a box."""

    def __init__(self, diagram, build="wasi"):
        self.scene = lay_out(diagram, build)
        assert not (found := flaws(self.scene)), found
        self.shapes = {shape.id: shape for shape in self.scene.shapes}
        self.lines = {line.id: line for line in self.scene.connectors}
        self.aspect = self.scene.width / self.scene.height
        self.warnings = [str(warning) for warning in self.scene.warnings]

    def __getitem__(self, id_):
        return self.shapes[id_].box
