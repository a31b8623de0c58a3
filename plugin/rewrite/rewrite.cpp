#include "plugin/rewrite/rewrite.h"

#include "plugin/lower/library_kernels.h"
#include "plugin/rewrite/rewriters.h"

using namespace clang;

namespace warplint {
namespace {

std::vector<Rewrite> rewritesOf(const Occurrence &occurrence) {
  std::vector<Rewrite> rewrites = layOutAnew(occurrence);
  // A layout that suits this kernel may slow the others that share its helper.
  if (auto shared =
          llvm::find_if(rewrites, [](auto &it) { return !it.refusal && it.affectsAllKernels; });
      shared != rewrites.end())
    if (std::optional<Rewrite> own = inOwnHelpers(occurrence, *shared))
      rewrites.push_back(std::move(*own));
  for (size_t number = 0, count = rewrites.size(); number < count; ++number)
    if (std::optional<Rewrite> bounded = withOldRegisters(occurrence, rewrites[number]))
      rewrites.push_back(std::move(*bounded));
  for (const Remedy &remedy : occurrence.finding.remedies) {
    const auto *alignment = remedy.as<remedy::AlignStruct>();
    // Vectors may pay where another remedy is advised, but then their refusal is no news.
    if (occurrence.finding.check == Check::SplitAccess)
      if (Rewrite vectors = vectorize(occurrence);
          !vectors.refusal || remedy.as<remedy::Vectorize>())
        rewrites.push_back(std::move(vectors));
    if (alignment)
      rewrites.push_back(alignStruct(occurrence, remedy.subject, alignment->bytes));
    if (remedy.as<remedy::ChangeSpace>())
      if (std::optional<Rewrite> moved = moveTableToGlobal(occurrence, remedy.subject))
        rewrites.push_back(std::move(*moved));
  }
  llvm::append_range(rewrites, threadRewritesOf(occurrence));
  // Where unknown files may launch the kernel, only an edit that suits any launch can be safe.
  if (!occurrence.subject.hasDatabase && occurrence.subject.isLinkable(occurrence.kernel) &&
      llvm::any_of(rewrites, std::mem_fn(&Rewrite::restsOnLaunches))) {
    Occurrence forAnyLaunch = occurrence;
    forAnyLaunch.ignoresLaunches = true;
    llvm::copy_if(threadRewritesOf(forAnyLaunch), std::back_inserter(rewrites),
                  [](const Rewrite &it) { return !it.refusal && !it.restsOnLaunches; });
  }
  return rewrites;
}

} // namespace

bool mayHaveRewrites(const Finding &finding) {
  return !finding.accesses.empty() &&
         (!finding.remedies.empty() || finding.check == Check::Uncoalesced);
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
