' Excel: finds the selected formula and runs it again, for KMeansExplain.
Option Explicit
Option Private Module

Private runningAddress As String

' The cell or array that holds the formula behind the active cell. formula gets its text, if any.
Public Function SelectedFormula(ByRef formula As String) As Object
    Dim cell As Object
    If TypeName(Selection) <> "Range" Then Exit Function
    Set cell = SpillOrigin(ActiveCell)
    If cell.HasFormula Then formula = cell.Formula
    If cell.HasArray Then Set cell = cell.CurrentArray
    Set SelectedFormula = cell
End Function

' Late bound, for an Excel that has no spills.
Private Function SpillOrigin(ByVal cell As Object) As Object
    Set SpillOrigin = cell
    On Error GoTo NoSpills
    If cell.HasSpill Then Set SpillOrigin = cell.SpillParent
NoSpills:
End Function

' Guards the result that the cell shows. Raises an error if Python cannot be reached.
Public Function MayRunAgain(ByVal cell As Object) As Boolean
    ' Without Python, calculating would replace a stored result with #VALUE!.
    KMeansHost.CallNotes "KMEANS_SAMPLE", Array("")
    MayRunAgain = True
    If Application.Calculation = xlCalculationManual Then
        MayRunAgain = MsgBox("Calculation is set to manual. Explain calculates the formula in " & _
            cell.Address(False, False) & ", which brings its result up to date.", _
            vbOKCancel + vbQuestion, "xl-kmeans") = vbOK
    End If
End Function

' Evaluate would not do: it takes 255 characters at most, and belongs to no cell.
Public Sub RunAgain(ByVal cell As Object)
    runningAddress = FullAddress(cell)
    ' Calculate alone forces a calculation only in manual mode.
    cell.Dirty
    cell.Calculate
End Sub

' Tells whether a call comes from that formula. Excel goes on to calculate those that depend on it.
Public Function IsCaller() As Boolean
    If TypeName(Application.Caller) = "Range" Then IsCaller = FullAddress(Application.Caller) = runningAddress
End Function

' The number of the error in the first cell, or 0.
Public Function ErrorShown(ByVal cell As Object) As Long
    If IsError(cell.Cells(1, 1).Value2) Then ErrorShown = CLng(cell.Cells(1, 1).Value2)
End Function

Private Function FullAddress(ByVal block As Object) As String
    FullAddress = block.Cells(1, 1).Address(External:=True)
End Function
