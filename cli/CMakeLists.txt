warplint_embed(${CMAKE_CURRENT_SOURCE_DIR}/formats/report.css)

warplint_library(cli RECURSE HEADERS support USES plugin runtime/compare SYSTEM llvm/ clang/)

add_executable(warplint main.cpp)
add_executable(warplint::warplint ALIAS warplint)
target_link_libraries(warplint PRIVATE warplint_cli CLI11::CLI11)
