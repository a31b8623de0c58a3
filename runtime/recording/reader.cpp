#include "analysis/report/names.h"
#include "runtime/recording/format.h"
#include "runtime/recording/recording.h"
#include "support/encoding.h"
#include "support/json.h"
#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace warplint {
namespace {

using llvm::json::ObjectMapper;
using llvm::json::Path;
using llvm::json::Value;

bool refuse(Path path, llvm::StringLiteral why) {
  path.report(why);
  return false;
}

struct Instruction {
  std::string op;
  unsigned bytes = 4;
  Counts counts;
  uint64_t localSectors = 0;
  std::vector<std::vector<unsigned>> source;
  std::optional<uint64_t> offset;
};

bool fromJSON(const Value &value, Instruction &out, Path path) {
  ObjectMapper fields(value, path);
  Counts &counts = out.counts;
  return fields && fields.map("op", out.op) && fields.mapOptional("bytes", out.bytes) &&
         fields.mapOptional("executed", counts.requests) &&
         fields.mapOptional("lanes", counts.lanes) &&
         fields.mapOptional("sectors", counts.sectors) &&
         fields.mapOptional("ideal_sectors", counts.idealSectors) &&
         fields.mapOptional("lines", counts.lines) &&
         fields.mapOptional("local_sectors", out.localSectors) &&
         fields.mapOptional("wavefronts", counts.wavefronts) &&
         fields.mapOptional("ideal_wavefronts", counts.idealWavefronts) &&
         fields.mapOptional("source", out.source) && fields.map("offset", out.offset);
}

/// Adds an access for each space in which `instruction` cost anything. Other kinds of instruction
/// than these, such as a tensor core's reads of shared memory, have no access in the source.
void addAccesses(const Instruction &instruction, const std::vector<RecordedLine> &source,
                 std::vector<RecordedAccess> &accesses) {
  bool isCopy = instruction.op == "copy";
  std::optional<Op> op = isCopy ? Op::Load : fromName<Op>(instruction.op);
  const Counts &all = instruction.counts;
  auto add = [&](Space space, Counts counts) {
    if (!op || (counts.sectors == 0 && counts.wavefronts == 0))
      return;
    counts.requests = all.requests;
    counts.lanes = all.lanes;
    accesses.push_back({space, isCopy && space == Space::Shared ? Op::Store : *op,
                        instruction.bytes, isCopy, counts, source, instruction.offset});
  };
  add(Space::Global,
      {.sectors = all.sectors, .idealSectors = all.idealSectors, .lines = all.lines});
  add(Space::Shared, {.wavefronts = all.wavefronts, .idealWavefronts = all.idealWavefronts});
  add(Space::Local, {.sectors = instruction.localSectors});
}

bool readExtents(const std::vector<uint64_t> &sizes, uint64_t largest, Extents &out, Path path) {
  if (sizes.size() != 3 || llvm::any_of(sizes, [&](uint64_t n) { return n == 0 || n > largest; }))
    return refuse(path, "expected three sizes that a GPU can launch");
  llvm::copy(sizes, out.begin());
  return true;
}

bool readArgument(llvm::StringRef hex, Argument &out, Path path) {
  std::string bytes;
  if (hex.size() % 2 != 0 || !llvm::tryGetFromHex(hex, bytes))
    return refuse(path, "expected bytes in hexadecimal");
  for (auto [at, byte] : llvm::enumerate(bytes)) {
    if (at % 8 == 0)
      out.push_back({.offset = static_cast<uint32_t>(at)});
    out.back().value |= uint64_t{static_cast<unsigned char>(byte)} << 8 * out.back().bytes++;
  }
  return true;
}

bool readCall(const Value &value, Launch &out, Path path) {
  ObjectMapper fields(value, path);
  std::vector<uint64_t> grid;
  std::vector<uint64_t> block;
  std::vector<std::string> arguments;
  std::optional<uint64_t> sharedBytes;
  out.origin = LaunchOrigin::Recording;
  if (fields && fields.map("shared_bytes", sharedBytes) && sharedBytes)
    out.background.recordedSharedBytes = std::min<uint64_t>(*sharedBytes, UINT32_MAX);
  return fields && fields.map("grid", grid) && fields.map("block", block) &&
         fields.map("arguments", arguments) &&
         readExtents(grid, INT32_MAX, out.grid, path.field("grid")) &&
         readExtents(block, 1024, out.block, path.field("block")) &&
         llvm::all_of(arguments, [&](const std::string &hex) {
           return readArgument(hex, out.arguments.emplace_back(), path.field("arguments"));
         });
}

bool readCalls(const llvm::json::Array *calls, std::vector<Launch> &out, Path path) {
  if (calls == nullptr || calls->empty())
    return refuse(path, "expected a list of launches");
  return llvm::all_of(*calls,
                      [&](const Value &call) { return readCall(call, out.emplace_back(), path); });
}

llvm::Expected<Value> parseLine(llvm::StringRef line) {
  if (isTooDeepForJson(line))
    return llvm::createStringError("its brackets nest too deeply");
  llvm::Expected<Value> value = llvm::json::parse(line);
  if (value)
    return value;
  llvm::consumeError(value.takeError());
  return llvm::createStringError("it is not JSON in UTF-8");
}

class Reader {
public:
  llvm::Error readHeader(llvm::StringRef line) {
    std::optional<Value> value = llvm::expectedToOptional(parseLine(line));
    const llvm::json::Object *header = value ? value->getAsObject() : nullptr;
    if (header == nullptr || header->getString("format") != recordingFormat)
      return llvm::createStringError("this is not a warplint recording");
    int64_t version = header->getInteger("format_version").value_or(0);
    if (version > recordingVersion)
      return llvm::createStringError(llvm::formatv(
          "the recording is in format {0}, from a newer warplint; this one reads format {1}",
          version, recordingVersion));
    if (version < 1)
      return llvm::createStringError("the recording has no valid format_version");
    recording.program = header->getString("program").value_or("");
    return llvm::Error::success();
  }

