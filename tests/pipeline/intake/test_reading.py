"""Several files, folders and archives, the limits, and the report."""

import io
import struct
import zipfile
from base64 import b64encode
from email.message import EmailMessage
from types import SimpleNamespace

import pytest

from pipeline.intake import child
from pipeline.intake.documents import ReadingLimits, Received, requirements_in
from pipeline.intake.opening import open_file
from pipeline.intake.reading import read_files
from pipeline.intake.report import page_list
from pipeline.intake.seeing import Eyes
from pipeline.llm.base import Abilities
from tests.files import SCAN, archive, pdf, picture, word
from tests.pipeline.agents.scripted import ScriptedModel, texts

GOOD = Received("good.txt", b"A ship docks.")
PROJECT = {
    ".env": b"TOKEN=secret",
    "README.md": b"Ships dock.",
    "docs/spec.docx": word("A pilot boards."),
    "icon.png": picture(size=(32, 32)),
    "inner.zip": archive({"a.txt": "A."}),
    "node_modules/x/index.js": b"let x;",
    "package-lock.json": b"{}",
    "src/cut.pdf": b"%PDF-1.7\n1 0 obj",
    "src/ship.class": b"\xca\xfe\xba\xbe\0\0\0A",
    "src/ship.py": "class Schiff:\n    größe: int".encode("utf-16"),
}


async def read(*files, eyes=None, **limits):
    reading = await read_files(files, ReadingLimits(**limits), eyes)
    return [document.name for document in reading.documents], texts(reading.report)


@pytest.mark.parametrize("packed", [True, False])
async def test_a_folder_and_its_archive_give_the_same(tmp_path, monkeypatch, packed):
    monkeypatch.chdir(tmp_path)
    for name, content in PROJECT.items():
        (tmp_path / "p" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "p" / name).write_bytes(content)
    given = Received("p", archive(PROJECT)) if packed else (tmp_path / "p").relative_to(tmp_path)
    names, report = await read(given)
    assert names == ["p/README.md", "p/docs/spec.docx", "p/src/ship.py"]
    assert report == [
        "Read in p: README.md, docs/spec.docx, src/ship.py.",
        "Skipped in p as binary, generated, hidden, secret or vendored: .env, icon.png, inner.zip, "
        "node_modules/, package-lock.json, src/ship.class.",
        "p/src/cut.pdf is damaged or cut short. Save it anew and send it again.",
    ]


async def test_links_in_a_folder_are_not_followed(tmp_path):
    (tmp_path / "secret.txt").write_text("A secret.")
    (tmp_path / "p").mkdir()
    (tmp_path / "p/link.txt").symlink_to(tmp_path / "secret.txt")
    (tmp_path / "p/up").symlink_to(tmp_path)
    names, report = await read(tmp_path / "p")
    assert not names and "holds nothing that I can read" in report[0]


async def test_secrets_in_a_project_are_not_read():
    marker = "-----BEGIN OPENSSH PRIVATE KEY-----"
    names = ["prod.env", "secrets.yaml", "client_secret_1.json", "credentials", "a.tfstate"]
    secrets = dict.fromkeys(names, "token: abc") | {
        "deploy": f"{marker}\n{'A' * 64}\n",
    }
    code = {"credentials.txt": f'MARKER = "{marker}"', "secretary.json": "{}"}
    found, report = await read(Received("z", archive(secrets | code)))
    assert found == [f"z/{name}" for name in code]
    assert report[1].endswith(f": {', '.join(sorted(secrets))}.")


async def test_icons_do_not_count_as_files():
    icons = {f"{number}.png": picture(size=(32, 32)) for number in range(3)}
    names, _ = await read(Received("z", archive(icons | {"a.txt": "A."})), files=2)
    assert names == ["z/a.txt"]


async def test_an_archive_cannot_flood_the_report():
    _, report = await read(Received("z", archive({f"../{n}": "A." for n in range(500)})))
    assert report[13:] == ["And 488 more."]


async def test_a_damaged_lzma_entry_does_not_stop_the_others():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr("a.txt", "A ship docks. " * 9, zipfile.ZIP_LZMA)
        file.writestr("b.txt", "B.")
    content = packed.getvalue()
    names, report = await read(Received("z", content[:44] + b"\xff" * 8 + content[52:]))
    assert names == ["z/b.txt"] and "z/a.txt is damaged" in report[1]


