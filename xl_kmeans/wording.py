"""Small pieces of English that notes, messages and sheets share."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 12, total: int | None = None) -> str:
    """As in "a, b and c". A total says how many there are, where items holds only the first."""
    shown = list(items[:most])
    more = (total or len(items)) - len(shown)
    if more:
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: str, most: int) -> str:
    """Cut from the middle: long names tend to differ at their ends."""
    tail = most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def quoted(value: object) -> str:
    return '"' + shortened(" ".join(str(value).split()), 60) + '"'
