' The values of a range in Excel, as Python needs them.
Option Explicit
Option Private Module

Private Const OUR_ERROR As Long = 1000
Private Const LAST_DATE As Double = 2958465

' The cells' values. place gets their address, after a ^ if a table's header row was added.
Public Function ValuesOf(ByVal source As Range, ByRef place As String) As Variant
    Dim block As Range
    If source.Areas.Count > 1 Then
        Err.Raise OUR_ERROR, , "Give one block of cells. The option columns= picks from it."
    End If
    place = source.Address(False, False)
    Set block = UsedPart(source)
    If IsTopOfTableBody(source) Then
        place = "^" & place
        Set block = source.Offset(-1, 0).Resize(source.Rows.Count + 1)
    End If
    ValuesOf = ExactValues(block)
End Function

' From the same first cell, but no further than the sheet is used.
Private Function UsedPart(ByVal source As Range) As Range
    Dim used As Range, rowCount As Long, columnCount As Long
    Set used = source.Worksheet.UsedRange
    rowCount = used.Row + used.Rows.Count - source.Row
    If rowCount < 1 Then rowCount = 1
    If rowCount > source.Rows.Count Then rowCount = source.Rows.Count
    columnCount = source.Columns.Count
    If source.Column + columnCount > source.Worksheet.Columns.Count Then
        columnCount = used.Column + used.Columns.Count - source.Column
        If columnCount < 1 Then columnCount = 1
    End If
    Set UsedPart = source.Resize(rowCount, columnCount)
End Function

' A table's name means its body alone, but the header is what tells an ID from a measure.
Private Function IsTopOfTableBody(ByVal source As Range) As Boolean
    Dim whole As Range
    If source.Rows.Count = 1 Then Exit Function
    If source.ListObject Is Nothing Then Exit Function
    If Not source.ListObject.ShowHeaders Then Exit Function
    Set whole = source.ListObject.Range
    If source.Row <> whole.Row + 1 Then Exit Function
    IsTopOfTableBody = Application.Intersect(source, whole).Address = source.Address
End Function

' Value tells dates from numbers, but rounds currency to four decimals. Value2 does neither.
Public Function ExactValues(ByVal block As Range) As Variant
    Dim values As Variant, exact As Variant, down As Long, across As Long
    On Error GoTo Overflowed
    values = block.Value
    On Error GoTo 0
    If VarType(values) = vbCurrency Then values = block.Value2
    If IsArray(values) Then
        For across = 1 To UBound(values, 2)
            MarkTimes values, block, across
            For down = 1 To UBound(values, 1)
                If VarType(values(down, across)) = vbCurrency Then
                    If IsEmpty(exact) Then exact = block.Value2
                    values(down, across) = exact(down, across)
                End If
            Next down
        Next across
    End If
    ExactValues = values
    Exit Function
Overflowed:
    ExactValues = block.Value2
End Function

' Value gives a time with no date as a plain number. A column goes by its last number's format.
Private Sub MarkTimes(ByRef values As Variant, ByVal block As Range, ByVal across As Long)
    Dim down As Long, last As Long
    For last = UBound(values, 1) To 1 Step -1
        If VarType(values(last, across)) = vbDouble Then Exit For
    Next last
    If last = 0 Then Exit Sub
    If InStr(block.Cells(last, across).NumberFormat, ":") = 0 Then Exit Sub
    For down = 1 To last
        If VarType(values(down, across)) = vbDouble Then
            If values(down, across) >= 0 And values(down, across) < LAST_DATE Then
                values(down, across) = CDate(values(down, across))
            End If
        End If
    Next down
End Sub
