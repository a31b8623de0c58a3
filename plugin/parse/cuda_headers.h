#pragma once

// Every CUDA source starts with the same 300 headers, which take longer to parse than most sources.
// They are precompiled once and kept in the cache. Sources share them if they differ only in macros
// that no header mentions, and in include folders that hide none of the headers.

#include "plugin/parse/parse.h"

namespace warplint {

/// `parse`, starting from those headers. They are built if `cacheDirectory` lacks them. Whether
/// they are up to date is read through `Parse::files`, so whoever watches those sees every header.
/// None if there is no cache, `parse` has other precompiled headers, or CUDA's have an error or
/// include a file of the user's.
std::optional<Parse> withCudaHeaders(const Parse &parse, const std::string &cacheDirectory);

bool hasCudaHeaders(const Parse &parse);

} // namespace warplint
