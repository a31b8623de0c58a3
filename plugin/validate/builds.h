#pragma once

#include "plugin/validate/candidate.h"
#include "project/compile/machine_code.h"

#include <deque>

namespace warplint {

class EditedText;

/// Has the user's compiler make the machine code of candidates, in as few compiles as it can: one
/// for all copies, and for the others one for each set that edits different kernels. A compile that
/// fails is split up, until it is known which candidate is at fault.
class Builds {
public:
  /// Starts the first compiles. `source` is what the unit was parsed from, and `inputs` what it
  /// read.
  Builds(llvm::ArrayRef<Candidate *> candidates, const Source &source, const Settings &settings,
         std::vector<std::string> inputs, EditedText &text);

  /// Gives each candidate its build, or refuses it.
  void finish();

private:
  struct Batch {
    std::vector<Candidate *> candidates;
    bool hasCopies = false;
    Source source;
    std::optional<MachineCodeJob> job;
  };

  void addInPlace(llvm::ArrayRef<Candidate *> candidates);
  void startSome();

  const Source &source;
  const Settings &settings;
  std::vector<std::string> inputs;
  EditedText &text;
  std::deque<Batch> batches;
};

/// How many processes the validation of one file runs at a time. Files are analysed side by side
/// too.
unsigned processesForFile();

} // namespace warplint
