' LibreOffice Calc: what KMeansBridge needs of its host.
Option Explicit
Option Private Module

Public Const CURE As String = "Run ""xl-kmeans addin doctor"" in a terminal to find the cure."
' Whether its objects give arrays of two dimensions.
Public Const GIVES_TABLES As Boolean = False

Private Const VALUE_ERROR As Long = 519

Global kmeansExchange As String

Public Function CallFunction(ByVal functionName As String, ByVal values As Variant) As Variant
    CallFunction = KMeansBridge.CallPython(Array("call", "calc formula", functionName, values), False)
End Function

Public Function CallNotes(ByVal functionName As String, ByVal values As Variant) As String
    CallNotes = KMeansBridge.CallPython(Array("call", "calc notes", functionName, values), False)
End Function

Public Function CallMacro(ByVal action As String, ByVal answer As String) As String
    CallMacro = KMeansBridge.CallPython(Array("call", "calc button", action, answer, ThisComponent), True)
End Function

Public Sub StopPython()
    RunScript "stop"
    kmeansFailureTime = 0
End Sub

' Calc's own object for the cells, from which Python reads what it needs. Value would give 0 for errors.
Public Function RangeValues(ByVal source As Object, ByRef place As String) As Variant
    RangeValues = source.CellRange
End Function

' Calc keeps an error as a NaN that carries its number.
Public Function CellError(ByVal errorNumber As Long) As Variant
    Dim pipe As Object, writer As Object, reader As Object
    pipe = CreateUnoService("com.sun.star.io.Pipe")
    writer = CreateUnoService("com.sun.star.io.DataOutputStream")
    reader = CreateUnoService("com.sun.star.io.DataInputStream")
    writer.setOutputStream pipe
    reader.setInputStream pipe
    writer.writeLong &H7FF80000
    writer.writeLong VALUE_ERROR
    CellError = reader.readDouble()
End Function

Public Function InFunctionWizard() As Boolean
    InFunctionWizard = False
End Function

Public Function ExchangeFolder() As String
    If kmeansExchange = "" Then kmeansExchange = Format(Now, "hhmmss") & Abs(GetSystemTicks())
    ExchangeFolder = ConvertToURL(KMeansLaunch.HomeFolder() & "/exchange/" & kmeansExchange)
End Function

' A cell can call any function here, so this takes no command of its own.
Public Sub RunScript(ByVal action As String)
    Dim script As String
    script = KMeansLaunch.HomeFolder() & "/bridge.sh"
    ExchangeFolder
    If Not FileExists(ConvertToURL(script)) Then Err.Raise 1000, , script & " has gone. " & CURE
    Shell "/bin/sh", 0, """" & script & """ " & IIf(action = "stop", "stop ", "wait ") & kmeansExchange, True
End Sub

' Inside Array, an object is kept as it is. Calc's CallByName can only set a property.
Public Function Invoked(ByVal way As Long, holder As Variant, ByVal member As String, given As Variant) As Variant
    Dim caller As Object, at As Long
    If way = 1 Or way = 2 Then
        caller = CreateUnoService("com.sun.star.script.Invocation").createInstanceWithArguments(Array(holder))
    End If
    If way = 1 Then
        Invoked = Array("result", caller.invoke(member, given, Array(), Array()))
    ElseIf way = 2 Then
        Invoked = Array("result", caller.getValue(member))
    ElseIf way = 4 Then
        Invoked = Array("result", CallByName(holder, member, way, given(0)))
    ElseIf member = "desktop" Then
        Invoked = Array("result", StarDesktop)
    Else
        ' A struct is copied whenever it is passed, so it is filled here.
        caller = CreateUnoStruct(given(0))
        For at = 1 To UBound(given) Step 2
            If given(at) = "Value" Then
                caller.Value = given(at + 1)
            Else
                CallByName caller, given(at), 4, given(at + 1)
            End If
        Next at
        Invoked = Array("result", caller)
    End If
End Function
