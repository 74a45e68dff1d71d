' Every call into a DLL. This is a class because a cell can call anything in an ordinary module,
' even if it is private, and must never be able to pass a command of its own.
'
' xlwings' own VBA module is left out for the same reason: it lets an opened workbook choose the
' interpreter and the import path. The one command that starts Python is in KMeansLaunch.
Option Explicit

#If Win64 Then
Private Const DLL_NAME As String = "xlwings64-{xlwings version}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings64-{xlwings version}.dll" ( _
    ByRef server As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#Else
Private Const DLL_NAME As String = "xlwings32-{xlwings version}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings32-{xlwings version}.dll" ( _
    ByRef server As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#End If
Private Declare PtrSafe Function LoadLibraryW Lib "kernel32" (ByVal path As LongPtr) As LongPtr
Private Declare PtrSafe Function GetCurrentProcessId Lib "kernel32" () As Long
Private Declare PtrSafe Function FindWindowExA Lib "user32" (ByVal parent As LongPtr, _
    ByVal previous As LongPtr, ByVal className As String, ByVal title As String) As LongPtr
Private Declare PtrSafe Function IsWindowVisible Lib "user32" (ByVal handle As LongPtr) As Long
Private Declare PtrSafe Function GetWindowThreadProcessId Lib "user32" ( _
    ByVal handle As LongPtr, ByRef processId As Long) As Long

Private Const START_SERVER As Long = 1
Private Const STOP_SERVER As Long = -1
Private Const OUR_ERROR As Long = 1000
' A start that fails can take a minute, which must not be repeated for each formula on a sheet.
Private Const SECONDS_BEFORE_RETRY As Long = 30

Private isDllLoaded As Boolean
Private lastFailure As String
Private lastFailureTime As Date

' The COM server, which is started if it is not running.
Public Function XLPy(ByVal alwaysTry As Boolean) As Object
    Dim server As Variant
    If lastFailure <> "" And Not alwaysTry Then
        If DateDiff("s", lastFailureTime, Now) < SECONDS_BEFORE_RETRY Then
            Err.Raise OUR_ERROR, , lastFailure
        End If
    End If
    lastFailure = ""
    LoadDll
    If XLPyDLLActivateAuto(server, KMeansLaunch.LaunchCommand(), START_SERVER) <> 0 Then
        lastFailure = "Python could not be started. " & KMeansHost.CURE & " " & server
        lastFailureTime = Now
        Err.Raise OUR_ERROR, , lastFailure
    End If
    Set XLPy = server
End Function

Public Sub StopServer()
    Dim nothingBack As Variant
    lastFailure = ""
    If isDllLoaded Then XLPyDLLActivateAuto nothingBack, KMeansLaunch.LaunchCommand(), STOP_SERVER
End Sub

' The old toolbars are disabled while the wizard is open, but also while a workbook is opening.
' So one of Excel's dialogs must be on show too.
Public Function IsWizardOpen() As Boolean
    Dim handle As LongPtr, processId As Long
    On Error GoTo Unknown
    If Application.CommandBars("Standard").Controls(1).Enabled Then Exit Function
    Do
        handle = FindWindowExA(0, handle, "bosa_sdm_XL9", vbNullString)
        If handle = 0 Then Exit Function
        GetWindowThreadProcessId handle, processId
    Loop Until processId = GetCurrentProcessId() And IsWindowVisible(handle) <> 0
    IsWizardOpen = True
Unknown:
End Function

' Once it is loaded by its full path, the Declare statements find it by its name.
Private Sub LoadDll()
    Dim path As String
    If isDllLoaded Then Exit Sub
    path = KMeansLaunch.DllFolder() & "\" & DLL_NAME
    isDllLoaded = LoadLibraryW(StrPtr(path)) <> 0
    If Not isDllLoaded Then
        Err.Raise OUR_ERROR, , "Python or xlwings has changed since this add-in was installed. " & _
            "Close Excel, and run ""xl-kmeans addin install"" again."
    End If
End Sub
