#!/bin/sh
# refresh-desktop.sh DATA-FOLDER: tell a desktop of the new file types and of what opens them.
# A machine without these tools has no desktop to tell, and a package manager does this itself.
[ -z "${DESTDIR-}" ] || exit 0
if command -v update-mime-database >/dev/null; then
    update-mime-database "$1/mime"
fi
if command -v update-desktop-database >/dev/null; then
    update-desktop-database -q "$1/applications"
fi
