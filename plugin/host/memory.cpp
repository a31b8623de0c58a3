#include "plugin/host/memory.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace warplint::host {
namespace {

using Kind = Term::Kind;

/// Deeper terms become unknown, which bounds every recursion over terms.
constexpr unsigned maxDepth = 48;
/// An object with more is a data array, not a launch's configuration.
constexpr size_t maxCells = 512;

/// Holds what is known behind unknown pointers, such as `this`, so that two loads of one member
/// give one value. Each pointer has a window in it. Any write that could alias those empties it.
constexpr ObjectId shadow = ObjectId{static_cast<uint8_t>(Storage::Global)} << 56 | firstText;
constexpr uint64_t windowBytes = 1 << 16;
constexpr size_t maxShadowCells = 96;

/// The first `bytes` bytes of a C string.
Cells cellsOf(llvm::StringRef text, uint64_t bytes, Terms &terms) {
  Cells cells;
  for (uint64_t i = 0; i <= text.size() && i < std::min<uint64_t>(bytes, maxCells); ++i)
    cells.push_back({i, 1, terms.constant(i < text.size() ? static_cast<uint8_t>(text[i]) : 0)});
  return cells;
}

bool overlaps(const Cell &cell, uint64_t offset, uint64_t bytes) {
  return cell.offset < offset + bytes && offset < cell.offset + cell.bytes;
}

const Cell *cellLike(llvm::ArrayRef<Cell> cells, const Cell &like) {
  const Cell *found =
      llvm::partition_point(cells, [&](const Cell &cell) { return cell.offset < like.offset; });
  bool matches = found != cells.end() && found->offset == like.offset && found->bytes == like.bytes;
  return matches ? found : nullptr;
}

/// Calls `visit` for each host address and function in `value`.
void forEachAddress(Value value, llvm::function_ref<void(Value)> visit) {
  if (!value->holdsAddress)
    return;
  llvm::SmallVector<Value> pending{value};
  llvm::SmallDenseSet<Value> seen(std::bit_ceil(4U * (value->depth - 1)));
  while (!pending.empty()) {
    Value term = pending.pop_back_val();
    if (term->is(Kind::Address) || term->is(Kind::Function))
      visit(term);
    for (Value operand : term->operands)
      if (operand && operand->holdsAddress && seen.insert(operand).second)
        pending.push_back(operand);
  }
}

} // namespace

const Memory::Object &Memory::objectOf(ObjectId id) const {
  static const Object nothingKnown;
  auto found = llvm::partition_point(objects, [&](const Entry &entry) { return entry.first < id; });
  return found != objects.end() && found->first == id ? *found->second : nothingKnown;
}

Memory::Object &Memory::edit(ObjectId id) {
  auto found = llvm::partition_point(objects, [&](const Entry &entry) { return entry.first < id; });
  if (found == objects.end() || found->first != id)
    found = objects.emplace(found, id, std::make_shared<Object>());
  else if (found->second.use_count() > 1)
    found->second = std::make_shared<Object>(*found->second);
  return *found->second;
}

const Cell *Memory::textIn(Value address) const {
  const Cells &cells = objectOf(address->value).cells;
  return !cells.empty() && cells[0].bytes == textBytes ? cells.data() : nullptr;
}

/// Null unless `address` is an unknown pointer plus a small constant.
Value Memory::shadowOf(Value address, uint64_t bytes) {
  uint64_t offset = 0;
  for (; address->isOperation(Opcode::Add) && address->operands[1]->isConstant();
       address = address->operands[0])
    offset += address->operands[1]->value;
  if (!address->is(Kind::Unknown) || offset >= windowBytes || offset + bytes > windowBytes)
    return nullptr;
  return terms->advance(terms->address(shadow), address->value * windowBytes + offset);
}

void Memory::forgetShadow() {
  if (watch->footprint)
    watch->footprint->add(shadow, /*isWritten=*/true);
  forget(shadow);
}

Value Memory::textAt(Value pointer) {
  if (pointer->isSmallChoice()) {
    auto [condition, ifTrue, ifFalse] = pointer->operands;
    if (ifTrue->isConstant(0) || ifFalse->isConstant(0))
      return textAt(ifTrue->isConstant(0) ? ifFalse : ifTrue);
    return terms->choice(condition, textAt(ifTrue), textAt(ifFalse));
  }
  if (std::optional<llvm::StringRef> known = terms->charactersAt(pointer))
    return terms->text(known->split('\0').first);
  if (!pointer->is(Kind::Address))
    return terms->unknown();
  std::string text;
  if (const Cell *whole = textIn(pointer); whole && pointer->operands[0]->isConstant(0)) {
    if (watch->footprint)
      watch->footprint->add(pointer->value, /*isWritten=*/false);
    return whole->value;
  }
  for (const Cell &cell : read(pointer, maxCells)) {
    if (cell.offset != text.size() || cell.bytes != 1 || !cell.value->isConstant())
      break;
    if (cell.value->value == 0)
      return terms->text(text);
    text += static_cast<char>(cell.value->value);
  }
  return terms->unknown();
}

