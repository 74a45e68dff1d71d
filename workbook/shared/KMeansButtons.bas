' What the buttons do. Python finds the table and adds the results; here the user is asked and told.
' The sub of each analysis's button is added at the end, from its declaration.
Option Explicit
Option Private Module

Private Const TITLE As String = "xl-kmeans"

Private lastAnswer As String

' On data, makes the result sheets first. On an animation whose start was retyped, runs it again.
Public Sub AnimateSelection()
    Dim sheet As Object
    Set sheet = KMeansPlayer.AnimationSheet()
    If sheet Is Nothing Then
        If Not AskAndPerform("cluster") Then Exit Sub
    ElseIf KMeansPlayer.IsRetyped(sheet) Then
        sheet.Activate
        If Not Performed("again", "") Then Exit Sub
    End If
    KMeansPlayer.PlayAnimation
End Sub

' Shows whatever Python has to say, and tells whether it succeeded.
Public Function Performed(ByVal action As String, ByVal answer As String) As Boolean
    Dim reply As String
    reply = ReplyTo(action, answer)
    Performed = Left$(reply, 1) = "+"
    If Len(reply) > 1 Then
        MsgBox Mid$(reply, 2), IIf(Left$(reply, 1) = "+", vbInformation, vbExclamation), TITLE
    End If
End Function

' Asks again after an answer that does not work, until the user cancels.
Private Function AskAndPerform(ByVal action As String) As Boolean
    Dim question As String, answer As String, lineEnd As Long
    question = ReplyTo("ask", action)
    If Left$(question, 1) <> "+" Then
        MsgBox Mid$(question, 2), vbExclamation, TITLE
        Exit Function
    End If
    ' The first line suggests an answer. Where it does not, the question is for k.
    lineEnd = InStr(question, vbLf)
    answer = Mid$(question, 2, lineEnd - 2)
    If lineEnd = 2 Then answer = IIf(lastAnswer = "", "3", lastAnswer)
    Do
        answer = InputBox(Mid$(question, lineEnd + 1), TITLE, answer)
        If answer = "" Then
            ReplyTo "cancel", ""
            Exit Function
        End If
    Loop Until Performed(action, answer)
    If lineEnd = 2 Then lastAnswer = answer
    AskAndPerform = True
End Function

' "+" and perhaps a remark, or "-" and what went wrong.
Public Function ReplyTo(ByVal action As String, ByVal answer As String) As String
    KMeansPlayer.StopAnimation
    On Error GoTo Failed
    KMeansScreen.CatchEscape
    If KMeansScreen.ActiveTitle() = "" Then
        ReplyTo = "-Open a workbook, and select a cell in your table of numbers."
    Else
        ReplyTo = KMeansHost.CallMacro(action, answer)
    End If
    Exit Function
Failed:
    ReplyTo = "-" & Err.Description
End Function
