' Calc: finds the selected formula and runs it again, for KMeansExplain.
'
' Calc cannot calculate one cell alone, nor tell a function which cell calls it. So a copy of the
' formula is run in a spare cell of the same row, on which nothing depends, and is then removed.
Option Explicit
Option Private Module

Private Const OUR_ERROR As Long = 1000
Private Const FIRST_SPARE_COLUMN As Long = 1023
' Of CellContentType, and of CellFlags.
Private Const EMPTY_CELL As Long = 0, FORMULA_CELL As Long = 3, FORMULAS As Long = 16

' The cell that holds the formula behind the first selected cell. formula gets its text, if any.
Public Function SelectedFormula(ByRef formula As String) As Object
    Dim chosen As Object, cell As Object, block As Object
    chosen = ThisComponent.CurrentSelection
    If chosen.supportsService("com.sun.star.sheet.SheetCellRanges") Then chosen = chosen.getByIndex(0)
    If Not chosen.supportsService("com.sun.star.sheet.SheetCellRange") Then Exit Function
    cell = chosen.getCellByPosition(0, 0)
    If cell.getType() <> FORMULA_CELL Then Exit Function
    formula = cell.Formula
    block = cell.Spreadsheet.createCursorByRange(cell)
    block.collapseToCurrentArray
    Set SelectedFormula = block.getCellByPosition(0, 0)
End Function

' Raises an error if the copy cannot be made, or would leave a trace.
Public Function MayRunAgain(ByVal cell As Object) As Boolean
    If cell.Spreadsheet.isProtected() Then Err.Raise OUR_ERROR, , "Unprotect the sheet, and try again."
    If ThisComponent.isReadonly() Then Err.Raise OUR_ERROR, , "Switch on Edit > Edit Mode, and try again."
    If ThisComponent.RecordChanges Then
        Err.Raise OUR_ERROR, , "Explain does not work while changes are being recorded."
    End If
    MayRunAgain = True
End Function

Public Sub RunAgain(ByVal cell As Object)
    Dim book As Object, spare As Object, wasModified As Boolean, numberFormat As Long
    book = ThisComponent
    spare = SpareCell(cell)
    wasModified = book.isModified()
    numberFormat = spare.NumberFormat
    book.UndoManager.lock
    ' Whatever happens, the copy is removed and Undo works again.
    On Error Resume Next
    EnterCopy cell, spare
    ' Reading the copy makes Calc calculate it.
    spare.getError
    kmeansWantsNotes = False
    ' Calc's Undo has switched itself on again by now, in spite of the lock.
    book.UndoManager.unlock
    book.UndoManager.lock
    spare.clearContents FORMULAS
    If spare.NumberFormat <> numberFormat Then spare.NumberFormat = numberFormat
    book.UndoManager.unlock
    book.setModified wasModified
End Sub

' While the copy runs, every call is taken for one of its own.
Public Function IsCaller() As Boolean
    IsCaller = True
End Function

' The number of the error in the cell, or 0. #VALUE! and #NAME? get Excel's numbers.
Public Function ErrorShown(ByVal cell As Object) As Long
    ErrorShown = cell.getError()
    If cell.getError() = 519 Then ErrorShown = 2015
    If cell.getError() = 525 Then ErrorShown = 2029
End Function

Private Function SpareCell(ByVal cell As Object) As Object
    Dim across As Long, spare As Object
    across = FIRST_SPARE_COLUMN
    Do
        spare = cell.Spreadsheet.getCellByPosition(across, cell.CellAddress.Row)
        across = across + 1
    Loop Until spare.getType() = EMPTY_CELL
    Set SpareCell = spare
End Function

Private Sub EnterCopy(ByVal cell As Object, ByVal spare As Object)
    Dim formula As String
    formula = Replace(cell.Formula, "COLUMN()", "COLUMN(" & cell.AbsoluteName & ")")
    If Left$(formula, 1) = "{" Then
        spare.setArrayFormula Mid$(formula, 2, Len(formula) - 2)
    Else
        spare.setFormula formula
    End If
End Sub
