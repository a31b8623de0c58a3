#include "analysis/machine/clusters.h"
#include "analysis/machine/meanings.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::Site;
using Kind = Operand::Kind;

void restrictLanes(const Site &site, function_ref<Value *(IRBuilder<> &)> condition) {
  IRBuilder<> before(site.at);
  site.at->setOperand(1, before.CreateAnd(site.at->getOperand(1), condition(before)));
}

/// One site for each space that the address may lead into, with the lanes that go there.
void addGenericSites(Step &step, Value *address, Op op) {
  const Frame &frame = step.thread.frame;
  auto add = [&](Space space, Site::Kind kind) -> Site & {
    Site &site = step.addSite(address, space, op, accessBytes(step.instruction));
    site.kind = step.has("POPC") && kind == Site::Kind::Plain ? Site::Kind::Increment : kind;
    if (frame.hasWindow(Space::Shared) || frame.hasWindow(Space::Local))
      restrictLanes(site, [&](IRBuilder<> &b) {
        return createPrimitive(b, engine::Primitive::IsInSpace, b.getInt1Ty(),
                               {b.getInt32(static_cast<unsigned>(space)), address});
      });
    return site;
  };
  add(Space::Global, Site::Kind::Plain);
  if (frame.hasWindow(Space::Shared)) {
    Value *isOwn = frame.isDistributed() ? isInOwnBlock(step.builder, address) : nullptr;
    Site &own = add(Space::Shared, op == Op::Load ? Site::Kind::GenericLoad : Site::Kind::Plain);
    if (isOwn) {
      restrictLanes(own, [&](IRBuilder<> &) { return isOwn; });
      restrictLanes(add(Space::Shared, Site::Kind::Remote),
                    [&](IRBuilder<> &b) { return b.CreateNot(isOwn); });
    }
  }
  if (frame.hasWindow(Space::Local) && op != Op::Atomic)
    add(Space::Local, Site::Kind::Plain);
}

Value *addAccess(Step &step) {
  auto [space, op] = *plainAccessOf(step.instruction.name);
  Value *address = space && space != Space::Global ? nextOffset(step) : nextAddress(step);
  if (space)
    step.addSite(address, *space, op, accessBytes(step.instruction)).kind =
        step.has("POPC") ? Site::Kind::Increment : Site::Kind::Plain;
  else
    addGenericSites(step, address, op);
  step.ignoreModifiers();
  return address;
}

/// Lanes under a last predicate take no part either, and get 0.
void applyLastPredicate(Step &step) {
  const Operand &last = step.instruction.operands.back();
  if (last.kind == Kind::Predicate)
    step.guard = step.builder.CreateAnd(step.guard, step.thread.predicate(last));
}

/// A load of 32 bytes names its upper four registers first.
void liftLoad(Step &step) {
  Builder &b = step.builder;
  if (step.instruction.operands.empty())
    return step.reject();
  const Operand &flag = step.nextPredicate();
  SmallVector<Variable, 2> results;
  while (step.nextIs(Kind::Register))
    results.push_back(step.next().variable);
  Value *guard = step.guard;
  applyLastPredicate(step);
  Value *address = addAccess(step);
  step.guard = guard;
  step.ignoreOperands();
  step.write(flag, b.unknown(Unknown::OwnData, 1));

  bool isLocal = step.instruction.name == "LDL" ||
                 (step.instruction.name == "LD" && step.thread.frame.hasWindow(Space::Local));
  unsigned words = std::clamp(accessBytes(step.instruction) / 4, 1U, 4U);
  for (Variable first : results)
    for (unsigned n = 0; n < words && first != variables::zero; ++n) {
      std::optional<Variable> slot =
          step.instruction.name == "LDL"
              ? step.thread.frame.slotOf(*step.thread.node, step.instruction, n)
              : std::nullopt;
      step.set(first + n, slot      ? step.get(*slot)
                          : isLocal ? b.unknown(Unknown::OwnData, 32)
                                    : b.unknown(Unknown::Data, 32, address));
    }
}

void liftStore(Step &step) {
  addAccess(step);
  Variable first = step.next().variable;
  step.ignoreOperands();
  for (unsigned n = 0; n < accessBytes(step.instruction) / 4 && step.instruction.name == "STL"; ++n)
    if (std::optional<Variable> slot =
            step.thread.frame.slotOf(*step.thread.node, step.instruction, n))
      step.set(*slot, step.get(first == variables::zero ? first : first + n));
}

