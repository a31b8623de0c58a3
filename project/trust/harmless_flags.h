#pragma once

#include "project/flags/flags.h"

namespace warplint {

/// The flags of the device compile that are not known to be harmless: any other may make the
/// compiler load or start other code, or write a file. nvcc's `-ccbin` is left to the caller.
std::vector<std::string> doubtfulFlags(const CompileFlags &flags);

} // namespace warplint
