#pragma once

// Needs no LLVM, as warplint-record uses it too.

#include "runtime/recording/format.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

namespace warplint {

/// Whether `command` names the file `path`, as a word or after a "=", or has it as its input.
inline bool isNamedIn(const std::string &path, const std::vector<std::string> &command) {
  std::error_code missing;
  auto isIt = [&](const std::string &other) {
    return std::filesystem::equivalent(path, other, missing);
  };
  return std::filesystem::is_regular_file(path, missing) &&
         (isIt("/dev/stdin") || std::ranges::any_of(command, [&](const std::string &word) {
            return isIt(word) || isIt(word.substr(word.find('=') + 1));
          }));
}

/// Why the recording of `command` must not replace `path`; empty if it may. A program can read any
/// file, so only a recording is replaced, or a `.jsonl` file so damaged that it holds no data.
inline std::string objectionToRecordingIn(const std::string &path,
                                          const std::vector<std::string> &command) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (isNamedIn(path, command))
    return "will not write '" + path + "': it is an input of this run";
  if (!fs::is_regular_file(path, missing) || fs::is_empty(path, missing))
    return "";
  std::string start(256, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  bool isJson = start.starts_with('{') || start.starts_with('[');
  return (isJson ? start.find(recordingFormat) != std::string::npos
                 : fs::canonical(path, missing).extension() == ".jsonl")
             ? ""
             : "will not write '" + path + "': it exists, and is not a recording";
}

} // namespace warplint
