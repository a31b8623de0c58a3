#include "analysis/hardware/lane_map.h"
#include "analysis/report/names.h"
#include "cli/explain/explanations.h"
#include "cli/explain/topics.h"
#include "cli/formats/metrics.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

constexpr size_t width = 90;

/// Takes "L1 Above-Ideal Transactions", "warplint-uncoalesced" and "dram__sectors_read.sum" alike.
std::string normalised(llvm::StringRef name) {
  name.consume_front("warplint-");
  std::string plain = name.split('.').first.trim().lower();
  std::ranges::replace_if(plain, [](char c) { return c == '-' || c == ' '; }, '_');
  return plain;
}

llvm::StringRef titleOf(const Topic &topic) {
  return llvm::StringRef(topic.names).split(' ').first;
}

void writeSection(llvm::StringRef title, llvm::StringRef text, llvm::raw_ostream &out) {
  if (text.empty())
    return;
  out << "\n" << title << "\n ";
  size_t column = 1;
  for (llvm::StringRef word : llvm::split(text, ' ')) {
    if (column > 1 && column + 1 + word.size() > width) {
      out << "\n ";
      column = 1;
    }
    out << " " << word;
    column += 1 + word.size();
  }
  out << "\n";
}

void writeWorked(const Topic &topic, llvm::raw_ostream &out) {
  const WorkedExample &example = *topic.worked;
  Request request{.space = example.space, .op = example.op, .bytes = example.bytes, .active = ~0U};
  for (unsigned lane = 0; lane < warpSize; ++lane)
    request.address[lane] = (example.first + lane * example.stride) * example.bytes;
  out << "\nExample, for one warp\n  " << example.code << "\n";
  for (llvm::StringRef name : llvm::split(example.architectures, ' ')) {
    Gpu gpu = llvm::cantFail(findGpu(name));
    out << "\n";
    writeIndented(drawLaneMap(gpu, request, 4), 2, out);
    Traffic traffic;
    traffic.add(request.space, request.op, request.bytes, count(gpu, request));
    for (const Metric &metric : metricsOf(gpu, traffic))
      if (llvm::is_contained(llvm::split(topic.names, ' '), metric.name))
        out << "  " << metric.name << " = " << describeValue(metric) << " on " << name << "\n";
  }
}

void writeTopic(const Topic &topic, llvm::raw_ostream &out) {
  out << titleOf(topic);
  if (std::optional<Check> check = fromName<Check>(titleOf(topic)))
    out << " (" << nameOf(infoOf(*check).severity) << "): " << infoOf(*check).summary;
  out << "\n";
  writeSection("Other and related names", llvm::StringRef(topic.names).split(' ').second, out);
  writeSection("Formula", topic.formula, out);
  writeSection("Example", topic.example, out);
  if (topic.worked)
    writeWorked(topic, out);
  writeSection("Why a profiler may show something else", topic.profilers, out);
  writeSection("What to change", topic.remedy, out);
}

} // namespace

void writeIndented(llvm::StringRef text, unsigned indent, llvm::raw_ostream &out) {
  for (llvm::StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    out.indent(line.empty() ? 0 : indent) << line << "\n";
}

llvm::Error explainTopic(llvm::StringRef name, llvm::raw_ostream &out) {
  std::string wanted = normalised(name);
  llvm::StringRef nearest;
  size_t least = wanted.size() / 3 + 1;
  for (std::span<const Topic> topics : {checkTopics(), metricTopics()})
    for (const Topic &topic : topics)
      for (llvm::StringRef known : llvm::split(topic.names, ' ')) {
        size_t distance = llvm::StringRef(wanted).edit_distance(normalised(known));
        if (distance == 0) {
          writeTopic(topic, out);
          return llvm::Error::success();
        }
        if (distance < least)
          std::tie(least, nearest) = std::pair(distance, known);
      }
  return llvm::createStringError("'" + name + "' is no check, no metric and no FILE:LINE; " +
                                 (nearest.empty() ? "`warplint explain` lists them"
                                                  : "did you mean '" + nearest.str() + "'?"));
}

void listTopics(llvm::raw_ostream &out) {
  auto titles = [](std::span<const Topic> topics) {
    return llvm::join(llvm::map_range(topics, titleOf), " ");
  };
  out << "warplint explain CHECK | METRIC | FILE:LINE\n";
  writeSection("Checks", titles(checkTopics()), out);
  writeSection("Metrics, also by their store twins and by the names in nvprof and Nsight Compute",
               titles(metricTopics()), out);
}

} // namespace warplint
