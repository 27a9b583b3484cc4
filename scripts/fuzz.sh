# ./dev fuzz TARGET [SECONDS]: the corpus and any findings stay in build/fuzz.
need_packages $TOOLS $LIBRARIES clang libclang-rt-dev
CC=clang configure build/fuzz -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1 -Ddebug=true \
    '-Dc_args=-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C build/fuzz tests/fuzzer

# The seeds are the inputs that the tests make.
if [ ! -d build/fuzz/seeds ]; then
    build
    mkdir -p build/fuzz/seeds/traces build/fuzz/seeds/sql
    SAVE_INPUTS_IN=$root/build/fuzz/seeds meson test -C build >/dev/null || echo "dev: some tests failed" >&2
fi

target=${1:-}
seeds=build/fuzz/seeds/traces
[ "$target" != sql ] || seeds=build/fuzz/seeds/sql
[ -n "$target" ] || exec build/fuzz/tests/fuzzer
mkdir -p "build/fuzz/corpus/$target"
FUZZ_TARGET=$target exec build/fuzz/tests/fuzzer -max_total_time="${2:-600}" -max_len=32768 -timeout=20 -rss_limit_mb=2048 \
    -artifact_prefix="build/fuzz/$target-" "build/fuzz/corpus/$target" "$seeds"
