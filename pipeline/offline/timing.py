"""The durations and dates in a sentence."""

import re
from collections.abc import Iterator
from datetime import date

from pipeline.intake.tables.dates import read_date

_ENGLISH = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_GERMAN = ("ein", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun", "zehn")
_NUMBERS = {word: n for words in (_ENGLISH, _GERMAN) for n, word in enumerate(words, 1)}
_NUMBERS |= {"a": 1, "eine": 1, "einen": 1}
_DAYS_IN = {"day": 1, "tag": 1, "week": 7, "woche": 7, "month": 30, "monat": 30}
_WORKING_DAYS_IN = {1: 1, 7: 5, 30: 21}
_DURATION = re.compile(
    rf"\b(\d{{1,3}}(?:[.,]\d\d?)?|{'|'.join(_NUMBERS)})[ -](?:working |business |arbeits|werk)?"
    rf"({'|'.join(_DAYS_IN)})(?:s|e?n?)\b",
    re.IGNORECASE,
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
# With slashes a date can be read two ways, so it is not read at all.
_DATE = re.compile(
    rf"\b(?:(?P<numeric>\d{{4}}-\d\d-\d\d|\d\d?\.\d\d?\.\d{{4}})"
    rf"|(?P<worded>{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? (?P<year>\d{{4}}))?)(?!\d)",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r"\b(?:until|till|to|by|due|ends?|finish\w*|deadline|bis|endet)(?: on| is| am| zum)? $",
    re.IGNORECASE,
)
WORKING_DAYS = r"(?:working|business) days?|arbeitstag\w*|werktag\w*"


def durations_in(text: str, working_days: bool) -> Iterator[float]:
    for number, unit in _DURATION.findall(text):
        days = _DAYS_IN[unit.lower()]
        count = _NUMBERS.get(number.lower()) or float(number.replace(",", "."))
        yield count * (_WORKING_DAYS_IN[days] if working_days else days)


def dates_in(text: str, not_before: date) -> dict[str, str]:
    """The `start` and the `end`, as far as they are given. Without a year, it is the next one."""
    found: dict[str, str] = {}
    for match in _DATE.finditer(text):
        years = [match["year"]] if match["year"] else [not_before.year, not_before.year + 1]
        spellings = [match["numeric"] or f"{match['worded']} {year}" for year in years]
        days = [day for spelling in spellings if (day := read_date(spelling, "day"))]
        if days:
            day = next((day for day in days if day >= not_before), days[0])
            is_end = "start" in found or _ENDING.search(
                text, max(match.start() - 40, 0), match.start()
            )
            found.setdefault("end" if is_end else "start", day.isoformat())
    return found


def before_dates(text: str) -> str:
    return _DATE.split(text, maxsplit=1)[0]


def with_plain_dates(text: str) -> str:
    """So that neither "3. März" nor "March 3, 2030" ends a sentence or a clause."""
    return _DATE.sub(lambda match: re.sub(r"[.,] ", " ", match[0]), text)