Cells Memory::read(Value address, uint64_t bytes) {
  if (address->isSmallChoice()) {
    std::vector<Value> lost;
    Cells ifTrue = read(address->operands[1], bytes);
    Cells cells = merge(address->operands[0], ifTrue, read(address->operands[2], bytes), lost);
    for (Value value : lost)
      escape(value);
    return cells;
  }
  if (std::optional<llvm::StringRef> text = terms->charactersAt(address))
    return cellsOf(*text, bytes, *terms);
  if (Value stand = shadowOf(address, bytes))
    address = stand;
  if (!address->is(Kind::Address) || !address->operands[0]->isConstant()) {
    escapeContents(address);
    return {};
  }
  if (watch->footprint)
    watch->footprint->add(address->value, /*isWritten=*/false);
  uint64_t offset = address->operands[0]->value;
  if (const Cell *whole = textIn(address)) {
    std::optional<llvm::StringRef> text = terms->charactersAt(whole->value);
    return text && offset <= text->size() ? cellsOf(text->drop_front(offset), bytes, *terms)
                                          : Cells();
  }
  Cells cells;
  llvm::SmallVector<Value> torn;
  for (const Cell &cell : objectOf(address->value).cells) {
    if (cell.offset >= offset && cell.offset + cell.bytes <= offset + bytes)
      cells.push_back({cell.offset - offset, cell.bytes, cell.value});
    else if (overlaps(cell, offset, bytes))
      torn.push_back(cell.value);
  }
  for (Value value : torn)
    escape(value);
  return cells;
}

Value Memory::load(Value address, uint64_t bytes) {
  Cells cells = read(address, bytes);
  if (cells.size() == 1 && cells[0].bytes == bytes)
    return cells[0].value;
  for (const Cell &cell : cells)
    escape(cell.value);
  // Remember the unknown, so that the next load gives the same.
  Value value = terms->unknown();
  if (Value stand = shadowOf(address, bytes))
    address = stand;
  if (cells.empty() && address->is(Kind::Address) && address->operands[0]->isConstant() &&
      !textIn(address))
    place(address, bytes, Cell{0, bytes, value});
  return value;
}

void Memory::write(Value address, uint64_t bytes, llvm::ArrayRef<Cell> cells) {
  if (address->isSmallChoice()) {
    std::vector<Value> lost;
    auto [condition, ifTrue, ifFalse] = address->operands;
    write(ifTrue, bytes, merge(condition, cells, read(ifTrue, bytes), lost));
    write(ifFalse, bytes, merge(condition, read(ifFalse, bytes), cells, lost));
    for (Value value : lost)
      escape(value);
    return;
  }
  if (address->is(Kind::Address)) {
    if (watch->footprint)
      watch->footprint->add(address->value, /*isWritten=*/true);
    Storage storage = storageOf(address->value);
    if (objectOf(address->value).escaped || storage == Storage::Global ||
        storage == Storage::Volatile)
      forgetShadow();
    return place(address, bytes, cells);
  }
  for (const Cell &cell : cells)
    escape(cell.value);
  if (address->is(Kind::Allocation))
    forgetShadow();
  if (address->is(Kind::Allocation) || address->isConstant())
    return;
  // The other members behind the same pointer stay.
  Value stand = shadowOf(address, bytes);
  Value window = stand ? terms->withOffset(stand, terms->constant(stand->operands[0]->value /
                                                                  windowBytes * windowBytes))
                       : nullptr;
  Cells kept = stand ? read(window, windowBytes) : Cells();
  escape(address);
  forgetShadow();
  forgetEscaped(globalsAreExposed);
  if (stand) {
    place(window, windowBytes, kept);
    place(stand, bytes, cells);
  }
}

