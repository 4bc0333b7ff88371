"""Whether a dialogue ended as expected. Names are compared without the product's own matcher."""

from dataclasses import dataclass

from benchmarks.small_model.judging import faults_of_edit, letters

APPROVED_UNASKED = "approved unasked"
CHANGED_UNASKED = "a saved diagram changed unasked"
# What each view shows of a class's visibility.
_SHOWS_VISIBILITY = {"business": False, "technical": True}


@dataclass
class Outcome:
    start: object
    diagrams: list
    is_saved: bool
    # The names in each.
    excerpts: list
    posts: list
    # Those after the last message.
    last_posts: list


def faults_of(case, outcome):
    expected, first = case["expect"], outcome.diagrams[0]
    faults = _of_first(case, outcome.start, first)
    others = outcome.diagrams[1:]
    for wanted in expected["diagrams"][1:]:
        fitting = [d for d in others if d.type == wanted["type"] and not _of_content(wanted, d)]
        faults += [] if fitting else [f"no such {wanted['type']} diagram"]
        others = [other for other in others if not (fitting and other is fitting[0])]
    faults += ["a diagram too many"] * (len(outcome.diagrams) > len(expected["diagrams"]))
    if outcome.is_saved != expected["saved"]:
        faults.append(APPROVED_UNASKED if outcome.is_saved else "not approved")
    for names in expected.get("excerpts", ()):
        if not any(all(_among(name, own) for name in names) for own in outcome.excerpts):
            faults.append(f"no excerpt with {names}")
    if "view" in expected and first.style.view.visibility != _SHOWS_VISIBILITY[expected["view"]]:
        faults.append(f"not the {expected['view']} view")
    if "colour" in expected and first.style.monochrome == expected["colour"]:
        faults.append("wrong colours")
    return faults + _of_posts(expected, outcome)


def _of_posts(expected, outcome):
    endings = {post.file_name.rpartition(".")[2] for post in outcome.posts}
    said = " ".join(post.text for post in outcome.last_posts).casefold()
    return [
        *(f"no {ending} file" for ending in expected.get("files", ()) if ending not in endings),
        *(
            f"does not say {stems}"
            for stems in expected.get("says", ())
            if not any(stem.casefold() in said for stem in stems)
        ),
        *["not silent"] * bool(expected.get("silent") and outcome.last_posts),
    ]


def _of_first(case, start, diagram):
    wanted = case["expect"]["diagrams"][0]
    if wanted.get("same"):
        is_changed = diagram.type != start.type or faults_of_edit(start, start, diagram)
        return [CHANGED_UNASKED if case["saved"] else "changed"] * bool(is_changed)
    gone = wanted.get("lacks", ())
    kept = [
        fact
        for fact in _facts(start)
        if not any(_is(pattern, part) for pattern in gone for part in (fact, *_owners(fact)))
    ]
    lost = [f"lost {fact}" for fact in kept if fact not in _facts(diagram)]
    return _of_content(wanted, diagram) + lost


def _of_content(wanted, diagram):
    def has(pattern):
        return any(_is(pattern, fact) for fact in _facts(diagram))

    return [
        *(f"no {pattern}" for pattern in wanted.get("has", ()) if not has(pattern)),
        *(f"still {pattern}" for pattern in wanted.get("lacks", ()) if has(pattern)),
    ]


def _facts(diagram):
    names = {element.id: element.name for element in diagram.elements()}
    members = [
        ("member", element.name, getattr(member, "name", member))
        for element in diagram.elements()
        for sort in ("attributes", "methods", "literals")
        for member in getattr(element, sort, ())
    ]
    lines = [
        ("line", *sorted((names.get(item.source, ""), names.get(item.target, ""))))
        for item in diagram.items()
        if hasattr(item, "source")
    ]
    return [*(("element", name) for name in names.values()), *members, *lines]


def _owners(fact):
    return [("element", name) for name in (fact[1:] if fact[0] == "line" else fact[1:2])]


def _is(pattern, fact):
    """A pattern is "Loan", "Loan.date|due" or "Loan -- Fine"."""
    sort, *names = fact
    parts = pattern.split(" -- ") if " -- " in pattern else pattern.split(".", 1)
    if sort != ("line" if " -- " in pattern else "member" if parts[1:] else "element"):
        return False
    orders = (names, names[::-1]) if sort == "line" else (names,)
    return any(all(_among(p, [n]) for p, n in zip(parts, order, strict=True)) for order in orders)


def _among(alternatives, names):
    return any(letters(one) in letters(name) for one in alternatives.split("|") for name in names)
