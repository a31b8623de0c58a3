#include "analysis/report/fields.h"
#include "analysis/report/json.h"
#include "support/json.h"

#include <llvm/Support/JSON.h>

#include <bit>

namespace warplint {
namespace {

namespace json = llvm::json;

template <class T> bool read(const json::Value &value, T &out, json::Path path);

bool reject(json::Path path, llvm::StringLiteral why) {
  path.report(why);
  return false;
}

/// Reads the fields of one object, up to the first that is wrong.
struct Reader {
  const json::Object &object;
  json::Path path;
  bool isGood = true;

  void required(llvm::StringRef name, auto &field) {
    if (isGood && object.get(name) == nullptr)
      isGood = reject(path.field(name), "missing value");
    optional(name, field);
  }

  void added(llvm::StringRef name, auto &field) { optional(name, field); }

  void optional(llvm::StringRef name, auto &field) {
    if (const json::Value *value = object.get(name); isGood && value != nullptr)
      isGood = read(*value, field, path.field(name));
  }
};

template <class T> bool readArray(const json::Value &value, T &out, json::Path path) {
  const json::Array *items = value.getAsArray();
  if (items == nullptr)
    return reject(path, "expected an array");
  if constexpr (requires { out.clear(); })
    out.resize(items->size());
  if (out.size() != items->size())
    return reject(path, "wrong number of elements");
  for (size_t i = 0; i < out.size(); ++i)
    if (!read((*items)[i], out[i], path.index(i)))
      return false;
  return true;
}

template <class T> bool read(const json::Value &value, T &out, json::Path path) {
  if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, bool> ||
                std::is_same_v<T, double> || std::is_same_v<T, int64_t>) {
    return json::fromJSON(value, out, path);
  } else if constexpr (std::is_enum_v<T>) {
    std::optional<T> found = fromName<T>(value.getAsString().value_or(""));
    out = found.value_or(T{});
    return found || reject(path, "unknown name");
  } else if constexpr (std::is_integral_v<T>) {
    std::optional<uint64_t> number = value.getAsUINT64();
    out = static_cast<T>(number.value_or(0));
    return number == out || reject(path, "expected a whole number in range");
  } else if constexpr (requires { out.has_value(); }) {
    return value.getAsNull() || read(value, out.emplace(), path);
  } else if constexpr (requires { out.begin(); }) {
    return readArray(value, out, path);
  } else {
    if (value.getAsObject() == nullptr)
      return reject(path, "expected an object");
    Reader reader{*value.getAsObject(), path};
    fields(reader, out);
    return reader.isGood;
  }
}

bool readTotals(const json::Object &object, const Report &report, Access &access, json::Path path) {
  if (object.get("totals") == nullptr)
    return true;
  access.totals.resize(report.gpus.size());
  const json::Object *byArch = object.getObject("totals_by_arch");
  Reader reader{byArch != nullptr ? *byArch : object, path};
  for (auto [gpu, counts] : llvm::zip(report.gpus, access.totals))
    reader.required(report.gpus.size() > 1 ? llvm::StringRef(gpu.name) : "totals", counts);
  return reader.isGood;
}

bool isConsistent(const Report &report) {
  auto isSound = [&](const Access &access) {
    const std::optional<Request> &request = access.typical;
    return access.launch < report.launches.size() &&
           (!request ||
            (request->active != 0 && request->bytes <= 32 && std::has_single_bit(request->bytes)));
  };
  auto isAccess = [&](unsigned index) { return index < report.accesses.size(); };
  return !report.gpus.empty() && llvm::all_of(report.accesses, isSound) &&
         llvm::all_of(
             report.launches,
             [&](const LaunchInfo &info) { return info.kernel < report.kernels.size(); }) &&
         llvm::all_of(report.findings,
                      [&](const Finding &it) { return llvm::all_of(it.accesses, isAccess); });
}

} // namespace

llvm::Expected<Outcome> readJson(llvm::StringRef text) {
  llvm::Expected<json::Value> value = parseJson(text);
  if (!value)
    return value.takeError();
  const json::Object *object = value->getAsObject();
  std::optional<int64_t> version = object ? object->getInteger("format_version") : std::nullopt;
  if (!version)
    return llvm::createStringError("not a warplint report: it has no format_version");
  if (*version != reportFormatVersion)
    return llvm::createStringError("report format " + llvm::Twine(*version) +
                                   " is not known to this version of warplint");

  Outcome outcome;
  Report &report = outcome.report;
  json::Path::Root root("report");
  Reader reader{*object, root};
  reader.required("gpus", report.gpus);
  reader.required("compiler", report.compiler);
  reader.optional("shard", outcome.shard);
  reader.required("files", outcome.files);
  reader.required("kernels", report.kernels);
  reader.required("launches", report.launches);
  reader.required("accesses", report.accesses);
  reader.required("findings", report.findings);
  reader.required("problems", outcome.problems);
  reader.optional("left_out", outcome.leftOut);
  reader.optional("notices", outcome.notices);
  for (size_t i = 0; reader.isGood && i < report.accesses.size(); ++i)
    reader.isGood = readTotals(*(*object->getArray("accesses"))[i].getAsObject(), report,
                               report.accesses[i], reader.path.field("accesses").index(i));
  if (!reader.isGood)
    return root.getError();
  if (!isConsistent(report))
    return llvm::createStringError("the report is damaged: its parts do not fit together");
  return outcome;
}

} // namespace warplint
