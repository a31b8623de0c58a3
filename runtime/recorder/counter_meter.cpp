#include "runtime/recorder/meter.h"
#include "runtime/recorder/vendor.h"
#include "runtime/recording/counters.h"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>

#include <algorithm>
#include <cmath>

namespace warplint::recorder {
namespace {

/// The counters that one device has, and the passes that read them.
class Schedule {
public:
  Schedule(CUdevice device, const std::vector<std::string> &only) {
    CUPTI_PARAMS(CUpti_Profiler_Host_Initialize_Params, init, pHostObject);
    init.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    init.pChipName = chipName(device);
    CUPTI(cuptiProfilerHostInitialize, &init);
    host_ = init.pHostObject;

    for (const CounterInfo &counter : hardwareCounters)
      if (only.empty() || std::ranges::count(only, counter.name) != 0)
        addIfKnown(counter.name, std::string(counter.metric) + ".sum");
    for (const std::string &name : only)
      if (std::ranges::count(counters_, name, &Counter::first) == 0 &&
          !addIfKnown(name, name.find('.') == std::string::npos ? name + ".sum" : name))
        throw VendorError("this GPU has no counter '" + name + "'",
                          CUPTI_ERROR_INVALID_METRIC_NAME);

    // Added one by one, each counter would take a pass of its own.
    std::vector<const char *> names = metrics();
    CUPTI_PARAMS(CUpti_Profiler_Host_ConfigAddMetrics_Params, add, numMetrics);
    add.pHostObject = host_;
    add.ppMetricNames = names.data();
    add.numMetrics = names.size();
    CUPTI(cuptiProfilerHostConfigAddMetrics, &add);

    CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImageSize_Params, size, configImageSize);
    size.pHostObject = host_;
    CUPTI(cuptiProfilerHostGetConfigImageSize, &size);
    config_.resize(size.configImageSize);
    CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImage_Params, image, pConfigImage);
    image.pHostObject = host_;
    image.configImageSize = config_.size();
    image.pConfigImage = config_.data();
    CUPTI(cuptiProfilerHostGetConfigImage, &image);
  }

  const std::vector<uint8_t> &config() const { return config_; }

  std::vector<const char *> metrics() const {
    std::vector<const char *> pointers;
    pointers.reserve(counters_.size());
    for (const auto &[name, metric] : counters_)
      pointers.push_back(metric.c_str());
    return pointers;
  }

  /// A counter without a valid value is left out.
  protocol::Values evaluate(const std::vector<uint8_t> &data) const {
    std::vector<const char *> names = metrics();
    std::vector<double> values(names.size());
    CUPTI_PARAMS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, evaluate, pMetricValues);
    evaluate.pHostObject = host_;
    evaluate.pCounterDataImage = data.data();
    evaluate.counterDataImageSize = data.size();
    evaluate.ppMetricNames = names.data();
    evaluate.numMetrics = names.size();
    evaluate.pMetricValues = values.data();
    CUPTI(cuptiProfilerHostEvaluateToGpuValues, &evaluate);
    protocol::Values counters;
    for (size_t i = 0; i < values.size(); ++i)
      if (std::isfinite(values[i]) && values[i] >= 0)
        counters[counters_[i].first] += std::llround(values[i]);
    return counters;
  }

private:
  /// Our name and NVIDIA's.
  using Counter = std::pair<std::string, std::string>;

  bool addIfKnown(const std::string &name, const std::string &metric) {
    CUPTI_PARAMS(CUpti_Profiler_Host_GetMetricProperties_Params, properties, metricType);
    properties.pHostObject = host_;
    properties.pMetricName = metric.c_str();
    if (VENDOR(cuptiProfilerHostGetMetricProperties)(&properties) != CUPTI_SUCCESS)
      return false;
    counters_.emplace_back(name, metric);
    return true;
  }

  CUpti_Profiler_Host_Object *host_ = nullptr;
  std::vector<Counter> counters_;
  std::vector<uint8_t> config_;
};

