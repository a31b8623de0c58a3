warplint_library(analysis/hardware HEADERS support)
warplint_optimised(warplint_analysis_hardware)

warplint_library(analysis/report HEADERS support USES analysis/hardware support)
warplint_library(analysis/kernel HEADERS ir USES analysis/report)
warplint_library(analysis/source HEADERS ir USES analysis/kernel)
warplint_library(analysis/machine HEADERS ir USES analysis/kernel)
warplint_library(analysis/warp HEADERS ir USES analysis/kernel)
warplint_library(analysis/predict HEADERS ir USES analysis/warp)
# These three get explanations of addresses, and see no IR.
warplint_library(analysis/pattern HEADERS support USES analysis/predict)
warplint_library(analysis/remedy HEADERS support USES analysis/pattern)
warplint_library(analysis/checks HEADERS support USES analysis/remedy)
foreach(folder pattern remedy checks)
  warplint_optimised(warplint_analysis_${folder})
endforeach()
warplint_library(analysis/cost HEADERS ir USES analysis/predict)
warplint_library(analysis/equivalence HEADERS ir USES analysis/source)
# The executor's inner loops need -O2 even under Check, and so cannot share the precompiled header.
foreach(file choices collectives effects executor floats inputs integers loads memory sums survey)
  set_source_files_properties(equivalence/${file}.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS $<$<CONFIG:Check>:-O2>)
endforeach()
warplint_library(analysis HEADERS ir USES analysis/checks analysis/cost analysis/machine
                                          analysis/equivalence analysis/source)
