# ./dev coverage: fails if a folder's line coverage is below its floor.
need_packages $TOOLS $LIBRARIES $TEST_TOOLS gcovr
configure build/coverage -Db_coverage=true -Doptimization=0
find build/coverage -name '*.gcda' -delete
meson test -C build/coverage --print-errorlogs
status=0
for floor in model:90 importers:90 sql:90 tui:80; do
    folder=${floor%:*}
    printf '%-10s ' "$folder"
    summary=$(gcovr --root . --filter "$folder/" --gcov-ignore-parse-errors --print-summary --fail-under-line "${floor#*:}" \
        --output "build/coverage/$folder.txt" "build/coverage/$folder") || status=1
    echo "$summary" | grep '^lines'
done
exit $status
