"""Native charts, with the defaults that openpyxl leaves unfit for a slide put right."""

import math
from typing import Any, NamedTuple

import numpy as np
from openpyxl.chart import BarChart, ScatterChart
from openpyxl.chart.data_source import (
    AxDataSource,
    NumData,
    NumDataSource,
    NumFmt,
    NumRef,
    NumVal,
    StrData,
    StrRef,
    StrVal,
)
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.legend import Legend, LegendEntry
from openpyxl.chart.marker import DataPoint, Marker
from openpyxl.chart.series import Series, SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import (
    CharacterProperties,
    Font,
    Paragraph,
    ParagraphProperties,
    RegularTextRun,
    RichTextProperties,
)

from xl_kmeans.analysis.formats import TIME, rounded_format
from xl_kmeans.draft import Page, cut_to_length
from xl_kmeans.report.page_breaks import keep_charts_whole
from xl_kmeans.report.theme import FAINT, GREY, INK, NAVY, WHITE
from xl_kmeans.tables.addresses import Area, on_sheet
from xl_kmeans.tables.cells import Floats
from xl_kmeans.wording import printable

STORE_COLUMN, MOST_BARS = 1, 15
_EMU_PER_POINT = 12_700
_QUARTER_TURN_BACK = -5_400_000
_LONGEST_TEXT = 255


class Plotted(NamedTuple):
    """Points in two columns of the chart's own sheet."""

    top: int
    x_column: int
    y_column: int
    places: Floats
    """(points, 2): what the cells hold now, with NaN for a point that is not drawn."""


class Axis(NamedTuple):
    title: str
    values: Floats
    """All that it will ever have to show. Axes are fixed, so that they hold still in a play."""
    whole_steps: bool = False
    is_fixed: bool = True
    """Otherwise the spreadsheet fits it to values that we cannot know yet."""
    is_share: bool = False
    """It runs from exactly 0 to 1."""
    in_percent: bool = False
    is_duration: bool = False
    """Its values are days, which are shown as hours and minutes."""


class _Chart:
    def __init__(self, chart: Any, page: Page, area: Area, title: str) -> None:
        """Place a chart on the page. It is typed Any, as openpyxl's stubs lack most attributes."""
        self._page, self._chart = page, chart
        self._unlisted: list[int] = []
        chart.title = _title(title, _font(12, NAVY, bold=True))
        chart.legend = None
        chart.roundedCorners = False
        chart.visible_cells_only = False  # the points are kept out of sight
        chart.graphical_properties = GraphicalProperties(solidFill=WHITE, ln=_line(FAINT))
        chart.plot_area.spPr = GraphicalProperties(noFill=True)
        corners = (
            AnchorMarker(area.left, 0, area.top, 0),
            AnchorMarker(area.right + 1, 0, area.bottom + 1, 0),
        )
        chart.anchor = TwoCellAnchor("oneCell", *corners)
        page.sheet.add_chart(chart)
        page.chart_areas.append(area)
        keep_charts_whole(page)

    def show_legend(self) -> None:
        """Add the legend. Call this after the last series is added."""
        entries = [LegendEntry(at, delete=True) for at in self._unlisted]
        self._chart.legend = Legend(
            "b", entries, overlay=False, txPr=_text_properties(_font(9, INK))
        )

    def _label(self, name: str) -> SeriesLabel:
        """Return a series' name, kept in a cell if possible: Calc drops others in a copy."""
        name = _chart_text(name)
        if not self._page.hidden_rows.start:
            return SeriesLabel(v=name)
        cell = self._cells(self._page.hide(STORE_COLUMN, [name]), STORE_COLUMN, 1)
        return SeriesLabel(StrRef(cell, StrData(1, [StrVal(0, name)])))

    def _cells(self, top: int, column: int, count: int) -> str:
        cells = Area(top, column, top + count - 1, column).address(absolute=True)
        return on_sheet(self._page.sheet.title, cells)

    def _numbers(self, top: int, column: int, values: Floats) -> NumRef:
        # Previews draw from this cache, and would put a cached #N/A at zero.
        drawn = np.flatnonzero(np.isfinite(values)).tolist()
        points = [NumVal(at, v=repr(float(values[at]))) for at in drawn]
        cells = self._cells(top, column, len(values))
        return NumRef(cells, NumData("General", len(values), points))


