#include "analysis/source/find_sites.h"

#include "analysis/source/inline_ptx.h"
#include "analysis/source/notes.h"
#include "analysis/source/objects.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <bit>

using namespace llvm;

namespace warplint::engine {
namespace {

/// The runtime's own functions, whose accesses are not the user's.
bool isRuntimeCall(StringRef name) {
  return is_contained({"vprintf", "malloc", "free", "__assertfail"}, name) ||
         name.starts_with("cuda") || name.starts_with("__cuda") || name.starts_with("__nv");
}

bool isForPrintf(const Value *object) {
  return isa_and_nonnull<AllocaInst>(object) && any_of(object->users(), [](const User *user) {
           const auto *call = dyn_cast<CallInst>(user);
           return call && call->getCalledOperand()->getName() == "vprintf";
         });
}

/// How many low bytes of an integer are used, if only by one truncation or mask.
unsigned lowBytesUsed(const LoadInst &load, unsigned bytes) {
  using namespace PatternMatch;
  const APInt *mask = nullptr;
  if (!load.hasOneUse() || !load.getType()->isIntegerTy() || !load.isSimple())
    return bytes;
  const User *user = load.user_back();
  unsigned bits = isa<TruncInst>(user) ? user->getType()->getIntegerBitWidth()
                  : match(user, m_And(m_Value(), m_LowBitMask(mask))) ? mask->getActiveBits()
                                                                      : 0;
  return bits >= 8 && std::has_single_bit(bits) ? bits / 8 : bytes;
}

class SiteFinder {
public:
  explicit SiteFinder(Function &kernel) : layout(kernel.getDataLayout()), kernel{&kernel} {}

  CompiledKernel find() {
    std::vector<Instruction *> all;
    for (Instruction &instruction : instructions(*kernel.function))
      all.push_back(&instruction);
    // Inline PTX goes first, as the addresses of other sites may be computed by it.
    DenseMap<Instruction *, std::vector<Site>> inPtx;
    for (Instruction *instruction : all)
      if (auto *call = dyn_cast<CallInst>(instruction); call && call->isInlineAsm())
        readInlinePtx(*call, inPtx[call]);
    for (Instruction *instruction : all) {
      size_t first = kernel.sites.size();
      if (auto found = inPtx.find(instruction); found != inPtx.end())
        append_range(kernel.sites, found->second);
      else
        visit(*instruction);
      for (Site &site : drop_begin(kernel.sites, first)) {
        site.location = instruction->getDebugLoc();
        site.sourceBytes = std::max(site.sourceBytes, site.bytes);
      }
    }
    for (Site &site : kernel.sites)
      if (hidesOwnCode && site.location && site.location->getInlinedAt())
        site.addGuess("a call that is not followed may come here too");
    return std::move(kernel);
  }

private:
  Site &add(Instruction &at, Value *address, Op op, unsigned bytes) {
    Pointee pointee = pointeeOf(address);
    return kernel.sites.emplace_back(Site{.at = &at,
                                          .address = address,
                                          .space = pointee.space,
                                          .op = op,
                                          .bytes = bytes,
                                          .isFixed = true,
                                          .isGeneric = pointee.isGeneric,
                                          .object = pointee.object});
  }

  void addUnmodelled(Instruction &at, Value *address, Op op, const Twine &reason) {
    Site &site = add(at, address, op, 0);
    site.address = nullptr;
    site.unmodelled = reason.str();
  }

  void addPiece(Instruction &access, uint64_t offset, unsigned bytes) {
    Site &site = add(access, getLoadStorePointerOperand(&access),
                     isa<LoadInst>(access) ? Op::Load : Op::Store, bytes);
    site.offset = offset;
    site.alignment = commonAlignment(getLoadStoreAlignment(&access), offset).value();
    site.isFixed = access.isVolatile() || access.isAtomic() ||
                   (hasMark(access, Mark::Fixed) && site.space != Space::Shared);
    site.movedTo = locationIn(access, hasMark(access, Mark::Moved) ? Mark::Moved : Mark::Forwarded);
  }

  /// ptxas loads only those elements of a vector that are used.
  bool addUsedElements(LoadInst &load) {
    auto *vector = dyn_cast<FixedVectorType>(load.getType());
    std::vector<bool> used(vector ? vector->getNumElements() : 0);
    for (User *user : load.users()) {
      auto *index =
          isa<ExtractElementInst>(user) ? dyn_cast<ConstantInt>(user->getOperand(1)) : nullptr;
      if (!index || index->uge(used.size()))
        return false;
      used[index->getZExtValue()] = true;
    }
    if (!is_contained(used, false) || vector->getScalarSizeInBits() < 32)
      return false;
    for (unsigned n = 0, bytes = vector->getScalarSizeInBits() / 8; n < used.size(); ++n)
      if (used[n])
        addPiece(load, uint64_t{n} * bytes, bytes);
    return true;
  }

