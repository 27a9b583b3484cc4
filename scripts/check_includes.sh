#!/bin/sh
# Fails if a folder includes one that it must not use.
cd "$(dirname "$0")/.." || exit 1
status=0

# forbid PATTERN FOLDER...
forbid() {
    pattern=$1
    shift
    if grep -rnE --include='*.[ch]' "^#include [\"<]($pattern)" "$@"; then
        echo "These includes go against the direction in docs/architecture.md." >&2
        status=1
    fi
}

forbid 'importers/|sql/|tui/|tests/|sqlite3|n?curses' model
forbid 'sql/|tui/|tests/|sqlite3|n?curses' importers
forbid 'importers/|tui/|tests/|n?curses' sql
forbid 'tests/' tui
forbid 'importers/|model/(trace|column|table)' tui/screens tui/widgets
exit $status