class Bars(_Chart):
    """Horizontal bars, the first at the top. Their figures are kept in the page's hidden rows."""

    def __init__(
        self,
        page: Page,
        area: Area,
        title: str,
        labels: list[str],
        axis: Axis,
        is_stacked: bool = False,
    ) -> None:
        super().__init__(BarChart(), page, area, title)
        chart = self._chart
        chart.barDir, chart.grouping = "bar", "stacked" if is_stacked else "clustered"
        chart.varyColors, chart.gapWidth, chart.overlap = False, 50, 100 if is_stacked else 0
        _set_up_axis(chart.y_axis, axis, "b")
        names = chart.x_axis
        names.axPos, names.delete, names.tickLblPos, names.tickLblSkip = "l", False, "low", 1
        names.majorTickMark = names.minorTickMark = "none"
        names.txPr = _text_properties(_font(9, INK))
        names.spPr = GraphicalProperties(ln=_line(GREY))
        # Bars are drawn from the bottom up, so everything is stored in reverse.
        self._labels = [_chart_text(label) for label in reversed(labels)]
        self._labels_top = page.hide(STORE_COLUMN, self._labels)

    def add(self, name: str, values: Floats, colours: str | list[str]) -> None:
        """Add a series, with one colour for all its bars or one for each."""
        count = len(self._chart.series)
        series: Any = Series(count, count, self._label(name), invertIfNegative=False)
        words = StrData(len(values), [StrVal(at, label) for at, label in enumerate(self._labels)])
        labels = StrRef(self._cells(self._labels_top, STORE_COLUMN, len(values)), words)
        top = self._page.hide(STORE_COLUMN, values[::-1])
        series.cat = AxDataSource(strRef=labels)
        series.val = NumDataSource(self._numbers(top, STORE_COLUMN, values[::-1]))
        series.spPr = GraphicalProperties(solidFill=colours if isinstance(colours, str) else NAVY)
        if not isinstance(colours, str):
            series.dPt = [
                DataPoint(at, invertIfNegative=False, spPr=GraphicalProperties(solidFill=colour))
                for at, colour in enumerate(reversed(colours))
            ]
        self._chart.series.append(series)


class Scatter(_Chart):
    def __init__(self, page: Page, area: Area, title: str, x: Axis, y: Axis) -> None:
        """Place a scatter chart on the page. An axis with no title is hidden."""
        chart = ScatterChart(scatterStyle="lineMarker", varyColors=False)
        super().__init__(chart, page, area, title)
        _set_up_axis(self._chart.x_axis, x, "b")
        _set_up_axis(self._chart.y_axis, y, "l")
        self._chart.x_axis.crosses = self._chart.y_axis.crosses = "min"

    def add(
        self,
        name: str,
        plotted: Plotted,
        marker: Marker | None = None,
        line: tuple[str, float] | None = None,
        in_legend: bool = False,
        shows_name: bool = False,
    ) -> None:
        """Add a series, if it has any points. line is a colour and a width in points."""
        if not len(plotted.places):  # no range is empty: this one would take its neighbours' cells
            return
        series: Any = XYSeries(len(self._chart.series), len(self._chart.series), self._label(name))
        series.xVal = AxDataSource(self._reference(plotted, 0))
        series.yVal = NumDataSource(self._reference(plotted, 1))
        series.marker, series.smooth = marker or Marker("none"), False
        series.spPr = GraphicalProperties(ln=_line(*line) if line else LineProperties(noFill=True))
        if shows_name:
            hidden = ("showLegendKey", "showVal", "showCatName", "showPercent", "showBubbleSize")
            series.dLbls = DataLabelList(
                dLblPos="ctr", showSerName=True, **dict.fromkeys(hidden, False)
            )
            series.dLbls.txPr = _text_properties(_font(9, WHITE, bold=True))
        if not in_legend:
            self._unlisted.append(series.idx)
        self._chart.series.append(series)

    def _reference(self, plotted: Plotted, axis: int) -> NumRef:
        is_drawn = np.isfinite(plotted.places).all(axis=1)
        values = np.where(is_drawn, plotted.places[:, axis], np.nan)
        return self._numbers(plotted.top, (plotted.x_column, plotted.y_column)[axis], values)


