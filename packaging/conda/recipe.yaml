# For rattler-build; scripts/package runs it.
context:
  clang: "22"

package:
  name: warplint
  version: ${{ env.get("WARPLINT_VERSION") }}

source:
  path: ../..

build:
  script:
    - cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
      -DWARPLINT_CLANG_VERSION=${{ clang }} -DWARPLINT_CUPTI_ROOT="$PREFIX"
      -DWARPLINT_LIBDW="$PREFIX/lib/libdw.so" -DWARPLINT_LIBELF="$PREFIX/lib/libelf.so"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --component linter --strip
    - cmake --install build --component recorder --strip
    - python packaging/licences.py "$PREFIX" licences cli11 nlohmann_json tomlplusplus

requirements:
  build:
    - cmake
    - ninja
    - python
  host:
    - clangxx ${{ clang }}.*
    - clangdev ${{ clang }}.*
    - llvmdev ${{ clang }}.*
    - sysroot_linux-64 2.28.*
    - libgcc-devel_linux-64 14.*
    - libstdcxx-devel_linux-64 14.*
    - cli11
    - tomlplusplus
    - nlohmann_json
    - elfutils
    - zlib
    - zstd
    - cuda-version 13.2.*
    - cuda-cupti-dev
    - cuda-cudart-dev
    - cuda-crt-dev_linux-64
  run:
    - __glibc >=2.28
    - libstdcxx >=14
    - libgcc >=14
    # The plugin is loaded into this Clang, and the command uses its libraries and headers.
    - clangxx ${{ clang }}.*
    - libclang-cpp ${{ clang }}.*
    - cuda-version >=12.8
    - cuda-nvcc
    - cuda-nvdisasm
    - cuda-cuobjdump
    - cuda-cupti
    - libcurand-dev
    - gxx
  ignore_run_exports:
    # The recorder loads whichever CUPTI and driver it finds.
    from_package:
      - cuda-cupti-dev
      - cuda-cudart-dev
      - cuda-crt-dev_linux-64

tests:
  - script:
      - warplint doctor
  - package_contents:
      files:
        - lib/warplint.so
        - lib/warplint/libwarplint-recorder.so

about:
  summary: Counts the memory transactions of CUDA kernels at compile time
  # Of the header-only libraries that are compiled in.
  license_file: licences/
