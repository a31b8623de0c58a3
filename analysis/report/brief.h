#pragma once

// The short form of findings, which the command, the plugin and the editor show by default.

#include "analysis/report/report.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// The cause, the remedies with the gain, the other places, and the launch with each assumption
/// once.
std::vector<Note> briefNotes(const Finding &finding);

/// Whether the brief notes leave the note out, or keep only a part of it.
bool isAbridged(const Note &note);

/// "TEXT; this assumes A and B". Either part may be missing.
std::string withAssumptions(const std::string &text, llvm::ArrayRef<std::string> assumptions);

/// Whether it is a remark without a fix, and so gets a line at most.
bool isMinor(const Finding &finding);

/// "about 1.4 times as fast on an H200": its gain, and where that holds.
std::string gainPhrase(const Finding &finding);

/// The message, and what a cure gains if that is known.
std::string messageWithGain(const Finding &finding);

/// The index of the kernel that a finding is listed under: that of the longest launch in which it
/// has an access. None if it is about no access.
std::optional<unsigned> mainKernel(const Finding &finding, const Report &report);

/// The report's findings with brief notes, in their order. A minor one has no notes. Those that are
/// remarks by their check and promise no gain become one finding for each kernel, as its `parts`.
std::vector<Finding> briefFindings(const Report &report);

/// "[warplint-misaligned,warplint-local-array]": the checks of a finding and of its parts.
std::string checkLabel(const Finding &finding);

} // namespace warplint
