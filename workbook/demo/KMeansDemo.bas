' The demo's buttons. With the add-in they work on the live data; without it they play what is
' stored. The script that builds the demo puts addresses in place of the words in braces.
Option Explicit

Private Const ADD_IN As String = "xl_kmeans.xlam"
Private Const POINTS_SHEET As String = "Points"
Private Const MARKS_SHEET As String = "Exam marks"
' 1 while a sheet's inputs are those that its stored animation was made from.
Private Const UNCHANGED_CELL As String = "A1"

Public Sub DemoAnimate()
    Dim sheet As Worksheet
    Set sheet = ThisWorkbook.Worksheets(POINTS_SHEET)
    Watch sheet, "{points}", sheet.Range("{k cell}").Text, "Animation"
End Sub

Public Sub DemoNewData()
    If HasAddIn() Then
        With ThisWorkbook.Worksheets(POINTS_SHEET).Range("{seed cell}")
            .Value = Val(.Text) + 1
        End With
    Else
        MsgBox "New points come from Python. Run ""xl-kmeans addin install"", then open this " & _
            "workbook again." & vbLf & vbLf & "Animate works without it.", vbInformation, "xl-kmeans"
    End If
End Sub

Public Sub DemoFirstStart()
    WatchMarks "{start A}", "Start A"
End Sub

Public Sub DemoSecondStart()
    WatchMarks "{start B}", "Start B"
End Sub

' With the add-in, its player is used, so that the ribbon's Stop and speed apply.
Public Sub DemoPlay()
    If HasAddIn() Then
        RunInAddIn "KMeansButtons.AnimateSelection"
    Else
        KMeansPlayer.PlayAnimation
    End If
End Sub

Public Sub DemoStop()
    If HasAddIn() Then RunInAddIn "KMeansPlayer.StopAnimation"
    KMeansPlayer.StopAnimation
End Sub

Public Sub DemoStep()
    DemoStop
    KMeansPlayer.StepForward
End Sub

Public Sub DemoBack()
    DemoStop
    KMeansPlayer.StepBack
End Sub

Private Sub WatchMarks(ByVal startCells As String, ByVal stored As String)
    Dim sheet As Worksheet, cell As Range, centres As String
    Set sheet = ThisWorkbook.Worksheets(MARKS_SHEET)
    For Each cell In sheet.Range(startCells).Cells
        ' Str writes a decimal point in any language.
        If VarType(cell.Value) = vbDouble Then centres = centres & ";" & Str(cell.Value)
    Next cell
    Watch sheet, "{marks}", "start=" & Mid$(centres, 2), stored
End Sub

Private Sub Watch(ByVal sheet As Worksheet, ByVal dataCells As String, ByVal answer As String, _
        ByVal stored As String)
    If HasAddIn() And sheet.Range(UNCHANGED_CELL).Value <> 1 Then
        sheet.Range(dataCells).Select
        ActiveWindow.ScrollRow = 1
        If Not Clustered(answer) Then Exit Sub
    Else
        ThisWorkbook.Worksheets(stored).Activate
    End If
    DemoPlay
End Sub

Private Function HasAddIn() As Boolean
    On Error GoTo Absent
#If InCalc Then
    HasAddIn = GlobalScope.BasicLibraries.getByName("Standard").hasByName("KMeansHost")
    Exit Function
#End If
    HasAddIn = Application.Workbooks(ADD_IN).Name <> ""
Absent:
End Function

Private Sub RunInAddIn(ByVal macro As String)
#If InCalc Then
    InCalcLibrary macro, Array()
    Exit Sub
#End If
    Application.Run InAddIn(macro)
End Sub

Private Function Clustered(ByVal answer As String) As Boolean
#If InCalc Then
    Clustered = InCalcLibrary("KMeansButtons.Performed", Array("cluster", answer))
    Exit Function
#End If
    Clustered = Application.Run(InAddIn("KMeansButtons.Performed"), "cluster", answer)
End Function

#If InCalc Then
Private Function InCalcLibrary(ByVal macro As String, ByVal given As Variant) As Variant
    Dim address As String
    address = "vnd.sun.star.script:Standard." & macro & "?language=Basic&location=application"
    InCalcLibrary = ThisComponent.getScriptProvider().getScript(address).invoke(given, Array(), Array())
End Function
#End If

Private Function InAddIn(ByVal macro As String) As String
    InAddIn = "'" & ADD_IN & "'!" & macro
End Function
