#include "analysis/machine/constants.h"

#include "analysis/kernel/addresses.h"
#include "analysis/kernel/objects.h"
#include "analysis/kernel/special_registers.h"
#include "analysis/machine/clusters.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace warplint::machine {
namespace {

enum Bank { Driver = 0, Literals = 2, Addresses = 4 };

} // namespace

uint64_t windowOf(Space space) {
  return static_cast<uint64_t>(space) << engine::addresses::spaceShift;
}

Value *Constants::addressOf(StringRef symbol) {
  Value *&address = addresses[symbol];
  if (!address) {
    auto *variable = new GlobalVariable(*builder.function.getParent(), builder.getInt8Ty(), false,
                                        GlobalValue::ExternalLinkage, nullptr, symbol);
    BasicBlock &entry = builder.function.getEntryBlock();
    auto *cast = new PtrToIntInst(variable, builder.getInt64Ty());
    // Frozen, so that LLVM does not fold arithmetic on it into constant expressions.
    address =
        new FreezeInst(cast, "",
                       entry.getFirstInsertionPt() == entry.end() ? InsertPosition(&entry)
                                                                  : InsertPosition(entry.begin()));
    cast->insertBefore(llvm::cast<llvm::Instruction>(address)->getIterator());
  }
  return address;
}

StringRef Constants::symbolAt(Value *address) const {
  auto found = find_if(addresses, [&](const auto &entry) { return entry.second == address; });
  return found == addresses.end() ? "" : found->first();
}

Value *Constants::readFromDriver(uint64_t offset, unsigned bytes) {
  if (parameters.contains(offset))
    return parameters.read(offset, bytes);
  if (bytes == 8)
    return builder.pair(readFromDriver(offset, 4), readFromDriver(offset + 4, 4));
  if (bytes < 4)
    return builder.CreateTrunc(builder.CreateLShr(readFromDriver(offset & ~3, 4), offset % 4 * 8),
                               builder.getIntNTy(8 * bytes));

  using Kind = engine::SpecialRegister::Kind;
  const Generation &generation = *module.generation;
  for (auto [start, kind] :
       {std::pair{generation.blockDim, Kind::BlockDim}, {generation.gridDim, Kind::GridDim}})
    if (offset - start < 12)
      return engine::createRead(builder, {kind, static_cast<unsigned>(offset - start) / 4});
  for (auto [start, space] : {std::pair{std::optional(generation.localWindow), Space::Local},
                              {generation.sharedWindow, Space::Shared}})
    if (start && offset - *start < 8)
      return builder.number(windowOf(space) >> 8 * (offset - *start));
  if (Value *value = readClusterConstant(builder, generation, kernel, offset))
    return value;
  // The stack grows down, so that local addresses count from the deepest frame.
  constexpr unsigned largestStack = 512 << 10;
  if (offset == generation.stackPointer)
    return builder.number(alignTo(std::min(kernel.stackBytes, largestStack / 2), 16));
  return builder.unknown(Unknown::Function, 32, {}, "a value of the driver's");
}

Value *Constants::readLiteral(const ConstantBank &bank, Value *offset, unsigned bytes) {
  if (!bank.addresses.empty())
    return builder.unknown(Unknown::Data, 8 * bytes, offset);
  GlobalVariable *&table = tables[&bank];
  if (!table) {
    Constant *contents =
        ConstantDataArray::getString(builder.getContext(), bank.bytes, /*AddNull=*/false);
    table = new GlobalVariable(*builder.function.getParent(), contents->getType(), true,
                               GlobalValue::InternalLinkage, contents, "", nullptr,
                               GlobalValue::NotThreadLocal, engine::constantAddressSpace);
  }
  return builder.CreateLoad(builder.getIntNTy(8 * bytes), builder.CreatePtrAdd(table, offset));
}

Value *Constants::read(const Routine &routine, unsigned bank, Value *offset, unsigned bytes) {
  auto *fixed = dyn_cast<ConstantInt>(offset);
  uint64_t at = fixed ? fixed->getZExtValue() : 0;
  if (bank == Driver)
    return fixed ? readFromDriver(at, bytes) : parameters.read(offset, bytes);
  if (bank == Literals && !routine.literals.bytes.empty())
    return readLiteral(routine.literals, offset, bytes);
  const std::map<uint64_t, StringRef> &symbols = module.cubin.globals.addresses;
  if (auto symbol = symbols.find(at & ~7);
      bank == Addresses && fixed && symbol != symbols.end() && bytes >= 4) {
    Value *address = addressOf(symbol->second);
    return bytes == 8 ? address : at % 8 == 0 ? builder.low(address) : builder.high(address);
  }
  return builder.unknown(Unknown::Data, 8 * bytes, offset);
}

} // namespace warplint::machine
