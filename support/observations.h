#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Chrono.h>

#include <optional>
#include <set>
#include <string>

namespace warplint {

/// Facts about the disk, each a state, a space and an absolute path. The state is "absent",
/// "present", or the hash of the contents.
using Observations = std::set<std::string>;

/// Whether the disk is still as observed. A file whose contents are compared becomes an input of
/// this run.
bool stillHolds(llvm::StringRef observation);

/// 128 bits, in hexadecimal.
std::string hashOf(llvm::StringRef text);

/// Tells one build of a program from another without reading all of its many megabytes: a hash of
/// its size and both its ends. Empty if it cannot be read.
std::string sampleOf(const std::string &path);

/// Whether the file is gone, or was written or put in its place after `start`. Unlike its time of
/// modification, `cp -p` and `mv` cannot hide that.
bool hasChangedSince(const std::string &path, llvm::sys::TimePoint<> start);

/// The contents of each of `paths`, or that it is absent. Nothing if one cannot be read, or has
/// changed since `start`, when the work that read them began.
std::optional<Observations> observeFiles(const std::set<std::string> &paths,
                                         llvm::sys::TimePoint<> start);

} // namespace warplint
