# Sourced by the other scripts: moves to the project's root, and installs what they ask for.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PWD/.tools/validator/bin:$PWD/.tools/bin:$PATH

build_packages=(ninja-build libc6-dev python3 git ca-certificates llvm-22-dev lld-22 clang-22)

# debian PACKAGE...
debian() {
  local missing=() sudo=() package
  for package; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_forge PREFIX PACKAGE...; a package may have a bound, as in 'pocl-cpu>=7.1'.
conda_forge() {
  local prefix=$1 missing=() verb=create package
  shift
  for package; do
    compgen -G "$prefix/conda-meta/${package%%[>=]*}-[0-9]*" >/dev/null || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "$0 needs micromamba on PATH, to install ${missing[*]} from conda-forge" >&2
    exit 1
  fi
  [ ! -d "$prefix/conda-meta" ] || verb=install
  echo "Installing ${missing[*]} in $prefix"
  micromamba "$verb" -q -y -p "$PWD/$prefix" --override-channels -c conda-forge "${missing[@]}"
}

# Debian 12's are too old. The validator has its own prefix so that it can be newer than the headers.
install_khronos_tools() {
  conda_forge .tools 'spirv-headers>=1.4.350'
  conda_forge .tools/validator 'spirv-tools>=2026.4'
}

# build FOLDER CMAKE-OPTION...
build() {
  local folder=$1 generator=()
  shift
  [ -f "$folder/CMakeCache.txt" ] || generator=(-G Ninja)
  cmake -B "$folder" "${generator[@]}" --log-level=WARNING "$@"
  cmake --build "$folder" --parallel "$(nproc)"
}

install_test_tools() {
  debian "${build_packages[@]}" llvm-22-tools libclang-rt-22-dev libatomic1 libvulkan-dev glslang-tools libcjson-dev \
    clang-15 ocl-icd-opencl-dev pkgconf
  install_khronos_tools
  conda_forge .tools python=3.11 lit psutil
  conda_forge .tools/intel intel-opencl-rt
  conda_forge .tools/pocl 'pocl-cpu>=7.1'
  conda_forge .tools/lavapipe mesa-lavapipe
}
