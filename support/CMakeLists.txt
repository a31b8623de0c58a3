warplint_library(support HEADERS support)
