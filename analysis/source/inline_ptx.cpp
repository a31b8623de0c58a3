#include "analysis/source/inline_ptx.h"

#include "analysis/kernel/objects.h"
#include "analysis/source/fragments.h"
#include "analysis/source/ptx_values.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warplint::engine {
namespace {

StringRef textOf(const CallInst &call) {
  return cast<InlineAsm>(call.getCalledOperand())->getAsmString();
}

bool hasBranch(ArrayRef<PtxStatement> statements) {
  return any_of(statements, [](const PtxStatement &it) { return it.words[0] == "bra"; });
}

/// Its first words, as far as they say what it does: "multimem.st".
std::string instructionOf(const PtxStatement &statement) {
  auto isVerb = [](StringRef word) {
    return is_contained({"async", "bulk", "tensor", "reduce", "ld", "ld_reduce", "st", "red", "cp",
                         "mma", "mma_async", "load", "store", "shift", "alloc", "replace"},
                        word);
  };
  ArrayRef<std::string> words = statement.words;
  return join(words.take_front(1 + words.drop_front().take_while(isVerb).size()), ".");
}

/// Whether it moves no data, though it may name an address.
bool isHint(const PtxStatement &statement) {
  return is_contained({"mbarrier", "prefetch", "prefetchu", "fence", "discard", "applypriority",
                       "createpolicy", "txq", "suq"},
                      statement.words[0]) ||
         statement.has("prefetch") || statement.has("arrive") || statement.has("commit") ||
         statement.has("param");
}

/// Whether its result follows from the lane's own operands alone, as in the arithmetic of `__half`.
bool isArithmetic(const PtxStatement &statement) {
  return is_contained({"abs",  "add", "and",  "bfe", "bfi", "cvt", "div", "fma", "lop3",
                       "mad",  "max", "min",  "mov", "mul", "neg", "not", "or",  "prmt",
                       "selp", "set", "setp", "shf", "shl", "shr", "sub", "xor"},
                      statement.words[0]) &&
         none_of(statement.operands, [](StringRef operand) { return operand.contains('%'); });
}

class PtxReader {
public:
  PtxReader(CallInst &call, std::vector<IrSite> &sites, FoundSites &found)
      : call(call), values(call), sites(sites), found(found) {}

  void read() {
    std::vector<PtxStatement> statements = parsePtx(textOf(call));
    branches = hasBranch(statements);
    if (all_of(statements, isArithmetic))
      call.setNotConvergent();
    for (const PtxStatement &statement : statements) {
      addSites(statement);
      values.execute(statement);
    }
    if (!branches)
      values.replaceOutputs();
    if (statements.size() == 1 && statements[0].words[0] == "ld" && !sites.empty())
      sites.back().isLoadCall = true;
  }

private:
  /// The value and the constant of the statement's `number`th operand in brackets. The value is
  /// null if it is not known.
  std::pair<Value *, int64_t> bracketAt(const PtxStatement &statement, unsigned number) {
    for (StringRef operand : statement.operands) {
      if (!operand.consume_front("[") || !operand.consume_back("]") || number-- != 0)
        continue;
      auto [base, offset] = operand.split(',').first.split('+');
      if (auto *constant =
              dyn_cast_or_null<ConstantInt>(values.read(offset.empty() ? "0" : offset, 64, true)))
        return {values.read(base, 64), constant->getSExtValue()};
    }
    return {};
  }

  Value *addressAt(const PtxStatement &statement, unsigned number) {
    auto [base, offset] = bracketAt(statement, number);
    IRBuilder<> builder(&call);
    return base && offset != 0 ? builder.CreateAdd(base, builder.getInt64(offset)) : base;
  }

  /// Adds a site for the statement's `number`th operand in brackets.
  IrSite &addSite(const PtxStatement &statement, unsigned number, Op op, unsigned bytes,
                  std::optional<Space> space = std::nullopt) {
    IrSite &site = sites.emplace_back(IrSite{{.at = &call, .op = op, .bytes = bytes}});
    std::tie(site.address, site.offset) = bracketAt(statement, number);
    Pointee pointee = site.address ? pointeeOf(site.address) : Pointee{};
    site.object = pointee.object;
    site.space = space                     ? *space
                 : statement.has("shared") ? Space::Shared
                 : statement.has("global") ? Space::Global
                 : statement.has("const")  ? Space::Constant
                 : statement.has("local")  ? Space::Local
                                           : pointee.space;
    site.predicate = values.guardOf(statement);
    if (!site.address || !site.predicate || branches || bytes == 0 || bytes > 32)
      notModelled(site, {Why::InlinePtx});
    return site;
  }

