' Excel for Mac: what KMeansBridge needs of its host.
Option Explicit
Option Private Module

Public Const CURE As String = "Run ""xl-kmeans addin doctor"" in a terminal to find the cure."
' Whether its objects give arrays of two dimensions.
Public Const GIVES_TABLES As Boolean = True

Private Const OUR_ERROR As Long = 1000

Private exchange As String

Public Function CallFunction(ByVal functionName As String, ByVal values As Variant) As Variant
    CallFunction = KMeansBridge.CallPython(Array("call", "formula", functionName, values), False)
End Function

Public Function CallNotes(ByVal functionName As String, ByVal values As Variant) As String
    CallNotes = KMeansBridge.CallPython(Array("call", "notes", functionName, values), False)
End Function

Public Function CallMacro(ByVal action As String, ByVal answer As String) As String
    Dim hadEvents As Boolean
    If TypeName(Application.Caller) = "Range" Then Err.Raise OUR_ERROR, , "This is not a function."
    hadEvents = Application.EnableEvents
    On Error GoTo CutShort
    CallMacro = KMeansBridge.CallPython(Array("call", "excel button", action, answer, ActiveWorkbook), True)
    Exit Function
CutShort:
    CallMacro = "-" & Err.Description
    KMeansScreen.PutBack hadEvents
End Function

Public Sub StopPython()
    RunScript "stop"
    kmeansFailureTime = 0
End Sub

Public Function RangeValues(ByVal source As Range, ByRef place As String) As Variant
    RangeValues = KMeansRanges.ValuesOf(source, place)
End Function

Public Function CellError(ByVal errorNumber As Long) As Variant
    CellError = CVErr(errorNumber)
End Function

Public Function InFunctionWizard() As Boolean
    InFunctionWizard = False
End Function

' It is inside Excel's sandbox, so no file in it needs the user's permission.
Public Function ExchangeFolder() As String
    If exchange = "" Then exchange = Format$(Now, "yymmddhhnnss")
    ExchangeFolder = KMeansLaunch.HomeFolder() & "/exchange/" & exchange
End Function

' Unlike the RunPython of xlwings, this returns only when its script has ended.
Public Sub RunScript(ByVal action As String)
    ExchangeFolder
    AppleScriptTask "xl_kmeans.applescript", IIf(action = "stop", "stopPython", "waitForPython"), exchange
End Sub

' Inside Array, an object is kept as it is, and is not asked for its default value.
Public Function Invoked(ByVal way As Long, holder As Variant, ByVal member As String, given As Variant) As Variant
    Invoked = Array("result", Empty)
    If way = 0 And member = "values" Then
        Invoked = Array("result", KMeansRanges.ExactValues(given(0)))
    ElseIf way = 0 Then
        given(0).Copy After:=given(1)
    ElseIf way = VbLet Then
        CallByName holder, member, way, given(0)
    ElseIf UBound(given) < 0 Then
        Invoked = Array("result", CallByName(holder, member, way))
    Else
        Invoked = Array("result", CallByName(holder, member, way, given(0)))
    End If
End Function
