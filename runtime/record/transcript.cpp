#include "runtime/record/transcript.h"

#include "runtime/recording/format.h"

#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>

namespace warplint::record {
namespace {

using Json = nlohmann::ordered_json;

std::string lineOf(const Json &json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::system_error cannotWrite(const std::string &path, int error) {
  return {error, std::generic_category(), "cannot write '" + path + "'"};
}

std::string contentsOf(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// The hash of a file that was edited after the build would vouch for code that did not run.
bool isAsCompiled(const SourceLine &source) {
  struct stat status{};
  auto agrees = [](uint64_t told, uint64_t found) { return told == 0 || told == found; };
  return stat(source.file.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         agrees(source.fileSize, status.st_size) && agrees(source.fileTime, status.st_mtime);
}

std::string compressedHex(const std::string &bytes) {
  uLongf size = compressBound(bytes.size());
  std::vector<Bytef> packed(size);
  if (compress2(packed.data(), &size, reinterpret_cast<const Bytef *>(bytes.data()), bytes.size(),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  packed.resize(size);
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (Bytef byte : packed)
    hex += {digits[byte / 16], digits[byte % 16]};
  return hex;
}

/// An instruction in the recording's terms. One through a generic pointer may have the figures of
/// several spaces.
Json describe(const protocol::Instruction &instruction) {
  auto valueOf = [&](const std::string &metric) {
    auto found = instruction.metrics.find(metric);
    return found == instruction.metrics.end() ? 0 : found->second;
  };
  auto isAny = [&](std::initializer_list<const char *> kinds) {
    return std::ranges::any_of(
        kinds, [&](const char *kind) { return valueOf(std::string("inst_executed_op_") + kind); });
  };
  Json json;
  json["offset"] = instruction.offset;
  json["op"] = isAny({"ldgsts"})                                              ? "copy"
               : isAny({"global_ld", "local_ld", "shared_ld", "ldsm"})        ? "load"
               : isAny({"global_st", "local_st", "shared_st", "shared_stsm"}) ? "store"
               : isAny({"global_atom", "global_red", "shared_atom"})          ? "atomic"
                                                                              : "other";
  json["bytes"] = isAny({"memory_8b"})     ? 1
                  : isAny({"memory_16b"})  ? 2
                  : isAny({"memory_64b"})  ? 8
                  : isAny({"memory_128b"}) ? 16
                                           : 4;
  for (auto [name, metric] : {std::pair{"executed", "inst_executed"},
                              {"lanes", "thread_inst_executed_pred_on"},
                              {"sectors", "sectors_mem_global"},
                              {"ideal_sectors", "sectors_mem_global_ideal"},
                              {"lines", "l1tex_tags_mem_global"},
                              {"local_sectors", "sectors_mem_local"},
                              {"wavefronts", "l1tex_pipe_lsu_wavefronts_mem_shared"},
                              {"ideal_wavefronts", "l1tex_pipe_lsu_wavefronts_mem_shared_ideal"}})
    if (uint64_t value = valueOf(metric))
      json[name] = value;
  return json;
}

Json describe(const protocol::Call &call) {
  return {{"grid", call.grid},
          {"block", call.block},
          {"shared_bytes", call.sharedBytes},
          {"arguments", call.arguments}};
}

} // namespace

Transcript::Transcript(std::string path, const std::string &program, bool keepsCode)
    : path_(std::move(path)), keepsCode_(keepsCode) {
  namespace fs = std::filesystem;
  fs::path checked = fs::exists(path_) ? fs::path(path_) : fs::absolute(path_).parent_path();
  if (fs::is_directory(path_))
    throw cannotWrite(path_, EISDIR);
  if (access(checked.c_str(), W_OK) != 0)
    throw cannotWrite(path_, errno);
  unwritten_ = lineOf({{"format", recordingFormat},
                       {"format_version", recordingVersion},
                       {"program", fs::path(program).filename().string()}});
}

void Transcript::add(const protocol::Message &message, unsigned run) {
  if (const auto *launch = std::get_if<protocol::Launch>(&message))
    addLaunch(*launch, run);
  else if (const auto *notice = std::get_if<protocol::Notice>(&message))
    addNotice(*notice);
  else if (const auto &skipped = std::get<protocol::Skipped>(message); run == 1)
    skipped_[{skipped.kernel, skipped.reason}] += skipped.launches;
  flush();
}

void Transcript::addLaunch(const protocol::Launch &launch, unsigned run) {
  // A type of its own, as a reader that knows no sums would take one for a launch's counts.
  bool isSum = launch.calls.size() > 1;
  Json json{{"type", isSum ? "launches" : "launch"},
            {"run", run},
            {"kernel", launch.kernel},
            {"device", launch.device},
            {"arch", launch.arch}};
  if (!launch.figures.empty())
    json["figures"] = launch.figures;
  for (const protocol::Call &call : launch.calls)
    (isSum ? json["launches"].emplace_back() : json).update(describe(call));
  if (std::string compiler = tableOf(launch.cubin).compiler(); !compiler.empty())
    json["compiler"] = compiler;
  if (tableOf(launch.cubin).isDebugBuild())
    json["debug_build"] = true;
  if (std::optional<unsigned> code = keepsCode_ ? codeOf(launch.cubin) : std::nullopt)
    json["code"] = *code;
  Json instructions = Json::array();
  for (const protocol::Instruction &instruction : launch.instructions) {
    Json &described = instructions.emplace_back(describe(instruction));
    const LineTable &table = tableOf(instruction.cubin);
    for (const SourceLine &source : table.sourceOf(instruction.function, instruction.offset))
      described["source"].push_back({numberOf(source), source.line});
  }
  if (!launch.functions.empty())
    json["instructions"] = std::move(instructions);
  if (!launch.counters.empty())
    json["counters"] = launch.counters;
  if (!launch.unmeasured.empty())
    json["unmeasured"] = launch.unmeasured;
  unwritten_ += lineOf(json);
  launches_ += launch.calls.size();
  hasCounters_ = hasCounters_ || !launch.counters.empty();
  measured_ += launch.functions.empty() && launch.counters.empty() ? 0 : launch.calls.size();
}

void Transcript::addNotice(const protocol::Notice &notice) {
  for (const protocol::Notice &known : notices_)
    if (known.message == notice.message)
      return;
  notices_.push_back(notice);
  unwritten_ += lineOf({{"type", "notice"}, {"code", notice.code}, {"message", notice.message}});
}

const LineTable &Transcript::tableOf(const std::string &cubin) {
  auto table = tables_.find(cubin);
  if (table == tables_.end())
    table = tables_.emplace(cubin, contentsOf(cubin)).first;
  return table->second;
}

std::optional<unsigned> Transcript::codeOf(const std::string &cubin) {
  auto [known, isNewFile] = codeByFile_.try_emplace(cubin);
  std::string bytes = isNewFile ? contentsOf(cubin) : "";
  if (bytes.empty())
    return known->second;
  auto [entry, isNew] = codeByContents_.try_emplace({bytes.size(), std::hash<std::string>()(bytes)},
                                                    codeByContents_.size());
  if (isNew)
    unwritten_ += lineOf({{"type", "code"},
                          {"id", entry->second},
                          {"size", bytes.size()},
                          {"cubin", compressedHex(bytes)}});
  return known->second = entry->second;
}

unsigned Transcript::numberOf(const SourceLine &source) {
  auto [entry, isNew] = files_.try_emplace(source.file, files_.size());
  if (isNew) {
    Json json{{"type", "file"},
              {"id", entry->second},
              {"path", std::filesystem::path(source.file).lexically_normal().string()}};
    if (source.fileSize != 0)
      json["size"] = source.fileSize;
    if (isAsCompiled(source))
      json["hash"] = hashOfSource(contentsOf(source.file));
    unwritten_ += lineOf(json);
  }
  return entry->second;
}

void Transcript::flush() {
  if (launches_ == 0)
    return;
  if (writeError_ == 0) {
    if (!file_.is_open())
      file_.open(path_, std::ios::binary);
    if (!(file_ << unwritten_ << std::flush))
      writeError_ = errno != 0 ? errno : EIO;
  }
  unwritten_.clear();
}

void Transcript::finish(int waitStatus) {
  for (const auto &[key, launches] : skipped_)
    unwritten_ += lineOf({{"type", "skipped"},
                          {"kernel", key.first},
                          {"reason", key.second},
                          {"launches", launches}});
  unwritten_ += lineOf(WIFSIGNALED(waitStatus)
                           ? Json{{"type", "end"}, {"signal", WTERMSIG(waitStatus)}}
                           : Json{{"type", "end"}, {"exit_status", WEXITSTATUS(waitStatus)}});
  flush();
  if (writeError_ != 0)
    throw cannotWrite(path_, writeError_);
}

bool Transcript::couldAddCounters() const {
  auto isLoss = [](const protocol::Notice &notice) { return notice.code == "lost-records"; };
  return launches_ != 0 && !hasCounters_ &&
         (measured_ != 0 || std::ranges::any_of(notices_, isLoss));
}

std::map<std::string, uint64_t> Transcript::skipped() const {
  std::map<std::string, uint64_t> reasons;
  for (const auto &[key, launches] : skipped_)
    reasons[key.second] += launches;
  return reasons;
}

} // namespace warplint::record
