#pragma once

#include "analysis/report/report.h"
#include "cli/formats/source_cache.h"

namespace warplint {

/// The lines of a fix as a unified diff, with one line that names each file. None is empty. There
/// are none for a file that cannot be read, as where a report is merged without its sources.
std::vector<std::string> patchLines(const Fix &fix, SourceCache &sources);

} // namespace warplint
