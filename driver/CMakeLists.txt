warplint_library(driver HEADERS support USES analysis project runtime/compare)
