' Calls Python by way of files, where there is no COM: in Calc, and in Excel for Mac.
'
' A message is a list: "call", a name and arguments; "result" and a value; or "fault" and its cause.
' Either side may call the other while it waits, so Python can read and change the workbook, and a
' formula that this sets off still gets its answer. Calc can start one at any moment, so each
' depth of calls has files of its own. The bytes are described in bridge/wire.py.
Option Explicit
Option Private Module

Private Const OUR_ERROR As Long = 1000
Private Const SECONDS_BEFORE_ASKING As Long = 20
' A start that fails, or a wait that is given up, must not be repeated for each formula on a sheet.
Private Const SECONDS_BEFORE_RETRY As Long = 10
Private Const END_MARK As Long = 15432123
Private Const QUICK_POLLS As Long = 300
' VarType's results. Calc takes fifty times as long to look up VBA's own names for them.
Private Const IS_EMPTY As Long = 0, IS_NULL As Long = 1, IS_DATE As Long = 7
Private Const IS_STRING As Long = 8, IS_ERROR As Long = 10, IS_BOOLEAN As Long = 11

Private held() As Variant
Private heldCount As Long
Private depth As Long
Private mayHoldTables As Boolean
' Calc clears any other kind of variable between one macro and the next.
Global kmeansFailure As String
Global kmeansFailureTime As Date

Public Function CallPython(ByVal message As Variant, ByVal isButton As Boolean) As Variant
    Dim heldBefore As Long, reply As Variant, began As Date, patience As Long, cause As String
    Dim hadTables As Boolean
    If Not isButton And (Now - kmeansFailureTime) * 86400 < SECONDS_BEFORE_RETRY Then
        Err.Raise OUR_ERROR, , kmeansFailure
    End If
    heldBefore = heldCount
    hadTables = mayHoldTables
    depth = depth + 1
    began = Now
    patience = SECONDS_BEFORE_ASKING
    On Error GoTo Failed
    If Dir(KMeansHost.ExchangeFolder() & "/ready") = "" Then KMeansHost.RunScript "wait"
    Send message, True
    Do
        reply = Received(began, patience)
        If reply(0) <> "call" Then Exit Do
        Send Served(reply), KMeansHost.GIVES_TABLES
    Loop
    On Error GoTo 0
    Unwind heldBefore, hadTables
    kmeansFailure = ""
    kmeansFailureTime = 0
    If reply(0) = "fault" Then Err.Raise OUR_ERROR, , reply(1)
    CallPython = reply(1)
    Exit Function
Failed:
    cause = Err.Description
    Resume GiveUp
GiveUp:
    ' Half of an exchange would be taken for part of the next.
    On Error Resume Next
    KMeansHost.RunScript "stop"
    On Error GoTo 0
    Unwind heldBefore, hadTables
    kmeansFailure = cause
    kmeansFailureTime = Now
    Err.Raise OUR_ERROR, , cause
End Function

Private Sub Unwind(ByVal heldBefore As Long, ByVal hadTables As Boolean)
    heldCount = heldBefore
    mayHoldTables = hadTables
    depth = depth - 1
End Sub

' Only an error tells an array of one dimension from one of two, and Calc is slow to raise it.
Private Sub Send(ByVal message As Variant, ByVal hasTables As Boolean)
    Dim file As Integer, path As String
    path = KMeansHost.ExchangeFolder() & "/to-python-" & depth
    file = FreeFile
    Open path For Binary Access Write As #file
    mayHoldTables = hasTables
    PutValue file, message
    ' This says that it is whole. Renaming it would fail whenever Python took it first.
    PutHead file, "z", END_MARK
    PutHead file, "z", END_MARK
    Close #file
End Sub

Private Function Received(ByRef began As Date, ByRef patience As Long) As Variant
    Dim file As Integer, folder As String, path As String, polls As Long, message As Variant
    folder = KMeansHost.ExchangeFolder()
    path = folder & "/to-host-" & depth
    Do While Dir(path) = ""
        polls = polls + 1
        If polls > QUICK_POLLS Then
            KMeansHost.RunScript "wait"
            If Dir(folder & "/ended") <> "" Then
                Err.Raise OUR_ERROR, , "Python has stopped, or could not start. " & KMeansHost.CURE
            End If
            If DateDiff("s", began, Now) >= patience Then
                If MsgBox("The clustering is taking a while. Keep waiting?", vbYesNo + vbQuestion, _
                    "xl-kmeans") = vbNo Then Err.Raise OUR_ERROR, , "The clustering was stopped."
                began = Now
                patience = 2 * patience
            End If
        End If
    Loop
    file = FreeFile
    Open path For Binary Access Read As #file
    GetValue file, message
    Close #file
    Kill path
    Received = message
