#pragma once

// The rewrites that deal a kernel's work, or its traffic, out to the lanes in another way. Each
// gives nothing if the finding's accesses lack its pattern. `axis` is 1 for y and 2 for z.

#include "plugin/rewrite/rewriters.h"

namespace warplint {

/// `lanes` is a power of two from 2 to 32. `flattens` asks for a nest of loops to be shared as one.
std::optional<Rewrite> shareRows(const Occurrence &occurrence, unsigned lanes, bool flattens);

/// In the kernel and its launches. The block turns with the axes, and if `widens` is then made
/// wide.
std::optional<Rewrite> swapAxes(const Occurrence &occurrence, unsigned axis, bool widens);
/// These two leave the launches alone. One renames the threads of a block, and the other those of
/// all blocks with one `blockIdx.x`.
std::optional<Rewrite> turnBlock(const Occurrence &occurrence, unsigned axis);
std::optional<Rewrite> turnGrid(const Occurrence &occurrence, unsigned axis);
/// The lanes take the index that the blocks had. It leaves the launches alone too.
std::optional<Rewrite> exchangeWithBlock(const Occurrence &occurrence);
/// It takes the threads from another axis, or if it `grows` from other blocks.
std::optional<Rewrite> widenBlock(const Occurrence &occurrence, bool grows);
/// For a block with shared memory that is narrow, or that works on one column.
std::optional<Rewrite> mergeBlocks(const Occurrence &occurrence);
/// The index that is a quotient of the thread's becomes its remainder.
std::optional<Rewrite> exchangeQuotient(const Occurrence &occurrence);
/// A warp takes a few values of a flat index from each of several rows.
std::optional<Rewrite> dealOutPatches(const Occurrence &occurrence);
/// The threads stride over the inner of two loops, and not over the outer.
std::optional<Rewrite> exchangeLoops(const Occurrence &occurrence);
/// A thread takes every `blockDim.x`th element of its block's, and not a chunk of them.
std::optional<Rewrite> strideOverChunks(const Occurrence &occurrence);
/// The same for a loop that runs from the start of the thread's chunk to its end.
std::optional<Rewrite> strideOverRanges(const Occurrence &occurrence);

std::optional<Rewrite> tileTranspose(const Occurrence &occurrence);
/// A warp's rows pass through shared memory, some columns at a time. Each keeps its order.
std::optional<Rewrite> tileRows(const Occurrence &occurrence);

/// For `out[i] = in[i]`.
std::optional<Rewrite> copyFlatWords(const Occurrence &occurrence);
/// `takesAll` also stages the arrays that are not the finding's.
std::optional<Rewrite> stageRecords(const Occurrence &occurrence, bool takesAll);

/// `byRuns` combines each run of lanes with one address, and else only a whole warp.
std::optional<Rewrite> combineAtomics(const Occurrence &occurrence, bool byRuns);

} // namespace warplint
