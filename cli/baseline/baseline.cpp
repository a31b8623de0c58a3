#include "cli/baseline/baseline.h"

#include "generated/build_info.h"
#include "support/json.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace warplint {
namespace {

namespace json = llvm::json;

constexpr int baselineVersion = 1;

/// The way of counting of a baseline that names none.
constexpr const char *firstCounting = "an earlier warplint, from source";

/// The mean is stored only below this share of the cost. Above it, a last, partial warp explains
/// the difference.
constexpr double notableShare = 0.9;

void writeEntry(const BaselineKey &key, const BaselineEntry &entry, llvm::StringRef counting,
                llvm::raw_ostream &out) {
  json::OStream line(out);
  auto writeCost = [&](double cost) { line.rawValue(llvm::formatv("{0:F2}", cost).str()); };
  auto writeMember = [&](llvm::StringRef name, double cost) {
    line.attributeBegin(name);
    writeCost(cost);
    line.attributeEnd();
  };
  line.object([&] {
    line.attribute("file", key.file);
    line.attribute("kernel", key.kernel);
    line.attribute("access", key.access);
    line.attribute("code", entry.code);
    writeMember("cost", entry.cost);
    if (entry.mean < entry.cost * (entry.checks.empty() ? 1 : notableShare))
      writeMember("mean", entry.mean);
    if (!entry.checks.empty())
      line.attribute("checks", json::Array(entry.checks));
    if (!entry.launches.empty())
      line.attributeObject("launches", [&] {
        for (const auto &[name, costs] : entry.launches)
          line.attributeArray(name, [&] { llvm::for_each(costs, writeCost); });
      });
    if (entry.counting != counting)
      line.attribute("counting", entry.counting);
  });
}

bool readEntry(const json::Value &value, json::Path path, Baseline &baseline) {
  BaselineKey key;
  BaselineEntry entry{.counting = baseline.counting};
  std::optional<double> mean;
  // A baseline of 0.1.0 has one cost for each instantiation.
  std::map<std::string, double> instantiations;
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("file", key.file) || !fields.map("kernel", key.kernel) ||
      !fields.map("access", key.access) || !fields.map("code", entry.code) ||
      !fields.map("cost", entry.cost) || !fields.mapOptional("checks", entry.checks) ||
      !fields.mapOptional("mean", mean) || !fields.mapOptional("launches", entry.launches) ||
      !fields.mapOptional("instantiations", instantiations) ||
      !fields.mapOptional("counting", entry.counting))
    return false;
  entry.mean = mean.value_or(entry.cost);
  for (const auto &[name, cost] : instantiations)
    entry.launches[name] = {cost};
  auto isCost = [](double cost) { return cost >= 0 && cost <= 1e6; };
  if (!isCost(entry.cost) || !isCost(entry.mean) ||
      !llvm::all_of(entry.launches, [&](auto &it) { return llvm::all_of(it.second, isCost); })) {
    path.report("cost out of range");
    return false;
  }
  baseline.entries[key].push_back(std::move(entry));
  return true;
}

} // namespace

std::string countingOf(CodeKind code) {
  return llvm::formatv("warplint {0}, from {1}", version,
                       code == CodeKind::Machine ? "machine code" : "source");
}

void writeBaseline(const Baseline &baseline, llvm::raw_ostream &out) {
  out << "{\n  \"baseline_version\": " << baselineVersion
      << ",\n  \"arch\": " << json::Value(baseline.arch)
      << ",\n  \"counting\": " << json::Value(baseline.counting) << ",\n  \"files\": [";
  const char *separator = "\n    ";
  for (const std::string &file : baseline.files)
    out << std::exchange(separator, ",\n    ") << json::Value(file);
  out << "\n  ],\n  \"accesses\": [";
  separator = "\n    ";
  for (const auto &[key, entries] : baseline.entries)
    for (const BaselineEntry &entry : entries) {
      out << std::exchange(separator, ",\n    ");
      writeEntry(key, entry, baseline.counting, out);
    }
  out << "\n  ]\n}\n";
}

llvm::Expected<Baseline> readBaseline(llvm::StringRef text) {
  llvm::Expected<json::Value> value = parseJson(text);
  if (!value)
    return value.takeError();
  const json::Object *object = value->getAsObject();
  std::optional<int64_t> format = object ? object->getInteger("baseline_version") : std::nullopt;
  if (format && *format != baselineVersion)
    return llvm::createStringError("baseline format " + llvm::Twine(*format) +
                                   " is not known to this version of warplint");
  if (!format || !object->getString("arch") || object->getArray("accesses") == nullptr)
    return llvm::createStringError("not a warplint baseline");

  Baseline baseline{object->getString("arch")->str(), firstCounting};
  json::Path::Root root("baseline");
  json::Path top(root);
  std::vector<std::string> files;
  if (json::ObjectMapper fields(*value, top);
      !fields.mapOptional("counting", baseline.counting) || !fields.mapOptional("files", files))
    return root.getError();
  baseline.files.insert(files.begin(), files.end());
  for (auto [index, entry] : llvm::enumerate(*object->getArray("accesses")))
    if (!readEntry(entry, top.field("accesses").index(index), baseline))
      return root.getError();
  return baseline;
}

} // namespace warplint
