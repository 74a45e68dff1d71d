"""The Choose k sheet: the recommendation, each measure for each k, and a chart of each."""

from dataclasses import replace

import numpy as np

from xl_kmeans.analysis.choosing.choice import KChoice
from xl_kmeans.analysis.choosing.measures import MEASURES, Measure
from xl_kmeans.analysis.choosing.refits import Curve
from xl_kmeans.analysis.formats import rounded_format
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import Axis, Plotted, Scatter, hidden_points, marker
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.theme import GREY, HEADER, HEADING, HIGHLIGHT, NAVY, PARAGRAPH, figures
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import listed, shortened

_TOP = 4
_RIGHT = LEFT + len(MEASURES)
_CHARTS, _CHART_WIDTH, _CHART_ROWS = _RIGHT + 2, 42, 13
_LAST = _CHARTS + 1
_PICKED = theme.symbol_of(2).colour
_LABEL = replace(PARAGRAPH, colour=GREY, wrap=False)


@sheet(Report.CHOICE)
def write_choice(page: Page, choice: KChoice, sheets: Sheets) -> None:
    source = choice.space.table.source
    title = f"{choice.segments} {'clusters' if choice.is_natural else 'segments'} are recommended"
    if choice.segments == 1:
        title = "Only one cluster could be tried"
    if source:
        title += f" for {shortened(source.path.name, 50)}"
    widths = [8, *[12] * len(MEASURES), 2, *[_CHART_WIDTH] * 2]
    layout.begin(page, widths, title, choice.reason)
    # What may be hiding the clusters matters more than what the other measures say.
    doubts = choice.doubts if choice.k == 1 else []
    text = " ".join([*doubts, choice.agreement])
    theme.paragraph(page, Area(2, LEFT, 2, _LAST), text, PARAGRAPH)
    notes = [note for note in sheets.notes if note not in doubts]

    first = _write_table(page, choice)
    row = _write_curve_figures(page, first + choice.tried + 3, choice)
    meanings = [(measure.name, measure.meaning) for measure in MEASURES]
    row = _write_texts(page, row, "What the measures mean", meanings)
    row = _write_texts(
        page, row, "Notes and settings", [*(("", n) for n in notes), *_settings(choice)]
    )
    areas = _chart_areas(page)
    page.hide_from(max(row, areas[-1].bottom + 2))
    for area, measure in zip([areas[0], *areas[2:]], MEASURES, strict=True):
        if measure.name in choice.picks:
            _draw_measure(page, area, choice, measure, first)
    _draw_curves(page, areas[1], choice)


def _write_table(page: Page, choice: KChoice) -> int:
    """Write each measure for each k, and return the row of k = 1."""
    formats = [rounded_format(choice.measures[each.name]) for each in MEASURES]
    for column, shown in enumerate(formats, LEFT + 1):
        page.widen(column, shown.width)
    headers = [("k", theme.CENTRED_HEADER), *((each.name, HEADER) for each in MEASURES)]
    first = theme.header_row(page, _TOP, LEFT, headers)
    counts, foot = np.arange(1, choice.tried + 1), first + choice.tried
    plain = replace(theme.BODY, align="center")
    chosen = replace(plain, bold=True, colour=theme.WHITE, fill=NAVY)
    page.put_styled(first, LEFT, counts, [plain, chosen], (counts == choice.segments).astype(int))
    page.put(foot, LEFT, "Picks", replace(plain, bold=True))
    for column, (measure, shown) in enumerate(zip(MEASURES, formats, strict=True), LEFT + 1):
        style, pick = figures(shown.code), choice.picks.get(measure.name)
        styles = [style, replace(style, bold=True, fill=HIGHLIGHT)]
        is_picked = (counts == pick).astype(int)
        page.put_styled(first, column, choice.measures[measure.name], styles, is_picked)
        page.put(foot, column, pick, replace(figures('"k = "0'), bold=True))
    key = "The recommended k is dark. Each measure's own pick is shaded."
    page.put(foot + 1, LEFT, key, theme.ASIDE_LINE)
    return first


