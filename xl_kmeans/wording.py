"""Small pieces of English that notes, messages and sheets share."""

import math
from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float, spread: float) -> str:
    """With the decimals that two digits of the spread need."""
    size = spread if 0 < spread < math.inf else abs(value) or 1.0
    decimals = max(0, 1 - math.floor(math.log10(size)))
    if decimals > 8 or abs(value) >= 1e15:
        return f"{value:.3g}"
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def percent(share: float) -> str:
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 - 1e-12 else f"{share:.0%}"


def listed(items: Sequence[str], most: int = 12, total: int | None = None) -> str:
    """As in "a, b and c". A total says how many there are, where items holds only the first."""
    shown = list(items[:most])
    more = (total or len(items)) - len(shown)
    if more:
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: str, most: int, tail: int | None = None) -> str:
    """Cut from the middle, unless the tail is 0: long names tend to differ at their ends."""
    tail = most // 3 if tail is None else tail
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[len(text) - tail :]}"


def printable(text: str) -> str:
    """Text from a file must not be able to steer a terminal, or to break a chart's XML."""
    return "".join(character if character.isprintable() else " " for character in text)


def quoted(value: object) -> str:
    return '"' + shortened(" ".join(str(value).split()), 60) + '"'
