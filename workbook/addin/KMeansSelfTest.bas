' Checks, in a new workbook, the parts that only Excel can run. Nothing of the user's is touched.
Option Explicit
Option Private Module

Private Const CHECKS As Long = 13

' Late bound, so that this compiles in an Excel that has no Formula2.
Private scratch As Object

Public Sub RunSelfTest()
    Dim book As Workbook, report As Worksheet, number As Long, failures As Long
    Dim subject As String, outcome As String
    Set book = Application.Workbooks.Add(xlWBATWorksheet)
    Set report = book.Worksheets(1)
    report.Name = "Self-test"
    Set scratch = book.Worksheets.Add(, report)
    scratch.Name = "Data"
    FillTable
    For number = 1 To CHECKS
        outcome = OutcomeOf(number, subject)
        If outcome <> "Passed" Then failures = failures + 1
        report.Cells(number + 2, 1).Value = subject
        report.Cells(number + 2, 2).Value = outcome
    Next number
    report.Range("A1").Value = (CHECKS - failures) & " of " & CHECKS & " checks passed"
    report.Range("B1").Value = "Excel " & Application.Version & ", " & Application.OperatingSystem
    report.Range("A1").Font.Bold = True
    report.Columns(1).ColumnWidth = 60
    report.Activate
    book.Saved = True
End Sub

' Twelve rows in three clear groups: row n belongs to cluster (n - 2) Mod 3 + 1.
Private Sub FillTable()
    Dim rowNumber As Long
    scratch.Range("A1:C1").Value = Array("Customer ID", "Age", "Income")
    For rowNumber = 2 To 13
        scratch.Cells(rowNumber, 1).Value = 1000 * rowNumber
        scratch.Cells(rowNumber, 2).Value = 20 + 20 * ((rowNumber - 2) Mod 3) + rowNumber / 10
        scratch.Cells(rowNumber, 3).Value = 30000 * (1 + (rowNumber - 2) Mod 3) + rowNumber
    Next rowNumber
End Sub

Private Function OutcomeOf(ByVal number As Long, ByRef subject As String) As String
    Dim isRight As Boolean
    On Error GoTo Failed
    KMeansScreen.CatchEscape
    Select Case number
    Case 1
        subject = "Python starts and answers"
        OutcomeOf = CStr(Shown("INDEX(KMEANS_NOTES(A1:C13,3),1,1)"))
        If Left$(OutcomeOf, 12) <> "Clustered 12" Then Exit Function
        isRight = True
    Case 2
        subject = "A formula spills, under a header"
        isRight = Shown("KMEANS_ASSIGN(A1:C13,3)") = "Cluster" And HoldsLabels("H")
    Case 3
        subject = "Whole columns are cut to the rows in use"
        isRight = Shown("KMEANS_ASSIGN(A:C,3)") = "Cluster" And HoldsLabels("H")
    Case 4
        subject = "A fault is an error that IFERROR catches"
        isRight = Shown("IFERROR(KMEANS_ASSIGN(A1:C13,99),""caught"")") = "caught"
    Case 5
        subject = "An error cell is left out, not taken as a number"
        isRight = Shown("INDEX(KMEANS_ASSIGN(IF({1;1;0;1;1},{1;2;0;10;11},NA()),2),3,1)") = ""
    Case 6
        subject = "Currency keeps all its decimals"
        scratch.Range("F1").Value = 0.123456
        scratch.Range("F1").NumberFormat = "$0.00"
        isRight = Shown("INDEX(KMEANS_NEAREST(F1,0),2)") = 0.123456
        scratch.Range("F1").Clear
    Case 7
        subject = "A result can have more than 65,536 rows"
        isRight = Shown("ROWS(KMEANS_SAMPLE(70000))") = 70001
    Case 8
        subject = "The function wizard gets its help"
        KMeansHelp.DescribeFunctions
        ThisWorkbook.Saved = True
        isRight = Not KMeansHost.InFunctionWizard()
    Case 9
        subject = "Cluster numbers land in the right rows under a filter"
        scratch.Columns("H").Clear
        scratch.Range("A1:C13").AutoFilter 2, ">30"
        PressOnTable "labels"
        scratch.AutoFilterMode = False
        isRight = HoldsLabels("D")
    Case 10
        subject = "Cluster adds four sheets, with no link back to their file"
        PressOnTable "cluster"
        isRight = scratch.Parent.Worksheets.Count = 6 And Not LinksToResults()
    Case 11
        subject = "A step changes the chart, and the scroll bar follows"
        isRight = StepMovesChart(scratch.Parent.Worksheets("Animation"))
    Case 12
        subject = "A table's name brings its header along"
        scratch.ListObjects.Add(xlSrcRange, scratch.Range("A1:C13"), , xlYes).Name = "People"
        isRight = Shown("INDEX(KMEANS_CENTROIDS(People,3),1,1)") = "Age"
    Case 13
        subject = "Explain finds the formula behind a spill, and why a call in it failed"
        Shown "IFERROR(KMEANS_ASSIGN(A1:C13,99),A1:A2)"
        scratch.Activate
        scratch.Range("H2").Select
        isRight = InStr(KMeansExplain.Explanation(), "at most 12") > 0
    End Select
    OutcomeOf = IIf(isRight, "Passed", "Failed")
    Exit Function
Failed:
    OutcomeOf = "Failed: " & Err.Description
End Function

Private Function Shown(ByVal formula As String) As Variant
    scratch.Range("H1").Formula2 = "=" & formula
    scratch.Calculate
    Shown = scratch.Range("H1").Value
End Function

Private Function HoldsLabels(ByVal letter As String) As Boolean
    Dim rowNumber As Long
    For rowNumber = 2 To 13
        If scratch.Range(letter & rowNumber).Value <> (rowNumber - 2) Mod 3 + 1 Then Exit Function
    Next rowNumber
    HoldsLabels = True
End Function

Private Sub PressOnTable(ByVal action As String)
    Dim reply As String
    scratch.Activate
    scratch.Range("B1").Select
    reply = KMeansButtons.ReplyTo(action, "3")
    If Left$(reply, 1) <> "+" Then Err.Raise 1000, , Mid$(reply, 2)
End Sub

Private Function LinksToResults() As Boolean
    Dim links As Variant
    links = scratch.Parent.LinkSources(xlExcelLinks)
    If IsArray(links) Then LinksToResults = InStr(Join(links, ";"), "results-") > 0
End Function

Private Function StepMovesChart(ByVal sheet As Object) As Boolean
    Dim atEnd As String
    atEnd = CentresDrawn(sheet)
    sheet.Activate
    KMeansPlayer.StepForward
    StepMovesChart = CentresDrawn(sheet) <> atEnd And sheet.ScrollBars(1).Value = 0
End Function

Private Function CentresDrawn(ByVal sheet As Object) As String
    CentresDrawn = Join(sheet.ChartObjects(1).Chart.SeriesCollection(1).XValues, ";")
End Function
