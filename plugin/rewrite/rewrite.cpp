#include "plugin/rewrite/rewrite.h"

#include "plugin/lower/library_kernels.h"
#include "plugin/rewrite/rewriters.h"

#include <set>

using namespace clang;

namespace warplint {
namespace {

/// In elements; 0 if it is not known.
unsigned laneStrideOf(const Access &access) {
  const std::optional<Request> &request = access.typical;
  return request && request->isActive(0) && request->isActive(1) && access.bytes != 0
             ? llvm::AbsoluteDifference(request->address[0], request->address[1]) / access.bytes
             : 0;
}

std::vector<Rewrite> rewritesOf(const Occurrence &occurrence) {
  std::vector<Rewrite> rewrites;
  bool hasSwizzle = false;
  for (const Remedy &remedy : occurrence.finding.remedies) {
    if (const auto *padding = remedy.as<remedy::PadRows>()) {
      rewrites.push_back(padRows(occurrence, remedy.subject, *padding));
    } else if (const auto *pattern = remedy.as<remedy::Swizzle>()) {
      rewrites.push_back(swizzle(occurrence, remedy.subject, *pattern));
      hasSwizzle = true;
    } else if (const auto *alignment = remedy.as<remedy::AlignStruct>()) {
      rewrites.push_back(alignStruct(occurrence, remedy.subject, alignment->bytes));
    } else if (const auto *vector = remedy.as<remedy::Vectorize>()) {
      std::set<Location> places;
      for (const Access *access : occurrence.accesses)
        if (access->array == remedy.subject && places.insert(access->location).second)
          rewrites.push_back(vectorize(occurrence, *access, vector->bytes));
    }
  }
  // A swizzle needs no more memory, and no rows in the array's type.
  const Access &first = *occurrence.accesses.front();
  if (occurrence.finding.check == Check::BankConflict && !hasSwizzle &&
      llvm::all_of(rewrites, [](auto &it) { return it.refusal || !it.unsafe.empty(); }))
    rewrites.push_back(swizzle(occurrence, first.array, {.rowLength = laneStrideOf(first)}));
  llvm::append_range(rewrites, threadRewritesOf(occurrence));
  return rewrites;
}

} // namespace

bool mayHaveRewrites(const Finding &finding) {
  return !finding.accesses.empty() &&
         (!finding.remedies.empty() || finding.check == Check::BankConflict ||
          (finding.check == Check::Uncoalesced && finding.severity != Severity::Remark));
}

std::vector<Rewrite> rewritesFor(const Finding &finding, const Report &report,
                                 llvm::ArrayRef<const FunctionDecl *> kernels, Subject &subject) {
  if (!mayHaveRewrites(finding))
    return {};
  std::vector<Occurrence> occurrences;
  for (unsigned index : finding.accesses) {
    const Access &access = report.accesses[index];
    // Kernels that only the machine code has come after the others.
    unsigned number = report.launches[access.launch].kernel;
    if (number >= kernels.size())
      continue;
    auto same = llvm::find_if(
        occurrences, [&](const Occurrence &it) { return isSameText(it.kernel, *kernels[number]); });
    if (same == occurrences.end())
      occurrences.push_back({subject, *kernels[number], finding, {&access}, report});
    else
      same->accesses.push_back(&access);
  }

  std::vector<Rewrite> all;
  for (const Occurrence &occurrence : occurrences) {
    std::vector<Rewrite> own{
        {.action = "edit the kernel", .refusal = Note{{}, "it belongs to a library"}}};
    if (!isInLibrary(occurrence.kernel))
      own = rewritesOf(occurrence);
    for (Rewrite &rewrite : own) {
      rewrite.kernel = &occurrence.kernel;
      if (llvm::none_of(all, [&](const Rewrite &it) {
            return it.kernel == rewrite.kernel && isSame(it, rewrite);
          }))
        all.push_back(std::move(rewrite));
    }
  }
  return all;
}

bool isSame(const Rewrite &first, const Rewrite &second) {
  return !first.refusal && llvm::equal(first.edits, second.edits, [](const Edit &a, const Edit &b) {
    return a.range == b.range && a.text == b.text;
  });
}

} // namespace warplint
