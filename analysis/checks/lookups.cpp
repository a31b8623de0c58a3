// Tables that are indexed by a byte or a hash of data, as in ciphers and checksums.

#include "analysis/predict/lookups.h"
#include "analysis/checks/checks.h"
#include "support/wording.h"

#include <cmath>

namespace warplint::engine {

bool checkLookup(Context &context, unsigned number) {
  const Access &access = context.access(number);
  Effort effort;
  uint64_t tableBytes = 0;
  for (unsigned site : context.prepared.groups[number].sites)
    if (auto found = context.forecast.lookups.find(site); found != context.forecast.lookups.end()) {
      Effort seen = effortOf(context.options.gpus[0], context.kernel.sites[site], found->second);
      double times = context.forecast.run.tally.sites[site].opaqueRequests / seen.requests;
      effort += {seen.requests * times, seen.actual * times, seen.ideal * times};
      tableBytes = std::max(tableBytes, found->second.tableBytes);
    }
  bool isShared = access.space == Space::Shared, isConstant = access.space == Space::Constant;
  bool fitsEachLane = tableBytes <= mostCopiedEntries * access.bytes && access.bytes <= 4;
  double ratio = isShared     ? context.options.bankConflictRatio
                 : isConstant ? 2
                              : context.options.uncoalescedRatio;
  if (effort.ratio() < ratio || (isShared ? !fitsEachLane : tableBytes > largestSharedTable))
    return false;
  std::optional<Draft> draft = context.draft(isShared     ? Check::BankConflict
                                             : isConstant ? Check::ConstantDivergence
                                                          : Check::Uncoalesced,
                                             number);
  // As for other indices, nvcc may keep a `const` table elsewhere than the source suggests.
  const ArrayShape &array = context.written(number).array();
  if (!draft || (isConstant && array.isLocalTable))
    return false;
  Finding &finding = draft->finding;
  double each = std::round(effort.actual / effort.requests);
  finding.message =
      "takes about " +
      (isConstant ? counted(each, "pass", "passes") : counted(each, context.unit(number))) +
      " per request where " + decimal(std::round(effort.ideal / effort.requests)) + " would do";
  finding.waste = wasteOf(effort.excess());
  finding.notes.push_back({finding.location, "data chooses each lane's entry of " +
                                                 context.arrayName(number) +
                                                 "; this assumes that all entries are as likely"});
  std::string copies = "a copy for each lane, as in table[index][threadIdx.x % 32]";
  draft->advise({{remedy::ChangeSpace{}, draft->array},
                 isShared ? "keep " + copies + ", so that each lane has a bank of its own"
                          : "copy the table to shared memory when the block starts" +
                                (fitsEachLane ? ", at best with " + copies : "")});
  context.findings.add(std::move(*draft));
  return true;
}

} // namespace warplint::engine
