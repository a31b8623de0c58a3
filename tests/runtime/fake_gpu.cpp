// Stands in for both the driver and CUPTI, so that the recorder can be tested without a GPU.
// FAKE_GPU names a fault: none, forbidden, busy, subscribed, cuda-13.0, lossy or lacking.
//
// A kernel's handle is its name. It has one 4-byte parameter and one store, and a launch costs as
// many sectors as its grid has blocks. Where a kernel's launches took N, the store is instruction
// N. The kernel "endless" never ends. As the real one does, this CUPTI counts a graph only if it
// was enabled during instantiation, and would wait for every kernel: it aborts instead.
#include "runtime/recorder/launch_parameters.h"

#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>
#include <cupti_pcsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>
#include <cupti_version.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <string>
#include <utility>
#include <vector>

struct CUgraphNode_st { // NOLINT(readability-identifier-naming)
  CUDA_KERNEL_NODE_PARAMS parameters;
  int argument = 0;
  void *arguments = nullptr;
};
struct CUgraph_st { // NOLINT(readability-identifier-naming)
  std::vector<CUgraphNode_st> nodes;
};
struct CUgraphExec_st { // NOLINT(readability-identifier-naming)
  std::map<CUgraphNode, std::pair<CUDA_KERNEL_NODE_PARAMS, bool>> nodes;
  bool isPatched = false;
};

