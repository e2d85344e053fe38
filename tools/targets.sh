# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts that source this read the variables.
# Sourced: the targets that hlspv is cross-compiled for, and how their programs run here.

# Sets `triple`, `system`, `exe`, `root` (which holds the C library), `target_flags` and `emulator`.
choose_target() {
    system=Linux exe='' target_flags=()
    case $1 in
    linux-x86_64) triple=x86_64-linux-gnu emulator=(qemu-x86_64) ;;
    linux-arm64) triple=aarch64-linux-gnu emulator=(qemu-aarch64) ;;
    linux-x86) triple=i686-linux-gnu emulator=(qemu-i386) ;;
    linux-s390x) triple=s390x-linux-gnu emulator=(qemu-s390x) ;;
    windows-x86_64) triple=x86_64-w64-mingw32 emulator=(wine) system=Windows exe=.exe ;;
    *) return 1 ;;
    esac
    root=/usr/$triple
    [[ $system == Linux ]] || return 0

    if [[ ${HLSPV_SYSROOT:-} ]]; then
        root=$HLSPV_SYSROOT
        # Even with --sysroot, Debian's cross compilers look first in their own C library.
        target_flags=(--sysroot="$root" -nostdinc -isystem "$("$triple-gcc" -print-file-name=include)"
            -isystem "$root/usr/include" -B "$root/usr/lib64")
    fi
    # QEMU takes the loader from the root. The loader must then not find the host's C library.
    emulator+=(-L "$root" -E LD_LIBRARY_PATH="$root/lib64:$root/lib")
}

# As choose_target, with the old C library of a release, which it fetches into the folder that is the
# second argument. It also sets `link_flags`.
choose_release_target() {
    # That of CentOS 7 and of manylinux2014, and the oldest that runs on ARM64.
    export HLSPV_GLIBC=2.17
    case $1 in
    linux-x86_64) use_old_glibc "$2" linux-64 x86_64-conda-linux-gnu ;;
    linux-arm64) use_old_glibc "$2" linux-aarch64 aarch64-conda-linux-gnu ;;
    esac
    choose_target "$1"
    link_flags="-s -static-libgcc"
    [[ $system == Linux ]] || link_flags+=" -Wl,--no-insert-timestamp"
}

# After the folder come conda-forge's name for the platform, and the folder that its package makes.
use_old_glibc() {
    export HLSPV_SYSROOT=$1/sysroot-$2/$3/sysroot
    [[ -d $HLSPV_SYSROOT ]] || micromamba create --yes --quiet --prefix "$1/sysroot-$2" \
        --channel conda-forge "sysroot_$2=$HLSPV_GLIBC"
}

# Makes Wine's files in the given folder, unless WINEPREFIX names another. QEMU needs none.
start_emulator() {
    [[ $system == Windows ]] || return 0
    # Debian's Wine fails to start about one process in ten thousand, when a random address is in
    # its way. With WINEDEBUG=err+all it then says "failed to map the shared user data".
    export WINEPREFIX=${WINEPREFIX:-$1/wine} WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
    [[ -d $WINEPREFIX ]] || wineboot --init >"$1/wineboot.log" 2>&1
}
