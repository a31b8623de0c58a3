# shellcheck shell=bash disable=SC2034,SC2154
# What the scripts take from conda-forge. Source environment.sh first.

# Everything that builds warplint, but for Clang's version.
conda_libraries=(sysroot_linux-64=2.28 cmake ninja cli11 tomlplusplus nlohmann_json elfutils zlib zstd)
# Of the newest GCC that every supported nvcc accepts.
conda_cxx_library=(lib{gcc,stdcxx}-devel_linux-64=14)
conda_host_compiler=gxx=14
conda_test_tools=(gtest gmock lit git jq file nodejs)

# conda_clang VERSION: sets `clang_packages`.
conda_clang() { clang_packages=({clangxx,clangdev,llvmdev,lld}"=$1"); }

conda_installer() { command -v micromamba || command -v mamba || command -v conda; }

# conda_create FOLDER PACKAGE...: also adds to an environment that exists.
conda_create() {
  local installer verb=create
  installer=$(conda_installer) ||
    { say "none of micromamba, mamba and conda is on \$PATH" && return 1; }
  [[ ! -d $1/conda-meta ]] || verb=install
  say "installing from conda-forge into $1: ${*:2}"
  "$installer" "$verb" --yes --quiet --prefix "$1" --override-channels -c conda-forge "${@:2}" \
    </dev/null >&2 && return
  [[ $verb == install ]] || rm -rf "$1"
  return 1
}

# conda_environment NAME PACKAGE...: makes sure that .deps/NAME has the packages.
conda_environment() {
  local folder=$root/.deps/$1
  [[ $(cat "$folder/.packages" 2>/dev/null) == "${*:2}" ]] && return
  conda_create "$folder" "${@:2}" && echo "${*:2}" >"$folder/.packages"
}
