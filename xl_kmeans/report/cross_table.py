"""A table of counts by cluster, and its chart, for the sheets that are built round one."""

import math
from dataclasses import replace

import numpy as np

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import MOST_BARS, Axis, Bars
from xl_kmeans.report.layout import LEFT, WORDS
from xl_kmeans.report.text_fit import widen_for
from xl_kmeans.report.theme import WHOLE, figures
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import brief_names

CHART_ROWS, _FEWEST_COLUMNS = 16, 7
_WIDEST_BAND, _MOST_BANDS = 12, 4
_OTHERS = "BBBBBB"


def _bands(count: int) -> list[range]:
    """Split the columns into tables that fit a page, unless that would make too many."""
    bands = math.ceil(count / _WIDEST_BAND)
    size = math.ceil(count / bands) if bands <= _MOST_BANDS else count
    return [range(first, min(first + size, count)) for first in range(0, count, size)]


def begin_crossed(page: Page, names: list[str], titles: list[str], title: str, finding: str) -> int:
    """Set the widths, title and finding, and return the last column of the first screen."""
    bands = _bands(len(titles))
    count = max(_FEWEST_COLUMNS, len(bands[0]) + 1)
    places = range(LEFT + 2, LEFT + 2 + count)
    for place in places:
        page.set_width(place, 13)
    for band in bands:
        for place, at in zip(places, band, strict=False):
            widen_for(page, place, titles[at], 0)
    on_screen = list(map(page.width, places[: _WIDEST_BAND + 1]))
    widths = [8, max(26, layout.name_width(names)), *on_screen]
    layout.begin(page, widths, title, finding)
    return len(widths)


def write_counts(
    page: Page, top: int, names: list[str], titles: list[str], counts: Integers
) -> int:
    """Write the table of counts, with each cluster's largest shaded. Return the next row."""
    plain = figures(WHOLE)
    bold = replace(plain, bold=True)
    styles = [plain, replace(bold, fill=theme.HIGHLIGHT), replace(plain, colour=theme.FAINT)]
    choices = np.where(counts == 0, 2, counts == counts.max(axis=1, keepdims=True))
    for band in _bands(len(titles)):
        is_last = band.stop == len(titles)
        headers = [titles[at] for at in band]
        if is_last:
            headers.append("All")
        first = layout.cluster_rows(page, top, names, [(each, theme.HEADER) for each in headers])
        foot = first + len(names)
        page.put(foot, LEFT, None, theme.BODY)
        page.put(foot, LEFT + 1, "All rows", replace(WORDS, bold=True))
        for place, at in enumerate(band, LEFT + 2):
            page.put_styled(first, place, counts[:, at], styles, choices[:, at])
            page.put(foot, place, int(counts[:, at].sum()), bold)
        if is_last:
            sizes = counts.sum(axis=1)
            page.put_down(first, LEFT + 2 + len(band), np.append(sizes, sizes.sum()), bold)
        top = foot + 2
    return top


def draw_counts(
    page: Page,
    top: int,
    right: int,
    title: str,
    names: list[str],
    series: list[str],
    counts: Integers,
    colours: list[str] | None = None,
) -> None:
    """Draw the counts as stacked bars, in the class colours unless others are given."""
    area = Area(top, LEFT, top + CHART_ROWS - 1, right)
    shown, most = counts[:MOST_BARS].astype(float), theme.DISTINCT_CLASS_COLOURS
    if len(names) > MOST_BARS:
        title += f" (the first {MOST_BARS})"
    axis = Axis("Rows", np.append(0, shown.sum(axis=1)), whole_steps=True)
    bars = Bars(page, area, title, layout.cluster_labels(names)[:MOST_BARS], axis, is_stacked=True)
    ranked = np.argsort(-shown.sum(axis=0), kind="stable")
    brief = brief_names(series, 30)
    for place, at in enumerate(np.sort(ranked[:most])):
        bars.add(brief[at], shown[:, at], colours[at] if colours else theme.class_colour(place))
    if len(ranked) > most:
        bars.add("Others", shown[:, ranked[most:]].sum(axis=1), _OTHERS)
    bars.show_legend()