  void addLoadOrStore(Instruction &access) {
    Pointee pointee = pointeeOf(getLoadStorePointerOperand(&access));
    auto *load = dyn_cast<LoadInst>(&access);
    if (pointee.isArgument || isForPrintf(pointee.object) || (load && addUsedElements(*load)))
      return;
    uint64_t size = layout.getTypeStoreSize(getLoadStoreType(&access));
    uint64_t used = load ? lowBytesUsed(*load, size) : size;
    uint64_t width = std::min<uint64_t>(getLoadStoreAlignment(&access).value(), 16);
    // A compiler aligns a private array as its accesses need.
    if (pointee.space == Space::Local)
      width = 16;
    for (uint64_t offset = 0; offset < used; offset += width) {
      while (offset + width > used)
        width /= 2;
      addPiece(access, offset, width);
      Site &site = kernel.sites.back();
      if (used < size) {
        site.sourceBytes = size;
        site.addGuess("the compiler may load only the bytes that are used");
      }
    }
  }

  void addAtomic(Instruction &atomic) {
    using namespace PatternMatch;
    Value *operand = atomic.getOperand(1);
    Site &site =
        add(atomic, atomic.getOperand(0), Op::Atomic, layout.getTypeStoreSize(operand->getType()));
    const auto *update = dyn_cast<AtomicRMWInst>(&atomic);
    if (update && update->getOperation() == AtomicRMWInst::Add && match(operand, m_One()))
      site.kind = Site::Kind::Increment;
  }

  void addIntrinsic(IntrinsicInst &call) {
    StringRef name = call.getCalledFunction()->getName();
    auto pointer = find_if(call.args(), [](Value *arg) { return arg->getType()->isPointerTy(); });
    if (auto *copy = dyn_cast<MemIntrinsic>(&call)) {
      StringRef reason = "a copy of variable or great length is not modelled";
      if (auto *transfer = dyn_cast<MemTransferInst>(copy))
        if (!pointeeOf(transfer->getRawSource()).isArgument)
          addUnmodelled(call, transfer->getRawSource(), Op::Load, reason);
      return addUnmodelled(call, copy->getRawDest(), Op::Store, reason);
    }
    if (!name.consume_front("llvm.nvvm.") || pointer == call.arg_end() ||
        call.doesNotAccessMemory() || name.contains("mbarrier") || name.starts_with("prefetch"))
      return;
    if (name.starts_with("ldu.") || name.starts_with("atomic.")) {
      add(call, *pointer, name[0] == 'l' ? Op::Load : Op::Atomic,
          layout.getTypeStoreSize(call.getType()));
    } else if (name.starts_with("cp.async.c") && name.contains(".shared.global.")) {
      unsigned bytes = name.contains(".16") ? 16 : name.contains(".8") ? 8 : 4;
      Site &load = add(call, call.getArgOperand(1), Op::Load, bytes);
      load.kind =
          name.contains(".ca.") && call.arg_size() == 2 ? Site::Kind::Plain : Site::Kind::AsyncCopy;
      add(call, call.getArgOperand(0), Op::Store, bytes).kind = Site::Kind::AsyncCopy;
    } else {
      addUnmodelled(call, *pointer, call.onlyReadsMemory() ? Op::Load : Op::Store,
                    "'" + name.split('.').first + "' is not modelled");
    }
  }

  void addHiddenCall(CallInst &call) {
    const Function *callee = call.getCalledFunction();
    if (call.doesNotAccessMemory() ||
        (callee && callee->isDeclaration() && isRuntimeCall(callee->getName())))
      return;
    hidesOwnCode |= !callee || !callee->isDeclaration();
    std::string name = callee ? demangle(callee->getName()) : "";
    name = "'" + name.substr(0, name.find('(')) + "'";
    kernel.hiddenCalls.push_back(
        {call.getDebugLoc(), !callee ? "it calls a function through a pointer"
                             : callee->isDeclaration()
                                 ? name + " is defined in another file"
                                 : name + " is recursive or too large to inline"});
  }

  void visit(Instruction &instruction) {
    if (isa<LoadInst, StoreInst>(instruction))
      addLoadOrStore(instruction);
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      addAtomic(instruction);
    else if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
      addIntrinsic(*intrinsic);
    else if (auto *call = dyn_cast<CallInst>(&instruction))
      addHiddenCall(*call);
  }

  const DataLayout &layout;
  CompiledKernel kernel;
  bool hidesOwnCode = false;
};

} // namespace

CompiledKernel findSites(Function &kernel) { return SiteFinder(kernel).find(); }

} // namespace warplint::engine
