#include "cli/baseline/baseline.h"

#include "support/json.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace warplint {
namespace {

namespace json = llvm::json;

constexpr int baselineVersion = 1;

void writeEntry(const BaselineKey &key, const BaselineEntry &entry, llvm::raw_ostream &out) {
  json::OStream line(out);
  auto writeCost = [&](llvm::StringRef name, double cost) {
    line.attributeBegin(name);
    line.rawValue(llvm::formatv("{0:F2}", cost).str());
    line.attributeEnd();
  };
  line.object([&] {
    line.attribute("file", key.file);
    line.attribute("kernel", key.kernel);
    line.attribute("access", key.access);
    line.attribute("code", entry.code);
    writeCost("cost", entry.cost);
    if (!entry.checks.empty())
      line.attribute("checks", json::Array(entry.checks));
    if (!entry.instantiations.empty())
      line.attributeObject("instantiations", [&] {
        for (const auto &[name, cost] : entry.instantiations)
          writeCost(name, cost);
      });
  });
}

bool readEntry(const json::Value &value, json::Path path, Baseline &baseline) {
  BaselineKey key;
  BaselineEntry entry;
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("file", key.file) || !fields.map("kernel", key.kernel) ||
      !fields.map("access", key.access) || !fields.map("code", entry.code) ||
      !fields.map("cost", entry.cost) || !fields.mapOptional("checks", entry.checks) ||
      !fields.mapOptional("instantiations", entry.instantiations))
    return false;
  auto isCost = [](double cost) { return cost >= 0 && cost <= 1e6; };
  if (!isCost(entry.cost) || !llvm::all_of(llvm::make_second_range(entry.instantiations), isCost)) {
    path.report("cost out of range");
    return false;
  }
  baseline.entries[key].push_back(std::move(entry));
  return true;
}

} // namespace

void writeBaseline(const Baseline &baseline, llvm::raw_ostream &out) {
  out << "{\n  \"baseline_version\": " << baselineVersion
      << ",\n  \"arch\": " << json::Value(baseline.arch) << ",\n  \"accesses\": [";
  const char *separator = "\n    ";
  for (const auto &[key, entries] : baseline.entries)
    for (const BaselineEntry &entry : entries) {
      out << std::exchange(separator, ",\n    ");
      writeEntry(key, entry, out);
    }
  out << "\n  ]\n}\n";
}

llvm::Expected<Baseline> readBaseline(llvm::StringRef text) {
  llvm::Expected<json::Value> value = parseJson(text);
  if (!value)
    return value.takeError();
  const json::Object *object = value->getAsObject();
  std::optional<int64_t> version = object ? object->getInteger("baseline_version") : std::nullopt;
  if (version && *version != baselineVersion)
    return llvm::createStringError("baseline format " + llvm::Twine(*version) +
                                   " is not known to this version of warplint");
  if (!version || !object->getString("arch") || object->getArray("accesses") == nullptr)
    return llvm::createStringError("not a warplint baseline");

  Baseline baseline{object->getString("arch")->str()};
  json::Path::Root root("baseline");
  json::Path top(root);
  for (auto [index, entry] : llvm::enumerate(*object->getArray("accesses")))
    if (!readEntry(entry, top.field("accesses").index(index), baseline))
      return root.getError();
  return baseline;
}

} // namespace warplint
