#include "analysis/equivalence/footprint.h"

#include "analysis/equivalence/value.h"

#include <bit>

namespace warplint::equivalence {

void Footprint::add(uint64_t address, unsigned bytes) {
  if (!last || lastNumber != address / chunkBytes) {
    lastNumber = address / chunkBytes;
    std::unique_ptr<Chunk> &chunk = chunks[lastNumber];
    if (!chunk)
      chunk = std::make_unique<Chunk>();
    last = chunk.get();
  }
  (*last)[address % chunkBytes / 64] |= maskOf(bytes) << address % 64;
}

const Footprint::Chunk *Footprint::find(uint64_t number) const {
  auto found = chunks.find(number);
  return found != chunks.end() ? found->second.get() : nullptr;
}

bool Footprint::meets(uint64_t address, unsigned bytes) const {
  const Chunk *chunk = find(address / chunkBytes);
  return chunk && ((*chunk)[address % chunkBytes / 64] & maskOf(bytes) << address % 64) != 0;
}

std::optional<uint64_t> Footprint::firstOutside(const Footprint &other) const {
  std::optional<uint64_t> first;
  for (const auto &[number, chunk] : chunks) {
    const Chunk *theirs = other.find(number);
    for (size_t word = 0; word < chunk->size(); ++word)
      if (uint64_t more = (*chunk)[word] & ~(theirs ? (*theirs)[word] : 0); more != 0)
        first = std::min(first.value_or(UINT64_MAX),
                         number * chunkBytes + word * 64 + std::countr_zero(more));
  }
  return first;
}

uint64_t Footprint::size() const {
  uint64_t bytes = 0;
  for (const auto &entry : chunks)
    for (uint64_t word : *entry.second)
      bytes += std::popcount(word);
  return bytes;
}

} // namespace warplint::equivalence
