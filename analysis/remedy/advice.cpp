#include "analysis/remedy/advice.h"

namespace warplint::engine {

Decision decisionOf(const Remedy &remedy) {
  // The kinds whose numbers are left out take the numbers of the most wasteful access.
  auto amountOf = []<class Kind>(const Kind &change) -> uint64_t {
    if constexpr (std::is_same_v<Kind, remedy::SwapAxes>)
      return change.axis;
    else if constexpr (std::is_same_v<Kind, remedy::FlattenRecords>)
      return change.recordBytes;
    else if constexpr (std::is_same_v<Kind, remedy::PadPitch>)
      return change.rowBytes;
    else if constexpr (requires { change.bytes; })
      return change.bytes;
    else
      return 0;
  };
  return {remedy.change.index(), remedy.subject, std::visit(amountOf, remedy.change)};
}

} // namespace warplint::engine