/// ATOM and RED in all spaces.
void liftAtomic(Step &step) {
  Builder &b = step.builder;
  step.write(step.nextPredicate(), b.unknown(Unknown::OwnData, 1));
  Variable first = step.nextIs(Kind::Register) ? step.next().variable : variables::zero;
  // A compare-and-store gives only whether it stored.
  unsigned words = step.has("CAST") ? 1 : std::max(accessBytes(step.instruction) / 4, 1U);
  for (unsigned n = 0; n < words && first != variables::zero; ++n)
    step.set(first + n, b.unknown(Unknown::OwnData, 32));
  size_t earlier = step.thread.sites.size();
  addAccess(step);
  for (auto &added : drop_begin(step.thread.sites, earlier))
    added.site.returnsValue = first != variables::zero && !step.has("CAST");
  step.ignoreOperands();
}

/// Only an index in a thread's own register can differ between lanes, and makes it an access.
void liftConstantLoad(Step &step) {
  Builder &b = step.builder;
  unsigned bytes = accessBytes(step.instruction);
  bool isSigned = step.which({"S8", "S16"}).has_value();
  step.which({"U8", "U16", "64", "128"});
  const Operand &result = step.next();
  Operand source = step.next();
  if (source.kind != Kind::Constant || result.kind != Kind::Register)
    return step.reject();
  if (source.indexesConstants())
    step.addSite(b.add(step.get(source.variable), b.number(source.value)), Space::Constant,
                 Op::Load, bytes);
  // Word by word where the offset is fixed, as the words may be separate parameters.
  unsigned piece =
      std::min(bytes, source.variable == variables::zero && source.bank == 0 ? 4U : 8U);
  for (unsigned at = 0; at < bytes && result.variable != variables::zero;
       at += piece, source.value += piece) {
    Value *value = step.bitsOf(source, 8 * piece);
    step.set(result.variable + at / 4,
             piece < 4 ? b.CreateIntCast(value, b.getInt32Ty(), isSigned) : value);
  }
}

/// LDSM and STSM: eight lanes give the rows of each matrix.
void liftMatrices(Step &step) {
  bool isLoad = step.instruction.name == "LDSM";
  unsigned matrices = 1 << step.which({"1", "2", "4"}).value_or(0);
  if (any_of(step.instruction.modifiers, [](StringRef shape) { return shape.ends_with("1616"); }))
    matrices *= 2;
  Variable first = isLoad ? step.next().variable : variables::zero;
  for (unsigned n = 0; n < matrices && first != variables::zero; ++n)
    step.set(first + n, step.builder.unknown(Unknown::OwnData, 32));
  Site &site = step.addSite(nextOffset(step), Space::Shared, isLoad ? Op::Load : Op::Store, 16);
  site.kind = Site::Kind::Matrix;
  site.lanes = maskTrailingOnes<LaneMask>(std::min(8 * matrices, warpSize));
  step.ignoreModifiers();
  step.ignoreOperands();
}

/// LDGSTS. With .ZFILL, the low bits of the source's address say how many bytes are not read.
void liftAsyncCopy(Step &step) {
  unsigned bytes = accessBytes(step.instruction);
  Value *to = nextOffset(step), *from = nextAddress(step);
  Site &store = step.addSite(to, Space::Shared, Op::Store, bytes);
  store.kind = Site::Kind::AsyncCopy;
  store.caveat = {engine::Why::AsyncCopy};
  applyLastPredicate(step);
  Site &load =
      step.addSite(step.has("ZFILL") ? step.builder.CreateAnd(from, -uint64_t{bytes}) : from,
                   Space::Global, Op::Load, bytes, to);
  if (step.has("BYPASS")) {
    load.kind = Site::Kind::AsyncCopy;
    load.destination = to;
    load.caveat = {engine::Why::AsyncCopy};
  }
  step.ignoreModifiers();
  step.ignoreOperands();
}

