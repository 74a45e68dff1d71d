' The Explain button. The selected formula is run again, and each KMEANS call in it also asks Python
' for its notes. So the spreadsheet works out the arguments, and no formula is parsed here.
Option Explicit
Option Private Module

Private Const TITLE As String = "xl-kmeans"
' A message box holds about 1,024 characters.
Private Const PAGE_LENGTH As Long = 900
Private Const VALUE_ERROR As Long = 2015, NAME_ERROR As Long = 2029, SPILL_ERROR As Long = 2045

' Global, because to Calc each call from a cell is a macro of its own.
Global kmeansWantsNotes As Boolean
Global kmeansNotes As String

Public Sub ExplainSelection()
    Dim rest As String, page As String
    KMeansPlayer.StopAnimation
    rest = Explanation()
    Do While Len(rest) > PAGE_LENGTH
        page = FirstPage(rest)
        rest = Mid$(rest, Len(page) + 1)
        If MsgBox(page & vbLf & vbLf & "Press OK to read on.", vbOKCancel + vbInformation, TITLE) <> vbOK Then Exit Sub
    Loop
    If rest <> "" Then MsgBox rest, vbInformation, TITLE
End Sub

' What the selected formula did, or why it failed. Empty if the user cancels.
Public Function Explanation() As String
    Dim cell As Object, formula As String
    On Error GoTo Failed
    KMeansScreen.CatchEscape
    Set cell = KMeansFormulaCell.SelectedFormula(formula)
    If InStr(UCase$(formula), "KMEANS_") = 0 Then
        Explanation = "Select a cell of a KMEANS formula, such as KMEANS_ASSIGN, and press Explain again."
    ElseIf InStr(UCase$(formula), "!KMEANS_") > 0 Then
        ' Calculating it would replace its stored result with an error.
        Explanation = "This formula is linked to a copy of the add-in in another folder. " & _
            "Delete the path and the ! before the function's name."
    ElseIf KMeansFormulaCell.MayRunAgain(cell) Then
        kmeansNotes = ""
        kmeansWantsNotes = True
        KMeansFormulaCell.RunAgain cell
        kmeansWantsNotes = False
        Explanation = WithAdvice(KMeansFormulaCell.ErrorShown(cell), kmeansNotes)
    End If
    Exit Function
Failed:
    kmeansWantsNotes = False
    Explanation = "The formula cannot be explained. " & Err.Description
End Function

' Tells whether the call that is starting is being explained. If it is, EndCall must follow.
Public Function BeginCall() As Boolean
    If Not kmeansWantsNotes Then Exit Function
    If Not KMeansFormulaCell.IsCaller() Then Exit Function
    ' Calc may calculate other cells while this call waits for Python.
    kmeansWantsNotes = False
    BeginCall = True
End Function

' Keeps the notes of a call, unless the same call has been made already.
Public Sub EndCall(ByVal functionName As String, ByVal notes As String)
    Dim entry As String
    entry = functionName & vbLf & notes & vbLf & vbLf
    If InStr(kmeansNotes, entry) = 0 Then kmeansNotes = kmeansNotes & entry
    kmeansWantsNotes = True
End Sub

' Adds what only the spreadsheet knows to the notes of the calls.
Private Function WithAdvice(ByVal errorNumber As Long, ByVal notes As String) As String
    Dim advice As String
    If errorNumber = SPILL_ERROR Then
        advice = "#SPILL! means that the result has no room. Clear the cells below and to the right, " & _
            "or move the formula away from tables and merged cells."
    ElseIf errorNumber = NAME_ERROR Then
        advice = "#NAME? means that a word in the formula is not known. Check the spelling of " & _
            "functions and names, and put quotation marks around text such as ""log""."
    ElseIf notes = "" Then
        advice = "No KMEANS function was called. The formula takes another branch, as with IF, " & _
            "or fails before it reaches the call."
    ElseIf errorNumber <> 0 And errorNumber <> VALUE_ERROR Then
        advice = "The cell's error comes from the rest of the formula. A KMEANS function that fails gives #VALUE!."
    End If
    If advice <> "" Then advice = advice & vbLf & vbLf
    ' Both end with a blank line, and the last is dropped.
    WithAdvice = Left$(advice & notes, Len(advice & notes) - 2)
End Function

' As much of a long text as fits a message box, cut after a call, a line or a word.
Private Function FirstPage(ByVal words As String) As String
    Dim page As String, cut As Long
    page = Left$(words, PAGE_LENGTH)
    cut = InStrRev(page, vbLf & vbLf) + 1
    If cut < PAGE_LENGTH / 2 Then cut = InStrRev(page, vbLf)
    If cut < PAGE_LENGTH / 2 Then cut = InStrRev(page, " ")
    If cut < PAGE_LENGTH / 2 Then cut = PAGE_LENGTH
    FirstPage = Left$(page, cut)
End Function