def _write_curve_figures(page: Page, top: int, choice: KChoice) -> int:
    page.put(top, LEFT, "Quality against compression (the ROC curve)", HEADING)
    labels = [
        "",
        "Area above the diagonal",
        "k nearest the corner (0, 1)",
        "k where the slope is 1",
    ]
    for row, label in enumerate(labels, top + 1):
        for column in range(LEFT, LEFT + 3):
            style = replace(theme.BODY if label else theme.LEFT_HEADER, wrap=False, divider=None)
            page.put(row, column, label if column == LEFT else None, style)
    curves = {"Your data": choice.curve, "Even noise": choice.noise_curve}
    for column, (name, curve) in enumerate(curves.items(), LEFT + 3):
        page.put(top + 1, column, name, HEADER)
        page.put(top + 2, column, curve.area, figures("0.000"))
        page.put_down(top + 3, column, [curve.nearest_corner, curve.slope_one], figures("0"))
    text = (
        "Quality is the share of variance explained. Cost is "
        + ("the bits in the cluster numbers" if choice.in_bits else "the number of clusters")
        + ". Both run from 0, for one cluster, to 1, for every row alone. Clusters lift the curve "
        "above that of even noise, but so do skew and columns that go together, so a high curve "
        "is no proof of clusters."
    )
    if any(max(each.nearest_corner, each.slope_one) > choice.tried for each in curves.values()):
        text += f" The curve goes on past the table's k = {choice.tried}, doubling k at each step."
    theme.paragraph(page, Area(top + 5, LEFT, top + 5, _RIGHT), text, theme.ASIDE)
    return top + 7


def _settings(choice: KChoice) -> list[tuple[str, str]]:
    settings, source = choice.settings, choice.space.table.source
    shown: dict[str, object] = {"k": choice.bounds, "k_max": choice.k_max}
    shown |= {"scale": settings.scale, "metric": settings.metric}
    shown |= {"start": settings.start, "missing": settings.missing, "seed": settings.seed}
    if settings.weights is not None:
        is_column = isinstance(settings.weights, str | int)
        shown["weights"] = settings.weights if is_column else "one number a row"
    given = "; ".join(f"{name}={value}" for name, value in shown.items() if value is not None)
    entries = [("Columns", listed(choice.space.names, 30)), ("Settings", given)]
    if source:
        entries.insert(0, ("Data", f"{source.sheet or source.path.name}, {source.area.address()}"))
    return entries


def _write_texts(page: Page, top: int, heading: str, entries: list[tuple[str, str]]) -> int:
    page.put(top, LEFT, heading, HEADING)
    for row, (label, text) in enumerate(entries, top + 1):
        if label:
            page.put(row, LEFT, label, _LABEL)
        left = LEFT + 2 if label else LEFT
        theme.paragraph(page, Area(row, left, row, _RIGHT), text, PARAGRAPH)
    return top + len(entries) + 2


def _chart_areas(page: Page) -> list[Area]:
    """Return areas for the charts, in pairs, about equally tall whatever the rows' heights."""
    areas, top = list[Area](), _TOP
    while len(areas) <= len(MEASURES):
        heights = [page.heights.get(row, theme.ROW_HEIGHT) for row in range(top, top + _CHART_ROWS)]
        least = (_CHART_ROWS - 1) * theme.ROW_HEIGHT + 1
        bottom = top + int(np.searchsorted(np.cumsum(heights), least))
        areas += [Area(top, column, bottom, column) for column in (_CHARTS, _LAST)]
        top = bottom + 1
    return areas[: len(MEASURES) + 1]


def _draw_measure(page: Page, area: Area, choice: KChoice, measure: Measure, first: int) -> None:
    name = measure.name
    values, pick = choice.measures[name], choice.picks[name]
    places = np.column_stack([np.arange(1.0, len(values) + 1), values])
    column = LEFT + 1 + MEASURES.index(measure)
    x = Axis("k", np.append(0, places[:, 0]), whole_steps=True)
    title = f"{measure.title or name}: k = {pick}"
    chart = Scatter(page, area, title, x, Axis(measure.axis or name, values))
    dots = marker("circle", 5 if len(values) < 30 else 3, NAVY)
    chart.add(name, Plotted(first, LEFT, column, places), dots, line=(NAVY, 1.5))
    picked = Plotted(first + pick - 1, LEFT, column, places[pick - 1 : pick])
    chart.add("Pick", picked, marker("circle", 10, _PICKED))


def _draw_curves(page: Page, area: Area, choice: KChoice) -> None:
    def stored(curve: Curve) -> Plotted:
        return hidden_points(page, np.column_stack([curve.cost, curve.quality]))

    ends = np.arange(2.0)
    diagonal = Curve(choice.curve.k[[0, -1]], ends, ends)
    axes = (Axis(title, ends, is_share=True) for title in ("Cost", "Quality"))
    chart = Scatter(page, area, "Quality against compression", *axes)
    chart.add("Diagonal", stored(diagonal), line=(theme.FAINT, 1))
    chart.add("Even noise", stored(choice.noise_curve), line=(_PICKED, 1.5), in_legend=True)
    chart.add("Your data", stored(choice.curve), line=(NAVY, 2), in_legend=True)
    chart.show_legend()
