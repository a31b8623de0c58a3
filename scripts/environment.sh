# shellcheck shell=bash
# What the scripts share: the project's root, LLVM's, and the tools that scripts/setup installs.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck disable=SC2034
build=${WARPLINT_BUILD_DIR:-$root/build}

# The toolchain that scripts/setup takes from conda-forge where apt cannot serve.
toolchain=$root/.deps/toolchain
llvm=${LLVM_ROOT:-$toolchain}
if [[ -z ${LLVM_ROOT:-} && ! -e $toolchain/.packages ]]; then
  llvm=/usr/lib/llvm-22
  if [[ ! -d $llvm && $(llvm-config --version 2>/dev/null) == 22.* ]]; then
    llvm=$(llvm-config --prefix)
  fi
fi
if [[ -d $llvm/conda-meta ]]; then
  PATH=$llvm/bin:$llvm/libexec/llvm:$PATH
fi

# Prints the folder of the first CUDA toolkit found.
find_toolkit() {
  local folder nvcc bin
  nvcc=$(readlink -f "$(command -v nvcc || echo /nvcc)")
  # The nvcc on $PATH may be a script outside any toolkit. The one that it starts tells its folder.
  bin=$(nvcc --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ _HERE_=//p') || true
  for folder in "${CUDA_PATH:-}" "$root/.deps/cuda" "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" \
    "${bin%/bin}" /usr/local/cuda /opt/cuda; do
    [[ -n $folder && (-e $folder/include/cuda_runtime.h ||
      -n $(compgen -G "$folder/targets/*/include/cuda_runtime.h")) ]] && echo "$folder" && return
  done
  return 1
}

PATH=$root/.deps/nvim/bin:$PATH:$root/.deps/python-tools/bin:$root/.deps/actionlint/bin
if toolkit=$(find_toolkit); then
  export CUDA_PATH=$toolkit
  PATH=$PATH:$toolkit/bin
fi

say() { echo "warplint: $*" >&2; }

fail() {
  say "$@"
  exit 2
}
