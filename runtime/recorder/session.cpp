#include "runtime/recorder/session.h"

#include <utility>

namespace warplint::recorder {
namespace {

bool isCaptured(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  VENDOR(cuStreamIsCapturing)(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

void describeDevice(CUdevice device, protocol::Launch &launch) {
  std::array<char, 256> name{};
  int major = 0;
  int minor = 0;
  VENDOR(cuDeviceGetName)(name.data(), name.size() - 1, device);
  VENDOR(cuDeviceGetAttribute)(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  VENDOR(cuDeviceGetAttribute)(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  launch.device = name.data();
  launch.arch = "sm_" + std::to_string(major * 10 + minor);
}

} // namespace

Session::Session(protocol::Settings settings)
    : settings_(std::move(settings)), channel_(settings_.socketPath()),
      cubins_(settings_.folder, settings_.keepsCode), selection_(settings_, channel_),
      measurer_(settings_, channel_, cubins_) {}

bool Session::select(const LaunchCall &call, const CUpti_CallbackData &data) {
  if (!channel_.isOpen() || call.function == nullptr)
    return false;
  std::string kernel = kernelName(call, data);
  if (captures_ != 0 && isCaptured(call.stream)) {
    selection_.skip(kernel, "captured into a graph");
    return false;
  }
  protocol::Launch launch;
  if (!selection_.admit(kernel, call, launch))
    return false;
  launch_ = std::move(launch);
  return true;
}

void Session::launchBegins(const LaunchCall &call, const CUpti_CallbackData &data) {
  turn_.lock();
  if (select(call, data)) {
    CUdevice device = 0;
    bool hasContext = VENDOR(cuCtxGetDevice)(&device) == CUDA_SUCCESS;
    describeDevice(device, *launch_);
    if (!hasContext)
      launch_->unmeasured = "no context was current";
    else if (captures_ != 0)
      launch_->unmeasured = "another stream was being captured into a graph";
    else if (VENDOR(cuCtxSynchronize)() != CUDA_SUCCESS)
      launch_->unmeasured = "an earlier kernel failed";
    else {
      measurer_.begin(data.context, device);
      isMeasuring_ = true;
      return;
    }
  }
  measurer_.pause();
}

void Session::launchEnds(CUresult result) {
  std::scoped_lock lock(std::adopt_lock, turn_);
  std::optional<protocol::Launch> launch = std::exchange(launch_, std::nullopt);
  if (!launch)
    return;
  if (std::exchange(isMeasuring_, false)) {
    bool succeeded = result == CUDA_SUCCESS && VENDOR(cuCtxSynchronize)() == CUDA_SUCCESS;
    measurer_.end(*launch, succeeded);
    if (!succeeded)
      launch->unmeasured = "the kernel failed";
  }
  launch->cubin = launch->instructions.empty() ? cubins_.fileNaming(launch->kernel)
                                               : launch->instructions.front().cubin;
  if (result == CUDA_SUCCESS)
    channel_.send(*launch);
  else
    selection_.skip(launch->kernel, "refused by the driver");
}

void Session::unrecordedLaunchBegins(const std::string &what, const std::string &reason) {
  turn_.lock();
  measurer_.pause();
  selection_.skip(what, reason);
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
}

void Session::processEnds() {
  // Another thread may be stuck in a launch, which must not keep the process from ending.
  if (std::unique_lock lock(turn_, std::try_to_lock); lock)
    selection_.flush();
}

} // namespace warplint::recorder
