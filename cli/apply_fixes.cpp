#include "cli/apply_fixes.h"

#include "cli/formats/source_cache.h"
#include "plugin/validate/apply.h"
#include "support/output.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace warplint {
namespace {

/// By file.
using Changes = std::map<std::string, std::vector<Edit>>;

/// `changes` with the edits of `fix`, unless they clash, are there already or do not fit the files.
std::optional<Changes> with(Changes changes, const Fix &fix, SourceCache &sources) {
  for (const Edit &edit : fix.edits) {
    std::vector<Edit> &inFile = changes[edit.range.file];
    if (llvm::any_of(inFile, [&](const Edit &it) { return it.range == edit.range; }))
      return std::nullopt;
    inFile.push_back(edit);
    if (llvm::errorToBool(applyEdits(sources.contents(edit.range.file), inFile).takeError()))
      return std::nullopt;
  }
  return changes;
}

/// Another file that has a prototype of `kernel`, and no kernel of its own by that name. If the
/// kernel is not defined in a header, any mention counts, as the prototype may stand in one.
std::optional<std::string> declarerOf(const KernelInfo &kernel, const Outcome &outcome,
                                      SourceCache &sources) {
  llvm::StringRef name = llvm::StringRef(kernel.name).split('<').first;
  name = name.substr(name.rfind(':') + 1);
  std::string word = "[^[:alnum:]_]" + llvm::Regex::escape(name);
  llvm::Regex prototype(llvm::is_contained(outcome.files, kernel.location.file)
                            ? word + "[^[:alnum:]_]"
                            : "__global__[^;{}]*" + word + "[[:space:]]*\\([^;{}]*;");
  for (const std::string &file : outcome.files)
    if (file != kernel.location.file && sources.contents(file).contains(name) &&
        prototype.match(sources.contents(file)) &&
        llvm::none_of(outcome.report.kernels, [&](const KernelInfo &it) {
          return it.name == kernel.name && it.location.file == file;
        }))
      return file;
  return std::nullopt;
}

} // namespace

void markSharedKernelFixesUnsafe(Outcome &outcome) {
  SourceCache sources;
  Report &report = outcome.report;
  for (Finding &finding : report.findings) {
    if (chooseFix(finding) == nullptr)
      continue;
    std::set<const KernelInfo *> kernels;
    for (unsigned index : finding.accesses)
      kernels.insert(&report.kernelOf(report.accesses[index]));
    for (const KernelInfo *kernel : kernels)
      if (std::optional<std::string> file = declarerOf(*kernel, outcome, sources))
        for (Fix &fix : finding.fixes)
          if (fix.unsafe.empty())
            fix.unsafe = "'" + *file + "' declares the kernel, and may launch it in other ways";
  }
}

llvm::Expected<std::vector<const Finding *>> applyFixes(const Report &report, bool allowUnsafe,
                                                        llvm::sys::TimePoint<> analysed) {
  SourceCache sources;
  Changes changes;
  std::set<Location> fixedKernels;
  std::vector<const Finding *> fixed;
  for (const Finding &finding : report.findings) {
    const Fix *fix = chooseFix(finding, {.unsafe = allowUnsafe});
    std::set<Location> kernels;
    for (unsigned index : finding.accesses)
      kernels.insert(report.kernelOf(report.accesses[index]).location);
    if (fix == nullptr ||
        llvm::any_of(kernels, [&](const Location &it) { return fixedKernels.contains(it); }))
      continue;
    if (std::optional<Changes> more = with(changes, *fix, sources)) {
      changes = std::move(*more);
      fixedKernels.merge(kernels);
      fixed.push_back(&finding);
    }
  }

  std::map<std::string, std::string> texts;
  for (const auto &[file, edits] : changes) {
    llvm::sys::fs::file_status status;
    if (llvm::sys::fs::status(file, status) ||
        (status.getLastModificationTime() > analysed &&
         status.getLastModificationTime() <= std::chrono::system_clock::now()))
      return llvm::createStringError("'" + file + "' changed during the analysis; run again");
    texts[file] = llvm::cantFail(applyEdits(sources.contents(file), edits));
  }
  if (llvm::Error error = replaceFiles(texts))
    return error;
  return fixed;
}

} // namespace warplint
