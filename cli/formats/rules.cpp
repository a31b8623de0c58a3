#include "cli/formats/rules.h"

namespace warplint {

Rules checkRules(const Report &report) {
  Rules rules;
  for (const CheckInfo &info : checks)
    rules.all.push_back({info.name, info.summary,
                         std::string("Run `warplint explain ") + info.name + "` for more.",
                         info.severity});
  for (const Finding &finding : report.findings)
    rules.ofFinding.push_back(static_cast<size_t>(finding.check));
  return rules;
}

} // namespace warplint
