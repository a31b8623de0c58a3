warplint_library(analysis/hardware HEADERS support)
# Every request of every launch is counted there.
target_compile_options(warplint_analysis_hardware PRIVATE ${ir_options})
set_target_properties(warplint_analysis_hardware PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

warplint_library(analysis/report HEADERS support USES analysis/hardware support)
warplint_library(analysis/source HEADERS ir USES analysis/report)
warplint_library(analysis/warp HEADERS ir USES analysis/source)
warplint_library(analysis/predict HEADERS ir USES analysis/warp)
warplint_library(analysis/checks HEADERS ir USES analysis/predict)
warplint_library(analysis HEADERS ir USES analysis/checks analysis/source)
