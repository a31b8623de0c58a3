#include "runtime/protocol.h"

#include <nlohmann/json.hpp>

namespace warplint::protocol {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, folder, cupti, counters, onlyCounters, kernels,
                                   repeats, limit, keepsCode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instruction, cubin, function, offset, metrics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, grid, block, sharedBytes, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, cubin, device, figures, arch, calls, functions,
                                   instructions, counters, unmeasured)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Skipped, kernel, reason, launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notice, code, message)

std::string encode(const Settings &settings) { return json(settings).dump(); }

Settings decodeSettings(const std::string &text) { return json::parse(text).get<Settings>(); }

std::string encode(const Message &message) {
  json body = std::visit([](const auto &alternative) { return json(alternative); }, message);
  return json::array({message.index(), body}).dump(-1, ' ', false, json::error_handler_t::replace);
}

Message decodeMessage(const std::string &text) {
  json pair = json::parse(text);
  if (pair.at(0) == 0)
    return pair.at(1).get<Launch>();
  if (pair.at(0) == 1)
    return pair.at(1).get<Skipped>();
  return pair.at(1).get<Notice>();
}

} // namespace warplint::protocol
