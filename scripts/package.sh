# ./dev package [aarch64]: leaves what is shipped in build/packages.
version=$(sed -n "s/^  version: '\(.*\)',$/\1/p" meson.build)
out=$root/build/packages
mkdir -p "$out"

STATIC_LIBRARIES='libacl1-dev libbz2-dev liblz4-dev libxml2-dev nettle-dev'
LARGEST_STATIC_SIZE=5000000

# static_binary MACHINE [MESON OPTION]...
static_binary() {
    machine=$1
    shift
    configure "build/static-$machine" -Dprefer_static=true -Db_lto=true -Db_staticpic=false -Dstrip=true -Dtests=disabled \
        -Dstatic_binary=true -Darchives=enabled -Dtraceevent=enabled --prefix / "$@"
    meson install -C "build/static-$machine" --quiet --destdir root
    binary=$out/tracetty-$version-$machine
    cp "build/static-$machine/root/bin/tracetty" "$binary"
    [ "$(wc -c <"$binary")" -le $LARGEST_STATIC_SIZE ] && return
    echo "dev: $binary is larger than $LARGEST_STATIC_SIZE bytes" >&2
    exit 1
}

debian_package() {
    configure build/deb --prefix /usr -Db_lto=true -Dstrip=true -Dtests=disabled -Darchives=enabled -Dtraceevent=enabled
    tree=$root/build/deb/debian/tracetty
    rm -rf "$tree"
    meson install -C build/deb --quiet --destdir "$tree"
    gzip -9n "$tree/usr/share/man/man1/tracetty.1"
    mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"
    install -Dm644 LICENSE "$tree/usr/share/doc/tracetty/copyright"
    mkdir "$tree/DEBIAN"
    touch build/deb/debian/control
    depends=$(cd build/deb && dpkg-shlibdeps -O "$tree/usr/bin/tracetty")
    cat >"$tree/DEBIAN/control" <<END
Package: tracetty
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The tracetty authors
Section: devel
Priority: optional
Depends: ${depends#shlibs:Depends=}
Description: trace viewer for the terminal
 Opens Perfetto, Chrome JSON, ftrace, trace.dat and perf.data traces, shows
 them as timelines, and answers SQL about them.
END
    dpkg-deb --root-owner-group --build "$tree" "$out" >/dev/null
}

case ${1:-} in
'')
    need_packages $TOOLS $LIBRARIES $STATIC_LIBRARIES dpkg-dev git xz-utils
    configure build
    meson dist -C build --no-tests --allow-dirty
    cp "build/meson-dist/tracetty-$version.tar.xz" "$out"
    debian_package
    static_binary "$(uname -m)"
    ;;
aarch64)
    dpkg --print-foreign-architectures | grep -qx arm64 || as_root dpkg --add-architecture arm64
    # shellcheck disable=SC2046
    need_packages $TOOLS gcc-aarch64-linux-gnu qemu-user $(printf '%s:arm64 ' libc6-dev $LIBRARIES $STATIC_LIBRARIES)
    static_binary aarch64 --cross-file scripts/aarch64.ini
    ;;
*)
    usage >&2
    exit 2
    ;;
esac
ls -l "$out"
