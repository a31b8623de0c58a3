warplint_library(analysis/hardware HEADERS support)
warplint_optimised(warplint_analysis_hardware)

warplint_library(analysis/report HEADERS support USES analysis/hardware support)
warplint_library(analysis/kernel HEADERS ir USES analysis/report)
warplint_library(analysis/source HEADERS ir USES analysis/kernel)
warplint_library(analysis/machine HEADERS ir USES analysis/kernel)
warplint_library(analysis/warp HEADERS ir USES analysis/kernel)
warplint_library(analysis/predict HEADERS ir USES analysis/warp)
warplint_library(analysis/cost HEADERS ir USES analysis/predict)
# Checks get explanations of addresses, and see no IR.
warplint_library(analysis/checks HEADERS support USES analysis/predict)
warplint_optimised(warplint_analysis_checks)
warplint_library(analysis/equivalence HEADERS ir USES analysis/source)
target_compile_options(warplint_analysis_equivalence PRIVATE $<$<CONFIG:Check>:-O2>)
warplint_library(analysis HEADERS ir USES analysis/checks analysis/cost analysis/machine
                                          analysis/equivalence analysis/source)
