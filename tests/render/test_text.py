import pytest
from hypothesis import given
from hypothesis import strategies as st

from render.fonts.shaping import shape
from render.text import clean, drawn_width, text_width, wrap
from tests.strategies import AWKWARD

any_text = st.text(st.characters(exclude_categories=())) | st.sampled_from(AWKWARD)


def glyphs(text, **style):
    return [glyph for run in shape(text, **style).runs for glyph, _, _ in run.glyphs]


@given(any_text, st.integers(40, 300), st.booleans())
def test_wrapping_loses_nothing_and_keeps_to_the_width(text, width, bold):
    lines = wrap(text, width, bold)
    assert "".join("".join(lines).split()) == "".join(clean(text).split())
    assert all(text_width(line, bold) <= width or len(line.split()) == 1 for line in lines)
    assert lines and not any("\n" in line for line in lines)


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("", 50, [""]),
        ("one two three four five", 80, ["one two", "three four", "five"]),
        ("a\r\nb\u2028c", 500, ["a", "b", "c"]),
        ("CustomerAccountManager", 130, ["CustomerAccount", "Manager"]),
        ("order_line_total", 90, ["order_line_", "total"]),
        ("注文管理、顧客", 60, ["注文管", "理、顧客"]),
        ("mmmmm", 30, ["mm", "mm", "m"]),
        ("a\x00b\ud800c\td\u202e", 500, ["abc d"]),
    ],
)
def test_where_lines_break(text, width, lines):
    assert wrap(text, width) == lines


@given(any_text, st.booleans())
def test_the_measured_width_covers_the_drawn_one(text, bold):
    assert text_width(text, bold) >= drawn_width(text, bold)


def test_the_measured_width_covers_what_umlet_needs():
    line = "+placeOrder(items: List<Item>): Receipt"
    assert 290 <= text_width(line) < 300
    assert 324 <= text_width(line, bold=True) < 340


@pytest.mark.parametrize(
    "text", ["Größe ẞ", "Τάξη", "Заказ", "طلب", "הזמנה", "注文 订单 주문", "→≥📦"]
)
@pytest.mark.parametrize(("bold", "italic"), [(False, False), (True, False), (True, True)])
def test_the_bundled_fonts_draw_each_script(text, bold, italic):
    shaped = shape(text, bold, italic)
    assert not shaped.missing
    assert all("site-packages" in run.face.path.parts for run in shaped.runs)


def test_arabic_letters_join():
    assert set(glyphs("طلب")) != {glyph for letter in "طلب" for glyph in glyphs(letter)}


def test_hebrew_runs_right_to_left_with_mirrored_brackets_and_numbers_in_order():
    visual = [glyph for char in "x (12 ג)בא" for glyph in glyphs(char)]
    assert glyphs("x אב(ג 12)") == visual
    assert glyphs("אב(ג 12)") == visual[2:]


def test_text_that_looks_like_the_direction_report_stays_text():
    assert len(glyphs("א levels: [1]")) == 13


def test_signs_do_not_melt_into_arrows():
    assert glyphs("->") == glyphs("-") + glyphs(">")
