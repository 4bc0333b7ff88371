"""A mind map or a tree while it is being read."""

from diagram.types.mindmap import Form, MindmapDiagram, Topic
from render.formats.textual.draft import Draft
from render.formats.textual.lines import MAX_DEPTH, too_deep
from render.formats.textual.log import Log


class MindmapDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.topics: list[Topic] = []
        self._above: list[tuple[int, str]] = []

    def topic(self, depth: int, text: str) -> Topic:
        """Its parent is the last one that is less deep."""
        while self._above and self._above[-1][0] >= depth:
            self._above.pop()
        if len(self._above) > MAX_DEPTH:
            raise too_deep(self.log.line)
        parent = self._above[-1][1] if self._above else None
        self.topics.append(Topic(id=self.new_id(text), name=text.strip() or "…", parent=parent))
        self._above.append((depth, self.topics[-1].id))
        return self.topics[-1]

    def finish(self, form: Form) -> MindmapDiagram:
        return MindmapDiagram(form=form, topics=self.topics, **self.common())
