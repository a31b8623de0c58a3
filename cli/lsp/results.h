#pragma once

#include "analysis/report/outcome.h"
#include "cli/lsp/text.h"

#include <map>
#include <memory>

namespace warplint::lsp {

/// The open documents at one time, by real path.
using Texts = std::map<std::string, std::shared_ptr<const Text>>;

/// What the editor shows for one translation unit. Paths are real paths.
///
/// Half-typed code can hide whole kernels from the parser, or their launches. So while there are
/// more errors than when a finding was made, it stays, unless its line is edited or is analysed
/// as well as before.
class Results {
public:
  /// Takes in the outcome for `newTexts`.
  void update(Outcome fresh, Texts newTexts);
  /// Says that `newTexts` gave no outcome. The findings stay, and `why` is shown at the top of
  /// `file`.
  void fail(const std::string &file, const std::string &why, Texts newTexts);

  /// The findings that were kept have no accesses and no fixes.
  const Report &report() const { return outcome.report; }
  const std::vector<Problem> &compileErrors() const { return outcome.problems; }
  const std::vector<std::string> &notices() const { return outcome.notices; }

private:
  /// How the run went that made a finding.
  struct Origin {
    size_t errors = 0;
    bool launchWasAssumed = false;
  };

  void replace(Outcome fresh, size_t errors, Texts newTexts);

  Outcome outcome;
  std::vector<Origin> origins;
  Texts texts;
};

} // namespace warplint::lsp
