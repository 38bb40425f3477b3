# shellcheck shell=sh
# For scripts that run the tests in several ways and end with one total. Source it at the top folder.

# Tests neither fill the user's cache nor see what was tuned there.
export XDG_CACHE_HOME="$PWD/build/test-cache"
export POCL_CACHE_DIR="$XDG_CACHE_HOME/pocl"
# On PoCL, storing a binary compiles each kernel a second time. The cache's own tests turn it on.
export FITCL_CACHE="${FITCL_CACHE:-off}"
# Test programs run side by side and mostly compile, which pinned threads would do on one core.
export POCL_AFFINITY=0

# A script that calls another shares its tally, and prints the total itself.
if [ -z "${FITCL_TALLY:-}" ]; then
    FITCL_TALLY=$(mktemp)
    export FITCL_TALLY
    trap 'finish_tally $?' EXIT
fi

finish_tally() {
    [ "$1" = 0 ] || echo "0 1 0" >>"$FITCL_TALLY"
    result=0
    awk '{ passed += $1; failed += $2; skipped += $3 }
         END { if (skipped) print skipped " skipped"
               print passed + 0 " passed, " failed + 0 " failed"
               exit failed > 0 }' "$FITCL_TALLY" || result=1
    rm -f "$FITCL_TALLY"
    exit $result
}

# check TITLE COMMAND...: counts the command as one test.
check() {
    title=$1 began=$(date +%s)
    shift
    if "$@"; then verdict=ok counts="1 0 0"; else verdict=FAILED counts="0 1 0"; fi
    echo "$counts" >>"$FITCL_TALLY"
    echo "== $title: $verdict ($(($(date +%s) - began)) s)"
}

# skip TITLE REASON
skip() {
    echo "0 0 1" >>"$FITCL_TALLY"
    echo "skipped $1: $2"
}

# run_tests TITLE FOLDER [VARIABLE=VALUE]... [-- MESON_ARGUMENT...]: counts each of check's cases,
# and shows each program that took a second or more as it ends.
run_tests() {
    title=$1 folder=$2 began=$(date +%s)
    shift 2
    log=$folder/meson-logs/testlog.txt
    rm -f "$folder"/meson-logs/testlog*.txt
    echo "== $title"
    echo 0 >"$folder/meson-logs/status.txt"
    (
        while [ $# -gt 0 ] && [ "$1" != -- ]; do export "${1?}" && shift; done
        [ $# = 0 ] || shift
        meson test -C "$folder" --no-rebuild --print-errorlogs "$@" || echo 1 >"$folder/meson-logs/status.txt"
    ) 2>&1 | tee "$folder/meson-logs/last-run.txt" |
        grep --line-buffered -E '^ *[0-9]+/[0-9]+ ' | grep --line-buffered -v ' OK  *0\.' || true
    status=$(cat "$folder/meson-logs/status.txt")
    [ "$status" = 0 ] || cat "$folder/meson-logs/last-run.txt"
    [ -f "$log" ] || log=$(ls "$folder"/meson-logs/testlog*.txt)
    grep '^skipped ' "$log" || true
    # A program that dies, or a run with no case at all, is a failure too.
    counts=$(awk -v status="$status" '/^cases: / { passed += $2; failed += $4; skipped += $6 }
        END { print passed + 0, (failed ? failed : status || !passed), skipped + 0 }' "$log")
    echo "$counts" >>"$FITCL_TALLY"
    echo "$counts $(($(date +%s) - began))" |
        awk -v title="$title" '{ printf "== %s: %d cases, %d failing (%d s)\n", title, $1 + $2, $2, $4 }'
}
