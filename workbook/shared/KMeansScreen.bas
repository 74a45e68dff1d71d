' Waiting and repainting, in Excel and in LibreOffice Calc.
' Calc ignores #If and runs every branch. Excel skips a branch on a constant that is not defined.
Option Explicit
Option Private Module

' Empty if no workbook is on show. Calc has no ActiveSheet, except in a workbook with VBA of its own.
Public Function ActiveTitle() As String
    On Error GoTo NoSheet
#If InCalc Then
    ActiveTitle = ThisComponent.CurrentController.ActiveSheet.Name
    Exit Function
#End If
    ActiveTitle = ActiveSheet.Name
NoSheet:
End Function

' Of the workbook on show.
Public Function SheetCalled(ByVal title As String) As Object
#If InCalc Then
    Set SheetCalled = GetProcessServiceManager().createInstanceWithArguments( _
        "ooo.vba.excel.Worksheet", Array(Nothing, ThisComponent, title))
    Exit Function
#End If
    Set SheetCalled = ActiveWorkbook.Worksheets(title)
End Function

' Buttons can be pressed in the meantime.
Public Sub PauseFor(ByVal seconds As Double)
    Dim began As Double
#If InCalc Then
    ' Calc's Timer counts whole seconds.
    Wait seconds * 1000
    Exit Sub
#End If
    began = Timer
    ' Timer goes back to 0 at midnight.
    Do While Timer >= began And Timer < began + seconds
        DoEvents
    Loop
End Sub

Public Sub RepaintCharts(ByVal sheet As Object)
    Dim holder As Object
#If InCalc Then
    Wait 1
    Exit Sub
#End If
    For Each holder In sheet.ChartObjects
        holder.Chart.Refresh
    Next holder
    ' Excel queues the painting during the first, and does it during the second.
    DoEvents
    DoEvents
End Sub

' Makes Esc raise error 18 instead of offering the debugger. Excel undoes this when a macro ends.
Public Sub CatchEscape()
#If InCalc Then
    Exit Sub
#End If
    Application.EnableCancelKey = 2
End Sub

' After Python has died. It puts these back itself after any fault that it lives through.
Public Sub PutBack(ByVal hadEvents As Boolean)
    Application.ScreenUpdating = True
    Application.DisplayAlerts = True
    Application.EnableEvents = hadEvents
    Application.StatusBar = False
End Sub
