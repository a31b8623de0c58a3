find_package(GTest REQUIRED)

# Each folder with a CMakeLists.txt is a suite of its own.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT TARGET warplint)
  list(FILTER suites INCLUDE REGEX "/(engine|host|lit)/CMakeLists.txt$")
endif()
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