class CounterMeter : public Meter {
public:
  explicit CounterMeter(std::vector<std::string> only) : only_(std::move(only)) {}

  void attach(CUcontext context, CUdevice device) override {
    schedule_ = &schedules_.try_emplace(device, device, only_).first->second;
    CUPTI_PARAMS(CUpti_RangeProfiler_Enable_Params, enable, pRangeProfilerObject);
    enable.ctx = context;
    CUPTI(cuptiRangeProfilerEnable, &enable);
    profiler_ = enable.pRangeProfilerObject;

    std::vector<const char *> metrics = schedule_->metrics();
    CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, size, counterDataSize);
    size.pRangeProfilerObject = profiler_;
    size.pMetricNames = metrics.data();
    size.numMetrics = metrics.size();
    size.maxNumOfRanges = 1;
    size.maxNumRangeTreeNodes = 1;
    CUPTI(cuptiRangeProfilerGetCounterDataSize, &size);
    data_.assign(size.counterDataSize, 0);
  }

  void detach() override {
    CUPTI_PARAMS(CUpti_RangeProfiler_Disable_Params, disable, pRangeProfilerObject);
    disable.pRangeProfilerObject = profiler_;
    CUPTI(cuptiRangeProfilerDisable, &disable);
  }

  void start() override {
    CUPTI_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, clear, pCounterData);
    clear.pRangeProfilerObject = profiler_;
    clear.counterDataSize = data_.size();
    clear.pCounterData = data_.data();
    CUPTI(cuptiRangeProfilerCounterDataImageInitialize, &clear);

    CUPTI_PARAMS(CUpti_RangeProfiler_SetConfig_Params, config, targetNestingLevel);
    config.pRangeProfilerObject = profiler_;
    config.configSize = schedule_->config().size();
    config.pConfig = schedule_->config().data();
    config.counterDataImageSize = data_.size();
    config.pCounterDataImage = data_.data();
    config.range = CUPTI_AutoRange;
    config.replayMode = CUPTI_KernelReplay;
    config.maxRangesPerPass = 1;
    config.numNestingLevels = config.minNestingLevel = config.targetNestingLevel = 1;
    CUPTI(cuptiRangeProfilerSetConfig, &config);

    CUPTI_PARAMS(CUpti_RangeProfiler_Start_Params, start, pRangeProfilerObject);
    start.pRangeProfilerObject = profiler_;
    CUPTI(cuptiRangeProfilerStart, &start);
  }

  void stop(protocol::Launch &launch) override {
    CUPTI_PARAMS(CUpti_RangeProfiler_Stop_Params, stop, isAllPassSubmitted);
    stop.pRangeProfilerObject = profiler_;
    CUPTI(cuptiRangeProfilerStop, &stop);
    CUPTI_PARAMS(CUpti_RangeProfiler_DecodeData_Params, decode, numOfRangeDropped);
    decode.pRangeProfilerObject = profiler_;
    CUPTI(cuptiRangeProfilerDecodeData, &decode);

    CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params, info, numTotalRanges);
    info.pCounterDataImage = data_.data();
    info.counterDataImageSize = data_.size();
    CUPTI(cuptiRangeProfilerGetCounterDataInfo, &info);
    if (info.numTotalRanges == 1)
      launch.counters = schedule_->evaluate(data_);
  }

private:
  std::vector<std::string> only_;
  std::map<CUdevice, Schedule> schedules_;
  const Schedule *schedule_ = nullptr;
  CUpti_RangeProfiler_Object *profiler_ = nullptr;
  std::vector<uint8_t> data_;
};

} // namespace

std::unique_ptr<Meter> makeCounterMeter(const std::vector<std::string> &only) {
  return std::make_unique<CounterMeter>(only);
}

} // namespace warplint::recorder
