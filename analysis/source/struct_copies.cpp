#include "analysis/source/struct_copies.h"

#include "analysis/kernel/objects.h"
#include "analysis/source/marks.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr size_t maxFields = 128;
constexpr size_t maxPieces = 1024;
/// From this size on, Clang copies with a loop over bytes.
constexpr uint64_t clangLoopBytes = 128;

struct Piece {
  uint64_t offset;
  Type *type;
};

std::vector<MemIntrinsic *> copiesOfConstantSize(Function &function) {
  std::vector<MemIntrinsic *> copies;
  for (Instruction &instruction : instructions(function))
    if (auto *copy = dyn_cast<MemIntrinsic>(&instruction))
      if (isa<ConstantInt>(copy->getLength()))
        copies.push_back(copy);
  return copies;
}

uint64_t sizeOf(const MemIntrinsic &copy) {
  return cast<ConstantInt>(copy.getLength())->getZExtValue();
}

/// Adds the scalars of a `type` at `offset` that lie in the first `size` bytes. Returns false if
/// one lies there in part, or there are too many.
bool addFields(Type *type, int64_t offset, int64_t size, const DataLayout &layout,
               std::vector<Piece> &pieces) {
  int64_t end = offset + layout.getTypeStoreSize(type);
  if (end <= 0 || offset >= size)
    return true;
  if (auto *record = dyn_cast<StructType>(type))
    return all_of(seq(record->getNumElements()), [&](unsigned n) {
      return addFields(record->getElementType(n),
                       offset + layout.getStructLayout(record)->getElementOffset(n), size, layout,
                       pieces);
    });
  if (auto *array = dyn_cast<ArrayType>(type)) {
    int64_t each = layout.getTypeAllocSize(array->getElementType());
    for (int64_t at = offset < 0 ? offset % each : offset; at < std::min(end, size); at += each)
      if (!addFields(array->getElementType(), at, size, layout, pieces))
        return false;
    return true;
  }
  pieces.push_back({static_cast<uint64_t>(offset), type});
  return offset >= 0 && end <= size && pieces.size() <= maxFields;
}

/// The fields that a copy moves, if `pointer` is one into a variable.
std::vector<Piece> fieldsAt(Value *pointer, const MemIntrinsic &copy) {
  const DataLayout &layout = copy.getDataLayout();
  APInt offset(64, 0);
  auto *variable =
      dyn_cast<AllocaInst>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  std::vector<Piece> pieces;
  if (!variable || !addFields(variable->getAllocatedType(), -offset.getSExtValue(), sizeOf(copy),
                              layout, pieces))
    return {};
  return pieces;
}

void replaceByPieces(MemIntrinsic &copy, ArrayRef<Piece> pieces, bool isFixed) {
  IRBuilder<> builder(&copy);
  auto at = [&](Value *base, const Piece &piece) {
    return piece.offset == 0
               ? base
               : builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, piece.offset);
  };
  auto finish = [&](Instruction *access) {
    access->copyMetadata(copy, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
    if (isFixed)
      setMark(*access, Mark::Fixed);
    if (const DILocation *read = locationIn(copy, Mark::Forwarded); read && isa<LoadInst>(access)) {
      setMark(*access, Mark::Forwarded, copy.getDebugLoc());
      access->setDebugLoc(read);
    }
    return access;
  };
  std::vector<Value *> values;
  for (const Piece &piece : pieces) {
    if (auto *transfer = dyn_cast<MemTransferInst>(&copy)) {
      values.push_back(finish(builder.CreateAlignedLoad(
          piece.type, at(transfer->getRawSource(), piece),
          commonAlignment(transfer->getSourceAlign().valueOrOne(), piece.offset),
          copy.isVolatile())));
      if (!isFixed && transfer->getSourceAlign().valueOrOne() >
                          copy.getDataLayout().getTypeStoreSize(piece.type).getFixedValue())
        setMark(*cast<Instruction>(values.back()), Mark::Field);
      continue;
    }
    auto *byte = dyn_cast<ConstantInt>(cast<MemSetInst>(copy).getValue());
    values.push_back(
        byte ? builder.getInt(APInt::getSplat(piece.type->getIntegerBitWidth(), byte->getValue()))
             : builder.CreateFreeze(PoisonValue::get(piece.type)));
  }
  bool leavesKernel = pointeeOf(copy.getRawDest()).space != Space::Local;
  for (auto [piece, value] : zip(pieces, values))
    // nvcc stores all fields of a struct, also those that it has just loaded from the same place.
    finish(builder.CreateAlignedStore(
        leavesKernel && !isFixed ? builder.CreateFreeze(value) : value,
        at(copy.getRawDest(), piece),
        commonAlignment(copy.getDestAlign().valueOrOne(), piece.offset), copy.isVolatile()));
  copy.eraseFromParent();
}