async def test_paths_that_leave_an_archive_are_named():
    paths = ["../a.txt", "/b.txt", "c/..\\..\\c.txt", "D:/d.txt"]
    names, report = await read(Received("z", archive(dict.fromkeys([*paths, "./e..txt"], "A."))))
    assert names == ["z/e..txt"]
    assert sum("leads out of the archive" in line for line in report) == len(paths)


def with_directory_field(content, offset, value):
    start = content.index(b"PK\x01\x02") + offset
    return content[:start] + value + content[start + len(value) :]


BOMB = archive({"bomb.txt": "A" * 3_000_000})
PAST_LIMITS = {
    "file": ("A" * 100_001, "bad is larger than the limit of 0.1 MB"),
    "text": ("A. " * 400, "With bad, the text would pass the limit of 1000 characters"),
    "texts": (archive(dict.fromkeys("ab", "A. " * 200)), "the limit of 1000 characters"),
    "files": (archive(dict.fromkeys("abcd", "A.")), "more than the limit of 3 files"),
    "bomb": (BOMB, "bad/bomb.txt is larger than the limit of 0.1 MB"),
    "bombs": (archive(dict.fromkeys("abc", "A" * 90_000)), "the limit of 0.2 MB unpacked"),
    "docx bomb": (word("A" * 300_000), "the limit of 0.2 MB unpacked"),
    "forged size": (with_directory_field(BOMB, 24, struct.pack("<I", 9)), "bomb.txt is damaged"),
    "password": (with_directory_field(BOMB, 8, b"\x01"), "bad is encrypted"),
}


@pytest.mark.parametrize("case", PAST_LIMITS)
@pytest.mark.slow
async def test_past_a_limit_the_other_files_are_still_used(case):
    content, cause = PAST_LIMITS[case]
    bad = Received("bad", content.encode() if isinstance(content, str) else content)
    names, report = await read(bad, GOOD, file_mb=0.1, characters=1000, files=3, unpacked_mb=0.2)
    assert names == ["good.txt"]
    assert cause in "\n".join(report)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ({"seconds": 0.001}, "longer than the limit of 0.001 s"),
        ({"memory_mb": 1}, "1 MB of memory"),
    ],
)
async def test_reading_is_capped(limit, cause):
    names, (said,) = await read(GOOD, **limit)
    assert not names and cause in said and "good.txt" in said


def eyes_of(*answers, sees=True, limit=20):
    model = ScriptedModel(*({"text": text} for text in answers))
    model.abilities = Abilities(sees=sees)
    return Eyes(model.asker(), limit)


SCANNED = Received("a.pdf", pdf("A ship docks.", SCAN, SCAN, "It leaves."))


async def test_a_model_that_cannot_see_is_named_with_the_pages():
    names, report = await read(SCANNED, Received("b", picture()), eyes=eyes_of(sees=False))
    blind = "scripted cannot see pictures. Send the text, or choose a model that can."
    assert names == ["a.pdf"]
    assert report == [
        "Read a.pdf: 2 of 4 pages.",
        f"Pages 2, 3 of a.pdf are images, and were not read. {blind}",
        f"b is an image, and was not read. {blind}",
    ]


async def test_a_scan_takes_its_place_among_the_pages():
    reading = await read_files([SCANNED], ReadingLimits(), eyes_of("A pilot boards.", limit=1))
    requirements = requirements_in(reading.documents)
    assert requirements.text == "A ship docks.\n\nA pilot boards.\n\nIt leaves."
    (origin,) = (o for o in requirements.origins if "pilot" in requirements.text[o.start : o.end])
    assert str(origin.label) == "a.pdf, page 2"
    assert texts(reading.report)[:2] == [
        "Read a.pdf: 3 of 4 pages.",
        "Page 3 of a.pdf is an image, and was not read. The limit is 1 pictures in one request.",
    ]


def test_runs_of_pages_are_ranges():
    assert page_list([3, 12, 13, 20, 21, 22]) == "3, 12, 13, 20–22"


