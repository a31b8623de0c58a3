warplint_library(support HEADERS support)
target_link_libraries(warplint_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
