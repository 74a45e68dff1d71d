"""Small pieces of English that notes, messages and sheets share."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from unicodedata import east_asian_width

LINKING_WORDS = frozenset(
    ("a", "and", "at", "by", "for", "from", "in", "of", "on", "per", "the", "to")
)
_NEARLY_ALL = 0.8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(count, noun)}"


def plural(count: int, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def figure(value: float, spread: float) -> str:
    """Return a value as text, with enough decimals to show two digits of the spread."""
    size = spread if 0 < spread < math.inf else abs(value) or 1.0
    decimals = max(0, 1 - math.floor(math.log10(size)))
    if decimals > 8 or abs(value) >= 1e15:
        return f"{value:.3g}"
    return f"{_as_a_cell_rounds(value, decimals):,.{decimals}f}"


def duration(days: float) -> str:
    """Return hours, minutes and seconds, as the number format [h]:mm:ss shows them."""
    minutes, seconds = divmod(round(abs(days) * 86_400), 60)
    return f"{'-' if days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def percent(share: float) -> str:
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 - 1e-12 else f"{_as_a_cell_rounds(share, 2):.0%}"


def _as_a_cell_rounds(value: float, decimals: int) -> float:
    """Round as a spreadsheet does: from 15 digits, and a half away from 0 (not to even)."""
    if not math.isfinite(value):
        return value
    whole = Decimal(f"{value:.15g}").scaleb(decimals).to_integral_value(ROUND_HALF_UP)
    return float(whole.scaleb(-decimals)) + 0.0


def listed(items: Sequence[str], most: int = 12, total: int | None = None) -> str:
    """Return "a, b and c". Give total if items holds only the first of a longer list."""
    shown = list(items[:most])
    more = (total or len(items)) - len(shown)
    if more:
        shown.append(f"{more:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def shortened(text: str, most: int, tail: int | None = None) -> str:
    """Return the text with its middle cut out, since long names tend to differ at their ends."""
    tail = most // 3 if tail is None else tail
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[len(text) - tail :]}"


def first_words(text: str, most: int) -> str:
    """Shorten a text between words, or in its middle if too few words would be left."""
    if len(text) <= most:
        return text
    words = text[:most].split(" ")[:-1]
    while words and words[-1] in LINKING_WORDS:
        words.pop()
    kept = " ".join(words).rstrip(",;: ")
    return f"{kept}…" if 3 * len(kept) >= most else shortened(text, most)


def brief_names(names: Sequence[str], most: int) -> list[str]:
    """Shorten long names by dropping the words that they share, or else their ends or middles.

    Different names stay different, even if one must then be longer than most.
    """
    long = {name for name in names if len(name) > most}
    uses = Counter(word for name in long for word in set(name.split()))
    shared = {word for word, count in uses.items() if count >= max(2, _NEARLY_ALL * len(long))}
    brief: dict[str, str] = {}
    cuts: list[Callable[[str], str]] = [
        lambda name: _without(name, shared),
        lambda name: first_words(name, most),
        lambda name: _outer_words(name, most),
    ]
    for cut in cuts:
        tried = {name: cut(name) for name in long - brief.keys()}
        taken = Counter([*names, *brief.values(), *tried.values()])
        brief |= {name: to for name, to in tried.items() if 0 < len(to) <= most and taken[to] == 1}
    return [brief.get(name, name) for name in names]


def _without(name: str, shared: set[str]) -> str:
    """Drop the shared words, except one that the next word needs: "sales in Asia", "tier 2"."""
    words, kept = name.split(), list[str]()
    for word, following in zip(words, [*words[1:], ""], strict=True):
        is_code = following[:1].isdigit() or len(following) == 1
        is_needed = following not in shared and (
            is_code or bool(following and kept and word in LINKING_WORDS)
        )
        if word not in shared or is_needed:
            kept.append(word)
    return " ".join(kept).strip(",;:- ")


def _outer_words(name: str, most: int) -> str:
    tail = name[-(most // 2) :].partition(" ")[2]
    head = name[: most - len(tail) - 2].rpartition(" ")[0]
    return f"{head} … {tail}" if head and tail else shortened(name, most)


def text_width(text: str) -> float:
    """Return a text's width in column units (digits), erring wide to allow for bold."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 2.2
    if character in "mwMW%@":
        return 1.75
    if character in " fijlrtI.,:;()'\"":
        return 0.65
    return 1.3 if character.isupper() else 1.08


def printable(text: str) -> str:
    """Replace control characters, which could steer a terminal or break a chart's XML."""
    return "".join(character if character.isprintable() else " " for character in text)


def quoted(value: object) -> str:
    return '"' + shortened(" ".join(str(value).split()), 60) + '"'