  static void notModelled(IrSite &site, Reason reason) {
    site.address = nullptr;
    site.unmodelled = std::move(reason);
  }

  void addAsyncCopy(const PtxStatement &statement) {
    auto *size = statement.operands.size() > 2
                     ? dyn_cast_or_null<ConstantInt>(values.read(statement.operands[2], 32))
                     : nullptr;
    unsigned bytes = size ? size->getZExtValue() : 0;
    IrSite &load = addSite(statement, 1, Op::Load, bytes, Space::Global);
    if (statement.has("cg") && load.address)
      load.destination = addressAt(statement, 0);
    // A further operand says how many bytes are read, or that none are. The rest is filled with
    // zeros. A cache policy comes last.
    bool mayBeCut =
        statement.operands.size() > (is_contained(statement.qualifiers, "cache_hint") ? 4 : 3);
    if (statement.has("cg") || mayBeCut)
      load.kind = Site::Kind::AsyncCopy;
    if (Value *cut = mayBeCut && load.address ? values.read(statement.operands[3], 32) : nullptr) {
      IRBuilder<> builder(&call);
      load.predicate = builder.CreateAnd(values.isPredicate(statement.operands[3])
                                             ? builder.CreateIsNull(cut)
                                             : builder.CreateIsNotNull(cut),
                                         load.predicate);
    }
    addSite(statement, 0, Op::Store, bytes, Space::Shared).kind = Site::Kind::AsyncCopy;
  }

  /// The width of a texel is not in the instruction. It is taken from the components in use.
  void addTextureFetch(const PtxStatement &statement) {
    IrSite &site = addSite(statement, 0, Op::Load, 4, Space::Texture);
    site.offset = 0;
    notModelled(site, {Why::InlinePtx});
    StringRef place = statement.operands.size() > 1 ? StringRef(statement.operands[1]) : "";
    Value *index = values.read(place.split(',').second.trim("{}]"), 64, true);
    if (!index || !statement.has("1d") || statement.words.back() != "s32")
      return notModelled(site, {Why::TextureArray});
    if (!site.predicate || branches)
      return;
    site.bytes = 4 * PowerOf2Ceil(std::clamp(call.getNumUses(), 1U, 4U));
    site.address =
        IRBuilder<>(&call).CreateMul(index, ConstantInt::get(index->getType(), site.bytes));
    site.object = call.getArgOperand(0);
    site.unmodelled = {};
  }

  void addMatrices(const PtxStatement &statement, Op op) {
    IrSite &site = addSite(statement, 0, op, 16, Space::Shared);
    unsigned rows = (statement.has("m16n16") ? 16 : 8) * (statement.has("x1")   ? 1
                                                          : statement.has("x2") ? 2
                                                                                : 4);
    site.kind = Site::Kind::Matrix;
    site.lanes = maskTrailingOnes<LaneMask>(std::min(rows, warpSize));
  }

  void addFragment(const PtxStatement &statement) {
    IrSite whole = addSite(statement, 0, statement.has("load") ? Op::Load : Op::Store, 1);
    bool hasStride = statement.operands.size() > 2;
    Value *stride = hasStride ? values.read(statement.operands[2], 32) : nullptr;
    std::vector<IrSite> pieces;
    if (whole.address && (stride || !hasStride))
      pieces = fragmentSites(SmallVector<StringRef>(statement.words.begin(), statement.words.end()),
                             whole, stride);
    if (pieces.empty())
      return notModelled(sites.back(), {Why::Instruction, instructionOf(statement)});
    sites.pop_back();
    append_range(sites, pieces);
  }

  /// Tensor cores fetch these operands themselves, by descriptors.
  void addDescribedOperands(const PtxStatement &statement) {
    sites.push_back({{.at = &call,
                      .space = Space::Shared,
                      .unmodelled = {Why::Instruction, instructionOf(statement)}}});
  }

  /// Only the end in global memory is listed: the other meets no bank conflicts.
  void addBulkCopy(const PtxStatement &statement) {
    bool isFromGlobal = find(statement.words, "shared") < find(statement.words, "global");
    Op op = isFromGlobal ? Op::Load : statement.has("reduce") ? Op::Atomic : Op::Store;
    IrSite &site = addSite(statement, isFromGlobal ? 1 : 0, op, 16, Space::Global);
    site.caveat = {Why::BulkCopy};
    if (statement.has("tensor")) {
      notModelled(site, {Why::TensorMap});
      found.tensorCopies.push_back({&call, addressAt(statement, isFromGlobal ? 0 : 1),
                                    isFromGlobal ? addressAt(statement, 2) : nullptr});
      return;
    }
    site.length = statement.operands.size() > 2 ? values.read(statement.operands[2], 32) : nullptr;
    if (!site.length)
      notModelled(site, {Why::InlinePtx});
  }

