' Excel stores a call to an add-in as [1]!KMEANS_ASSIGN(...). Calc cannot follow that link, and would
' save it broken. So as a workbook opens, those calls become plain ones.
Option Explicit
Option Private Module

Private Const LINKED As String = "]!kmeans_"
Private Const FORMULAS As Long = 16

Public Sub MendLinks(ByVal opened As Variant)
    Dim book As Object, sheet As Object, wasModified As Boolean
    On Error GoTo NotOurs
    book = opened.Source
    If Not book.supportsService("com.sun.star.sheet.SpreadsheetDocument") Then Exit Sub
    wasModified = book.isModified()
    For Each sheet In book.Sheets
        If Not sheet.isProtected() Then MendSheet sheet
    Next sheet
    If book.isModified() <> wasModified Then book.setModified wasModified
NotOurs:
End Sub

Private Sub MendSheet(ByVal sheet As Object)
    Dim formulaCells As Object, search As Object, found As Object, cell As Object, block As Object
    Dim formula As String, listed As Object
    formulaCells = sheet.queryContentCells(FORMULAS)
    If formulaCells.Count = 0 Then Exit Sub
    search = formulaCells.createSearchDescriptor()
    search.SearchString = LINKED
    found = formulaCells.findAll(search)
    If IsNull(found) Then Exit Sub
    listed = found.Cells.createEnumeration()
    Do While listed.hasMoreElements()
        cell = listed.nextElement()
        formula = cell.Formula
        If Unlinked(formula) = formula Then
            ' It is in an array that has been mended already, or in quotation marks.
        ElseIf Left$(formula, 1) = "{" Then
            block = sheet.createCursorByRange(cell)
            block.collapseToCurrentArray
            block.setArrayFormula Unlinked(Mid$(formula, 2, Len(formula) - 2))
        Else
            cell.setFormula Unlinked(formula)
        End If
    Loop
End Sub

Private Function Unlinked(ByVal formula As String) As String
    Dim pieces As Variant, at As Long, place As Long
    pieces = Split(formula, """")
    For at = 0 To UBound(pieces) Step 2
        place = InStr(1, pieces(at), LINKED, 1)
        Do While place > 0
            pieces(at) = Left$(pieces(at), InStrRev(pieces(at), "[", place) - 1) & Mid$(pieces(at), place + 2)
            place = InStr(1, pieces(at), LINKED, 1)
        Loop
    Next at
    Unlinked = Join(pieces, """")
End Function
