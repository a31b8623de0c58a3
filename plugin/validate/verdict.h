#pragma once

#include "analysis/report/outcome.h"

#include <llvm/Support/Error.h>

#include <set>

namespace warplint {

/// Compares the outcomes before and after an edit, for the kernels in `after`. If the edit adds no
/// error, makes none of them worse or less certain, and lowers the cost in `space` of the kernels
/// whose symbols are `targets`, says by how much: "1,048,576 sectors become 131,072". Else
/// the error says what is wrong.
llvm::Expected<std::string> judge(const Outcome &before, const Outcome &after,
                                  const std::set<std::string> &targets, Space space);

} // namespace warplint
