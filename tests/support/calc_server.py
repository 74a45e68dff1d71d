"""Drives LibreOffice Calc. Run by LibreOffice's own Python; one JSON request and reply a line."""

import json
import math
import sys
import threading
import time

import uno
import unohelper
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.util import XModifyListener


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
        self.context = context
        self.document = None

    def close(self):
        if self.document:
            self.document.close(True)
        self.document = None

    def look_at(self, document):
        self.document = document

    def show(self, url):
        """As a user opens it: under the profile's own macro security, with any question asked."""
        self.close()
        handler = self.context.ServiceManager.createInstance("com.sun.star.task.InteractionHandler")
        options = properties(MacroExecutionMode=3, InteractionHandler=handler)
        self.document = self.desktop.loadComponentFromURL(url, "_blank", 0, options)
        self.toolkit.processEventsToIdle()

    def open(self, url, with_macros=False):
        self.close()
        self.document = self.load(url, with_macros)
        return list(self.document.Sheets.ElementNames)

    def load(self, url, with_macros=False):
        # Macros need a window to act on. 4 lets them run without asking.
        options = properties(MacroExecutionMode=4) if with_macros else properties(Hidden=True)
        return self.desktop.loadComponentFromURL(url, "_blank", 0, options)

    def ask(self, way, holder, member, arguments):
        """As the bridge's VBA serves Python."""
        if way == 0:
            if member == "desktop":
                return self.desktop
            made = uno.createUnoStruct(arguments[0])
            for name, value in zip(arguments[1::2], arguments[2::2], strict=True):
                setattr(made, name, value)
            return made
        if way == 4:
            return setattr(holder, member, *arguments)
        return getattr(holder, member)(*arguments) if way == 1 else getattr(holder, member)

    def run_macro(self, name, *arguments):
        address = f"vnd.sun.star.script:VBAProject.{name}?language=Basic&location=document"
        return self.document.getScriptProvider().getScript(address).invoke(arguments, (), ())[0]

    def formula(self, sheet, address):
        return self._cells(sheet, address).Formula

    def choose(self, macro):
        """As the K-means menu does. It returns at once, since the macro may ask a question."""
        address = f"vnd.sun.star.script:Standard.{macro}?language=Basic&location=application"
        helper = self.context.ServiceManager.createInstance("com.sun.star.frame.DispatchHelper")
        given = self.document.CurrentController.Frame, address, "", 0, ()
        threading.Thread(target=helper.executeDispatch, args=given, daemon=True).start()

    def sheet_names(self):
        return self.document.Sheets.ElementNames

    def enter(self, sheet, address, formula):
        """As with Ctrl+Shift+Enter."""
        self._cells(sheet, address).setArrayFormula(formula)

    def values_during(self, macro, sheet, address, presses):
        """What a macro puts in a cell. presses pairs some values with a macro to run on each."""
        cell, seen, server = self._cells(sheet, address), [], self

        class Listener(unohelper.Base, XModifyListener):
            def modified(self, _event):
                if seen[-1:] != [cell.Value]:
                    seen.append(cell.Value)
                    for value, press in presses:
                        if value == cell.Value:
                            server.run_macro(press)

            def disposing(self, _event):
                pass

        listener = Listener()
        cell.addModifyListener(listener)
        self.run_macro(macro)
        cell.removeModifyListener(listener)
        return seen

    def draw_chart(self, sheet, url):
        """Save the first chart as it is now painted."""
        shapes = self.document.Sheets.getByName(sheet).DrawPage
        export = self.context.ServiceManager.createInstance(
            "com.sun.star.drawing.GraphicExportFilter"
        )
        export.setSourceDocument(next(s for s in shapes if s.ShapeType.endswith("OLE2Shape")))
        export.filter(properties(URL=url, MediaType="image/png"))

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
            label = roles["values-y"].Label
            literal = label.SourceRangeRepresentation.startswith('"')
            drawn.append(
                (label.SourceRangeRepresentation.strip('"') if literal else label.Data[0], points)
            )
        return drawn

    def _cells(self, sheet, address):
        return self.document.Sheets.getByName(sheet).getCellRangeByName(address)


def main():
    server, held = Server(sys.argv[1]), []

    def to_handle(value):
        held.append(value)
        return {"handle": len(held) - 1}

    def as_tuples(value):
        return tuple(map(as_tuples, value)) if isinstance(value, list) else value

    for line in sys.stdin:
        method, arguments = json.loads(line, object_hook=lambda each: held[each["handle"]])
        try:
            reply = {"result": getattr(server, method)(*as_tuples(arguments))}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply, default=to_handle), flush=True)
    server.close()
    server.desktop.terminate()


main()