End Function

' The call is a way of calling (as for CallByName, or 0), an object, a member and its arguments.
Private Function Served(ByVal asked As Variant) As Variant
    On Error GoTo Failed
    Served = KMeansHost.Invoked(asked(1), asked(2), asked(3), asked(4))
    Exit Function
Failed:
    Served = Array("fault", asked(3) & ": " & Err.Description)
End Function

Private Sub PutValue(ByVal file As Integer, ByRef value As Variant)
    Dim number As Double, bytes() As Byte
    If IsArray(value) Then
        PutArray file, value
    ElseIf IsObject(value) Then
        If value Is Nothing Then
            PutHead file, "_", 0
            Exit Sub
        End If
        heldCount = heldCount + 1
        ReDim Preserve held(0 To heldCount)
        Set held(heldCount) = value
        PutHead file, "o", heldCount
    Else
        Select Case VarType(value)
        Case IS_EMPTY, IS_NULL
            PutHead file, "_", 0
        Case IS_BOOLEAN
            PutHead file, "b", IIf(value, 1, 0)
        Case IS_ERROR
            PutHead file, "e", CLng(value)
        Case IS_STRING
            PutHead file, "t", Len(value)
            bytes = CStr(value)
            If Len(value) > 0 Then Put #file, , bytes
        Case Else
            PutHead file, IIf(VarType(value) = IS_DATE, "d", "n"), 0
            number = value
            Put #file, , number
        End Select
    End If
End Sub

Private Sub PutArray(ByVal file As Integer, ByRef values As Variant)
    Dim down As Long, across As Long, isTable As Boolean
    On Error Resume Next
    If mayHoldTables Then isTable = UBound(values, 2) >= LBound(values, 2)
    On Error GoTo 0
    PutHead file, "l", UBound(values, 1) - LBound(values, 1) + 1
    For down = LBound(values, 1) To UBound(values, 1)
        If isTable Then
            PutHead file, "l", UBound(values, 2) - LBound(values, 2) + 1
            For across = LBound(values, 2) To UBound(values, 2)
                PutValue file, values(down, across)
            Next across
        Else
            PutValue file, values(down)
        End If
    Next down
End Sub

Private Sub PutHead(ByVal file As Integer, ByVal tag As String, ByVal size As Long)
    Dim head As Long
    head = size * 128 + Asc(tag)
    Put #file, , head
End Sub

Private Sub GetValue(ByVal file As Integer, ByRef value As Variant)
    Dim head As Long, size As Long, number As Double, bytes() As Byte, words As String
    Get #file, , head
    size = head \ 128
    Select Case Chr$(head Mod 128)
    Case "n"
        Get #file, , number
        value = number
    Case "t"
        If size > 0 Then
            ReDim bytes(0 To 2 * size - 1)
            Get #file, , bytes
            words = bytes
        End If
        value = words
    Case "w"
        value = size
    Case "b"
        value = size = 1
    Case "o"
        Set value = held(size)
    Case "l"
        value = ListOf(file, size)
    Case "g"
        value = GridOf(file, size)
    Case Else
        value = Empty
    End Select
End Sub

Private Function ListOf(ByVal file As Integer, ByVal size As Long) As Variant
    Dim items() As Variant, at As Long
    ListOf = Array()
    If size = 0 Then Exit Function
    ReDim items(0 To size - 1)
    For at = 0 To size - 1
        GetValue file, items(at)
    Next at
    ListOf = items
End Function

Private Function GridOf(ByVal file As Integer, ByVal height As Long) As Variant
    Dim cells() As Variant, width As Long, down As Long, across As Long
    Get #file, , width
    ReDim cells(1 To height, 1 To width)
    For down = 1 To height
        For across = 1 To width
            GetValue file, cells(down, across)
        Next across
    Next down
    GridOf = cells
End Function
