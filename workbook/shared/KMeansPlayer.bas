' Plays an Animation sheet. The frames are already on it, so this needs no Python.
Option Explicit
Option Private Module

Private Const MARKER As String = "xl-kmeans animation 1"
Private Const MARKER_CELL As String = "A1"
Private Const LAST_FRAME_CELL As String = "A2"
Private Const RETYPED_CELL As String = "A3"
Private Const ITERATION_CELL As String = "C3"
Private Const PRESSED_ESCAPE As Long = 18

' Each press of a button takes the next number, and a play ends when its number is not the latest.
' Unlike a flag, this cannot be left set by a play that Excel cut short.
Private latestPress As Long
' 0 until it is chosen, then 1 (slow) to 3 (fast).
Private chosenSpeed As Long

' The active sheet if it is an animation, or the one that belongs with it; otherwise Nothing.
Public Function AnimationSheet() As Object
    Dim title As String, sheet As Object
    Set AnimationSheet = Nothing
    On Error GoTo NotFound
    title = KMeansScreen.ActiveTitle()
    If Left$(title, 7) = "Summary" Then title = "Animation" & Mid$(title, 8)
    If Left$(title, 4) = "Rows" Then title = "Animation" & Mid$(title, 5)
    Set sheet = KMeansScreen.SheetCalled(title)
    ' In Calc, the Value of a text that its format hides is empty.
    If sheet.Range(MARKER_CELL).Formula = MARKER Then Set AnimationSheet = sheet
NotFound:
End Function

Public Function IsRetyped(ByVal sheet As Object) As Boolean
    sheet.Calculate
    IsRetyped = sheet.Range(RETYPED_CELL).Value <> 0
End Function

' Plays on from the frame on show, or from the start if that is the last.
Public Sub PlayAnimation()
    Dim sheet As Object, thisPress As Long, frame As Long
    On Error GoTo Failed
    Set sheet = SheetToPlay()
    If sheet Is Nothing Then Exit Sub
    thisPress = latestPress
    KMeansScreen.CatchEscape
    frame = FrameOnShow(sheet)
    If frame = LastFrame(sheet) Then frame = 0
    ShowFrame sheet, frame
    Do While frame < LastFrame(sheet)
        KMeansScreen.PauseFor 3.6 / 2.4 ^ PlaySpeed()
        If latestPress <> thisPress Then Exit Do
        frame = frame + 1
        ShowFrame sheet, frame
    Loop
    Exit Sub
Failed:
    If Err.Number <> PRESSED_ESCAPE Then ReportFailure Err.Description
End Sub

Public Sub StopAnimation()
    latestPress = latestPress + 1
End Sub

Public Sub StepForward()
    MoveBy 1
End Sub

Public Sub StepBack()
    MoveBy -1
End Sub

Public Function PlaySpeed() As Long
    PlaySpeed = IIf(chosenSpeed = 0, 2, chosenSpeed)
End Function

Public Sub ChooseSpeed(ByVal speed As Long)
    chosenSpeed = speed
End Sub

' A step past either end comes round to the other.
Private Sub MoveBy(ByVal steps As Long)
    Dim sheet As Object, frames As Long
    On Error GoTo Failed
    Set sheet = SheetToPlay()
    If sheet Is Nothing Then Exit Sub
    frames = LastFrame(sheet) + 1
    ShowFrame sheet, (FrameOnShow(sheet) + steps + frames) Mod frames
    Exit Sub
Failed:
    ReportFailure Err.Description
End Sub

Private Function SheetToPlay() As Object
    Dim sheet As Object
    StopAnimation
    Set sheet = AnimationSheet()
    If sheet Is Nothing Then
        MsgBox "Go to an Animation sheet first. Animate makes one.", vbInformation, "xl-kmeans"
    Else
        sheet.Activate
    End If
    Set SheetToPlay = sheet
End Function

Private Function LastFrame(ByVal sheet As Object) As Long
    LastFrame = sheet.Range(LAST_FRAME_CELL).Value
End Function

Private Function FrameOnShow(ByVal sheet As Object) As Long
    Dim typed As Variant
    typed = sheet.Range(ITERATION_CELL).Value
    FrameOnShow = 0
    If VarType(typed) <> vbDouble Then Exit Function
    If typed > LastFrame(sheet) Then typed = LastFrame(sheet)
    If typed > 0 Then FrameOnShow = Int(typed)
End Function

Private Sub ShowFrame(ByVal sheet As Object, ByVal frame As Long)
    sheet.Range(ITERATION_CELL).Value = frame
    ' In case the workbook is set to manual calculation.
    sheet.Calculate
    KMeansScreen.RepaintCharts sheet
End Sub

Private Sub ReportFailure(ByVal cause As String)
    MsgBox "The animation has stopped. " & cause, vbExclamation, "xl-kmeans"
End Sub
