#include "analysis/equivalence/memory.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint::equivalence {
namespace {

using Fault = Hazard::Kind;

constexpr unsigned stepsForPage = 8;

bool differ(const Value &a, const Value &b) {
  return a.bits != b.bits || (a.hash != b.hash && a.fingerprint != b.fingerprint);
}

uint64_t bytesMask(uint64_t address, unsigned bytes) {
  return maskOf(bytes) << address % Page::bytes;
}

} // namespace

Memory::Memory(Run &run, Inputs &inputs, const Plan &plan, Ordering &ordering)
    : run(run), code(*run.code), inputs(inputs), plan(plan), ordering(ordering),
      objects(code.objects) {
  shared.stride = code.sharedBytes;
  for (Object &object : objects)
    if (object.isDynamic) {
      object.offset = code.sharedBytes;
      object.bytes = std::min(run.start->sharedBytes.value_or(mostSharedBytes), mostSharedBytes);
      shared.stride += object.bytes;
    }
  // `loadShared` reads eight bytes of any word.
  shared.planes.resize(3 * shared.stride + 8);
  sharedHistory.resize((shared.stride >> code.granuleBits) + 1);
  local.stride = code.frameBytes * llvm::alignTo(volumeOf(run.start->block), 32);
  local.planes.resize(3 * local.stride);
  run.steps += (shared.stride + local.stride) / 64;
  run.buffers.resize(inputs.buffers.size());
  for (auto [buffer, bytes] : run.start->bufferBytes)
    run.buffers[buffer].bytes = bytes;
}

/// As a float it is a NaN, or huge of either sign.
Value Memory::garbage(unsigned width) const {
  constexpr uint64_t patterns[] = {0xff, 0x7b, 0xfa}, everyByte = 0x0101010101010101;
  uint64_t byte = patterns[plan.garbage % 3];
  return {byte * everyByte & maskOf(width), (byte ^ 0xa5) * everyByte & maskOf(width),
          (byte ^ 0x3c) * everyByte & maskOf(width)};
}

void Memory::beginWarp(unsigned warp) {
  size_t bytes = code.frameBytes * 32, first = warp * bytes;
  Value filler = garbage(8);
  for (uint64_t byte : {filler.bits, filler.hash, filler.fingerprint}) {
    std::fill_n(local.planes.data() + first, bytes, byte);
    first += local.stride;
  }
  run.steps += bytes / 512;
}

uint64_t Memory::addressOfVariable(const Variable &variable) {
  size_t buffer = inputs.bufferFor(variable.key, variable.name);
  run.buffers.resize(inputs.buffers.size());
  run.buffers[buffer].variable = &variable;
  if (variable.bytes != 0)
    run.buffers[buffer].bytes = variable.bytes;
  return addressOf(buffer);
}

std::optional<llvm::StringRef> Memory::stringAt(uint64_t address) const {
  const Variable *variable =
      bufferAt(address) < run.buffers.size() ? run.buffers[bufferAt(address)].variable : nullptr;
  if (!variable || !variable->isConstant)
    return std::nullopt;
  return llvm::StringRef(variable->initial).substr(offsetAt(address)).split('\0').first;
}

