#pragma once

#include "analysis/checks/context.h"

namespace warplint::engine {

/// "neighbouring lanes are 4096 bytes apart: 'x' follows threadIdx.x and is multiplied by 'n'
/// (1024)". It blames no product that the lanes' addresses contradict.
std::string describeSpacing(const Context &context, unsigned number);

} // namespace warplint::engine
