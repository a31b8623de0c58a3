#include "analysis/equivalence/run.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::equivalence {

bool Start::isValid(const Code &code) const {
  auto fits = [](Dim extents, Dim limits) {
    return llvm::all_of_zip(extents, limits,
                            [](uint32_t extent, uint32_t limit) { return extent - 1 < limit; });
  };
  return fits(grid, {INT32_MAX, 65535, 65535}) && fits(block, {1024, 1024, 64}) &&
         volumeOf(block) <= (code.mostThreads != 0 ? std::min(code.mostThreads, 1024U) : 1024);
}

std::optional<uint32_t> Start::special(const Instruction &at, Dim thread) const {
  using Kind = engine::SpecialRegister::Kind;
  switch (static_cast<Kind>(at.variant)) {
  case Kind::ThreadIndex:
    return thread[at.number];
  case Kind::Lane:
    return numberIn(block, thread) % 32;
  case Kind::BlockDim:
    return block[at.number];
  case Kind::GridDim:
    return grid[at.number];
  default:
    return std::nullopt;
  }
}

Event Run::eventOf(Record record) const {
  auto next =
      llvm::partition_point(blocks, [&](const auto &block) { return block.first <= record.time; });
  return {code->places[code->sites[record.site].place].location,
          indexIn(start->grid, std::prev(next)->second), indexIn(start->block, record.thread)};
}

/// The host may replace a variable's initial value, so only the bits are taken from that.
Value Run::initialAt(uint64_t address, const Site &site, Inputs &inputs) const {
  const Variable *variable =
      bufferAt(address) < buffers.size() ? buffers[bufferAt(address)].variable : nullptr;
  if (!variable || static_cast<uint64_t>(offsetAt(address)) + site.bytes > variable->initial.size())
    return inputs.load(address, site);
  uint64_t bits = 0;
  std::memcpy(&bits, variable->initial.data() + offsetAt(address), site.bytes);
  if (variable->isConstant || inputs.isPrecise)
    return Value::constant(bits);
  Value input = inputs.load(address, site);
  return {bits, input.hash ^ bits, input.fingerprint ^ bits};
}

Value Run::valueAt(uint64_t address, const Site &site, Inputs &inputs) const {
  const Page *page = pages.lookup(address / Page::bytes);
  uint64_t written = page ? page->written >> address % Page::bytes & maskOf(site.bytes) : 0;
  if (written == 0)
    return initialAt(address, site, inputs);
  Value value = readPlanes(page->planes + address % Page::bytes, Page::bytes, site.bytes);
  if (written == maskOf(site.bytes))
    return value;
  Value initial = initialAt(address, site, inputs);
  uint64_t kept = 0;
  for (unsigned byte = 0; byte < site.bytes; ++byte)
    kept |= (written >> byte & 1) * 0xff << byte * 8;
  for (uint64_t Value::*word : {&Value::bits, &Value::hash, &Value::fingerprint})
    value.*word = (value.*word & kept) | (initial.*word & ~kept);
  return value;
}

} // namespace warplint::equivalence