  bool read(const Value &value, Path path) {
    ObjectMapper fields(value, path);
    std::string type;
    if (hasEnded)
      return refuse(path, "text after the end marker");
    if (!fields || !fields.map("type", type))
      return false;
    if (type == "launch")
      return readLaunch(fields, path) &&
             readCall(value, recording.launches.back().calls.emplace_back(), path);
    if (type == "launches")
      return readLaunch(fields, path) &&
             readCalls(value.getAsObject()->getArray("launches"), recording.launches.back().calls,
                       path.field("launches"));
    if (type == "file") {
      uint64_t id = 0;
      RecordedFile &file = recording.files.emplace_back();
      return fields.map("id", id) && fields.map("path", file.path) &&
             fields.mapOptional("size", file.size) && fields.mapOptional("hash", file.hash) &&
             (id + 1 == recording.files.size() || refuse(path, "file numbered out of turn"));
    }
    if (type == "code")
      return readCode(fields, path);
    if (type == "skipped") {
      SkippedLaunches &skipped = recording.skipped.emplace_back();
      return fields.map("kernel", skipped.symbol) && fields.map("reason", skipped.reason) &&
             fields.map("launches", skipped.launches);
    }
    if (type == "notice")
      return fields.map("message", recording.notices.emplace_back());
    if (type == "end")
      return readEnd(fields);
    if (unknownTypes.insert(type).second)
      recording.notices.push_back("lines of the unknown type '" + type + "' were passed over");
    return true;
  }

  Recording recording;
  bool hasEnded = false;

private:
  bool readEnd(ObjectMapper &fields) {
    hasEnded = true;
    int signal = 0;
    int status = 0;
    if (!fields.mapOptional("signal", signal) || !fields.mapOptional("exit_status", status))
      return false;
    if (signal != 0)
      recording.notices.push_back(llvm::formatv(
          "the program was ended by signal {0}; these are its launches until then", signal));
    else if (status != 0)
      recording.notices.push_back(llvm::formatv("the program exited with status {0}", status));
    return true;
  }

