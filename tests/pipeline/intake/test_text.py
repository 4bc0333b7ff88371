import pytest

from diagram.core.notice import UserError
from pipeline.intake.documents import ReadingLimits
from pipeline.intake.text import decode, read_text

GERMAN = "Ein Schüler gehört zu einer Klasse.\nDie Größe kostet 5 € – „mehr nicht“.\n"
RUSSIAN = "Библиотека выдаёт книги читателям.\nУ каждой книги есть название и автор.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GERMAN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        ("class Café\n", "cp1252"),
        ("class Café\n", "utf-8"),
        ("class 図書館\n", "utf-8"),
        ("A member has a name and an email. Vita 👩‍🔧 ✅ A member can take loans.\n", "utf-8"),
        ("A member’s loan – “overdue”.\n", "cp1252"),
        ("Cada año el niño recibe una notificación.\n", "cp1252"),
        ("Knihovna půjčuje knihy čtenářům.\n", "cp1250"),
        ("Η βιβλιοθήκη δανείζει βιβλία στα μέλη της.\n", "cp1253"),
        ("Kütüphane üyelere kitap ödünç verir. Her kitabın bir başlığı vardır.\n", "cp1254"),
        ("図書館は会員に本を貸し出します。\n", "cp932"),
        ("图书馆把书借给会员。每本书都有书名和作者。\n", "gbk"),
        (RUSSIAN, "utf-16-be"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "utf-8"),
        ("", "utf-8"),
    ],
)
def test_any_usual_way_of_saving_gives_the_same_text(text, encoding, line_end):
    latin = int(encoding[2:]) if encoding in ("cp1250", "cp1254") else 1252
    decoded = decode(text.replace("\n", line_end).encode(encoding), "a.txt", latin)
    assert decoded.text == text
    assert bool(decoded.notices) == (not encoding.startswith("utf"))


@pytest.mark.parametrize(
    "name",
    [
        *("José García", "Jörg Müller", "François Lefèvre", "Søren Ørsted", "João Conceição"),
        *("Åsa Öberg", "Zoë Brontë", "Iñigo Muñoz", "Þóra Guðmundsdóttir", "André", "René Weiß"),
        *("Niccolò", "Hélène", "Günther", "Seán O’Brien", "Mäkelä", "Inês", "Noël"),
    ],
)
def test_a_short_table_from_excel_keeps_its_one_accented_name(name):
    table = f"Name;Manager;Role\nAnn Lee;;CEO\n{name};Ann Lee;Sales\nBob Ray;Ann Lee;Support\n"
    decoded = decode(table.encode("cp1252"), "a.csv", 1252)
    assert decoded.text == table
    assert "a.csv as Windows-1252" in str(decoded.notices[0])


def test_an_accent_far_into_a_file_is_seen():
    text = "A line of plain words.\n" * 20_000 + "Café\n"
    assert [decode(text.encode(e), "a", 1252).text == text for e in ("utf-8", "cp1252")] == [1, 1]


@pytest.mark.parametrize(
    "content", [b"%PDF-1.7\n1 0 obj", b"PK\x03\x04\x14\x00", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"]
)
def test_other_files_are_named(content):
    with pytest.raises(UserError, match=r"a\.txt is not a text file"):
        decode(content, "a.txt", 1252)


def test_a_missing_or_oversized_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.txt cannot be read: No such file"):
        read_text(tmp_path / "a.txt", ReadingLimits())
    (tmp_path / "a.txt").write_text("x" * 1001)
    with pytest.raises(UserError, match=r"limit of 0\.001 MB"):
        read_text(tmp_path / "a.txt", ReadingLimits(file_mb=0.001))
