"""A session: our own small, versioned JSON. Texts and diagrams are blobs beside it."""

import json
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from adapters.messages import Incoming, Person
from bot.config.preferences import Language, Preset
from diagram.core.base import Position
from diagram.core.notice import Notice, UserError
from diagram.types import DiagramType
from pipeline.drafting.questions import Question
from pipeline.llm.asking import Usage
from pipeline.state import Agent, Stage

SCHEMA_VERSION = 2
# The kinds of job that carry a person's words about the diagram.
WORDED = ("reply", "feedback", "question")


class Approval(BaseModel):
    stage: Stage
    by: Person
    at: float


class Version(BaseModel):
    number: int
    # The number of its diagram in the thread.
    belongs_to: int
    # For the first of a diagram, the version that was in focus before.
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
    # The code base that it was read or drafted from, if any.
    code: str = ""
    # The version that an undo or a revert brought back.
    restores: int | None = None
    # The models behind it. An undo or a view asks none, and names those of its source.
    usage: Usage = Usage()
    approvals: list[Approval] = []
    # What its review asked.
    questions: list[Question] = []
    # For the first of a diagram, as in `Brief` and `State`.
    settled: str = ""
    has_lines: bool = False

    @property
    def begins_diagram(self) -> bool:
        return self.made_by in ("analyst", "import")

    @property
    def is_copy(self) -> bool:
        return self.made_by in ("view", "undo", "revert")

    @property
    def is_approved(self) -> bool:
        return any(approval.stage == "final" for approval in self.approvals)


class Review(BaseModel):
    # Binds buttons and receipts to this one review.
    token: str
    # People's messages since it was posted.
    replies: int = 0
    cancelled: bool = False
    # The id of the person who was told to reply "ok".
    invited: str = ""


class ThreadDiagram(BaseModel):
    # The number of its current version.
    head: int
    review: Review = Review(token="none")
    # Where the elements stand in its latest picture.
    positions: list[Position] = []


class Excerpt(BaseModel):
    # The number of its diagram, whose current version it is cut from.
    of: int
    title: str
    ids: list[str]


class Job(BaseModel):
    """Work that a person asked for, in a form that `retry` can run again."""

    kind: Literal[
        "start", "approve", "finish", "reply", "feedback", "question", "render", "update", "revise"
    ]
    author: Person
    words: str = ""
    # The number of the diagram that it is about. With 0 it is the one in focus.
    diagram: int = 0
    # For a reply: the message, whose author's rights count when it is run again.
    message: Incoming | None = None
    # For feedback, as in `Feedback`.
    wish: str = ""
    edits: str = ""
    # For a start: whether it takes the place of the diagram in focus.
    replaces: bool = False
    # For a start: the type if it was named, and the blob key of the requirements.
    type: DiagramType | None = None
    requirements: str = ""
    # For a start or an update: the blob key of a code base. `words` then choose from it.
    code: str = ""
    # From the thread's earlier diagram of the same system.
    known_names: list[str] = []
    # For a start: the area of the requirements that was chosen.
    area: int | None = None
    # For feedback or a question: the blob key of the text of the files that came with it.
    added: str = ""
    # How many versions there were when it failed.
    failed_at: int = 0
    # While it is awaited: whether it is its type that was asked for.
    needs_type: bool = False
    # While it is awaited: of the buttons that can answer it.
    token: str = ""


class Proposal(BaseModel):
    """A change that waits for somebody to apply it."""

    token: str
    job: Job
    # The one that its picture is of.
    version: int = 0


class AreaOffer(BaseModel):
    """Buttons for the areas of a text that is too much for one diagram."""

    token: str
    type: DiagramType
    # The blob key of the whole text, or else of the code base.
    requirements: str
    code: str = ""