  bool readCode(ObjectMapper &fields, Path path) {
    // No input makes zlib's output larger by more than this.
    constexpr uint64_t mostExpansion = 1032;
    uint64_t id = 0;
    uint64_t size = 0;
    std::string hex;
    std::string packed;
    if (!fields.map("id", id) || !fields.map("size", size) || !fields.map("cubin", hex))
      return false;
    if (id != recording.cubins.size())
      return refuse(path, "code numbered out of turn");
    llvm::SmallVector<uint8_t, 0> bytes;
    if (!llvm::tryGetFromHex(hex, packed) || size == 0 || size > mostExpansion * packed.size() ||
        llvm::errorToBool(llvm::compression::zlib::decompress(llvm::arrayRefFromStringRef(packed),
                                                              bytes, size)) ||
        bytes.size() != size)
      return refuse(path.field("cubin"), "expected a compressed cubin of the given size");
    recording.cubins.emplace_back(llvm::toStringRef(bytes));
    return true;
  }

  bool readLaunch(ObjectMapper &fields, Path path) {
    RecordedLaunch &out = recording.launches.emplace_back();
    std::string compiler;
    std::optional<std::vector<Instruction>> instructions;
    std::map<std::string, uint64_t> &counters = out.counters;
    if (!(fields.mapOptional("run", out.run) && fields.map("kernel", out.symbol) &&
          fields.mapOptional("device", out.device) && fields.map("arch", out.arch) &&
          fields.mapOptional("figures", out.figures) && fields.mapOptional("compiler", compiler) &&
          fields.mapOptional("debug_build", out.isDebugBuild) &&
          fields.map("instructions", instructions) && fields.mapOptional("counters", counters) &&
          fields.mapOptional("unmeasured", out.unmeasured) && fields.map("code", out.cubin)))
      return false;
    if (out.cubin && *out.cubin >= recording.cubins.size())
      return refuse(path.field("code"), "expected the number of known code");
    out.compiler = fromName<Compiler>(compiler);
    return !instructions ||
           readAccesses(*instructions, out.accesses.emplace(), path.field("instructions"));
  }

  bool readAccesses(const std::vector<Instruction> &instructions, std::vector<RecordedAccess> &out,
                    Path path) const {
    for (const Instruction &instruction : instructions) {
      std::vector<RecordedLine> source;
      for (const std::vector<unsigned> &place : instruction.source) {
        if (place.size() != 2 || place[0] >= recording.files.size())
          return refuse(path, "expected a known file's number and a line");
        source.push_back({place[0], place[1]});
      }
      addAccesses(instruction, source, out);
    }
    return true;
  }

  llvm::StringSet<> unknownTypes;
};

} // namespace

llvm::Expected<Recording> readRecording(llvm::StringRef text) {
  if (llvm::Error error = refuseUtf16(text))
    return error;
  text.consume_front("\xef\xbb\xbf");
  if (text.trim().empty())
    return llvm::createStringError("the recording is empty");
  Reader reader;
  bool hasHeader = false;
  for (size_t number = 1; !text.empty(); ++number) {
    llvm::StringRef line;
    std::tie(line, text) = text.split('\n');
    if (line.trim().empty())
      continue;
    if (!std::exchange(hasHeader, true)) {
      if (llvm::Error error = reader.readHeader(line))
        return error;
      continue;
    }
    llvm::Expected<Value> value = parseLine(line);
    if (!value && text.trim().empty() && !reader.hasEnded) {
      llvm::consumeError(value.takeError());
      break;
    }
    Path::Root root("line");
    if (!value || !reader.read(*value, root))
      return llvm::createStringError(
          llvm::formatv("line {0} of the recording is damaged: {1}", number,
                        llvm::toString(value ? root.getError() : value.takeError())));
  }

  Recording &recording = reader.recording;
  if (recording.launches.empty())
    return llvm::createStringError("the recording does not hold one whole launch");
  if (!reader.hasEnded)
    recording.notices.emplace_back("the recording has no end marker: it was cut short, and these "
                                   "are its whole launches");
  if (size_t dropped = joinRuns(recording.launches))
    recording.notices.push_back("the counters of " + counted(dropped, "launch", "launches") +
                                " are left out, as the second run passed other arguments");
  return std::move(recording);
}

} // namespace warplint
