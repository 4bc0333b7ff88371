"""Escaping, resolving and splitting, for any text."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from telegram import Update, User

from adapters.messages import Post, Span
from adapters.slack import blocks, markup
from adapters.telegram import outgoing
from adapters.telegram.incoming import Reader
from adapters.text import shorten, split_post, utf16_length
from tests.adapters.rig import BUTTONS
from tests.fakes import slack_blocks, telegram_text

PIECES = [*"@/<>&*_`|:\\ \nä😀", "ana", "&amp;", "&lt;", "<!here>", "<@U1>", "/uml", "@ben", "\n\n"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=15).map("".join)
spans = st.builds(Span, text=texts, style=st.sampled_from(["plain", "bold", "code", "block"]))
posts = st.builds(
    lambda some, times: Post(spans=tuple(some) * times, buttons=BUTTONS),
    st.lists(spans, max_size=6),
    st.sampled_from([1, 1, 150]),
).filter(lambda post: post.text.strip())


def ink(*parts):
    """Every visible character with its style."""
    return [(c, s.style) for part in parts for s in part.spans for c in s.text if not c.isspace()]


@given(st.lists(spans, max_size=10), st.integers(2, 40), st.integers(1, 4))
def test_splitting_keeps_everything_within_the_limits(some, max_length, max_styled):
    post = Post(spans=tuple(some), buttons=BUTTONS, asks_reply=True)
    *first, last = parts = split_post(post, max_length, max_styled)
    assert ink(*parts) == ink(post)
    assert (last.buttons, last.asks_reply) == (BUTTONS, True)
    assert not any(part.buttons or part.asks_reply for part in first)
    for part in parts:
        assert utf16_length(part.text) <= max_length
        assert sum(span.style != "plain" for span in part.spans) <= max_styled
        assert part.text.strip() or not post.text.strip()


@given(texts, st.integers(1, 20))
def test_shortening(text, limit):
    short = shorten(text, limit)
    assert utf16_length(short) <= limit
    assert short == text if utf16_length(text) <= limit else text.startswith(short[:-1])


@given(posts)
def test_slack_takes_every_part_and_shows_it_unchanged(post):
    parts = blocks.split(post)
    assert ink(*parts) == ink(post)
    for part in parts:
        assert slack_blocks.read_message(blocks.message(part))[0] == part.text


@given(posts)
@example(Post(spans=(Span(text="@"), Span(text="ana", style="bold"))))
@example(Post(spans=(Span(text="x" * 4096 + "@ana " * 300),)))
def test_telegram_takes_every_part_and_links_nothing(post):
    parts = outgoing.split(post)
    assert [c for c, _ in ink(*parts)] == [c for c, _ in ink(post)]
    for part in parts:
        content = outgoing.content(part)
        args = {
            "text": content["text"],
            "entities": [entity.to_dict() for entity in content["entities"]],
            "link_preview_options": content["link_preview_options"].to_dict(),
        }
        assert telegram_text.read_text(args) == part.text


def test_telegram_entities_count_utf16_and_leave_addresses_alone():
    post = Post(spans=(Span(text="😀 a@b.org 1/2 @ana "), Span(text="𝒳", style="bold")))
    entities = [(e.type, e.offset, e.length) for e in outgoing.content(post)["entities"]]
    assert entities == [("code", 15, 4), ("bold", 20, 2)]


@given(texts.filter(lambda text: text.count(":") < 2))
def test_what_slack_escaped_comes_back_as_typed(text):
    assert markup.plain_text(markup.escape(text), "U1", {}) == text.strip()


def through_telegram(typed):
    text, entities = telegram_text.as_sent(typed)
    sender = {"id": 5, "is_bot": False, "first_name": "Ana"}
    raw = {"message_id": 1, "date": 1, "chat": {"id": 5, "type": "private"}, "from": sender}
    update = Update.de_json({"update_id": 1, "message": raw | {"text": text, "entities": entities}})
    return Reader(User(1, "UML", True, username="uml_bot"), ()).read(update).text


@given(texts.filter(lambda text: "`" not in text), st.text("ab😀<@/*_| ", min_size=1))
def test_telegram_code_comes_back_as_typed(words, code):
    words = re.sub(r"([*_~|])\1+", r"\1", words)
    typed = f"x{words} `{code}` {words}```\n{code}\n```"
    assert through_telegram(typed) == typed


@pytest.mark.parametrize(
    "code",
    [
        "def __init__(self, **options):\n    super().__init__(**options)",
        "def save(**options):\n    write(**options)",
        '😀 __tablename__ = "loans"\nif __name__ == "__main__": print(x.__dict__)',
        "CUSTOMER ||--o{ ORDER : places\nORDER ||--|| INVOICE : has",
        "if (a || b || c) return x**2 + y**2;",
        "A ~~~ B ~~~ C",
        'Shop "1" *-- "*" Shelf_item_x',
    ],
)
def test_telegram_gives_back_the_marks_that_it_took_for_formatting(code):
    assert through_telegram(code) == code


@pytest.mark.parametrize(
    "emphasis",
    ["**ok**", "**👍**", "rename **Loan** to __Rental__.", "**Books (many)** are ~~sold~~"],
)
def test_telegram_emphasis_stays_plain(emphasis):
    assert through_telegram(emphasis) == re.sub("[*_~]", "", emphasis)


@pytest.mark.parametrize(
    ("sent", "plain"),
    [
        ("<@UBOT> draw", "draw"),
        ("<@UBOT|uml>: draw", "draw"),
        ("please <@UBOT> draw", "please draw"),
        ("<@U1> <@U2|ben> <@U3>", "@R&amp;D <x> @ben @U3"),
        ("<#C1|design> <#C2|>", "#design #C2"),
        ("<!here> <!channel|@channel> <!subteam^S1|@devs>", "@here @channel @devs"),
        ("<!date^1^{date}|1 May>", "1 May"),
        ("<http://order.id|order.id> <mailto:a@b.org|a@b.org>", "order.id a@b.org"),
        ("<http://order.id|Order.ID> <https://a.io/|a.io>", "Order.ID a.io"),
        ("<tel:0123456|0123 456>", "0123 456"),
        ("<https://a.org/?x=1&amp;y=2|the spec>", "the spec (https://a.org/?x=1&y=2)"),
        ("&amp;lt; &lt;@U1&gt; &quot;", "&lt; <@U1> &quot;"),
        ("List<T> <<interface>> Map<K|V> A <|-- B", "List<T> <<interface>> Map<K|V> A <|-- B"),
        (":+1::skin-tone-3: :thumbsup: order:id:int", "👍 👍 order:id:int"),
        ("```\na:+1: --&gt; <http://b.io|b.io>\n``` `:+1:`", "```\na:+1: --> b.io\n``` `:+1:`"),
    ],
)
def test_slack_markup(sent, plain):
    assert markup.plain_text(sent, "UBOT", {"U1": "R&amp;D <x>"}) == plain
