# Sourced: the Debian and Ubuntu packages that each job needs, and how to get them.

TOOLS='gcc libc6-dev meson ninja-build pkg-config python3 protobuf-c-compiler ncurses-bin'
LIBRARIES='libarchive-dev libcmocka-dev liblzma-dev libncurses-dev libpcre2-dev libprotobuf-c-dev libsqlite3-dev
libtraceevent-dev libutf8proc-dev libxxhash-dev libzstd-dev zlib1g-dev'
TEST_TOOLS='ncurses-base'

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Without apt, names the programs and libraries that a build lacks.
name_what_is_missing() {
    missing=
    for program in cc meson ninja pkg-config python3 protoc-c tic; do
        command -v "$program" >/dev/null || missing="$missing $program"
    done
    for library in cmocka libarchive liblzma libpcre2-8 libprotobuf-c libtraceevent libutf8proc libxxhash libzstd ncursesw sqlite3 zlib; do
        pkg-config --exists "$library" 2>/dev/null || missing="$missing $library"
    done
    [ -z "$missing" ] && return
    echo "dev: install these, with their development files, and try again:$missing" >&2
    exit 1
}

# Installs those of the named packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        name_what_is_missing
        return
    fi
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status} ${Architecture}\n' "$package" 2>/dev/null |
            grep -Eq "^installed (all|$(architecture_of "$package"))$" || missing="$missing $package"
    done
    [ -z "$missing" ] && return
    echo "dev: installing$missing" >&2
    as_root apt-get update -qq </dev/null >&2 || echo "dev: some package lists are out of date" >&2
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing </dev/null >&2
}

architecture_of() {
    case $1 in
    *:*) echo "${1#*:}" ;;
    *) dpkg --print-architecture ;;
    esac
}

# configure FOLDER [MESON OPTION]...: sets a build folder up, once.
configure() {
    [ -f "$1/build.ninja" ] && return
    log=$(meson setup "$@" 2>&1) && return
    echo "$log" >&2
    exit 1
}
