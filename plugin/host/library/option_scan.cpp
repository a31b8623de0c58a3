#include "plugin/host/library/option_scan.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <tuple>

#include <getopt.h>

namespace warplint::host {

OptionScan::Result OptionScan::run() const {
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  std::vector<std::string> copies = words;
  std::vector<char *> argv;
  argv.reserve(copies.size() + 1);
  for (std::string &word : copies)
    argv.push_back(word.data());
  argv.push_back(nullptr);
  int argc = static_cast<int>(words.size());

  // This starts afresh, and reads nothing.
  opterr = optind = 0;
  std::ignore = getopt(1, argv.data(), steps.front().shortOptions.c_str());
  Result result;
  for (const Step &step : steps) {
    optind = step.index;
    result.longIndex = -1;
    if (!step.longOptions) {
      result.returned = getopt(argc, argv.data(), step.shortOptions.c_str());
      continue;
    }
    std::vector<int> flags(step.longOptions->size() + 1);
    std::vector<option> options;
    for (const LongOption &it : *step.longOptions)
      options.push_back(
          {it.name.c_str(), it.hasArgument, it.flag != 0 ? &flags[it.flag] : nullptr, it.value});
    options.emplace_back();
    result.returned = (step.takesOneDash ? getopt_long_only : getopt_long)(
        argc, argv.data(), step.shortOptions.c_str(), options.data(), &result.longIndex);
  }

  auto placeOf = [&](const char *pointer) {
    auto word = std::ranges::find_if(copies, [&](const std::string &it) {
      return std::less_equal<>()(it.data(), pointer) &&
             std::less_equal<>()(pointer, it.data() + it.size());
    });
    return std::pair<size_t, size_t>(word - copies.begin(), pointer - word->data());
  };
  result.index = optind;
  result.unknownOption = optopt;
  if (optarg != nullptr)
    result.argument = placeOf(optarg);
  for (int i = 0; i < argc; ++i)
    result.order.push_back(placeOf(argv[i]).first);
  return result;
}

} // namespace warplint::host
