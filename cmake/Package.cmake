# Installation and packages. There are two components: `linter`, and `recorder`, which needs no LLVM.
# Every part finds the others by a relative path, so the installed tree can move.

set(package_folder lib/cmake/warplint)
set_target_properties(warplint PROPERTIES INSTALL_RPATH "${WARPLINT_LLVM_RPATH}")
install(TARGETS warplint warplint_module EXPORT warplintTargets
  RUNTIME DESTINATION bin COMPONENT linter
  LIBRARY DESTINATION lib COMPONENT linter)
install(EXPORT warplintTargets NAMESPACE warplint:: DESTINATION ${package_folder} COMPONENT linter)
install(DIRECTORY plugin/include/ DESTINATION include COMPONENT linter)
install(DIRECTORY docs/ DESTINATION share/doc/warplint COMPONENT linter)

if(WARPLINT_STANDALONE)
  include(cmake/Standalone.cmake)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(warplintConfigVersion.cmake COMPATIBILITY AnyNewerVersion
  ARCH_INDEPENDENT)
install(FILES cmake/warplintConfig.cmake cmake/WarplintTarget.cmake
  ${PROJECT_BINARY_DIR}/warplintConfigVersion.cmake DESTINATION ${package_folder} COMPONENT linter)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_COMPONENTS_ALL linter recorder)
set(CPACK_PACKAGE_CONTACT "The warplint project")
set(CPACK_STRIP_FILES ON)

set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(platform ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_LINTER_FILE_NAME warplint-${platform})
set(CPACK_ARCHIVE_RECORDER_FILE_NAME warplint-record-${platform})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_LINTER_PACKAGE_NAME warplint)
set(CPACK_DEBIAN_LINTER_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, g++")
set(CPACK_DEBIAN_LINTER_PACKAGE_SUGGESTS
  "clang-${LLVM_VERSION_MAJOR}, clang-tidy-${LLVM_VERSION_MAJOR}, warplint-record")
set(CPACK_DEBIAN_LINTER_DESCRIPTION "The command, the Clang plugin and the CMake function.")
set(CPACK_DEBIAN_RECORDER_PACKAGE_NAME warplint-record)
set(CPACK_DEBIAN_RECORDER_DESCRIPTION "Records a program's launches and counts on a GPU.")
include(CPack)