  void noteExpectedBytes(const PtxStatement &statement) {
    if (auto *bytes = dyn_cast_or_null<ConstantInt>(values.read(statement.operands.back(), 32)))
      found.expectedBytes.push_back({&call, addressAt(statement, 0), bytes->getZExtValue()});
  }

  void addUnmodelled(const PtxStatement &statement) {
    StringRef name = statement.words[0];
    Op op = name == "sured" || statement.has("red") || statement.has("reduce")    ? Op::Atomic
            : name == "sust" || StringRef(statement.operands[0]).starts_with("[") ? Op::Store
                                                                                  : Op::Load;
    std::optional<Space> space;
    if (name.starts_with("su"))
      space = Space::Texture;
    else if (statement.has("async") && !statement.has("global"))
      space = Space::Shared;
    notModelled(addSite(statement, 0, op, statement.bytes(), space),
                {Why::Instruction, instructionOf(statement)});
  }

  void addSites(const PtxStatement &statement) {
    StringRef name = statement.words[0];
    if ((name == "wgmma" && statement.has("mma_async")) ||
        (name == "tcgen05" && (statement.has("mma") || statement.has("cp"))))
      return addDescribedOperands(statement);
    if (statement.has("expect_tx") && !statement.operands.empty())
      return noteExpectedBytes(statement);
    if (isHint(statement) ||
        none_of(statement.operands, [](StringRef operand) { return operand.starts_with("["); }))
      return;
    bool isBulkCopy = name == "cp" && statement.has("bulk") && statement.has("global");
    bool isOtherCopy = statement.has("async") ? !statement.has("ca") && !statement.has("cg")
                                              : statement.has("bulk");
    if (name != "tcgen05" && !isBulkCopy && isOtherCopy)
      return addUnmodelled(statement);
    if (name == "tcgen05" && !statement.has("alloc")) {
      found.hiddenCalls.emplace_back(&call, Reason{Why::Instruction, instructionOf(statement)});
    } else if (isBulkCopy) {
      addBulkCopy(statement);
    } else if (name == "ld" || name == "ldu") {
      IrSite &site = addSite(statement, 0, Op::Load, statement.bytes());
      if (site.space == Space::Shared && !statement.has("shared"))
        site.kind = Site::Kind::GenericLoad;
    } else if (name == "st") {
      addSite(statement, 0, Op::Store, statement.bytes());
    } else if (name == "atom" || name == "red") {
      addSite(statement, 0, Op::Atomic, statement.bytes());
    } else if (name == "cp") {
      addAsyncCopy(statement);
    } else if (name == "ldmatrix" || name == "stmatrix") {
      addMatrices(statement, name[0] == 'l' ? Op::Load : Op::Store);
    } else if (name == "wmma") {
      addFragment(statement);
    } else if (name == "tex" || name == "tld4") {
      addTextureFetch(statement);
    } else {
      addUnmodelled(statement);
    }
  }

  CallInst &call;
  PtxValues values;
  std::vector<IrSite> &sites;
  FoundSites &found;
  bool branches = false;
};

} // namespace

void readInlinePtx(CallInst &call, std::vector<IrSite> &sites, FoundSites &found) {
  PtxReader(call, sites, found).read();
}

void branchAtExits(Function &kernel) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(kernel))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (call->isInlineAsm() && textOf(*call).contains("exit"))
        calls.push_back(call);
  for (CallInst *call : calls) {
    std::vector<PtxStatement> statements = parsePtx(textOf(*call));
    if (hasBranch(statements) || !kernel.getReturnType()->isVoidTy())
      continue;
    PtxValues values(*call);
    for (const PtxStatement &statement : statements)
      values.execute(statement);
    BasicBlock *before = call->getParent(), *after = before->splitBasicBlock(call->getNextNode());
    BasicBlock *end = BasicBlock::Create(kernel.getContext(), "", &kernel);
    ReturnInst::Create(kernel.getContext(), end);
    before->getTerminator()->eraseFromParent();
    BranchInst::Create(after, end, values.isRunning(), before);
    ConstantFoldTerminator(before);
  }
}

} // namespace warplint::engine
