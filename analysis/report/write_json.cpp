#include "analysis/report/fields.h"
#include "analysis/report/json.h"
#include "analysis/report/metrics.h"
#include "support/json.h"
#include "support/wording.h"

#include <llvm/Support/JSON.h>

#include <cmath>

namespace warplint {
namespace {

struct Writer {
  llvm::json::OStream json;

  void required(llvm::StringRef name, const auto &field) {
    json.attributeBegin(name);
    write(field);
    json.attributeEnd();
  }

  void added(llvm::StringRef name, const auto &field) { required(name, field); }

  template <class T> void optional(llvm::StringRef name, const T &field) {
    if (!isEmpty(field))
      required(name, field);
  }

  template <class T> static bool isEmpty(const T &field) { return field == T{}; }
  template <class T> static bool isEmpty(const std::optional<T> &field) { return !field; }
  template <class T> static bool isEmpty(const std::vector<T> &field) { return field.empty(); }

  void write(const std::string &text) { json.value(validUtf8(text)); }

  /// The stream would write 6.4 as 6.4000000000000004.
  void write(double number) { json.rawValue(decimal(number)); }

  template <class T> void write(const std::optional<T> &value) {
    if (value)
      write(*value);
    else
      json.value(nullptr);
  }

  template <class T> void write(const T &value) {
    if constexpr (std::is_enum_v<T>)
      json.value(nameOf(value));
    else if constexpr (std::is_arithmetic_v<T>)
      json.value(value);
    else if constexpr (requires { value.begin(); })
      json.array([&] { llvm::for_each(value, [&](const auto &item) { write(item); }); });
    else
      json.object([&] { writeFields(value); });
  }

  template <class T> void writeFields(const T &value) { fields(*this, const_cast<T &>(value)); }

  /// The figures that a space always has are written even when they are 0.
  void writeTotals(llvm::StringRef name, const Counts &counts, Space space) {
    bool hasSectors = space != Space::Shared && space != Space::Constant;
    json.attributeObject(name, [&] {
      for (auto [key, member] : countFields) {
        bool isSectors = member == &Counts::sectors || member == &Counts::idealSectors ||
                         (member == &Counts::lines && space == Space::Global);
        bool isWavefronts = member == &Counts::wavefronts || member == &Counts::idealWavefronts;
        if (counts.*member != 0 || member == &Counts::requests ||
            (hasSectors ? isSectors : isWavefronts))
          json.attribute(key, counts.*member);
      }
    });
  }

  /// They are derived from the totals, and not read back. JSON has no number for a ratio to 0.
  void writeMetrics(const Report &report, llvm::ArrayRef<const Access *> accesses) {
    auto writeFor = [&](llvm::StringRef name, size_t gpu) {
      if (std::vector<Metric> metrics = metricsOf(report, accesses, gpu); !metrics.empty())
        json.attributeObject(name, [&] {
          for (const Metric &metric : metrics)
            if (std::isfinite(metric.value))
              json.attribute(metric.name, metric.value);
        });
    };
    writeFor("metrics", 0);
    if (report.gpus.size() > 1)
      json.attributeObject("metrics_by_arch", [&] {
        for (auto [index, gpu] : llvm::enumerate(report.gpus))
          writeFor(gpu.name, index);
      });
  }

  void writeAccess(const Report &report, const Access &access) {
    required("kernel", report.kernelOf(access).symbol);
    writeFields(access);
    writeMetrics(report, &access);
    if (access.totals.empty())
      return;
    writeTotals("totals", access.totals.front(), access.space);
    if (access.totals.size() > 1)
      json.attributeObject("totals_by_arch", [&] {
        for (auto [gpu, counts] : llvm::zip(report.gpus, access.totals))
          writeTotals(gpu.name, counts, access.space);
      });
  }
};

template <class T>
void writeLines(llvm::raw_ostream &out, llvm::StringRef name, const std::vector<T> &items,
                const auto &writeItem) {
  out << ",\n  \"" << name << "\": [";
  for (const T &item : items) {
    out << (&item == items.data() ? "\n    " : ",\n    ");
    Writer writer{llvm::json::OStream(out)};
    writeItem(writer, item);
  }
  out << (items.empty() ? "]" : "\n  ]");
}

} // namespace

void writeJson(const Outcome &outcome, llvm::raw_ostream &out) {
  const Report &report = outcome.report;
  auto plain = [](Writer &writer, const auto &item) { writer.write(item); };
  out << "{\n  \"format_version\": " << reportFormatVersion
      << ",\n  \"arch\": " << llvm::json::Value(report.gpus.front().name)
      << ",\n  \"compiler\": " << llvm::json::Value(nameOf(report.compiler));
  if (outcome.shard) {
    out << ",\n  \"shard\": ";
    Writer{llvm::json::OStream(out)}.write(*outcome.shard);
  }
  writeLines(out, "gpus", report.gpus, [](Writer &writer, const Gpu &gpu) {
    writer.json.object([&] {
      writer.writeFields(gpu);
      writer.required("measured", isMeasured(gpu));
    });
  });
  writeLines(out, "files", outcome.files, plain);
  writeLines(out, "kernels", report.kernels, plain);
  std::vector<std::vector<const Access *>> accesses = accessesByLaunch(report);
  writeLines(out, "launches", report.launches, [&](Writer &writer, const LaunchInfo &launch) {
    writer.json.object([&] {
      writer.writeFields(launch);
      writer.writeMetrics(report, accesses[&launch - report.launches.data()]);
    });
  });
  writeLines(out, "accesses", report.accesses, [&](Writer &writer, const Access &access) {
    writer.json.object([&] { writer.writeAccess(report, access); });
  });
  writeLines(out, "findings", report.findings, plain);
  writeLines(out, "problems", outcome.problems, plain);
  if (!outcome.leftOut.empty())
    writeLines(out, "left_out", outcome.leftOut, plain);
  if (!outcome.notices.empty())
    writeLines(out, "notices", outcome.notices, plain);
  out << "\n}\n";
}

std::string toJson(const Outcome &outcome) {
  std::string text;
  llvm::raw_string_ostream out(text);
  writeJson(outcome, out);
  return text;
}

void writeJson(const LaunchCost &cost, llvm::raw_ostream &out) {
  Writer{llvm::json::OStream(out)}.write(cost);
}

std::string toJson(const LaunchInfo &launch) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Writer{llvm::json::OStream(out)}.write(launch);
  return text;
}

} // namespace warplint