/// `TLD.LZ RZ, R12, R0, UR4, 1D, 0x1` fetches from linear memory. A texel's width is in the
/// texture, not the instruction; it is taken from the components that are asked for.
void liftTexelLoad(Step &step) {
  Builder &b = step.builder;
  ArrayRef<Operand> operands = step.instruction.operands;
  if (none_of(operands, [](const Operand &operand) { return operand.text == "1D"; }))
    return step.reject();
  unsigned mask = operands.back().kind == Kind::Integer ? operands.back().value & 15 : 15;
  unsigned bytes = 4 * std::bit_ceil<unsigned>(std::bit_width(mask)), words = std::popcount(mask);
  Variable upper = step.next().variable, lower = step.next().variable;
  for (unsigned n = 0; n < words; ++n)
    if (Variable first = n < 2 ? lower : upper; first != variables::zero)
      step.set(first + n % 2, b.unknown(Unknown::OwnData, 32));
  step.addSite(b.multiply(b.widen(step.integer(), true), b.number(bytes, 64)), Space::Texture,
               Op::Load, bytes)
      .caveat = {engine::Why::TexelWidth};
  step.ignoreModifiers();
  step.ignoreOperands();
}

struct MemoryInstruction {
  Meaning meaning;
  std::optional<PlainAccess> access;
};

constexpr MemoryInstruction memoryInstructions[] = {
    {{"LD", liftLoad}, PlainAccess{std::nullopt, Op::Load}},
    {{"LDG", liftLoad}, PlainAccess{Space::Global, Op::Load}},
    {{"LDS", liftLoad}, PlainAccess{Space::Shared, Op::Load}},
    {{"LDL", liftLoad}, PlainAccess{Space::Local, Op::Load}},
    {{"ST", liftStore}, PlainAccess{std::nullopt, Op::Store}},
    {{"STG", liftStore}, PlainAccess{Space::Global, Op::Store}},
    {{"STS", liftStore}, PlainAccess{Space::Shared, Op::Store}},
    {{"STL", liftStore}, PlainAccess{Space::Local, Op::Store}},
    {{"ATOM", liftAtomic}, PlainAccess{std::nullopt, Op::Atomic}},
    {{"ATOMG", liftAtomic}, PlainAccess{Space::Global, Op::Atomic}},
    {{"ATOMS", liftAtomic}, PlainAccess{Space::Shared, Op::Atomic}},
    {{"RED", liftAtomic}, PlainAccess{Space::Global, Op::Atomic}},
    {{"REDG", liftAtomic}, PlainAccess{Space::Global, Op::Atomic}},
    {{"LDSM", liftMatrices}, PlainAccess{Space::Shared, Op::Load}},
    {{"STSM", liftMatrices}, PlainAccess{Space::Shared, Op::Store}},
    {{"LDGSTS", liftAsyncCopy}, PlainAccess{Space::Global, Op::Load}},
    {{"LDC", liftConstantLoad}},
    {{"LDCU", liftConstantLoad}},
    {{"TLD", liftTexelLoad}},
};

} // namespace

std::optional<PlainAccess> plainAccessOf(StringRef name) {
  const auto *found =
      find_if(memoryInstructions, [&](const auto &it) { return it.meaning.name == name; });
  return found == std::end(memoryInstructions) ? std::nullopt : found->access;
}

/// It has 24 bits, and may be scaled: `[R7.X8+UR4+0x10]`.
Value *nextOffset(Step &step) {
  Builder &b = step.builder;
  const Operand &operand = step.next();
  unsigned scale = 1;
  if (operand.kind != Kind::Address ||
      (!operand.suffix.empty() && operand.suffix.drop_front().getAsInteger(10, scale)))
    step.reject();
  Value *sum =
      b.add(b.multiply(step.get(operand.variable), b.number(scale)), step.get(operand.uniform));
  if (operand.kind == Kind::Address && !operand.text.empty())
    sum = b.add(sum, b.low(step.thread.constants.addressOf(operand.text)));
  return b.add(sum, b.number(operand.value));
}

/// Both of its registers are pairs, unless the thread's is marked .U32.
Value *nextAddress(Step &step) {
  Builder &b = step.builder;
  const Operand &operand = step.next();
  if (operand.kind != Kind::Address || !operand.text.empty() ||
      !is_contained({"", "64", "U32"}, operand.suffix))
    step.reject();
  Value *own = b.widen(step.get(operand.variable, operand.suffix == "U32" ? 32 : 64), false);
  return b.add(b.add(own, step.get(operand.uniform, 64)), b.number(operand.value, 64));
}

ArrayRef<Meaning> memoryMeanings() {
  static const auto meanings =
      map_to_vector(memoryInstructions, [](const auto &it) { return it.meaning; });
  return meanings;
}

} // namespace warplint::machine
