# ./dev lint
need_packages clang-format clang-tidy
build
sources=$(find model importers sql tui tests -name '*.[ch]' | sort)
clang-format --dry-run --Werror $sources
scripts/check_includes.sh
echo "$sources" | grep '\.c$' | xargs -n 8 -P "$(nproc)" clang-tidy --quiet -p build --extra-arg=-fno-caret-diagnostics
