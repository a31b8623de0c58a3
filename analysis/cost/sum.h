#pragma once

#include <numeric>

namespace warplint {

double sumOf(const auto &numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }

} // namespace warplint
