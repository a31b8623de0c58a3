#pragma once

// `--arg` for machine code, which gives each parameter a size and no more.

#include "analysis/kernel/explanation.h"
#include "analysis/report/outcome.h"
#include "project/configuration/given_launch.h"

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <set>

namespace warplint {

struct BinaryParameter {
  unsigned bytes = 0;
  /// Only a file beside the code can tell these.
  std::string name;
  std::optional<ValueType> type;
};

/// Where the argument lies that the user calls `name`: "3" for the third parameter, "3+8" for its
/// bytes from the eighth on, or a parameter's own name. None if there is no such parameter.
std::optional<engine::ArgumentPlace> placeNamed(llvm::StringRef name,
                                                llvm::ArrayRef<BinaryParameter> parameters);

/// Reads the user's values for the kernels of one file, and keeps what is wrong with them.
class BinaryArguments {
public:
  /// Those of `setting`, which must outlive this, for one kernel.
  std::vector<ArgumentValue> valuesFor(const LaunchSetting &setting, const KernelInfo &kernel,
                                       llvm::ArrayRef<BinaryParameter> parameters);
  /// The bad values, and the positions and names that no kernel had. A name in the configuration is
  /// none of these, as it may be meant for the source.
  std::vector<Problem> problems() const;

private:
  std::map<std::pair<const LaunchSetting *, std::string>, bool> used;
  std::set<Problem> badValues;
};

} // namespace warplint
