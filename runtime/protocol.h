// What `warplint-record` and the recorder that it injects tell each other. Both come from one
// build, so nothing here is a stored format.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace warplint::protocol {

/// The environment variable that carries the `Settings` into every process of the program.
inline constexpr const char *settingsVariable = "WARPLINT_RECORDER";

struct Settings {
  /// A private folder, for the socket and for cubins.
  std::string folder;
  /// The CUPTI library to load.
  std::string cupti;
  /// Read hardware counters instead of per-instruction counts.
  bool counters = false;
  /// The hardware counters to read, by our names or NVIDIA's; if none, all of `hardwareCounters`.
  std::vector<std::string> onlyCounters;
  /// Record only kernels whose name contains one of these, if there are any.
  std::vector<std::string> kernels;
  /// Caps on identical launches, and on the launches of one kernel, in each process. 0 is none.
  uint64_t repeats = 3;
  uint64_t limit = 100;
  /// Put the cubins of the recorded kernels into the recording.
  bool keepsCode = true;

  std::string socketPath() const { return folder + "/socket"; }
};

using Values = std::map<std::string, uint64_t>;

struct Instruction {
  /// The path of a copy of its cubin; empty if that is not needed or was not seen.
  std::string cubin;
  std::string function;
  uint32_t offset = 0;
  /// The metrics that are not 0, named without "smsp__sass_".
  Values metrics;
};

struct Call {
  std::array<uint32_t, 3> grid{};
  std::array<uint32_t, 3> block{};
  uint32_t sharedBytes = 0;
  /// Each parameter's bytes, in hexadecimal.
  std::vector<std::string> arguments;
};

struct Launch {
  std::string kernel;
  /// As `Instruction::cubin`. It tells how the kernel was built.
  std::string cubin;
  std::string device;
  /// Its sizes and clocks, by the names of docs/verify.md.
  Values figures;
  std::string arch;
  /// One, or one for each node of a graph that runs this kernel. CUPTI gives only their sum.
  std::vector<Call> calls;
  /// Those that ran patched. Empty unless `instructions` was measured, which may well be empty.
  std::set<std::string> functions;
  std::vector<Instruction> instructions;
  Values counters;
  /// Why this launch has neither, if no `Notice` says so for all launches.
  std::string unmeasured;
};

/// More launches that were not recorded.
struct Skipped {
  std::string kernel;
  std::string reason;
  uint64_t launches = 0;
};

struct Notice {
  /// A short fixed name: "forbidden", "lost-records".
  std::string code;
  std::string message;
};

using Message = std::variant<Launch, Skipped, Notice>;

/// Each is one line of text, without the newline. Decoding throws on any other text.
std::string encode(const Settings &settings);
Settings decodeSettings(const std::string &text);
std::string encode(const Message &message);
Message decodeMessage(const std::string &text);

} // namespace warplint::protocol
