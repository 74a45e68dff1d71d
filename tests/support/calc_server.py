"""Drives LibreOffice Calc. Run by LibreOffice's own Python; one JSON request and reply a line."""

import json
import math
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


class Server:
    def __init__(self, pipe):
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
        for _ in range(600):
            try:
                context = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
                break
            except NoConnectException:
                time.sleep(0.1)
        self.desktop = context.ServiceManager.createInstance("com.sun.star.frame.Desktop")
        self.toolkit = context.ServiceManager.createInstance("com.sun.star.awt.Toolkit")
        self.document = None

    def close(self):
        if self.document:
            self.document.close(True)
        self.document = None

    def open(self, url):
        self.close()
        self.document = self.desktop.loadComponentFromURL(url, "_blank", 0, properties(Hidden=True))
        return list(self.document.Sheets.ElementNames)

    def save(self, url, filter_name):
        self.document.storeToURL(url, properties(FilterName=filter_name))

    def print_cells(self, sheet, address, url):
        cells = self._cells(sheet, address)
        selection = uno.Any("[]com.sun.star.beans.PropertyValue", properties(Selection=cells))
        self.document.storeToURL(
            url, properties(FilterName="calc_pdf_Export", FilterData=selection)
        )

    def set(self, sheet, address, formula):
        self._cells(sheet, address).setFormula(str(formula))
        self.toolkit.processEventsToIdle()

    def recalculate(self):
        self.document.calculateAll()

    def values(self, sheet):
        """The used cells from A1, with None for an error."""
        cursor = self.document.Sheets.getByName(sheet).createCursor()
        cursor.gotoStartOfUsedArea(False)
        cursor.gotoEndOfUsedArea(True)
        end = cursor.RangeAddress
        return cursor.Spreadsheet.getCellRangeByPosition(0, 0, end.EndColumn, end.EndRow).DataArray

    def text(self, sheet, address):
        return self._cells(sheet, address).String

    def table_cells(self, name):
        return self.document.DatabaseRanges.getByName(name).ReferredCells.AbsoluteName

    def scroll_bar(self, sheet, value=None):
        bar = self.document.Sheets.getByName(sheet).DrawPage.Forms.getByIndex(0).getByIndex(0)
        if value is not None:
            bar.ScrollValue = value
            self.toolkit.processEventsToIdle()
        return bar.ScrollValueMin, bar.ScrollValue, bar.ScrollValueMax

    def chart(self, sheet, number):
        """Each series' name, and the points that it draws."""
        chart = self.document.Sheets.getByName(sheet).Charts.getByIndex(number).EmbeddedObject
        drawn = []
        for series in chart.FirstDiagram.CoordinateSystems[0].ChartTypes[0].DataSeries:
            roles = {each.Values.Role: each for each in series.DataSequences}
            x, y = (roles[role].Values.NumericalData for role in ("values-x", "values-y"))
            points = [point for point in zip(x, y, strict=True) if not math.isnan(sum(point))]
            drawn.append((roles["values-y"].Label.SourceRangeRepresentation.strip('"'), points))
        return drawn

    def _cells(self, sheet, address):
        return self.document.Sheets.getByName(sheet).getCellRangeByName(address)


def main():
    server = Server(sys.argv[1])
    for line in sys.stdin:
        method, arguments = json.loads(line)
        try:
            reply = {"result": getattr(server, method)(*arguments)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)
    server.close()
    server.desktop.terminate()


main()