namespace {

bool has(const std::string &fault) {
  const char *value = std::getenv("FAKE_GPU");
  return value != nullptr && value == fault;
}

CUpti_CallbackFunc callback = nullptr;
/// By kernel. The recorder lets one launch run at a time.
std::map<std::string, uint64_t> sectors;
std::atomic<unsigned> flushes;
std::atomic<bool> isPatched;
std::atomic<bool> isEndless;
bool isBehindEndless = false;
thread_local bool isCapturing = false;
CUgraph_st captured;
CUgraphExec_st instantiated;
int contextStorage;

/// Runs `body` between the two callbacks of a driver function.
template <class Body> CUresult traced(CUpti_CallbackId id, const void *parameters, Body body) {
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{CUPTI_API_ENTER, "cuFake", parameters,
                          &result,         nullptr,  reinterpret_cast<CUcontext>(&contextStorage)};
  if (callback != nullptr)
    callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  body();
  data.callbackSite = CUPTI_API_EXIT;
  if (callback != nullptr)
    callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

void waitForAll() {
  if (isEndless)
    std::abort();
}

void run(CUfunction function, unsigned blocks, bool isCounted) {
  std::string name = reinterpret_cast<const char *>(function);
  if (isCounted) {
    waitForAll();
    sectors[name] += blocks;
  }
  if (name == "endless")
    isEndless = true;
}

CUptiResult access() {
  return has("forbidden") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
         : has("busy")    ? CUPTI_ERROR_HARDWARE_BUSY
                          : CUPTI_SUCCESS;
}

/// The store counts in the first `storeMetrics`.
constexpr std::array metrics{"sectors_mem_global",
                             "sectors_mem_global_ideal",
                             "l1tex_tags_mem_global",
                             "inst_executed_op_global_st",
                             "thread_inst_executed_pred_on",
                             "sectors_mem_local",
                             "l1tex_pipe_lsu_wavefronts_mem_shared",
                             "inst_executed_op_global_ld",
                             "inst_executed_op_local_ld",
                             "inst_executed_op_local_st",
                             "inst_executed_op_shared_ld",
                             "inst_executed_op_shared_st"};
constexpr size_t storeMetrics = 5;

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
CUresult cuInit(unsigned) {
  if (has("none"))
    return CUDA_ERROR_NO_DEVICE;
  if (const char *path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}

/// `image` points at a `std::string`.
CUresult cuModuleLoadData(CUmodule *, const void *image) {
  const auto &cubin = *static_cast<const std::string *>(image);
  CUpti_ModuleResourceData module{1, cubin.size(), cubin.data()};
  CUpti_ResourceData data{.resourceDescriptor = &module};
  if (callback != nullptr)
    callback(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &data);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                        unsigned by, unsigned bz, unsigned shared, CUstream stream,
                        void **arguments, void **extra) {
  warplint::recorder::LaunchParameters call{
      {f, {gx, gy, gz}, {bx, by, bz}, shared, stream, arguments}, extra};
  return traced(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call, [&] {
    if (isCapturing)
      captured.nodes.push_back({{f, gx, gy, gz, bx, by, bz}, *static_cast<int *>(*arguments)});
    else
      run(f, gx, isPatched);
  });
}

CUresult cuStreamBeginCapture(CUstream, CUstreamCaptureMode) {
  return traced(CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, nullptr,
                [] { isCapturing = true; });
}
CUresult cuStreamEndCapture(CUstream, CUgraph *graph) {
  *graph = &captured;
  return traced(CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, nullptr, [] { isCapturing = false; });
}
CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
  warplint::recorder::InstantiateParameters<unsigned long long> call{executable, graph, flags};
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags, &call, [&] {
    *executable = &instantiated;
    instantiated.isPatched = isPatched;
    for (CUgraphNode_st &node : graph->nodes)
      instantiated.nodes[&node] = {node.parameters, true};
  });
}
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *parameters) {
  warplint::recorder::GraphParameters<CUgraphNode, const void *> call{executable, node, parameters};
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphExecKernelNodeSetParams_v2, &call,
                [&] { executable->nodes[node].first = *parameters; });
}
CUresult cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned isEnabled) {
  warplint::recorder::GraphParameters<CUgraphNode, unsigned> call{executable, node, isEnabled};
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphNodeSetEnabled, &call,
                [&] { executable->nodes[node].second = isEnabled != 0; });
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  warplint::recorder::GraphParameters<CUstream> call{executable, stream};
  return traced(CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &call, [&] {
    for (const auto &[handle, node] : executable->nodes)
      if (node.second)
        run(node.first.func, node.first.gridDimX, isPatched && executable->isPatched);
  });
}
CUresult cuCtxSynchronize() {
  if (isCapturing)
    std::abort();
  waitForAll();
  return CUDA_SUCCESS;
}
CUresult cuFuncGetParamInfo(CUfunction, size_t index, size_t *offset, size_t *size) {
  *offset = 0;
  *size = 4;
  return index == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *, CUpti_CallbackFunc function, void *) {
  if (has("subscribed"))
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  callback = function;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiSassMetricsFlushData(CUpti_SassMetricsFlushData_Params *p) {
  CUpti_SassMetrics_Data *record = p->pMetricsData;
  uint32_t function = 0;
  for (const auto &[kernel, blocks] : std::exchange(sectors, {})) {
    for (size_t i = 0; i < metrics.size(); ++i, ++record) {
      record->cubinCrc = 7;
      record->functionIndex = function;
      record->pcOffset = 16 * (blocks - 1);
      record->functionName = strdup(kernel.c_str());
      record->pInstanceValues[0] = {i, i < storeMetrics ? blocks : 0};
    }
    ++function;
  }
  ++flushes;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiSassMetricsGetMetrics(CUpti_SassMetrics_GetMetrics_Params *p) {
  for (size_t i = 0; i < p->numOfMetrics; ++i)
    p->pMetricsList[i] = {i, metrics[i], ""};
  return CUPTI_SUCCESS;
}
CUptiResult
cuptiProfilerHostGetMetricProperties(CUpti_Profiler_Host_GetMetricProperties_Params *p) {
  return std::strstr(p->pMetricName, "sectors_pipe_lsu_mem_global_op_st") != nullptr
             ? CUPTI_SUCCESS
             : CUPTI_ERROR_INVALID_METRIC_NAME;
}

/// A function that does `effect` and succeeds.
#define DRIVER(signature, effect)                                                                  \
  CUresult signature {                                                                             \
    effect;                                                                                        \
    return CUDA_SUCCESS;                                                                           \
  }
#define CUPTI(signature, effect)                                                                   \
  CUptiResult signature {                                                                          \
    effect;                                                                                        \
    return CUPTI_SUCCESS;                                                                          \
  }

DRIVER(cuDriverGetVersion(int *version), *version = 13000)
DRIVER(cuCtxGetDevice(CUdevice *device), *device = 0)
DRIVER(cuDeviceGetName(char *name, int size, CUdevice), std::strncpy(name, "Fake", size))
DRIVER(cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice),
       *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9
                : which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT   ? 132
                : which == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE          ? 50 << 20
                                                                      : 0)
DRIVER(cuFuncGetName(const char **name, CUfunction f), *name = reinterpret_cast<const char *>(f))
DRIVER(cuStreamSynchronize(CUstream), {})
DRIVER(cuStreamQuery(CUstream), {})
DRIVER(cuEventCreate(CUevent *event, unsigned),
       *event = reinterpret_cast<CUevent>(&isBehindEndless))
DRIVER(cuCtxRecordEvent(CUcontext, CUevent), isBehindEndless = isEndless)
CUresult cuEventQuery(CUevent) { return isBehindEndless ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; }
DRIVER(cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count), {
  *count = graph->nodes.size();
  for (size_t i = 0; nodes != nullptr && i < *count; ++i)
    nodes[i] = &graph->nodes[i];
})
DRIVER(cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type),
       *type = node->parameters.gridDimX == 0 ? CU_GRAPH_NODE_TYPE_CONDITIONAL
                                              : CU_GRAPH_NODE_TYPE_KERNEL)
