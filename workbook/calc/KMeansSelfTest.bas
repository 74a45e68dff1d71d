' Checks the formulas, a button and the player, in a new workbook. Nothing of the user's is touched.
Option Explicit
Option Private Module

Private passed As Long
Private report As Object

Public Sub RunSelfTest()
    Dim book As Object, sheet As Object, rowNumber As Long, reply As String
    book = StarDesktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, Array())
    book.Sheets.insertNewByName "Self-test", 1
    report = book.Sheets.getByIndex(1)
    sheet = book.Sheets.getByIndex(0)
    passed = 0
    sheet.getCellRangeByName("A1:B1").setDataArray Array(Array("Age", "Income"))
    For rowNumber = 1 To 12
        sheet.getCellByPosition(0, rowNumber).setValue 20 + 20 * (rowNumber Mod 3) + rowNumber / 10
        sheet.getCellByPosition(1, rowNumber).setValue 30000 * (1 + rowNumber Mod 3) + rowNumber
    Next rowNumber
    reply = Shown(sheet, "KMEANS_NOTES(A1:B13;3)")
    Record 1, "Python starts and answers", Left$(reply, 12) = "Clustered 12", reply
    reply = Shown(sheet, "SUM(KMEANS_ASSIGN(A:B;3))")
    Record 2, "A formula gives a cluster for each row of whole columns", reply = "24", reply
    reply = Shown(sheet, "IFERROR(KMEANS_ASSIGN(A1:B13;99);""caught"")")
    Record 3, "A fault is an error that IFERROR catches", reply = "caught", reply
    sheet.getCellRangeByName("E1").setFormula ""
    On Error Resume Next
    reply = KMeansBridge.CallPython(Array("call", "calc button", "cluster", "3", book), True)
    Record 4, "Cluster adds its sheets", book.Sheets.hasByName("Animation"), reply
    KMeansPlayer.StepForward
    reply = book.Sheets.getByName("Animation").getCellRangeByName("B4").String
    Record 5, "Step moves the animation", Left$(reply, 9) = "The start", reply
    report.getCellRangeByName("A1").setString passed & " of 5 checks passed"
    report.Columns.getByIndex(0).Width = 12000
    book.CurrentController.setActiveSheet report
    book.setModified False
End Sub

Private Function Shown(ByVal sheet As Object, ByVal formula As String) As String
    sheet.getCellRangeByName("E1").setFormula "=" & formula
    Shown = sheet.getCellRangeByName("E1").String
End Function

Private Sub Record(ByVal number As Long, ByVal subject As String, ByVal isRight As Boolean, _
        ByVal seen As String)
    report.getCellByPosition(0, number + 1).setString subject
    report.getCellByPosition(1, number + 1).setString IIf(isRight, "Passed", "Failed: " & seen)
    If isRight Then passed = passed + 1
End Sub
