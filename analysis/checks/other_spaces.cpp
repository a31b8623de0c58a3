#include "analysis/checks/checks.h"
#include "analysis/predict/atomics.h"
#include "support/wording.h"

namespace warplint::engine {
namespace {

void checkConstant(Context &context, unsigned number) {
  // Clang keeps a `const` array of a function in constant memory, and nvcc does not.
  if (context.written(number).array().isLocalTable || !context.reaches(number, 2))
    return;
  std::optional<Draft> draft = context.draft(Check::ConstantDivergence, number);
  if (!draft)
    return;
  const Effort &effort = context.prediction(number).effort;
  Finding &finding = draft->finding;
  finding.message = "takes " + counted(effort.actual / effort.requests, "pass", "passes") +
                    " per request, as constant memory serves one address at a time";
  context.noteLaunch(*draft, number);
  draft->advise({{remedy::ChangeSpace{}, draft->array},
                 "keep a table that lanes index differently in shared or global memory"});
  context.findings.add(std::move(*draft));
}

void checkAtomic(Context &context, unsigned number) {
  const Prediction &prediction = context.prediction(number);
  const Request &typical = *prediction.typical;
  std::map<uint64_t, unsigned> lanesAt;
  unsigned most = 0;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    if (typical.isActive(lane))
      most = std::max(most, ++lanesAt[typical.address[lane]]);
  std::optional<Draft> draft = context.draft(Check::AtomicContention, number);
  if (most < 2 || !draft || prediction.address.shape != 0 ||
      joinsLanes(context.kernel, context.typicalSite(number)))
    return;
  Finding &finding = draft->finding;
  finding.message = std::string(prediction.control.opaque != 0 ? "has up to " : "has ") +
                    counted(most, "lane") +
                    " of a request on one word, which serves them one by one";
  finding.waste =
      wasteOf(prediction.effort.requests * (std::popcount(typical.active) - lanesAt.size()));
  // The atomic's result ends a retry loop or hands out a slot. How many lanes collide is then a
  // guess, and each lane needs a result of its own.
  if (prediction.control.opaque != 0 && isResultUsed(context.kernel, context.typicalSite(number)))
    finding.notes.push_back({finding.location,
                             "if many lanes meet here, let one make the atomic for all and "
                             "pass the others their results with shuffles"});
  else
    draft->advice = {{{remedy::CombineAtomics{most}, draft->array},
                      "combine the warp's values first, with shuffles or "
                      "cooperative_groups::reduce, and let one lane make the atomic"}};
  finding.warnsIfCurePays = !draft->advice.empty();
  context.findings.add(std::move(*draft));
}

/// One finding for each array, at the first access whose index is not constant.
void checkLocalArrays(Context &context) {
  std::map<std::string, std::vector<unsigned>> arrays;
  for (unsigned number = 0; number < context.accessCount(); ++number)
    if (const Site &site = context.site(number);
        site.space == Space::Local && site.address && !context.access(number).array.empty())
      arrays[context.access(number).array].push_back(number);
  for (const auto &[name, numbers] : arrays) {
    auto indexedBy = [&](unsigned variation) {
      return llvm::find_if(numbers, [&](unsigned number) {
        return llvm::any_of(context.written(number).formula().terms, [&](const Term &term) {
          return !term.factors[0]->isBase && term.variation() != variation;
        });
      });
    };
    auto culprit = indexedBy(varies::iteration);
    if (culprit == numbers.end())
      culprit = indexedBy(~0U);
    unsigned number = culprit == numbers.end() ? numbers[0] : *culprit;
    std::optional<Draft> draft = context.draft(Check::LocalArray, number);
    if (!draft)
      continue;
    Finding &finding = draft->finding;
    draft->op.reset();
    finding.message =
        inQuotes(name) + " is kept in local memory, as " +
        (culprit == numbers.end() ? "its address is taken" : "it is indexed at run time");
    double sectors = 0;
    finding.accesses.clear();
    for (unsigned other : numbers) {
      sectors += context.prediction(other).effort.actual;
      finding.accesses.push_back(context.reportIndex(other));
    }
    finding.waste = wasteOf(sectors);
    draft->advice = {{{remedy::ChangeSpace{}, name},
                      "index it only with constants, in loops that can be unrolled, or move it to "
                      "shared memory"}};
    context.findings.add(std::move(*draft));
  }
}

} // namespace

void checkOtherSpaces(Context &context) {
  for (unsigned number = 0; number < context.accessCount(); ++number) {
    if (!context.prediction(number).typical || context.prediction(number).address.opaque != 0)
      continue;
    if (context.access(number).space == Space::Constant)
      checkConstant(context, number);
    else if (context.access(number).op == Op::Atomic)
      checkAtomic(context, number);
  }
  checkLocalArrays(context);
}

} // namespace warplint::engine