void Memory::report(Fault kind, const Access &access, Distance distance, Record other,
                    bool otherWrites) {
  uint64_t address = access.address;
  Space space = spaceOf(address);
  bool isGlobal = space == Space::Global,
       isWild = isGlobal && bufferAt(address) >= inputs.buffers.size();
  unsigned detail =
      kind == Fault::Race ? static_cast<unsigned>(distance) : access.isWrite || isWild;
  uint64_t array = isWild ? 0 : isGlobal ? addressOf(bufferAt(address)) : windowAt(address);
  if (!reported.insert((array * 8 + static_cast<uint64_t>(kind)) * 4 + detail).second)
    return;
  const Site &site = code.sites[access.record.site];
  std::string name = isWild     ? ""
                     : isGlobal ? inputs.buffers[bufferAt(address)].name
                                : objects[array].name;
  int64_t offset = signedOf(address, isGlobal ? bufferBits : windowBits);
  std::string what = isWild         ? "memory that is in no array"
                     : name.empty() ? "a temporary"
                     : offset % site.bytes == 0
                         ? llvm::formatv("'{0}[{1}]'", name, offset / site.bytes).str()
                         : llvm::formatv("byte {1} of '{0}'", name, offset).str();
  Hazard hazard{.kind = kind, .event = run.eventOf(access.record)};
  hazard.message = llvm::formatv("thread {0} {1} {2}", access.record.thread,
                                 access.isWrite ? "writes" : "reads", what);
  if (kind == Fault::Race) {
    hazard.other = run.eventOf(other);
    hazard.message += llvm::formatv(
        ", which thread {0}{1} {2} with no {3} in between", other.thread,
        distance == Distance::Grid ? " of another block" : "", otherWrites ? "wrote" : "read",
        distance == Distance::Warp ? "__syncwarp()" : "barrier");
  } else if (kind == Fault::Misaligned) {
    hazard.message += llvm::formatv(" at an address that is no multiple of {0}", site.alignment);
  } else if (kind == Fault::UnwrittenRead) {
    hazard.message += ", which nothing has written";
  } else if (!isWild) {
    hazard.message += llvm::formatv(", outside its {0} bytes",
                                    isGlobal ? run.buffers[bufferAt(address)].bytes.value_or(0)
                                             : objects[array].bytes);
  }
  run.hazards.try_emplace({kind, detail, space, name}, std::move(hazard));
}

const Object *Memory::objectOf(const Access &access, const Site &site) {
  const Object &object = objects[windowAt(access.address)];
  int64_t offset = signedOf(access.address, windowBits);
  if (offset >= 0 && offset + site.bytes <= object.bytes)
    return &object;
  report(Fault::OutOfBounds, access);
  return nullptr;
}

BufferUse *Memory::useOf(const Access &access, const Site &site) {
  uint64_t buffer = bufferAt(access.address);
  if (buffer >= run.buffers.size() && buffer < inputs.buffers.size())
    run.buffers.resize(inputs.buffers.size());
  int64_t offset = offsetAt(access.address);
  BufferUse *use = buffer < run.buffers.size() ? &run.buffers[buffer] : nullptr;
  if (!use || !use->holds(offset, site.bytes)) {
    report(Fault::OutOfBounds, access);
    if (!use || (plan.spoilsOutside && !access.isWrite))
      return nullptr;
  }
  use->reach(offset, site.bytes, access.record);
  return use;
}

Page &Memory::pageAt(uint64_t address) {
  if (address / Page::bytes == lastPageNumber)
    return *lastPage;
  lastPageNumber = address / Page::bytes;
  Page *&page = run.pages[lastPageNumber];
  if (!page) {
    size_t granules = Page::bytes >> code.granuleBits;
    page = new (run.allocator) Page{.history = run.allocator.Allocate<History>(granules)};
    std::uninitialized_value_construct_n(page->history, granules);
    run.steps += stepsForPage * granules / 16;
  }
  return *(lastPage = page);
}

/// Two atomics do not race, nor do two stores of one value.
void Memory::track(History *history, const Access &access, const Site &site, bool isGlobal,
                   bool changes) {
  auto check = [&](Record earlier, bool wrote) {
    Distance distance = ordering.distance(earlier, access.record.thread, isGlobal);
    if (distance == Distance::Ordered)
      return;
    if (!site.isAtomic || !code.sites[earlier.site].isAtomic)
      report(Fault::Race, access, distance, earlier, wrote);
    else
      run.addedInAnyOrder |= wrote && site.format != Format::Integer;
  };
  uint64_t granules = ((access.address + site.bytes - 1) >> code.granuleBits) -
                      (access.address >> code.granuleBits) + 1;
  for (History &granule : llvm::MutableArrayRef(history, granules)) {
    if (changes)
      for (Record write : granule.writes)
        check(write, true);
    if (access.isWrite)
      for (Record read : granule.reads)
        check(read, false);
    ordering.remember(access.isWrite ? granule.writes : granule.reads, access.record, isGlobal);
  }
}

