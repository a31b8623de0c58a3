#include "runtime/recorder/session.h"

#include <algorithm>
#include <utility>

namespace warplint::recorder {
namespace {

void describeDevice(protocol::Launch &launch) {
  CUdevice device = 0;
  VENDOR(cuCtxGetDevice)(&device);
  std::array<char, 256> name{};
  int major = 0;
  int minor = 0;
  VENDOR(cuDeviceGetName)(name.data(), name.size() - 1, device);
  VENDOR(cuDeviceGetAttribute)(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  VENDOR(cuDeviceGetAttribute)(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  for (auto [figure, attribute] :
       {std::pair{"sms", CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {"kilohertz", CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
        {"memory_kilohertz", CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
        {"bus_bits", CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
        {"l2_bytes", CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
        {"floats_per_double", CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO}})
    if (int value = 0;
        VENDOR(cuDeviceGetAttribute)(&value, attribute, device) == CUDA_SUCCESS && value > 0)
      launch.figures[figure] = value;
  launch.device = name.data();
  launch.arch = "sm_" + std::to_string(major * 10 + minor);
}

} // namespace

Session::Session(protocol::Settings settings)
    : settings_(std::move(settings)), channel_(settings_.socketPath()),
      cubins_(settings_.folder, settings_.keepsCode), selection_(settings_, channel_),
      measurer_(settings_, channel_, cubins_) {
  if (!settings_.kernels.empty())
    waiter_.expectEndlessWork();
}

bool Session::isLive(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (captures_ != 0)
    VENDOR(cuStreamIsCapturing)(stream, &status);
  return channel_.isOpen() && status == CU_STREAM_CAPTURE_STATUS_NONE;
}

std::string Session::prepare(CUcontext context, std::optional<CUstream> stream, bool isGraph) {
  CUdevice device = 0;
  if (VENDOR(cuCtxGetDevice)(&device) != CUDA_SUCCESS)
    return "no context was current";
  if (captures_ != 0)
    return "another stream was being captured into a graph";
  if (std::string busy = waiter_.await(context, stream); !busy.empty())
    return busy;
  return measurer_.begin(context, device, isGraph) ? ""
                                                   : "hardware counters are not read for graphs";
}

void Session::beginPending(CUcontext context) {
  if (!pending_.launches.empty() && pending_.unmeasured.empty())
    pending_.unmeasured = prepare(context, pending_.stream, !pending_.kernelsOfGraph.empty());
  if (!pending_.unmeasured.empty())
    waiter_.expectEndlessWork();
  if (pending_.launches.empty() || !pending_.unmeasured.empty())
    measurer_.pause();
}

void Session::launchBegins(const LaunchCall &call, const CUpti_CallbackData &data) {
  turn_.lock();
  pending_.stream = call.stream;
  if (call.function != nullptr && isLive(call.stream)) {
    protocol::Launch launch{.kernel = data.symbolName != nullptr ? data.symbolName
                                                                 : kernelName(call.function)};
    // Most launches of a long run are refused, and their arguments are not worth reading.
    launch.calls = {selection_.refusalOf(launch.kernel) ? protocol::Call{} : describeCall(call)};
    if (selection_.admit(launch))
      pending_.launches.push_back(std::move(launch));
  }
  beginPending(data.context);
}

void Session::graphLaunchBegins(const GraphLaunch &launch, CUcontext context) {
  turn_.lock();
  pending_.stream = launch.stream;
  auto found = graphs_.find(launch.executable);
  if (found != graphs_.end() && isLive(launch.stream)) {
    const Graph &graph = found->second;
    if (!graph.unknown().empty()) {
      pending_.unmeasured = graph.unknown();
      selection_.skip("(graph)", graph.unknown());
    } else {
      pending_.unmeasured = graph.unpatched;
      for (protocol::Launch &each : graph.launches()) {
        pending_.kernelsOfGraph.insert(each.kernel);
        if (selection_.admit(each))
          pending_.launches.push_back(std::move(each));
      }
    }
  }
  beginPending(context);
}

void Session::unrecordedLaunchBegins(const std::string &what, const std::string &reason) {
  turn_.lock();
  pending_.unmeasured = reason;
  selection_.skip(what, reason);
  beginPending(nullptr);
}

void Session::measurePending(Pending &pending, CUresult result) {
  bool isGraph = !pending.kernelsOfGraph.empty();
  protocol::Launch graph;
  protocol::Launch &whole = isGraph ? graph : pending.launches.front();
  bool succeeded =
      result == CUDA_SUCCESS && VENDOR(cuStreamSynchronize)(pending.stream) == CUDA_SUCCESS;
  measurer_.end(whole, succeeded);
  pending.unmeasured = succeeded ? whole.unmeasured : "the kernel failed";
  if (!graph.functions.empty())
    for (protocol::Launch &launch : pending.launches)
      takeShare(launch, graph, pending.kernelsOfGraph);
}

void Session::launchEnds(CUresult result) {
  std::scoped_lock lock(std::adopt_lock, turn_);
  Pending pending = std::exchange(pending_, {});
  if (!pending.launches.empty() && pending.unmeasured.empty())
    measurePending(pending, result);
  for (protocol::Launch &launch : pending.launches) {
    describeDevice(launch);
    if (!pending.unmeasured.empty())
      launch.unmeasured = pending.unmeasured;
    launch.cubin = launch.instructions.empty() ? cubins_.fileNaming(launch.kernel)
                                               : launch.instructions.front().cubin;
    if (result == CUDA_SUCCESS)
      channel_.send(launch);
    else
      selection_.skip(launch.kernel, "refused by the driver", launch.calls.size());
  }
}

void Session::instantiationBegins(const Instantiation &call, CUcontext context) {
  turn_.lock();
  Graph &graph = instantiated_.emplace(call.graph, call.flags);
  bool isWanted = channel_.isOpen() && graph.unknown().empty() &&
                  std::ranges::any_of(graph.launches(), [&](const protocol::Launch &launch) {
                    return selection_.refusalOf(launch.kernel) == nullptr;
                  });
  graph.unpatched = isWanted ? prepare(context, std::nullopt, true)
                             : "its graph was instantiated with other kernels";
  if (!graph.unpatched.empty())
    measurer_.pause();
}

void Session::instantiationEnds(const Instantiation &call, CUresult result) {
  std::scoped_lock lock(std::adopt_lock, turn_);
  std::optional<Graph> graph = std::exchange(instantiated_, std::nullopt);
  if (graph && result == CUDA_SUCCESS)
    graphs_.insert_or_assign(*call.executable, std::move(*graph));
}

void Session::graphChanged(CUpti_CallbackId id, const void *parameters) {
  std::scoped_lock lock(turn_);
  followChange(id, parameters, graphs_);
}

void Session::captureBegins() {
  std::scoped_lock lock(turn_);
  measurer_.pause();
  ++captures_;
}

void Session::captureEnds() {
  std::scoped_lock lock(turn_);
  captures_ -= captures_ != 0 ? 1 : 0;
}

void Session::contextEnds(CUcontext context) {
  std::scoped_lock lock(turn_);
  measurer_.contextEnds(context);
  waiter_.contextEnds(context);
}

void Session::processEnds() {
  // Another thread may be stuck in a launch, which must not keep the process from ending.
  if (std::unique_lock lock(turn_, std::try_to_lock); lock)
    selection_.flush();
}

} // namespace warplint::recorder
