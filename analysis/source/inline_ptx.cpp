#include "analysis/source/inline_ptx.h"

#include "analysis/kernel/objects.h"
#include "analysis/source/ptx_values.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace warplint::engine {
namespace {

class PtxReader {
public:
  PtxReader(CallInst &call, std::vector<IrSite> &sites) : call(call), values(call), sites(sites) {}

  void read() {
    std::vector<PtxStatement> statements =
        parsePtx(cast<InlineAsm>(call.getCalledOperand())->getAsmString());
    branches = any_of(statements, [](const PtxStatement &s) { return s.words[0] == "bra"; });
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
  /// Adds a site for the statement's `number`th operand in brackets.
  IrSite &addSite(const PtxStatement &statement, unsigned number, Op op, unsigned bytes,
                  std::optional<Space> space = std::nullopt) {
    IrSite &site = sites.emplace_back(IrSite{{.at = &call, .op = op, .bytes = bytes}});
    for (StringRef operand : statement.operands) {
      if (!operand.consume_front("[") || !operand.consume_back("]") || number-- != 0)
        continue;
      auto [base, offset] = operand.split('+');
      auto *constant =
          dyn_cast_or_null<ConstantInt>(values.read(offset.empty() ? "0" : offset, 64, true));
      site.address = constant ? values.read(base, 64) : nullptr;
      site.offset = constant ? constant->getSExtValue() : 0;
    }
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
    // A further operand says how many bytes are read; the rest is filled with zeros.
    Value *read = statement.operands.size() > 3 ? values.read(statement.operands[3], 32) : size;
    if (statement.has("cg") || read != size)
      load.kind = Site::Kind::AsyncCopy;
    if (read && read != size && load.address) {
      IRBuilder<> builder(&call);
      load.predicate = builder.CreateAnd(load.predicate, builder.CreateIsNotNull(read));
    }
    addSite(statement, 0, Op::Store, bytes, Space::Shared).kind = Site::Kind::AsyncCopy;
  }

  /// The width of a texel is not in the instruction. It is taken from the components in use.
  void addTextureFetch(const PtxStatement &statement) {
    IrSite &site = addSite(statement, 0, Op::Load, 4, Space::Texture);
    site.offset = 0;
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

  void addSites(const PtxStatement &statement) {
    StringRef name = statement.words[0];
    if (none_of(statement.operands, [](StringRef operand) { return operand.starts_with("["); }) ||
        is_contained({"mbarrier", "prefetch", "prefetchu", "fence"}, name) ||
        statement.has("param") || (statement.has("mbarrier") && !statement.has("bulk")))
      return;
    if (name == "ld" || name == "ldu") {
      IrSite &site = addSite(statement, 0, Op::Load, statement.bytes());
      if (site.space == Space::Shared && !statement.has("shared"))
        site.kind = Site::Kind::GenericLoad;
    } else if (name == "st") {
      addSite(statement, 0, Op::Store, statement.bytes());
    } else if (name == "atom" || (name == "red" && !statement.has("async"))) {
      addSite(statement, 0, Op::Atomic, statement.bytes());
    } else if (name == "cp" && (statement.has("ca") || statement.has("cg"))) {
      addAsyncCopy(statement);
    } else if (name == "ldmatrix" || name == "stmatrix") {
      IrSite &site =
          addSite(statement, 0, name[0] == 'l' ? Op::Load : Op::Store, 16, Space::Shared);
      site.kind = Site::Kind::Matrix;
      site.lanes = statement.has("x1") ? 0xff : statement.has("x2") ? 0xffff : site.lanes;
    } else if (name == "tex" || name == "tld4") {
      addTextureFetch(statement);
    } else {
      bool isSurface = name.starts_with("su");
      bool writes = name == "sust" || name == "sured" || statement.has("store");
      notModelled(addSite(statement, 0, writes ? Op::Store : Op::Load, statement.bytes(),
                          isSurface      ? std::optional(Space::Texture)
                          : name == "cp" ? std::optional(Space::Global)
                                         : std::nullopt),
                  {Why::Instruction,
                   join(ArrayRef(statement.words).take_front(name == "cp" ? 3 : 1), ".")});
    }
  }

  CallInst &call;
  PtxValues values;
  std::vector<IrSite> &sites;
  bool branches = false;
};

} // namespace

void readInlinePtx(CallInst &call, std::vector<IrSite> &sites) { PtxReader(call, sites).read(); }

} // namespace warplint::engine
