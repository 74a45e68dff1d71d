' What every worksheet function does: pass its arguments to Python, and make errors real.
Option Explicit
Option Private Module

Private Const FAULT As String = "#VALUE!"
Private Const VALUE_ERROR As Long = 2015
Private Const MOST_CELLS_IN_WIZARD As Long = 2000

Public Function FormulaResult(ByVal functionName As String, ByVal arguments As Variant) As Variant
    Dim values() As Variant, addresses As String, place As String, at As Long, result As Variant
    Dim isExplained As Boolean, cause As String
    On Error GoTo Failed
    ' The wizard calls the function again at every key that is typed.
    If IsLarge(arguments) Then
        If KMeansHost.InFunctionWizard() Then
            FormulaResult = "Press OK to calculate"
            Exit Function
        End If
    End If
    isExplained = KMeansExplain.BeginCall()
    ReDim values(0 To UBound(arguments) + 1)
    For at = 0 To UBound(arguments)
        place = ""
        If IsObject(arguments(at)) Then
            values(at) = KMeansHost.RangeValues(arguments(at), place)
        ElseIf IsMissing(arguments(at)) Then
            values(at) = ""
        Else
            values(at) = arguments(at)
        End If
        addresses = addresses & place & ";"
    Next at
    values(UBound(values)) = addresses
    result = KMeansHost.CallFunction(functionName, values)
    If VarType(result) = vbString Then
        If result = FAULT Then result = KMeansHost.CellError(VALUE_ERROR)
    End If
    If isExplained Then KMeansExplain.EndCall functionName, KMeansHost.CallNotes(functionName, values)
    FormulaResult = result
    Exit Function
Failed:
    cause = Err.Description
    If isExplained Then KMeansExplain.EndCall functionName, cause
    If functionName = "KMEANS_NOTES" Then
        FormulaResult = Left$(cause, 255)
    Else
        FormulaResult = KMeansHost.CellError(VALUE_ERROR)
    End If
End Function

' Many cells, a number that asks for as many rows, or any count of restarts.
Private Function IsLarge(ByVal arguments As Variant) As Boolean
    Dim at As Long, size As Double
    For at = 0 To UBound(arguments)
        If IsObject(arguments(at)) Then
            size = size + CDbl(arguments(at).Rows.Count) * arguments(at).Columns.Count
        ElseIf IsArray(arguments(at)) Then
            size = size + CountOf(arguments(at))
        ElseIf VarType(arguments(at)) = vbDouble Then
            size = size + Abs(arguments(at))
        ElseIf VarType(arguments(at)) = vbString Then
            If InStr(1, arguments(at), "restarts", vbTextCompare) > 0 Then IsLarge = True
        End If
    Next at
    If size > MOST_CELLS_IN_WIZARD Then IsLarge = True
End Function

Private Function CountOf(ByVal values As Variant) As Double
    CountOf = UBound(values, 1) - LBound(values, 1) + 1
    ' A single row has no second dimension.
    On Error Resume Next
    CountOf = CountOf * (UBound(values, 2) - LBound(values, 2) + 1)
End Function
