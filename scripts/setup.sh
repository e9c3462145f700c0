# Shared by the scripts: installs what is missing, and selects a driver. Source it from bash.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TOOLS="${CLCHECK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/clcheck}"
MINIMUM_RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
# The headers that the snapshot is generated from.
PINNED_HEADERS=opencl-headers=2025.06.13
BUILD_PACKAGES=(gcc libc6-dev ca-certificates libclang-dev opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd)

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# Debian packages. Elsewhere it names them, and lets the build show whether they are there.
need_packages() {
    if ! has_apt; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

has_rust() {
    local version
    version=$(cargo --version 2>/dev/null | cut -d' ' -f2) || return 1
    printf '%s\n' "$MINIMUM_RUST" "$version" | sort --check=quiet --version-sort
}

need_rust() {
    if ! has_rust && has_apt && ! command -v cargo >/dev/null; then
        # Debian 12's plain cargo is too old.
        if grep -qs bookworm /etc/os-release; then need_packages cargo-web; else need_packages cargo; fi
    fi
    has_rust || { echo "Install Rust $MINIMUM_RUST or later, with rustup for example." >&2; exit 1; }
}

# Prints the folder of a conda-forge environment that has these packages.
conda_environment() {
    local folder="$TOOLS/$1"
    shift
    if [ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ]; then
        command -v micromamba >/dev/null || { echo "Install micromamba, to get $* from conda-forge." >&2; exit 1; }
        echo "Installing from conda-forge into $folder: $*" >&2
        rm -rf "$folder"
        micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@" >&2 || exit 1
        echo "$*" >"$folder/.packages"
    fi
    echo "$folder"
}

pinned_headers() {
    local folder
    folder=$(conda_environment headers "$PINNED_HEADERS") || exit 1
    echo "$folder/include"
}

# Makes the named driver the one that tests and benchmarks use.
use_driver() {
    local vendors="$TOOLS/vendors/$1" library
    mkdir -p "$vendors"
    case "$1" in
    pocl)
        export CLCHECK_TEST_PLATFORM=Portable
        cp /etc/OpenCL/vendors/pocl.icd "$vendors"
        ;;
    oclgrind)
        export CLCHECK_TEST_PLATFORM=Oclgrind
        need_packages oclgrind
        library=$(find /usr/lib* /usr/local/lib -name liboclgrind-rt-icd.so -print -quit 2>/dev/null || true)
        echo "${library:?Install Oclgrind}" >"$vendors/oclgrind.icd"
        ;;
    pocl7)
        export CLCHECK_TEST_PLATFORM=Portable
        vendors="$(conda_environment pocl7 pocl-cpu=7.1)/etc/OpenCL/vendors"
        ;;
    intel)
        export CLCHECK_TEST_PLATFORM=Intel
        vendors="$(conda_environment intel intel-opencl-rt=2026.2)/etc/OpenCL/vendors"
        ;;
    nvidia)
        export CLCHECK_TEST_PLATFORM=NVIDIA
        echo libnvidia-opencl.so.1 >"$vendors/nvidia.icd"
        ;;
    *)
        echo "Unknown driver '$1'. The drivers are pocl, oclgrind, pocl7, intel and nvidia." >&2
        exit 2
        ;;
    esac
    unset OCL_ICD_FILENAMES
    export OCL_ICD_VENDORS="$vendors/"
}
