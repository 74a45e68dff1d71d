' Excel for Windows: carries a call to Python through the COM server of xlwings.
Option Explicit
Option Private Module

Public Const CURE As String = "Run ""xl-kmeans addin doctor"" in a terminal to find the cure."

Private Const OUR_ERROR As Long = 1000
Private Const PRESSED_ESCAPE As Long = 18

Private native As New KMeansWindows

Public Function CallFunction(ByVal functionName As String, ByVal values As Variant) As Variant
    CallFunction = native.XLPy(False).CallUDF("xl_kmeans.excel.udfs", functionName, values, _
        Nothing, Nothing)
End Function

Public Function CallNotes(ByVal functionName As String, ByVal values As Variant) As String
    CallNotes = native.XLPy(False).CallUDF("xl_kmeans.excel.udfs", "explain", _
        Array(functionName, values), Nothing, Nothing)
End Function

Public Function CallMacro(ByVal action As String, ByVal answer As String) As String
    Dim server As Object, hadEvents As Boolean, cause As String
    If TypeName(Application.Caller) = "Range" Then Err.Raise OUR_ERROR, , "This is not a function."
    hadEvents = Application.EnableEvents
    Set server = native.XLPy(True)
    On Error GoTo CutShort
    CallMacro = server.CallUDF("xl_kmeans.excel.buttons", "press", Array(action, answer), _
        ActiveWorkbook, Nothing)
    Exit Function
CutShort:
    cause = "-Python stopped unexpectedly. " & CURE & vbLf & vbLf & Err.Description
    If Err.Number = PRESSED_ESCAPE Then cause = "-Esc was pressed, but the work may have finished."
    KMeansScreen.PutBack hadEvents
    CallMacro = cause
End Function

Public Sub StopPython()
    native.StopServer
End Sub

Public Function RangeValues(ByVal source As Range, ByRef place As String) As Variant
    RangeValues = KMeansRanges.ValuesOf(source, place)
End Function

Public Function CellError(ByVal errorNumber As Long) As Variant
    CellError = CVErr(errorNumber)
End Function

Public Function InFunctionWizard() As Boolean
    InFunctionWizard = native.IsWizardOpen()
End Function
