# shellcheck shell=bash
# The Debian and Ubuntu packages that clleak needs, and how they get installed.

# shellcheck disable=SC2034 # the lists are for the scripts that source this file
{
    RUN_PACKAGES=(gcc g++ make cmake pkg-config libglib2.0-dev libjansson-dev libcsv-dev libdw-dev
        libarchive-dev libjemalloc-dev ocl-icd-opencl-dev opencl-c-headers pocl-opencl-icd gnuplot-nox
        fonts-dejavu-core)
    TEST_PACKAGES=(libcunit1-dev libxml2-utils locales)
}

is_installed() {
    case $1 in
    gnuplot-nox) command -v gnuplot >/dev/null ;; # any variant will do
    pkg-config) command -v pkg-config >/dev/null ;;
    *) [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -cx installed)" -gt 0 ] ;;
    esac
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Install your distribution's equivalents of: $*" >&2
        return 0
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    echo "Installing${sudo:+ with sudo}: ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build DIR [CMAKE_OPTION...]; the output is shown only when it fails.
build() {
    local dir=$1 log
    shift
    echo "Building in $dir" >&2
    log=$({ cmake -S "$ROOT" -B "$dir" "$@" && cmake --build "$dir" -j "$(nproc)"; } 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# The Debian mirror that this machine's apt uses. DEBIAN_MIRROR names another.
debian_mirror() {
    local mirror=${DEBIAN_MIRROR-}
    # shellcheck disable=SC2016 # apt expands it
    [ -n "$mirror" ] ||
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
    echo "${mirror:?apt uses no Debian mirror here; name one in DEBIAN_MIRROR}"
}

conda_installer() {
    type -P micromamba || type -P mamba || type -P conda || {
        echo "This needs micromamba, mamba or conda on PATH, and found none of them." >&2
        return 3
    }
}

# package_tools ARCH: where scripts/package keeps the compiler and libraries that it has fetched.
package_tools() {
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/clleak/package-$1"
}
