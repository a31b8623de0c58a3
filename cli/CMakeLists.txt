warplint_embed(${CMAKE_CURRENT_SOURCE_DIR}/formats/report.css)

warplint_library(cli RECURSE HEADERS support USES driver plugin SYSTEM llvm/ clang/)

add_executable(warplint main.cpp)
add_executable(warplint::warplint ALIAS warplint)
target_link_libraries(warplint PRIVATE warplint_cli CLI11::CLI11)

# It is loaded into every program of a user's build, so it takes no sanitizer and needs only libc.
add_library(warplint_capture_hook MODULE capture/hook.c)
set_target_properties(warplint_capture_hook PROPERTIES OUTPUT_NAME capture PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warplint)
add_dependencies(warplint warplint_capture_hook)
install(TARGETS warplint_capture_hook DESTINATION lib/warplint COMPONENT linter)
