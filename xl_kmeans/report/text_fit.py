"""How much room a text takes in a cell."""

import math
from collections.abc import Iterable

from xl_kmeans.draft import Page, Style
from xl_kmeans.wording import text_width

_LINE_HEIGHT, _WIDEST_HEADER = 15.0, 26
# Of the width of bold text, with some to spare: Excel wraps a little sooner than Calc.
_REGULAR = 0.93


def lines_needed(text: str, width: float) -> int:
    if "\n" in text:
        return sum(lines_needed(line, width) for line in text.split("\n"))
    lines, used = 1, 0.0
    for word in map(text_width, text.split()):
        if used and used + word > width:
            lines, used = lines + 1, 0.0
        lines += max(0, math.ceil(word / width) - 1)
        used += word % width + 0.6
    return lines


def fit_height(page: Page, row: int, cells: Iterable[tuple[str, float]], style: Style) -> None:
    """Make a row tall enough for wrapped texts in their widths. Merged cells never do so alone."""
    stretch = style.size / 11 * (1 if style.bold else _REGULAR)
    lines = max(lines_needed(text, (width - 1) / stretch) for text, width in cells)
    page.set_height(row, min(409, lines * _LINE_HEIGHT * style.size / 11 + 1.5))


def header_width(header: str, lines: int = 3) -> float:
    """Return the width at which a header wraps between words into about so many lines."""
    longest_word = max(map(text_width, header.split()))
    return min(_WIDEST_HEADER, max(longest_word + 2, text_width(header) / lines + 3))


def widen_for(page: Page, column: int, header: str, figures_width: float) -> None:
    """Make room for a column's figures and for its header."""
    page.widen(column, max(figures_width, header_width(header)))