bool isWritten(const Value &pointer) {
  return any_of(pointer.uses(), [&](const Use &use) {
    const User *user = use.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user))
      return isWritten(*user);
    return isa<MemIntrinsic>(user) ? use.getOperandNo() == 0
                                   : isa<StoreInst>(user) && use.getOperandNo() == 1;
  });
}

} // namespace

uint64_t widestGlobalAccess(const Function &function) {
  StringRef name = function.getFnAttribute("target-cpu").getValueAsString();
  return widestAccess(expectedToOptional(findGpu(name)).value_or(Gpu()), Space::Global);
}

void copyWrittenArguments(Function &kernel) {
  for (llvm::Argument &argument : kernel.args()) {
    if (!argument.hasByValAttr() || !isWritten(argument))
      continue;
    IRBuilder<> builder(&kernel.getEntryBlock().front());
    Type *type = argument.getParamByValType();
    AllocaInst *copy = builder.CreateAlloca(type, nullptr, "$" + argument.getName() + "$");
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                         kernel.getDataLayout().getTypeAllocSize(type));
  }
}

void forwardCopies(Function &function, Compiler compiler, function_ref<void()> forward) {
  DenseMap<const Value *, const DILocation *> reads;
  for (MemIntrinsic *copy : copiesOfConstantSize(function))
    if (auto *transfer = dyn_cast<MemTransferInst>(copy))
      if (isa<AllocaInst>(transfer->getDest()) && !isa<AllocaInst>(transfer->getSource()))
        reads[transfer->getSource()] = copy->getDebugLoc();
  if (reads.empty())
    return;
  // nvcc loads a struct once, however many use it. The pass leaves a volatile copy alone.
  std::vector<WeakVH> pinned;
  auto setVolatile = [&](MemIntrinsic &copy, bool value) {
    copy.setVolatile(ConstantInt::getBool(function.getContext(), value));
  };
  for (MemIntrinsic *copy : copiesOfConstantSize(function))
    if (auto *transfer = dyn_cast<MemTransferInst>(copy);
        transfer && compiler == Compiler::Nvcc && !copy->isVolatile() &&
        isa<AllocaInst>(copy->getDest()) && copy->getDest()->hasNUsesOrMore(3) &&
        reads.contains(transfer->getSource())) {
      setVolatile(*copy, true);
      pinned.emplace_back(copy);
    }
  forward();
  for (Value *copy : pinned)
    if (copy)
      setVolatile(*cast<MemIntrinsic>(copy), false);
  for (MemIntrinsic *copy : copiesOfConstantSize(function))
    if (auto *transfer = dyn_cast<MemTransferInst>(copy))
      if (const DILocation *read = reads.lookup(transfer->getSource());
          read && read != copy->getDebugLoc().get())
        setMark(*copy, Mark::Forwarded, read);
}

void splitCopiesByField(Function &function) {
  for (MemIntrinsic *copy : copiesOfConstantSize(function)) {
    auto *transfer = dyn_cast<MemTransferInst>(copy);
    if (!transfer)
      continue;
    std::vector<Piece> to = fieldsAt(transfer->getRawDest(), *copy);
    std::vector<Piece> from = fieldsAt(transfer->getRawSource(), *copy);
    if (to.empty() == from.empty())
      continue;
    replaceByPieces(*copy, to.empty() ? from : to, /*isFixed=*/false);
  }
}

bool splitCopiesByAlignment(Function &function, Compiler compiler) {
  bool changed = false;
  const uint64_t widest = widestGlobalAccess(function);
  for (MemIntrinsic *copy : copiesOfConstantSize(function)) {
    uint64_t size = sizeOf(*copy);
    uint64_t width = compiler == Compiler::Nvcc ? widest : size < clangLoopBytes ? 8 : 1;
    auto limitBy = [&](Value *pointer, MaybeAlign alignment) {
      Space space = pointeeOf(pointer).space;
      if (space != Space::Local)
        width = std::min(width, alignment.valueOrOne().value());
      if (space != Space::Global)
        width = std::min<uint64_t>(width, 16);
    };
    limitBy(copy->getRawDest(), copy->getDestAlign());
    if (auto *transfer = dyn_cast<MemTransferInst>(copy))
      limitBy(transfer->getRawSource(), transfer->getSourceAlign());
    if (size / width > maxPieces)
      continue;
    std::vector<Piece> pieces;
    for (uint64_t offset = 0; offset < size; offset += width) {
      while (offset + width > size)
        width /= 2;
      pieces.push_back({offset, IntegerType::get(function.getContext(), 8 * width)});
    }
    // nvcc fills a struct field by field, and the fields are no longer known.
    replaceByPieces(*copy, pieces, compiler == Compiler::Clang || isa<MemTransferInst>(copy));
    changed = true;
  }
  return changed;
}

} // namespace warplint::engine
