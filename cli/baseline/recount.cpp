#include "cli/baseline/recount.h"

#include "support/inputs.h"
#include "support/paths.h"

namespace warplint {
namespace {

/// Whether the file has code that another warplint, with other macros, may not have seen.
bool dependsOnMacros(const std::string &path) {
  auto file = readInput(path);
  return !file ||
         llvm::any_of(std::array{"__CUDA_ARCH", "__CUDACC_", "_OPENMP", "__OPTIMIZE__"},
                      [&](const char *name) { return (*file)->getBuffer().contains(name); });
}

} // namespace

std::vector<const BaselineEntry *> Recount::entriesOfKernel(const BaselineKey &key) const {
  std::vector<const BaselineEntry *> entries;
  for (auto at = baseline.entries.lower_bound({key.file, key.kernel});
       at != baseline.entries.end() && at->first.file == key.file && at->first.kernel == key.kernel;
       ++at)
    llvm::append_range(entries, llvm::make_pointer_range(at->second));
  return entries;
}

const std::string &Recount::countingOf(const BaselineKey &key) const {
  std::vector<const BaselineEntry *> entries = entriesOfKernel(key);
  return entries.empty() ? baseline.counting : entries.front()->counting;
}

bool Recount::isSurelyNews(const BaselineKey &key, const BaselineAccess &site) const {
  const BaselineEntry &now = site.entry;
  // Local memory is the compiler's doing, and a baseline of 0.1.0 lacks libraries' kernels.
  if (now.code.empty() || site.isInLibrary || key.access.starts_with("local"))
    return false;
  // An array may have got another name, and an access a wider or a narrower range of text.
  std::vector<const BaselineEntry *> known = entriesOfKernel(key);
  if (auto same = baseline.entries.find(key); same != baseline.entries.end())
    std::erase_if(known, [&](const BaselineEntry *it) {
      return it->code != now.code &&
             !llvm::is_contained(llvm::make_pointer_range(same->second), it);
    });
  return llvm::none_of(known,
                       [&](const BaselineEntry *it) {
                         return llvm::StringRef(it->code).contains(now.code) ||
                                llvm::StringRef(now.code).contains(it->code);
                       }) &&
         !dependsOnMacros(absolutePath(key.file, folder));
}

} // namespace warplint