Value Memory::load(uint64_t address, uint16_t number, unsigned thread) {
  const Site &site = code.sites[number];
  const Access access{address, {ordering.now(), static_cast<uint16_t>(thread), number}, false};
  if ((address & (site.alignment - 1)) != 0)
    report(Fault::Misaligned, access);
  if (Space space = spaceOf(address); space != Space::Global) {
    const Object *object = objectOf(access, site);
    if (!object)
      return garbage(site.bytes * 8);
    size_t at = object->offset + signedOf(address, windowBits);
    if (space == Space::Local)
      return readPlanes(&local.planes[thread * code.frameBytes + at], local.stride, site.bytes);
    for (size_t granule = at >> code.granuleBits; granule << code.granuleBits < at + site.bytes;
         ++granule)
      if (!ordering.isInThisBlock(sharedHistory[granule].writes[0])) {
        report(Fault::UnwrittenRead, access);
        writePlanes(&shared.planes[granule << code.granuleBits], shared.stride,
                    1 << code.granuleBits, garbage(32));
      }
    track(&sharedHistory[at >> code.granuleBits], access, site, false, true);
    return readPlanes(&shared.planes[at], shared.stride, site.bytes);
  }
  BufferUse *use = useOf(access, site);
  if (!use || address % Page::bytes + site.bytes > Page::bytes)
    return garbage(site.bytes * 8);
  if (plan.onInput)
    plan.onInput(address);
  if (!inputs.buffers[bufferAt(address)].isWritten || plan.onStore) {
    use->wasRead = true;
    return use->variable ? run.initialAt(address, site, inputs) : inputs.load(address, site);
  }
  Page &page = pageAt(address);
  track(page.history + (address % Page::bytes >> code.granuleBits), access, site, true, true);
  uint64_t wanted = bytesMask(address, site.bytes);
  if ((page.written & wanted) == wanted)
    return readPlanes(page.planes + address % Page::bytes, Page::bytes, site.bytes);
  return (page.written & wanted) == 0 ? run.initialAt(address, site, inputs)
                                      : run.valueAt(address, site, inputs);
}

void Memory::store(uint64_t address, uint16_t number, unsigned thread, const Value &value) {
  const Site &site = code.sites[number];
  const Access access{address, {ordering.now(), static_cast<uint16_t>(thread), number}, true};
  if ((address & (site.alignment - 1)) != 0)
    report(Fault::Misaligned, access);
  if (Space space = spaceOf(address); space != Space::Global) {
    const Object *object = objectOf(access, site);
    if (!object)
      return;
    size_t at = object->offset + signedOf(address, windowBits);
    if (space == Space::Local)
      return writePlanes(&local.planes[thread * code.frameBytes + at], local.stride, site.bytes,
                         value);
    track(&sharedHistory[at >> code.granuleBits], access, site, false,
          differ(readPlanes(&shared.planes[at], shared.stride, site.bytes), value));
    return writePlanes(&shared.planes[at], shared.stride, site.bytes, value);
  }
  BufferUse *use = useOf(access, site);
  if (!use || address % Page::bytes + site.bytes > Page::bytes)
    return;
  if (plan.onStore)
    return plan.onStore(run.blocks.back().second, address, site.bytes);
  inputs.buffers[bufferAt(address)].isWritten = true;
  needsRestart |= use->wasRead;
  run.usedGlobalAtomics |= site.isAtomic;
  Page &page = pageAt(address);
  uint8_t *at = page.planes + address % Page::bytes;
  track(page.history + (address % Page::bytes >> code.granuleBits), access, site, true,
        differ(readPlanes(at, Page::bytes, site.bytes), value));
  writePlanes(at, Page::bytes, site.bytes, value);
  page.written |= bytesMask(address, site.bytes);
}

} // namespace warplint::equivalence
