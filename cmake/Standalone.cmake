# Installs, as the component `bundled`, what the programs need beyond glibc and CUDA.

set_target_properties(warplint warplint-record PROPERTIES INSTALL_RPATH $ORIGIN/../lib/warplint)
target_link_options(warplint PRIVATE LINKER:--gc-sections)

install(CODE "cmake_policy(VERSION \${CMAKE_VERSION})" COMPONENT bundled)
install(TARGETS warplint warplint-record RUNTIME_DEPENDENCY_SET libraries
  DESTINATION bin COMPONENT bundled)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/warplint COMPONENT bundled
  DIRECTORIES ${LLVM_LIBRARY_DIR} PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so")
install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include
  DESTINATION lib/warplint/clang COMPONENT bundled)
