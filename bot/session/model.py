"""A session: our own small, versioned JSON. Texts and diagrams are blobs beside it."""

import json
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from adapters.messages import Person
from bot.config.preferences import Preset
from diagram.core.base import Position
from diagram.core.notice import Notice, UserError
from diagram.types import DiagramType
from pipeline.drafting.questions import Question
from pipeline.llm.asking import Usage
from pipeline.state import Agent, Stage

SCHEMA_VERSION = 1
# The kinds of job that carry a person's words about the diagram.
WORDED = ("reply", "feedback", "question")


class Approval(BaseModel):
    stage: Stage
    by: Person
    at: float


class Version(BaseModel):
    number: int
    parent: int | None
    made_by: Agent | Literal["view", "undo", "revert"]
    author: Person
    # The feedback or command that caused it.
    words: str = ""
    at: float
    type: DiagramType
    title: str
    # The furthest review that it reached.
    stage: Stage
    # Blob keys.
    diagram: str
    requirements: str
    # The version that an undo or a revert brought back.
    restores: int | None = None
    # The models behind it. An undo or a view asks none, and names those of its source.
    usage: Usage = Usage()
    approvals: list[Approval] = []
    # What its review asked.
    questions: list[Question] = []

    @property
    def begins_diagram(self) -> bool:
        return self.made_by in ("analyst", "import")

    @property
    def is_copy(self) -> bool:
        return self.made_by in ("view", "undo", "revert")


class Review(BaseModel):
    # Binds buttons and receipts to this one review.
    token: str
    # People's messages since it was posted.
    replies: int = 0
    cancelled: bool = False


class Job(BaseModel):
    """Work that a person asked for, in a form that `retry` can run again."""

    kind: Literal["start", "approve", "finish", "reply", "feedback", "question", "render"]
    author: Person
    words: str = ""
    # For a start: the type if it was named, and the blob key of the requirements.
    type: DiagramType | None = None
    requirements: str = ""
    # From the thread's earlier diagram of the same system.
    known_names: list[str] = []
    # For a start: the area of the requirements that was chosen.
    area: int | None = None
    # For feedback: the blob key of the text of the files that came with it.
    added: str = ""
    # How many versions there were when it failed.
    failed_at: int = 0
    # While it is awaited: of the buttons that can answer it.
    token: str = ""


class AreaOffer(BaseModel):
    """Buttons for the areas of a text that is too much for one diagram."""

    token: str
    type: DiagramType
    # The blob key of the whole text.
    requirements: str


class Session(BaseModel):
    schema_version: int = SCHEMA_VERSION
    requester: Person
    # Chosen for this diagram, over the chat's.
    preset: Preset | None = None
    versions: list[Version] = []
    review: Review | None = None
    # A start that waits for a description, or for more of one.
    awaiting: Job | None = None
    # What failed or was stopped, oldest first.
    unfinished: list[Job] = []
    # Of the post that offers to retry it.
    retry_token: str = ""
    areas: AreaOffer | None = None
    # Where the elements stand in the latest picture.
    positions: list[Position] = []

    @property
    def current(self) -> Version:
        return self.versions[-1]

    @property
    def stage(self) -> Stage:
        return self.current.stage if self.versions else "new"

    def version(self, number: int) -> Version | None:
        return self.versions[number - 1] if 1 <= number <= len(self.versions) else None

    def awaits(self, token: str) -> bool:
        """Whether the buttons with this token belong to the question that is open now."""
        return self.awaiting is not None and self.awaiting.token == token != ""

    def retryable(self) -> list[Job]:
        """Words can be applied to any version; an approval or a start belongs to its own."""
        return [
            job
            for job in self.unfinished
            if job.kind in WORDED or job.failed_at == len(self.versions)
        ]

    def lineage(self) -> Iterator[Version]:
        """From the current version back to the first of its diagram, without what was undone."""
        version: Version | None = self.current
        while version:
            yield version
            if version.begins_diagram:
                return
            version = self.version(version.restores or version.parent or 0)

    def before_last_change(self) -> Version | None:
        """What `undo` brings back. Undoing again goes further back, not to and fro."""
        version = self.current
        while version.made_by == "undo" and version.restores:
            version = self.versions[version.restores - 1]
        return self.version(version.parent or 0)


def read_session(text: str) -> Session | None:
    if not text:
        return None
    data = json.loads(text)
    if data["schema_version"] > SCHEMA_VERSION:
        raise UserError(
            Notice("A newer umlbot saved this diagram. It is untouched; the operator must upgrade.")
        )
    return Session.model_validate(data)


def session_if_readable(text: str) -> Session | None:
    """For a look from outside its own turn, which a newer release's session must not stop."""
    try:
        return read_session(text)
    except (UserError, ValueError):
        return None