def hidden_points(page: Page, places: Floats) -> Plotted:
    """Store points in the page's hidden rows, and return where they are."""
    top = page.hide(STORE_COLUMN, places[:, 0], places[:, 1])
    return Plotted(top, STORE_COLUMN, STORE_COLUMN + 1, places)


def marker(shape: Any, size: int, fill: str) -> Marker:
    return Marker(shape, size, GraphicalProperties(solidFill=fill, ln=LineProperties(noFill=True)))


def _chart_text(text: str) -> str:
    """Return text that is safe in a chart, and within Excel's limit for a title or a name."""
    text = printable(text)
    if cut_to_length(text, _LONGEST_TEXT) == text:
        return text
    return cut_to_length(text, _LONGEST_TEXT - 1) + "…"


def _line(colour: str, points: float = 0.75) -> LineProperties:
    return LineProperties(w=round(points * _EMU_PER_POINT), solidFill=colour)


def _font(size: int, colour: str, bold: bool = False) -> CharacterProperties:
    return CharacterProperties(sz=size * 100, b=bold, solidFill=colour, latin=Font("Calibri"))


def _text_properties(font: CharacterProperties) -> RichText:
    paragraph = Paragraph(ParagraphProperties(defRPr=font), font)
    paragraph.r = []
    return RichText(p=[paragraph])


def _title(text: str, font: CharacterProperties, upright: bool = False) -> Title:
    run = RegularTextRun(font, _chart_text(text))
    body = RichTextProperties(rot=_QUARTER_TURN_BACK, vert="horz") if upright else None
    paragraph = Paragraph(ParagraphProperties(defRPr=font), r=[run])
    return Title(Text(rich=RichText(body, p=[paragraph])), overlay=False)


def _set_up_axis(drawn: Any, axis: Axis, side: str) -> None:
    low, high, step = (0, 1, 0.2) if axis.is_share else _round_limits(axis.values, axis.whole_steps)
    is_duration = axis.is_duration and low >= 0
    if is_duration:
        per_day = next((n for n in (24, 1_440) if n * step >= 1), 86_400)  # round hours or minutes
        low, high, step = (each / per_day for each in _round_limits(axis.values * per_day, True))
    if axis.is_fixed:
        drawn.scaling.min, drawn.scaling.max, drawn.majorUnit = low, high, step
    drawn.scaling.orientation = "minMax"
    drawn.axPos, drawn.delete = side, not axis.title
    drawn.majorTickMark, drawn.minorTickMark, drawn.tickLblPos = "none", "none", "low"
    if not axis.title:
        drawn.majorGridlines = None
        return
    drawn.title = _title(axis.title, _font(10, INK), upright=side == "l")
    code = rounded_format(np.array([100 * step if axis.in_percent else step]), digits=1).code
    if axis.in_percent:
        code += "%"
    elif is_duration:
        code = TIME
    drawn.numFmt = NumFmt(code if max(-low, high) < 1e12 or step < 1e6 else "0.0#E+00", False)
    drawn.txPr = _text_properties(_font(9, GREY))
    drawn.spPr = GraphicalProperties(ln=_line(FAINT))
    drawn.majorGridlines.spPr = GraphicalProperties(ln=_line("EEEEEE"))


def _round_limits(values: Floats, whole_steps: bool) -> tuple[float, float, float]:
    """Return round limits around the values, and a step of 1, 2 or 5 times a power of ten."""
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    if high - low <= 1e-13 * abs(high):
        low, high = low - (abs(low) / 10 if low else 1), high + (abs(high) / 10 if high else 1)
    rough = max(high / 8 - low / 8, 1.0 if whole_steps else 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    room = 0 if whole_steps else rough / 10  # so that no marker is cut by the edge
    first = math.floor((low - room if low < 0 or low > room else 0) / step)
    return first * step, math.ceil((high + room) / step) * step, step
