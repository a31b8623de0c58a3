#include "analysis/checks/checks.h"
#include "support/wording.h"

namespace warplint::engine {
namespace {

void checkAccess(Context &context, unsigned number) {
  const Prediction &prediction = context.prediction(number);
  const Access &access = context.access(number);
  bool isOpaque = prediction.address.opaque != 0 ||
                  (prediction.address.shape & (source::data | source::unmodelled)) != 0;
  if ((!isOpaque && context.site(number).address) || access.space == Space::Local)
    return;
  bool isGather = isOpaque && (prediction.address.sources & source::data) != 0;
  if (isGather && checkLookup(context, number))
    return;
  std::optional<Draft> draft =
      context.draft(isGather ? Check::DataDependent : Check::NotAnalysed, number);
  if (!draft)
    return;
  Finding &finding = draft->finding;
  if (isGather) {
    const Gpu &gpu = context.options.gpus[0];
    finding.message =
        "has addresses that depend on data: it takes " +
        std::to_string(headline(gpu, access.space, access.best).actual) + " to " +
        counted(headline(gpu, access.space, access.worst).actual, context.unit(number)) +
        " per request";
    finding.notes.push_back({finding.location, "'warplint verify' measures it on a GPU"});
  } else {
    finding.message = "was not analysed: " + access.reason;
  }
  context.findings.add(std::move(*draft));
}

void addGap(Context &context, std::optional<Location> location, const std::string &message) {
  if (location)
    context.findings.add(
        {Finding{.check = Check::NotAnalysed, .location = *location, .message = message}});
}

} // namespace

void checkUnknowns(Context &context) {
  for (unsigned number = 0; number < context.accessCount(); ++number)
    checkAccess(context, number);
  for (const HiddenCall &call : context.kernel.hiddenCalls)
    addGap(context, call.place,
           (call.reason.why == Why::UnknownCode
                ? "this may hide accesses, so no count is exact: "
                : "the accesses behind this call were not analysed: ") +
               wordingOf(call.reason));
  addGap(context, context.forecast.endlessLoop,
         "this loop does not end within the step budget, so the kernel's totals are unknown");
}

} // namespace warplint::engine
