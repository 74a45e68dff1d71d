#!/bin/sh
# Run by the spreadsheet as "wait ID" or "stop ID". The install fills in the words in braces.
# wait starts Python if need be, and returns after a moment, or once there is a reply.
umask 077
case $2 in *[!0-9]* | "") exit 2 ;; esac
home={home}
folder=$home/exchange/$2

if [ "$1" = stop ]; then
    # A folder that a crash left behind could name a process that is no longer ours.
    pid=$(cat "$folder/pid" 2>/dev/null)
    if [ ! -e "$folder/ended" ] && ps -ww -o args= -p "$pid" 2>/dev/null | grep -q xl_kmeans.excel.bridge; then
        kill -9 "$pid"
    fi
    rm -rf "$folder"
    exit 0
fi

if mkdir -p "$home/exchange" && mkdir "$folder" 2>/dev/null; then
    cd / || exit
    # -E and -P: neither the spreadsheet's variables nor its folder can add to the import path.
    nohup {python} -E -P -m xl_kmeans.excel.bridge.server "$folder" {parent} </dev/null >/dev/null 2>"$home/server.log" &
    echo $! >"$folder/pid"
    : >"$folder/ready"
    exit 0
fi

read -r pid <"$folder/pid"
for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
    sleep 0.005
    for reply in "$folder"/to-host-*; do [ -e "$reply" ] && exit 0; done
done
case $(ps -o stat= -p "$pid") in "" | *Z*) : >"$folder/ended" ;; esac
