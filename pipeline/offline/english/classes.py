"""The classes of a long English text, by grammar."""

from collections.abc import Collection

from diagram.core.edits import SetTitle
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.types.classes.edits import AddClass
from diagram.types.classes.new_members import NewAttribute
from pipeline.drafting.applying import Proposed, Task
from pipeline.offline.english.domain import read_domain
from pipeline.offline.spelling import class_name, member_name
from pipeline.text.matching import capitalised, same_name, words_of

_MOST_CLASSES = 16


def classes_by_grammar(task: Task) -> Proposed:
    domain, classes = read_domain(task.text, (), _MOST_CLASSES), dict[str, list[str]]()
    for noun, values in domain.classes.items():
        name = same_name(class_name(noun), task.known_names) or class_name(noun)
        if name and not same_name(name, classes):
            classes[name] = values
    proposed = Proposed([SetTitle(title=capitalised(domain.subject))])
    for name, values in classes.items():
        kept = (m for m in dict.fromkeys(map(member_name, values)) if not _is_relation(m, classes))
        proposed.edits.append(AddClass(name=name, attributes=[NewAttribute(name=m) for m in kept]))
    if domain.left_out:
        proposed.notices.append(
            Notice(
                "With a small model I draw up to {limit} classes, so I left out: {names}.",
                limit=_MOST_CLASSES,
                names=listed(map(class_name, domain.left_out)),
            )
        )
    return proposed


def _is_relation(member: str, classes: Collection[str]) -> bool:
    """One that ends in a class's name, which the next step draws. A count is a value."""
    words = words_of(member)
    return "Of" not in words and any(same_name(name, classes) for name in (member, words[-1]))
