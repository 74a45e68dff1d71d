"""The Cluster model sheet. analysis/reuse/stored.py says what it holds."""

from dataclasses import replace

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import rounded_format
from xl_kmeans.analysis.reuse.stored import LINES, TREATMENTS, Rows, sections_of
from xl_kmeans.draft import Page, Style
from xl_kmeans.report import layout, theme
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.text_fit import fit_height
from xl_kmeans.sheet_names import OfRun
from xl_kmeans.tables.addresses import Area, column_letters, on_sheet

_WORDS = replace(layout.WORDS, wrap=False)
_WIDEST_FIRST = 28
_HOW_TO_READ = (
    "A row joins the cluster whose centre is nearest, with each number taken as (number - origin) "
    "/ unit, after any treatment. A category has a line for each value, which is 1 in the rows "
    "that have it and otherwise 0."
)
_HOW_TO_TREAT = (
    "A capped number is kept between Lowest and Highest. On a log scale it then becomes "
    "ASINH((number - base) / knee). An importance of 2 counts as two copies of the column."
)


@sheet(OfRun.MODEL)
def write_model(page: Page, fit: Clustering, sheets: Sheets) -> None:
    model = replace(fit.model, rows_sheet=sheets.run.rows)
    sections, width = sections_of(model), len(LINES) + model.k
    last = LEFT + max(width, len(TREATMENTS)) - 1
    cells = on_sheet(page.sheet.title, f"A:{column_letters(last)}")
    # The clusters' numbers share the first column, so long names wrap in it and do not widen it.
    first_width = min(_WIDEST_FIRST, layout.name_width(model.ruler.table_names))
    widths = [first_width, max(30, layout.name_width(model.names))]
    layout.begin(
        page,
        [*widths, *[15] * 7],
        "Cluster model",
        f"This places new rows in the same clusters: use =KMEANS_SCORE(new rows, {cells}), the "
        "Score button or xl-kmeans predict. You may retype the yellow names. Leave the rest alone.",
    )
    for column in range(LEFT + 9, last + 1):
        page.set_width(column, 15)
    [[marker, version]] = sections.marker
    page.put(2, LEFT, marker, theme.ASIDE_LINE)
    style = replace(theme.ASIDE_LINE, number_format='"format "0', align="left")
    page.put(2, LEFT + 1, version, style)

    typed = replace(layout.WORDS, fill=theme.HIGHLIGHT, number_format="@")
    styles = [None, typed, *map(theme.figures, (theme.WHOLE, "0.000", "0"))]
    row = _write(page, 4, sections.clusters, styles)
    for number in range(1, model.k + 1):
        page.put(4 + number, LEFT, number, theme.badge(number, model.k))
        fit_height(page, 4 + number, [(model.names[number - 1], widths[1])], typed)
    theme.paragraph(page, Area(row, LEFT, row, LEFT + 8), _HOW_TO_READ, theme.ASIDE)
    header, *lines = sections.lines
    styles = [_WORDS, _WORDS, *[theme.figures("General")] * (width - 2)]
    row = _write(page, row + 1, [header], styles) - 1
    for line in lines:
        figures = theme.figures(_format_for(line[len(LINES) :]))
        texts = [(each or "", width) for each, width in zip(line, widths, strict=False)]
        fit_height(page, row, texts, layout.WORDS)
        scaling = [theme.figures(_format_for([each])) for each in line[2 : len(LINES)]]
        line_styles = [layout.WORDS, layout.WORDS, *scaling, *[figures] * model.k]
        for column, cell in enumerate(line):
            page.put(row, LEFT + column, cell, line_styles[column])
        row += 1
    theme.paragraph(page, Area(row + 1, LEFT, row + 1, LEFT + 8), _HOW_TO_TREAT, theme.ASIDE)
    numbers = list(zip(*sections.treatments[1:], strict=True))[3:]
    formats = ["General", *(_format_for(list(column)) for column in numbers)]
    styles = [layout.WORDS, _WORDS, *map(theme.figures, formats)]
    for below, (name, *_) in enumerate(sections.treatments[1:], row + 3):
        fit_height(page, below, [(name, widths[0])], layout.WORDS)
    row = _write(page, row + 2, sections.treatments, styles)
    row = _write(page, row, sections.entries, [_WORDS, _WORDS])
    for below, (name, *_) in enumerate(sections.source[1:], row + 1):
        fit_height(page, below, [(name, widths[0])], layout.WORDS)
    row = _write(page, row, sections.source, [layout.WORDS, *[_WORDS] * 4])
    page.put(row, LEFT, sections.end[0][0], theme.ASIDE_LINE)


def _write(page: Page, top: int, rows: Rows, styles: list[Style | None]) -> int:
    columns = zip(*rows, strict=True)
    for column, ((title, *cells), style) in enumerate(zip(columns, styles, strict=True), LEFT):
        align, indent = (style.align, style.indent) if style else ("center", 0)
        page.put(top, column, title, replace(theme.HEADER, align=align, indent=indent, wrap=False))
        if style:
            page.put_down(top + 1, column, cells, style)
    return top + len(rows) + 1


def _format_for(numbers: list[float | None]) -> str:
    shown = rounded_format(np.array(numbers, float), digits=4)
    return shown.code if shown.width <= 15 else "0.000E+00"
