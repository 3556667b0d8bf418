# shellcheck shell=bash
# Sourced by quickstart and test, in the root of the checkout: gets what the build needs, and builds.

build_packages=(libc6-dev meson ninja-build pkg-config libopenmpi-dev openmpi-bin libcjson-dev libsqlite3-dev
    libglib2.0-dev libxxhash-dev libsleef-dev libcmocka-dev python3)
conda_packages=('gcc>=16' meson ninja pkg-config sqlite glib expat zlib xxhash sleef cmocka)
private=$PWD/.deps

as_root() {
    if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi
}

# Installs those that are missing. It fails on a system without apt, and for a user who cannot be root without a
# password.
apt_install() {
    command -v apt-get >/dev/null || return 1
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    as_root true 2>/dev/null || return 1
    echo "Installing ${missing[*]}" >&2
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

conda_install() {
    local conda
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "playfarm needs either GCC 16 and root on Debian or Ubuntu (run 'sudo -v' first)," \
            "or micromamba, mamba or conda." >&2
        return 1
    fi
    "$conda" create --yes --quiet --prefix "$private" --override-channels --channel conda-forge "$@" >&2
}

# cJSON is the one library that may be missing from conda-forge. Debian's package unpacks without root; elsewhere
# it is one file to compile. Either way it goes beside the others, where the program will find it.
install_cjson() {
    local work=$private/cjson
    rm -rf "$work"
    mkdir -p "$work/lists/partial" "$private/include/cjson"
    if command -v apt-get >/dev/null; then
        local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
        (cd "$work" && "${apt[@]}" update && "${apt[@]}" download libcjson1 libcjson-dev)
        for package in "$work"/*.deb; do dpkg -x "$package" "$work"; done
        cp -P "$work"/usr/lib/*/libcjson.so* "$private/lib"
        cp "$work/usr/include/cjson/cJSON.h" "$private/include/cjson"
    else
        git clone --quiet --depth 1 --branch v1.7.18 https://github.com/DaveGamble/cJSON.git "$work/source"
        cc -O2 -shared -fPIC -o "$private/lib/libcjson.so" "$work/source/cJSON.c" -lm
        cp "$work/source/cJSON.h" "$private/include/cjson"
    fi
    printf 'Name: libcjson\nDescription: cJSON\nVersion: 1.7\nLibs: -L%q -lcjson\nCflags: -I%q\n' \
        "$private/lib" "$private/include/cjson" >"$private/lib/pkgconfig/libcjson.pc"
    rm -rf "$work"
}

# Everything goes into .deps/. A site's own MPI knows its network and its scheduler, so that is used if it is there,
# and with it the site's compiler, which matches the C library that it was built for.
use_conda() {
    local site_mpicc packages=("${conda_packages[@]}")
    if site_mpicc=$(command -v "${MPICC:-mpicc}"); then
        export MPICC=$site_mpicc
        packages=("${packages[@]:1}")
    else
        unset MPICC
        packages+=(openmpi)
    fi
    [[ -e $private/lib/pkgconfig/libcjson.pc ]] || conda_install "${packages[@]}"
    export PATH=$private/bin:$PATH PKG_CONFIG_PATH=$private/lib/pkgconfig LDFLAGS="-Wl,-rpath,'$private/lib'"
    [[ -e $private/lib/pkgconfig/libcjson.pc ]] || install_cjson
}

has_gcc_16() {
    local version
    version=$(${CC:-cc} -dumpversion 2>/dev/null) && ((${version%%.*} >= 16))
}

install_dependencies() {
    if [[ -d $private || ${PLAYFARM_DEPENDENCIES:-} == conda ]] || ! has_gcc_16 ||
        ! apt_install "${build_packages[@]}"; then
        use_conda
    fi
}

# configure FOLDER [MESON OPTION...]
configure() {
    local again=()
    [[ -e $1/build.ninja ]] && again=(--reconfigure)
    local log
    log=$(meson setup "${again[@]}" "$@" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}