def mail(text, **attached):
    message = EmailMessage()
    message["Subject"] = "Spec"
    message.set_content(text, charset="iso-8859-1", cte="8bit")
    for name, content in attached.items():
        name = name.replace("_", ".")
        if isinstance(content, EmailMessage):
            message.add_attachment(content, filename=name)
        else:
            message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


@pytest.mark.parametrize("packed", [False, True])
async def test_an_emails_attachments_are_read_or_named(packed):
    inner = mail("Pilots board.", plan_docx=word("Tugs pull."))
    outer = mail(
        "Größe zählt.", a_txt=b"Ships dock.", prod_env=b"A=1", cut_pdf=b"%PDF-1.7", fw_eml=inner
    )
    file = Received("m.eml", outer.as_bytes())
    file = Received("z", archive({file.name: file.content})) if packed else file
    reading = await read_files([file], ReadingLimits(), None)
    assert [d.text for d in reading.documents] == [
        "Subject: Spec\n\nGröße zählt.",
        "Ships dock.",
        "Subject: Spec\n\nPilots board.",
        "Tugs pull.",
    ]
    report = " ".join(texts(reading.report))
    assert "m.eml/prod.env" in report and "m.eml/cut.pdf is damaged" in report


@pytest.mark.parametrize(
    ("label", "really", "text"),
    [
        ("iso-8859-1", "cp1252", "Es kostet 5 € – „gut“."),
        ("us-ascii", "utf-8", "Größe zählt."),
        ("unknown-8bit", "utf-8", "Größe zählt."),
        ("iso-8859-2", "iso-8859-2", "Użytkownik składa zamówienie."),
        ("gb2312", "gbk", "朱镕基"),
        ("windows-874", "cp874", "ลูกค้า"),
    ],
)
@pytest.mark.slow
async def test_an_emails_charset_counts_as_mail_programs_mean_it(label, really, text):
    head = f"MIME-Version: 1.0\nContent-Type: text/plain; charset={label}\n\n"
    file = Received("m.eml", (head + text).encode(really))
    assert (await read_files([file], ReadingLimits(), None)).documents[0].text == text


INNER = "From: a@[\nMessage-ID: <\n\nPilots board.\n"
INNER_IN_BASE64 = b64encode(INNER.encode()).decode()


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        ("alternative", ["text/plain\n\nPilots board.", "text/html\n\n"]),
        ("mixed", ["text/markdown\n\nPilots board."]),
        ("mixed", [f"message/rfc822\n\n{INNER}"]),
        ("mixed", [f"message/global\n\n{INNER}"]),
        (
            "mixed",
            [f"message/rfc822\nContent-Transfer-Encoding: base64\n\n{INNER_IN_BASE64}"],
        ),
    ],
)
@pytest.mark.slow
async def test_an_emails_subject_and_text_are_read_however_it_is_packed(kind, parts):
    head = f"MIME-Version: 1.0\nSubject: Harbour\nContent-Type: multipart/{kind}; boundary=b\n\n"
    content = head + "".join(f"--b\nContent-Type: {part}\n" for part in parts) + "--b--\n"
    reading = await read_files([Received("m.eml", content.encode())], ReadingLimits(), None)
    text = "\n".join(page.text for document in reading.documents for page in document.pages)
    assert "Harbour" in text and "Pilots board." in text


async def test_an_emails_text_goes_on_after_a_file_in_its_middle():
    message = mail("Before.", a_txt=b"Ships dock.")
    message.add_attachment("After.", disposition="inline")
    reading = await read_files([Received("m.eml", message.as_bytes())], ReadingLimits(), None)
    assert [d.text.split() for d in reading.documents] == [
        ["Subject:", "Spec", "Before.", "After."],
        ["Ships", "dock."],
    ]


async def test_one_time_limit_covers_all_files(monkeypatch):
    clock, limits = [0.0], []

    async def slow(self, function, content, name, *more, timeout):
        limits.append(timeout)
        clock[0] += 20
        return open_file(content, name, *more)

    monkeypatch.setattr(child.ChildPool, "call", slow)
    monkeypatch.setattr(child, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    names, report = await read(Received("z", archive(dict.fromkeys("abc", "Ships dock."))), GOOD)
    assert (names, limits) == (["z/a"], [30, 10])
    assert sum("took longer than the limit of 30 s" in line for line in report) == 3
