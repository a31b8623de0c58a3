#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <memory>
#include <optional>

namespace warplint::equivalence {

/// A set of bytes in global memory.
class Footprint {
public:
  /// The bytes lie within one aligned group of 64.
  void add(uint64_t address, unsigned bytes);
  bool meets(uint64_t address, unsigned bytes) const;

  /// The lowest address that `other` lacks.
  std::optional<uint64_t> firstOutside(const Footprint &other) const;
  uint64_t size() const;
  bool isEmpty() const { return chunks.empty(); }
  /// It takes 256 MiB.
  bool isFull() const { return chunks.size() >= 1 << 19; }

private:
  /// A bit for each byte.
  using Chunk = std::array<uint64_t, 64>;
  static constexpr uint64_t chunkBytes = 4096;

  const Chunk *find(uint64_t number) const;

  llvm::DenseMap<uint64_t, std::unique_ptr<Chunk>> chunks;
  uint64_t lastNumber = 0;
  Chunk *last = nullptr;
};

} // namespace warplint::equivalence
