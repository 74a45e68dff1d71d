"""The Trust checks sheet: each cluster's stability, and the endings from other starts."""

import numpy as np

from xl_kmeans.analysis.formats import rounded_format
from xl_kmeans.analysis.trust.checks import Trust
from xl_kmeans.analysis.trust.stability import RESAMPLES, STABLE
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import MOST_BARS, Axis, Bars, Scatter, hidden_points, marker
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT, WORDS
from xl_kmeans.report.theme import PERCENT, WHOLE, figures
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import counted

_LAST, _CHART, _CHART_ROWS, _MOST_ENDINGS = 6, 8, 14, 12


@sheet(Report.TRUST)
def write_trust(page: Page, checks: Trust, sheets: Sheets) -> None:
    fit = checks.fit
    subject = layout.subject(fit.table, int(fit.sizes.sum()))
    title = f"How far to trust the {counted(fit.k, 'cluster')} in {subject}"
    sizes = checks.ending_columns["Sizes"][:_MOST_ENDINGS]
    widths = [8, max(30, layout.name_width([*fit.names, *sizes])), 10, 18, 13, 13, 2, 78]
    layout.begin(page, widths, title, checks.finding)
    verdict = checks.influences or [
        "No single column, skew or outlier appears to decide the result."
    ]
    first = layout.notes(page, 3, _CHART, verdict, "Does anything decide the result alone?")
    second = max(_write_stability(page, first, checks), first + _CHART_ROWS) + 1
    row = max(_write_endings(page, second, checks), second + _CHART_ROWS) + 1
    settings = fit.settings
    said = (
        f"Clustered on {layout.columns_named(fit.columns)}, with scale={settings.scale}; "
        f"metric={settings.metric}; seed={settings.seed}."
    )
    page.hide_from(layout.notes(page, row, _CHART, [*sheets.notes, said]))
    areas = [layout.chart_area(page, top, _CHART, _CHART, _CHART_ROWS) for top in (first, second)]
    _draw_stability(page, areas[0], checks)
    _draw_endings(page, areas[1], checks)


def _write_stability(page: Page, top: int, checks: Trust) -> int:
    found = checks.stability_columns
    styles = {
        "Rows": figures(WHOLE),
        "Stability": figures("0.00"),
        "Dissolved": figures(PERCENT),
        "Verdict": WORDS,
    }
    top = layout.heading(page, top, "Do the clusters come back?")
    columns: list[layout.Column] = [(name, found[name], style) for name, style in styles.items()]
    return layout.aside(
        page,
        layout.cluster_table(page, top, checks.fit.names, columns),
        _LAST,
        f"The rows were drawn again {RESAMPLES} times, with replacement, and clustered afresh. "
        "Stability is a cluster's mean overlap with the one most like it (Jaccard); from "
        f"{STABLE} it counts as stable. Dissolved is how often the overlap was a half or less.",
    )


def _write_endings(page: Page, top: int, checks: Trust) -> int:
    endings, found = checks.restarted, checks.ending_columns
    shown = [at for at, each in enumerate(endings.distinct) if at < _MOST_ENDINGS or each.is_ours]
    total = rounded_format(np.array(found[endings.measure]), digits=4)
    page.widen(LEFT + 3, total.width)
    styles = [theme.centred("General"), WORDS, *map(figures, (WHOLE, total.code, "0.00%", "0.00"))]
    columns: list[layout.Column] = [
        (name, [values[at] for at in shown], style)
        for (name, values), style in zip(found.items(), styles, strict=True)
    ]
    row = layout.heading(page, top, "Does the start matter?")
    theme.paragraph(page, Area(row, LEFT, row, _LAST), endings.finding, theme.PARAGRAPH)
    text = "Agreement is 1 for our own clusters, and 0 for no more than chance (adjusted Rand)."
    if more := len(endings.distinct) - len(shown):
        text = f"Not listed: {counted(more, 'worse ending')}. {text}"
    return layout.aside(page, layout.table(page, row + 1, columns), _LAST, text)


def _draw_stability(page: Page, area: Area, checks: Trust) -> None:
    scores = checks.resampled.scores
    weakest = np.sort(np.argsort(scores, kind="stable")[:MOST_BARS])
    labels, colours = layout.cluster_labels(checks.fit.names), layout.cluster_colours(len(scores))
    title = f"Stability of the {MOST_BARS} weakest" if len(scores) > MOST_BARS else "Stability"
    axis = Axis("Mean overlap in the resamples", scores, is_share=True)
    bars = Bars(page, area, title, [labels[at] for at in weakest], axis)
    bars.add("Stability", scores[weakest], [colours[at] for at in weakest])


def _draw_endings(page: Page, area: Area, checks: Trust) -> None:
    distinct = checks.restarted.distinct
    excess = np.repeat([each.excess for each in distinct], [each.runs for each in distinct])
    ranks = np.arange(1.0, len(excess) + 1)
    x = Axis("Runs, from the best to the worst", np.append(0, ranks), whole_steps=True)
    title = f"{checks.restarted.measure} above ours"
    y = Axis(title, np.append(excess, [0, 0.01]), in_percent=True)
    chart = Scatter(page, area, "Where textbook runs end", x, y)
    ours = hidden_points(page, np.array([[0.0, 0], [len(ranks), 0]]))
    chart.add("Ours", ours, line=(theme.symbol_of(2).colour, 2), in_legend=True)
    runs = hidden_points(page, np.column_stack([ranks, excess]))
    chart.add("A run from a random start", runs, marker("circle", 4, theme.NAVY), in_legend=True)
    chart.show_legend()