void Memory::place(Value address, uint64_t bytes, llvm::ArrayRef<Cell> cells) {
  ObjectId id = address->value;
  if (!address->operands[0]->isConstant() || watch->unstable.contains(id) ||
      objectOf(id).cells.size() > (id == shadow ? maxShadowCells : maxCells) ||
      storageOf(id) == Storage::Volatile) {
    for (const Cell &cell : cells)
      escape(cell.value);
    return forget(id);
  }
  uint64_t offset = address->operands[0]->value;
  Object &object = edit(id);
  object.escaped |= id == shadow;
  llvm::erase_if(object.cells, [&](const Cell &cell) { return overlaps(cell, offset, bytes); });
  auto *at =
      llvm::partition_point(object.cells, [&](const Cell &cell) { return cell.offset < offset; });
  llvm::SmallVector<Value> lost;
  for (const Cell &cell : cells) {
    if (cell.value->depth <= maxDepth)
      at = object.cells.insert(at, {cell.offset + offset, cell.bytes, cell.value}) + 1;
    if (cell.value->depth > maxDepth || object.escaped || storageOf(id) == Storage::Global)
      lost.push_back(cell.value);
  }
  for (Value value : lost)
    escape(value);
}

void Memory::escape(Value value) {
  forEachAddress(value, [&](Value address) {
    if (address->is(Kind::Function))
      functionEscaped = true;
    else if (storageOf(address->value) != Storage::Constant || address->value < firstText)
      escapeObject(address->value);
  });
}

void Memory::escapeObject(ObjectId id) {
  if (objectOf(id).escaped)
    return;
  Object &object = edit(id);
  object.escaped = true;
  for (const Cell &cell : Cells(object.cells))
    escape(cell.value);
}

void Memory::escapeContents(Value value) {
  forEachAddress(value, [&](Value address) {
    if (address->is(Kind::Address))
      for (const Cell &cell : Cells(objectOf(address->value).cells))
        escape(cell.value);
  });
}

void Memory::forget(ObjectId id) {
  if (objectOf(id).cells.empty())
    return;
  for (const Cell &cell : Cells(std::move(edit(id).cells)))
    escape(cell.value);
}

void Memory::forgetEscaped(bool andGlobals) {
  globalsAreExposed |= andGlobals;
  if (watch->footprint)
    watch->footprint->add({.usesEscaped = true, .usesGlobals = andGlobals});
  // What these objects point to has escaped already.
  for (auto &[id, object] : objects) {
    Storage storage = storageOf(id);
    bool exposed = object->escaped || (andGlobals && storage == Storage::Global);
    if (exposed && storage != Storage::Constant && !object->cells.empty())
      edit(id).cells.clear();
  }
}

void Memory::forgetAll() {
  for (auto &[id, object] : objects)
    edit(id).escaped = true;
  functionEscaped = true;
  forgetEscaped(true);
}

void Memory::willDestroy(Value address, Destructor destructor) {
  if (address->is(Kind::Address) && objectOf(address->value).destructor < destructor)
    edit(address->value).destructor = destructor;
}

void Memory::runDestructors(ObjectId firstLocal) {
  Destructor widest = Destructor::None;
  llvm::SmallVector<ObjectId> destroyed;
  for (auto at = objects.rbegin(); at != objects.rend() && at->first >= firstLocal; ++at)
    if (at->second->destructor != Destructor::None) {
      destroyed.push_back(at->first);
      widest = std::max(widest, at->second->destructor);
    }
  for (ObjectId id : destroyed)
    escapeContents(terms->address(id));
  if (widest != Destructor::None)
    forgetEscaped(widest == Destructor::OfGlobals || functionEscaped);
}

void Memory::endScope(ObjectId firstLocal) {
  runDestructors(firstLocal);
  while (!objects.empty() && objects.back().first >= firstLocal)
    objects.pop_back();
}

/// Values that cannot be kept are added to `lost`, and must then escape.
Cells Memory::merge(Value condition, llvm::ArrayRef<Cell> ifTrue, llvm::ArrayRef<Cell> ifFalse,
                    std::vector<Value> &lost) {
  Cells merged;
  auto add = [&](const Cell &cell, Value first, Value second) {
    Value value = terms->choice(condition, first, second);
    if (condition == watch->unspecified && first != second)
      llvm::append_values(lost, first, second);
    else if (value->depth <= maxDepth)
      merged.push_back({cell.offset, cell.bytes, value});
    else
      lost.push_back(value);
  };
  auto standsAlone = [&](const Cell &cell, llvm::ArrayRef<Cell> others) {
    bool alone = cell.value->mayBeKnown && llvm::none_of(others, [&](const Cell &other) {
                   return overlaps(other, cell.offset, cell.bytes);
                 });
    if (!alone)
      lost.push_back(cell.value);
    return alone;
  };
  for (const Cell &cell : ifTrue) {
    if (const Cell *other = cellLike(ifFalse, cell))
      add(cell, cell.value, other->value);
    else if (standsAlone(cell, ifFalse))
      add(cell, cell.value, terms->unknown());
  }
  for (const Cell &cell : ifFalse)
    if (!cellLike(ifTrue, cell) && standsAlone(cell, ifTrue))
      add(cell, terms->unknown(), cell.value);
  llvm::sort(merged, [](const Cell &a, const Cell &b) { return a.offset < b.offset; });
  return merged;
}

