#!/bin/sh
# Runs MinGW's dlltool in the folder of its temporary files, and names them without that folder.
# dlltool.rs says why.

for argument; do
    if [ "$previous" = --temp-prefix ]; then
        prefix=$argument
    fi
    previous=$argument
done

if [ -n "$prefix" ]; then
    cd "$(dirname "$prefix")" || exit
    # Of two prefixes, the last counts.
    set -- "$@" --temp-prefix "$(basename "$prefix")"
fi

PATH=$JAM_PATH_TO_MINGW
exec x86_64-w64-mingw32-dlltool "$@"