class Session(BaseModel):
    schema_version: int = SCHEMA_VERSION
    requester: Person
    # Chosen for this thread, over the chat's.
    preset: Preset | None = None
    versions: list[Version] = []
    diagrams: list[ThreadDiagram] = []
    # The number of the diagram that was posted last, or that the turn is working on.
    focus: int = 0
    excerpts: list[Excerpt] = []
    proposal: Proposal | None = None
    # A start that waits for a description, or for more of one.
    awaiting: Job | None = None
    # A document that waits for somebody to say whether it is a revision.
    unsorted: Job | None = None
    # What failed or was stopped, oldest first.
    unfinished: list[Job] = []
    # Of the post that offers to retry it.
    retry_token: str = ""
    areas: AreaOffer | None = None
    # Everyone who wrote in it, by their id, with the language that they last used.
    languages: dict[str, Language] = {}
    # The models that the thread has been told about.
    named_models: list[str] = []

    @property
    def focused(self) -> ThreadDiagram:
        return self.diagrams[self.focus - 1]

    @property
    def current(self) -> Version:
        return self.versions[self.focused.head - 1]

    @property
    def review(self) -> Review | None:
        return self.focused.review if self.diagrams else None

    @property
    def heads(self) -> list[Version]:
        """The current version of each diagram."""
        return [self.versions[diagram.head - 1] for diagram in self.diagrams]

    @property
    def stage(self) -> Stage:
        return self.current.stage if self.versions else "new"

    @property
    def has_lines(self) -> bool:
        """Whether the first step of the diagram in focus drew its lines too."""
        return any(version.has_lines for version in self.lineage())

    def version(self, number: int) -> Version | None:
        return self.versions[number - 1] if 1 <= number <= len(self.versions) else None

    def add(self, version: Version) -> None:
        self.versions.append(version)
        if version.belongs_to > len(self.diagrams):
            self.diagrams.append(ThreadDiagram(head=version.number))
        self.focus = version.belongs_to
        self.focused.head = version.number

    def latest_of(self, type_: DiagramType | None) -> int | None:
        """The number of the diagram in focus if it has this type, or else of the last that has."""
        fitting = [head.belongs_to for head in self.heads if head.type == type_]
        return self.focus if self.focus in fitting else max(fitting, default=None)

    def reviewed_under(self, token: str) -> int | None:
        """The number of the diagram whose latest review has this token."""
        numbered = enumerate(self.diagrams, 1)
        return next((n for n, diagram in numbered if diagram.review.token == token), None)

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

    def lineage(self, start: Version | None = None) -> Iterator[Version]:
        """From the current version back to the first of its diagram, without what was undone."""
        version: Version | None = start or self.current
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
        parent = self.version(version.parent or 0)
        if parent and parent.belongs_to != version.belongs_to:
            # Before a diagram's first version there is only the other diagram, as it is now.
            return self.heads[parent.belongs_to - 1]
        return parent


def read_session(text: str) -> Session | None:
    if not text:
        return None
    data = json.loads(text)
    if data["schema_version"] > SCHEMA_VERSION:
        raise UserError(
            Notice("A newer umlbot saved this diagram. It is untouched; the operator must upgrade.")
        )
    return Session.model_validate(_from_format_1(data) if data["schema_version"] == 1 else data)


def _from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """It had one row of versions. Each type among them becomes a diagram."""
    versions = data.get("versions", [])
    heads = {version["type"]: {"head": version["number"]} for version in versions}
    for version in versions:
        version["belongs_to"] = list(heads).index(version["type"]) + 1
        asked = map(Question.model_validate, version.get("questions", ()))
        version["settled"] = "\n".join(str(question.notice) for question in asked)
    if versions:
        heads[versions[-1]["type"]] |= {k: data[k] for k in ("review", "positions") if data.get(k)}
        data["focus"] = versions[-1]["belongs_to"]
    return data | {"schema_version": SCHEMA_VERSION, "diagrams": list(heads.values())}


def session_if_readable(text: str) -> Session | None:
    """For a look from outside its own turn, which a newer release's session must not stop."""
    try:
        return read_session(text)
    except (UserError, ValueError):
        return None
