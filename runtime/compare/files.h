#pragma once

#include "runtime/compare/verification.h"

#include <set>

namespace warplint {

/// The number of components with which two paths both end.
size_t commonEnding(llvm::StringRef a, llvm::StringRef b);

/// The file in which the recording places the kernel's own body, if it has lines.
const RecordedFile *kernelFile(const Recording &recording, const RecordedLaunch &launch);

/// For each of the recording's files, the one of the kernel's sources that it is; empty for others,
/// such as the toolkit's headers. The program may have been built in another folder, on another
/// machine, so the longest common ending decides.
std::vector<std::string> matchFiles(const Recording &recording, const RecordedLaunch &launch,
                                    const KernelInfo &kernel,
                                    llvm::ArrayRef<const Access *> accesses);

/// How the source at `path` differs from the file that was recorded; empty if nothing shows that.
std::string changeOf(const RecordedFile &recorded, const std::string &path);

/// By a kernel's signature, the numbers of the recording's files that have code of it.
std::map<std::string, std::set<size_t>> filesByKernel(const Recording &recording);

/// `changeOf` the one among `paths` that ends most like the recorded file, if any does.
std::string changeAmong(const RecordedFile &recorded, llvm::ArrayRef<std::string> paths);

} // namespace warplint
