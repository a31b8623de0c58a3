#include "driver/triton.h"

#include "project/database/file_kind.h"
#include "support/inputs.h"
#include "support/json.h"
#include "support/kernel_pattern.h"
#include "support/words.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

namespace warplint {
namespace {

namespace path = llvm::sys::path;

std::string withExtension(llvm::StringRef file, llvm::StringRef extension) {
  return (file.drop_back(path::extension(file).size()) + extension).str();
}

/// The items of the list in parentheses that `text` starts with.
std::vector<llvm::StringRef> itemsOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> items;
  size_t start = 1, depth = 0;
  bool isInString = false;
  for (auto [at, letter] : llvm::enumerate(text)) {
    isInString ^= letter == '"';
    if (isInString)
      continue;
    depth += llvm::StringRef("([{<").contains(letter);
    depth -= llvm::StringRef(")]}>").contains(letter);
    if (depth == 0 || (depth == 1 && letter == ','))
      items.push_back(text.slice(std::exchange(start, at + 1), at).trim());
    if (depth == 0)
      return items;
  }
  return {};
}

/// From `%x_ptr: !tt.ptr<f32> {tt.divisibility = 16 : i32} loc("x_ptr"(#loc))`. Older versions of
/// Triton call them all `%arg0`, `%arg1` and so on.
BinaryParameter parameterOf(llvm::StringRef item) {
  auto [value, rest] = item.drop_front().split(": ");
  BinaryParameter parameter;
  if (rest.contains("loc(\"" + value.str() + "\"(") && llvm::all_of(value, isInWord))
    parameter.name = value;
  llvm::StringRef type = rest.split(' ').first;
  if (type.starts_with("!tt.ptr"))
    parameter.type = ValueType::Pointer;
  else if (type.starts_with("i"))
    parameter.type = ValueType::Integer;
  else if (type == "f32" || type == "f64")
    parameter.type = ValueType::Real;
  return parameter;
}

std::vector<BinaryParameter> parametersIn(const std::string &ir) {
  auto file = readInput(ir);
  llvm::StringRef text = file ? (*file)->getBuffer().split("tt.func public @").second : "";
  std::vector<BinaryParameter> parameters;
  for (llvm::StringRef item : itemsOf(text.substr(text.find('('))))
    if (item.starts_with("%"))
      parameters.push_back(parameterOf(item));
  return parameters;
}

llvm::Expected<Launch> launchIn(llvm::StringRef text) {
  constexpr int64_t mostWarps = 32, mostSharedBytes = 1 << 20;
  llvm::Expected<llvm::json::Value> root = parseJson(text);
  if (!root)
    return root.takeError();
  auto number = [&](llvm::StringRef key) -> int64_t {
    return root->getAsObject() ? root->getAsObject()->getInteger(key).value_or(-1) : -1;
  };
  int64_t warps = number("num_warps"), shared = number("shared");
  if (warps < 1 || warps > mostWarps || shared < 0 || shared > mostSharedBytes)
    return llvm::createStringError("expected Triton's 'num_warps' and 'shared'");
  return Launch{.block = {static_cast<uint32_t>(warps) * warpSize, 1, 1},
                .origin = LaunchOrigin::TritonCache,
                .background = {.recordedSharedBytes = static_cast<uint32_t>(shared)}};
}

void nameVariants(llvm::ArrayRef<Job *> jobs) {
  // A folder is named by a hash of the kernel and its options, in base 32.
  constexpr size_t shownLetters = 8;
  auto entryOf = [](const Job *job) { return path::filename(path::parent_path(job->source.file)); };
  std::map<llvm::StringRef, std::set<llvm::StringRef>> entries;
  for (const Job *job : jobs)
    entries[path::stem(job->source.file)].insert(entryOf(job));
  for (Job *job : jobs) {
    const std::set<llvm::StringRef> &alike = entries[path::stem(job->source.file)];
    llvm::StringRef own = entryOf(job), start = own.take_front(shownLetters);
    auto next = std::next(alike.lower_bound(start));
    if (alike.size() > 1)
      job->variant =
          ("<" + (next != alike.end() && next->starts_with(start) ? own : start) + ">").str();
  }
}

void shareArguments(llvm::ArrayRef<Job *> jobs) {
  // The last launch setting is that of the command line.
  auto argumentsOf = [](Job *job) -> auto & { return job->settings.launches.back().arguments; };
  std::set<std::string> used;
  std::map<Job *, std::set<std::string>> usedBy;
  for (Job *job : jobs) {
    std::string name = path::stem(job->source.file).str() + job->variant;
    if (argumentsOf(job).empty() || !passesFilter(job->settings.kernels, name, ""))
      continue;
    std::vector<BinaryParameter> parameters =
        parametersIn(withExtension(job->source.file, ".ttir"));
    for (const std::string &given : llvm::make_first_range(argumentsOf(job)))
      if (placeNamed(given, parameters)) {
        used.insert(given);
        usedBy[job].insert(given);
      }
  }
  for (Job *job : jobs)
    std::erase_if(argumentsOf(job), [&](const auto &argument) {
      return used.contains(argument.first) && !usedBy[job].contains(argument.first);
    });
}

} // namespace

llvm::Expected<TritonKernel> readTritonKernel(llvm::StringRef cubin) {
  std::string metadata = withExtension(cubin, ".json");
  auto file = readInput(metadata);
  llvm::Expected<Launch> launch =
      file ? launchIn((*file)->getBuffer()) : llvm::errorCodeToError(file.getError());
  if (!launch)
    return llvm::createFileError(metadata, launch.takeError());
  return TritonKernel{std::move(*launch), parametersIn(withExtension(cubin, ".ttir"))};
}

std::vector<std::string> filesBeside(llvm::StringRef cubin) {
  if (!cubin.ends_with(".cubin"))
    return {};
  return {withExtension(cubin, ".json"), withExtension(cubin, ".ttir")};
}

void relateTritonJobs(std::vector<Job> &jobs) {
  std::vector<Job *> own;
  for (Job &job : jobs)
    if (job.isBinary && isTritonCubin(job.source.file))
      own.push_back(&job);
  nameVariants(own);
  shareArguments(own);
}

} // namespace warplint