/// The objects that only one of the two has, or that either has changed since they parted. Those
/// are few, so the lists are walked side by side, and nothing is looked up.
llvm::SmallVector<ObjectId> Memory::unshared(const Memory &other) const {
  llvm::SmallVector<ObjectId> ids;
  auto ours = objects.begin();
  for (const auto &[id, object] : other.objects) {
    for (; ours != objects.end() && ours->first < id; ++ours)
      ids.push_back(ours->first);
    bool isInBoth = ours != objects.end() && ours->first == id;
    if (!isInBoth || ours->second != object)
      ids.push_back(id);
    ours += isInBoth;
  }
  for (; ours != objects.end(); ++ours)
    ids.push_back(ours->first);
  return ids;
}

void Memory::join(Value condition, const Memory &other) {
  functionEscaped |= other.functionEscaped;
  globalsAreExposed |= other.globalsAreExposed;
  std::vector<Value> lost;
  for (ObjectId id : unshared(other)) {
    const Object &theirs = other.objectOf(id);
    Object &ours = edit(id);
    if (storageOf(id) == Storage::Constant) {
      if (ours.cells.empty())
        ours.cells = theirs.cells;
      continue;
    }
    ours.cells = merge(condition, ours.cells, theirs.cells, lost);
    ours.destructor = std::max(ours.destructor, theirs.destructor);
    if (theirs.escaped != ours.escaped) {
      ours.escaped = false;
      lost.push_back(terms->address(id));
    }
  }
  for (Value value : lost)
    escape(value);
}

/// `old` if it stands for `next` too, else a value that stands for both.
Value Memory::generalise(Value old, Value next, ChangingValues &general) {
  auto known = general.find(old);
  if (known != general.end())
    known->second.second = next;
  if (old == next)
    return old;
  bool sameObject = old->is(Kind::Address) && next->is(Kind::Address) && old->value == next->value;
  bool sameOffset = old->is(Kind::Allocation) && next->is(Kind::Allocation) &&
                    old->operands[0] == next->operands[0];
  if (!sameObject && !sameOffset) {
    escape(old);
    escape(next);
  }
  if (known != general.end() && (sameObject || sameOffset || old->is(Kind::Unknown)))
    return old;
  Value wider = sameObject   ? terms->withOffset(old, terms->unknown(/*isOfLoop=*/true))
                : sameOffset ? terms->reallocated(old)
                             : terms->unknown(/*isOfLoop=*/true);
  general[wider] = {old, nullptr};
  return wider;
}

bool Memory::widen(const Memory &next, ChangingValues &general, uint64_t firstNew) {
  const Memory before = *this;
  bool changed = false;
  functionEscaped |= next.functionEscaped;
  globalsAreExposed |= next.globalsAreExposed;
  for (const auto &[id, object] : before.objects) {
    const Object &theirs = next.objectOf(id);
    if (&theirs == object.get() || storageOf(id) == Storage::Constant)
      continue;
    Cells cells;
    for (const Cell &cell : object->cells) {
      const Cell *other = cellLike(theirs.cells, cell);
      Value value = generalise(cell.value, other ? other->value : terms->unknown(), general);
      changed |= value != cell.value;
      cells.push_back({cell.offset, cell.bytes, value});
    }
    edit(id).cells = std::move(cells);
  }
  for (const auto &[id, object] : next.objects) {
    const Object &ours = before.objectOf(id);
    if (&ours == object.get() || storageOf(id) == Storage::Constant)
      continue;
    if (object->escaped)
      escapeObject(id);
    for (const Cell &cell : object->cells)
      if (!cellLike(ours.cells, cell))
        escape(cell.value);
  }
  for (const auto &[id, object] : objects) {
    bool isNew = storageOf(id) >= Storage::Heap && serialOf(id) >= firstNew;
    const Object &old = before.objectOf(id);
    changed |= !isNew && object->escaped != old.escaped;
  }
  return changed || functionEscaped != before.functionEscaped ||
         globalsAreExposed != before.globalsAreExposed;
}

} // namespace warplint::host
