"""The Themes sheet: each cluster's terms, and its most typical texts."""

from dataclasses import replace
from typing import TYPE_CHECKING

from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT, WORDS
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.addresses import Area

if TYPE_CHECKING:  # it loads SciPy, which other results do not need
    from xl_kmeans.analysis.text.fit import TextFit

_SHOWN, _LONGEST = 5, 300


@sheet(Report.THEMES)
def write_themes(page: Page, fit: "TextFit", _sheets: Sheets) -> None:
    finding = (
        f"Each theme's telling terms, and up to {_SHOWN} of its texts, the most typical "
        "first. The Rows sheet ranks them all."
    )
    layout.begin(page, [8, 10, 130], "The themes in their own words", finding)
    heading = replace(theme.HEADING, indent=1, align="left")
    quiet = replace(WORDS, colour=theme.GREY)
    row_number = replace(quiet, number_format='"Row "0', wrap=False)
    row, themes = 3, fit.themes
    for number, name in enumerate(fit.names, 1):
        if not (rows := themes.typical(number, _SHOWN)):
            continue
        page.put(row, LEFT, number, theme.badge(number, fit.k))
        title, terms = f"{name} ({fit.sizes[number - 1]:,})", themes.sentences[number - 1]
        layout.words(page, Area(row, LEFT + 1, row, LEFT + 2), title, heading)
        layout.words(page, Area(row + 1, LEFT + 1, row + 1, LEFT + 2), terms, quiet)
        for line, each in enumerate(rows, row + 2):
            page.put(line, LEFT + 1, fit.table.row_number(each), row_number)
            layout.words(page, Area(line, LEFT + 2, line, LEFT + 2), themes.text(each, _LONGEST))
        row += len(rows) + 3
