#!/bin/bash
# The steps of action.yml, whose inputs come as $BUILD_DIR, $BASELINE, $BASE, $ARGS and $ARCHIVE.
#
#   action.sh conda | key | build | check
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
cached=$RUNNER_TEMP/warplint-archive

case $1 in
  conda)
    # shellcheck source=scripts/conda.sh
    source "$root/scripts/conda.sh"
    if conda_installer >/dev/null; then echo found=true; fi
    ;;
  key)
    # The action's folder is no Git checkout, and a branch's name says nothing of its contents.
    cd "$root"
    sum=$(find CMakeLists.txt analysis cli cmake packaging plugin project runtime scripts support \
      -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
    echo "key=${sum%% *}"
    ;;
  build)
    "$root/scripts/package" archive
    mkdir -p "$cached"
    cp "$root"/dist/warplint-*.tar.xz "$cached/warplint.tar.xz"
    ;;
  check)
    tree=$(mktemp -d -p "$RUNNER_TEMP")
    tar -C "$tree" --strip-components=1 -xf "${ARCHIVE:-$cached/warplint.tar.xz}"
    echo "$tree/bin" >>"$GITHUB_PATH"
    "$root/scripts/setup-cuda"
    # shellcheck source=scripts/environment.sh
    source "$root/scripts/environment.sh"
    PATH=$PATH:$root/.deps/cuda-tools/bin

    mapfile -d '' arguments < <(xargs --no-run-if-empty printf '%s\0' <<<"${ARGS:-}")
    wait $! || fail "the input 'args' cannot be read"
    [[ -z ${BUILD_DIR:-} ]] || arguments=(-p "$BUILD_DIR" "${arguments[@]}")
    [[ -z ${BASELINE:-} ]] || arguments=(--baseline "$BASELINE" "${arguments[@]}")
    [[ " ${ARGS:-}" == *" --format"* ]] || arguments=(--format github "${arguments[@]}")
    [[ -z ${BASE:-} ]] || exec "$tree/bin/warplint" compare --base="$BASE" "${arguments[@]}"
    exec "$tree/bin/warplint" check "${arguments[@]}"
    ;;
esac
