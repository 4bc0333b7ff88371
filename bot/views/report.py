"""A thread as the chapters of its report."""

from bot.locale.wording import Wording
from bot.turn.revisions import traced_diagram
from bot.turn.turn import Turn
from bot.views.listing import moment
from bot.views.review_notes import is_drafted
from diagram.core.base import Assumption
from diagram.core.naming import verbatim
from diagram.types import DRAFTED
from pipeline.evidence.tracing import assumptions, short_names
from render.formats.viewer.page import VIEWER_WORDS
from render.options import REPORT_WORDS, Chapter


async def chapters_of(turn: Turn) -> tuple[Chapter, ...]:
    """Source that another engine draws has no elements to report."""
    session, wording, chapters = turn.open_session, turn.wording, []
    for head in (head for head in session.heads if head.type != "source"):
        diagram = await traced_diagram(turn, head)
        names = short_names(diagram, assumptions(diagram)) if is_drafted(session, head) else []
        diagram.assumptions += [Assumption(text=wording.notice(verbatim(name))) for name in names]
        approvals = tuple(
            (f"v{v.number}", wording.plain(f"stage.{a.stage}"), wording.name(a.by), moment(a.at))
            for v in session.versions
            if v.belongs_to == head.belongs_to
            for a in v.approvals
        )
        caption = wording.plain(
            f"report.{'approved' if head.is_approved else 'unapproved'}", version=head.number
        )
        chapters.append(Chapter(diagram, caption, approvals))
    return tuple(chapters)


def words_of_files(wording: Wording) -> dict[str, str]:
    notices = (
        *REPORT_WORDS.values(),
        *VIEWER_WORDS.values(),
        *(spec.title for spec in DRAFTED.values()),
    )
    return {notice.template: wording.notice(notice) for notice in notices}
