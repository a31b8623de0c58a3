#pragma once

#include "analysis/predict/prediction.h"

#include <map>

namespace warplint::engine {

/// Decides how sure the counts of a run are.
class Judge {
public:
  Judge(const Kernel &kernel, const Code &code, const Scenario &scenario, const Run &run)
      : kernel(kernel), code(code), scenario(scenario), run(run) {}

  /// Sets the certainty and the reason, and clears the totals if they are not known.
  void decide(unsigned site, Prediction &prediction) const;

private:
  std::string whatIsOpaque(Sources sources) const;
  Reason whyUnknown(unsigned site, const Prediction &prediction) const;
  const std::vector<std::string> &assumptionsFor(Sources sources) const;
  Reason conditionOf(unsigned site, const Prediction &prediction) const;
  Reason whyEstimated(unsigned site, const Prediction &prediction) const;

  const Kernel &kernel;
  const Code &code;
  const Scenario &scenario;
  const Run &run;
  mutable std::map<Sources, std::vector<std::string>> assumptionLists;
};

/// The assumptions behind a prediction: "blocks of 256 threads", "'n' = 1024".
std::vector<std::string> assumptionsOf(const Kernel &kernel, const Scenario &scenario,
                                       const Run &run, Sources sources, size_t mostValues = 4);

} // namespace warplint::engine
