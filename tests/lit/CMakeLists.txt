find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(WARPLINT_LIT NAMES lit.py lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Fixes would follow the repository's own style where the build lies inside it.
file(CONFIGURE OUTPUT .clang-format CONTENT "DisableFormat: true\n")

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu *.test)
list(FILTER cases EXCLUDE REGEX "Inputs/")
foreach(case ${cases})
  add_test(NAME lit/${case}
    COMMAND Python3::Interpreter ${WARPLINT_LIT} --verbose ${CMAKE_CURRENT_BINARY_DIR}/${case})
endforeach()
