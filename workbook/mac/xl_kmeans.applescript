-- Excel's sandbox lets it start a program only through a script in this folder.

on waitForPython(exchange)
	runBridge("wait", exchange)
end waitForPython

on stopPython(exchange)
	runBridge("stop", exchange)
end stopPython

on runBridge(action, exchange)
	set bridge to POSIX path of (path to home folder) & "Library/Containers/com.microsoft.Excel/Data/xl-kmeans/bridge.sh"
	do shell script "/bin/sh " & quoted form of bridge & " " & action & " " & quoted form of exchange
end runBridge
