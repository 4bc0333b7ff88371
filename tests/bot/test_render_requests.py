import pytest

from bot.commands.render_arguments import read_arguments
from diagram.core.notice import UserError


@pytest.mark.parametrize(
    ("head", "source", "expected"),
    [
        ("", "flowchart TD\na --> b", {}),
        ("", "gantt\ntitle Plan", {}),
        ("", "graph { a }", {}),
        ("", "class Order {\n}", {}),
        ("this: ", "```a```", {}),
        ("gantt\n", "```gantt\ntitle Plan```", {"type": "gantt"}),
        ("mermaid ", "graph TD; a", {"type": "mermaid"}),
        ("mermad\n", "graph TD; a", {"type": "mermad"}),
        ("d2 ", "a -> b", {"type": "d2"}),
        ("ditaa\n", "  +--+", {"type": "ditaa"}),
        ("as SVG 3x ", "```a```", {"format": "svg", "scale": 3}),
        (
            "d2 --theme dark —format jpg scale=1,5\n",
            "a",
            {"type": "d2", "theme": "dark", "format": "jpeg", "scale": 1.5},
        ),
        ("engine=kroki", "", {"engine": "kroki"}),
    ],
)
def test_options_end_where_the_source_starts(head, source, expected):
    request = read_arguments(head + source)
    assert request.text == source
    assert request.model_dump(exclude_defaults=True, exclude={"text"}) == expected


@pytest.mark.parametrize("option", ["scale=11", "scale=big", "format=gif"])
def test_a_wrong_option_is_named(option):
    with pytest.raises(UserError, match=option.partition("=")[0]):
        read_arguments(f"{option} ```a```")