DRIVER(cuGraphKernelNodeGetAttribute(CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue *), {})
DRIVER(cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *parameters), {
  node->arguments = &node->argument;
  *parameters = node->parameters;
  parameters->kernelParams = &node->arguments;
})
DRIVER(cuStreamIsCapturing(CUstream, CUstreamCaptureStatus *status),
       *status = isCapturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE)

CUPTI(cuptiGetVersion(uint32_t *version), *version = has("cuda-13.0") ? 130001 : 130200)
CUPTI(cuptiGetResultString(CUptiResult, const char **text), *text = "a fake error")
CUPTI(cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain, CUpti_CallbackId),
      {})
CUPTI(cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *), {})
CUPTI(cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params *p), p->pChipName = "FAKE")
CUPTI(cuptiGetCubinCrc(CUpti_GetCubinCrcParams *p), p->cubinCrc = 0x500000007)

CUPTI(cuptiSassMetricsGetNumOfMetrics(CUpti_SassMetrics_GetNumOfMetrics_Params *p),
      p->numOfMetrics = metrics.size() - (has("lacking") ? 1 : 0))
CUptiResult cuptiSassMetricsSetConfig(CUpti_SassMetricsSetConfig_Params *) { return access(); }
CUPTI(cuptiSassMetricsEnable(CUpti_SassMetricsEnable_Params *), isPatched = true)
CUPTI(cuptiSassMetricsDisable(CUpti_SassMetricsDisable_Params *), isPatched = false)
CUPTI(cuptiSassMetricsGetDataProperties(CUpti_SassMetricsGetDataProperties_Params *p), {
  p->numOfInstances = 1;
  p->numOfPatchedInstructionRecords =
      has("lossy") && flushes > 0 ? 0 : sectors.size() * metrics.size();
})

CUPTI(cuptiProfilerHostConfigAddMetrics(CUpti_Profiler_Host_ConfigAddMetrics_Params *), {})
CUptiResult cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params *p) {
  // In CUDA 13.0 the block ends with pHostObject. 13.2 has added to it.
  size_t size = offsetof(CUpti_Profiler_Host_Initialize_Params, pHostObject) + sizeof(void *);
  return has("cuda-13.0") && p->structSize != size ? CUPTI_ERROR_INVALID_PARAMETER : CUPTI_SUCCESS;
}
CUPTI(cuptiProfilerHostGetConfigImageSize(CUpti_Profiler_Host_GetConfigImageSize_Params *), {})
CUPTI(cuptiProfilerHostGetConfigImage(CUpti_Profiler_Host_GetConfigImage_Params *), {})
CUPTI(cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *p),
      std::fill_n(p->pMetricValues, p->numMetrics, std::exchange(sectors, {}).begin()->second))
CUptiResult cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params *) { return access(); }
CUPTI(cuptiRangeProfilerDisable(CUpti_RangeProfiler_Disable_Params *), {})
CUPTI(cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params *), {})
CUPTI(cuptiRangeProfilerCounterDataImageInitialize(
          CUpti_RangeProfiler_CounterDataImage_Initialize_Params *),
      sectors.clear())
CUPTI(cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params *), {})
CUPTI(cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params *), isPatched = true)
CUPTI(cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params *), isPatched = false)
CUPTI(cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params *), {})
CUPTI(cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params *p),
      p->numTotalRanges = 1)
// NOLINTEND(readability-identifier-naming)
