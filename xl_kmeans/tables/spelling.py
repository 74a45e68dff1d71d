"""Numbers written as text: 1,234.5 or 1.234,5, with currency, percent or brackets."""

import math
import re
from typing import Final, NamedTuple

from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.text_dates import MONTH, USUAL_DATE, is_date


class Spelling:
    """What a number's text shows about the writer's decimal mark."""

    NEUTRAL: Final = 0
    POINT: Final = 1
    COMMA: Final = 2
    EITHER: Final = 3
    """1,234 or 1.234: a thousand times more to some readers than to others."""
    CODE: Final = 4
    """Leading zeros, a telephone's plus, or more digits than a number can keep."""
    UNMARKED: Final = 5
    """Shows nothing, like NEUTRAL, but the cell was not a float and may be wanted as it was."""
    FLAGGED: Final = 6
    """11.1 p, which is a number only if its table shows that the letter is a flag."""


class Reading(NamedTuple):
    kind: int
    spelling: int = Spelling.NEUTRAL
    number: float = math.nan
    """For EITHER, the value if the decimal mark is a point."""
    if_comma: float = math.nan


# The usual forms, which float() reads and which need no closer look.
PLAIN = re.compile(
    r"-?(?:0|[1-9][0-9]{0,14})|-?(?![1-9][0-9]{0,2}\.[0-9]{3}\Z)[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?"
)

_MISSING = {
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "missing",
    "?",
    ".",
    "..",
    "...",
    "\u2026",
    "-",
    "--",
    "\u2014",
}
# Eurostat's flags: b for a break in the series, e for an estimate, p for provisional, and so on.
FLAGGED = re.compile(
    r"(?P<number>[-\u2212]?[0-9](?:[0-9.,\s]*[0-9])?)(?:\s+|\s*(?P<bracket>[(\[]))"
    r"(?P<flag>[bdepu]{1,3}|[cfnrsz])(?(bracket)[)\]])"
)
# Its mark for a gap, which may have flags too.
_FLAGGED_GAP = re.compile(r":\s*(?:[a-z]{1,3}|\([a-z]{1,3}\))?\s*(?:@[A-Z])?")
# Exports put an apostrophe before a sign, lest a spreadsheet take the cell for a formula. Before
# digits alone it marks a code, or a year such as '24.
_GUARD = re.compile(r"\A'(?=[-+]|[0-9]+[.,][0-9])")
_ERROR = re.compile(r"#(?:N/A|NAME\?|DIV/0!|GETTING_DATA|[A-Z]+!)|[-+]?INF(?:INITY)?", re.I)
_CODE = re.compile(r"0[0-9]+|[0-9]{16,}|\+[0-9]{10,}")
_CURRENCY = r"(?:(?:US|[ACR])?\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|INR|kr\.?|zł|Kč)"
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *-|- *{_CURRENCY}")
# In 12,- the dash stands for the cents.
_NO_CENTS = re.compile(r"(?<=[0-9][.,])[-\u2014]{1,2}(?![0-9])")
_DECORATED = re.compile(
    rf"(?P<lead>(?:[-+( ]|{_CURRENCY})*)"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.,])?)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf"(?P<tail>(?:[-)% ]|{_CURRENCY})*)"
)
_LOOKALIKES = str.maketrans(
    "\xa0\u202f\u2009\u2212\u2013\uff0d\u2019\uff0e\u066b\uff0c\u066c\uff05",
    "   ---'..,,%",
    "\u200b\u200e\u200f\ufeff",
)
# The usual forms of words and of dates, which need no closer look either.
_KEYWORDS = "|".join(map(re.escape, [*sorted(_MISSING), "true", "false", "inf", "infinity"]))
USUAL = {
    Kind.TEXT: re.compile(
        rf"(?!(?:{_KEYWORDS})\s*\Z|{_CURRENCY}|{MONTH}\s\d)[^\W\d_][^\u200b-\u200f\ufeff\uff0e]*"
        # Codes such as 750-67-8428, which begin with neither a day nor a year.
        r"|(?:[0-9]{3}|[03-8][0-9]{3}|[0-9]{5,20})[-/][0-9][0-9/-]*",
        re.I,
    ),
    Kind.DATE: USUAL_DATE,
}
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_LONGEST_NUMBER = 400


def _digit_pattern(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of two before the last three are the Indian style.
    grouped = (
        rf"[1-9][0-9]{{0,2}}(?:(?:[{group}' ][0-9]{{3}})+|(?:,[0-9]{{2}})+[{group}][0-9]{{3}})"
    )
    return re.compile(rf"(?=.*[0-9])({grouped}|[0-9]*)(?:[{decimal}]([0-9]*))?")


_WITH_POINT, _WITH_COMMA = _digit_pattern(".", ","), _digit_pattern(",", ".")


def read_text(text: str) -> Reading:
    if len(text.strip()) > _LONGEST_NUMBER:
        return Reading(Kind.TEXT)
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_LOOKALIKES))
    text = text.strip()
    if not text:
        return Reading(Kind.BLANK)
    if text[0] == "'":
        text = _GUARD.sub("", text)
    if text.lower() in _MISSING or (text[0] == ":" and _FLAGGED_GAP.fullmatch(text)):
        return Reading(Kind.MISSING)
    if text.lower() in ("true", "false"):
        return Reading(Kind.BOOLEAN)
    if _ERROR.fullmatch(text):
        return Reading(Kind.ERROR)
    if _ACCOUNTING_ZERO.fullmatch(text):
        return Reading(Kind.NUMBER, Spelling.NEUTRAL, 0.0)
    if _CODE.fullmatch(text):
        return Reading(Kind.NUMBER, Spelling.CODE, float(text))
    match = _DECORATED.fullmatch(_NO_CENTS.sub("00", text))
    point, comma = (
        (_value(match, _WITH_POINT), _value(match, _WITH_COMMA)) if match else (None, None)
    )
    if point is not None and comma is not None:
        spelling = Spelling.NEUTRAL if point == comma else Spelling.EITHER
        return Reading(Kind.NUMBER, spelling, point, comma)
    if point is not None:
        return Reading(Kind.NUMBER, Spelling.POINT, point)
    if comma is not None:
        return Reading(Kind.NUMBER, Spelling.COMMA, comma)
    if flagged := FLAGGED.fullmatch(text):
        bare = read_text(flagged["number"])
        if bare.kind == Kind.NUMBER and bare.spelling != Spelling.CODE:
            return bare._replace(spelling=Spelling.FLAGGED)
    return Reading(Kind.DATE if is_date(text) else Kind.TEXT)


def _value(match: re.Match[str], style: re.Pattern[str]) -> float | None:
    digits = style.fullmatch(match["digits"])
    marks = match["lead"] + match["tail"]
    minuses = marks.count("-") + marks.count("(")
    if not digits or minuses > 1 or marks.count("(") != marks.count(")"):
        return None
    whole = re.sub("[^0-9]", "", digits[1])
    number = float(f"0{whole}.{digits[2] or 0}{match['exponent'] or ''}")
    return (-number if minuses else number) / (100 if "%" in marks else 1)
