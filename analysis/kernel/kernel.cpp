#include "analysis/kernel/kernel.h"

#include "analysis/report/names.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormattedStream.h>

using namespace llvm;

namespace warplint::engine {
namespace {

class SiteComments : public AssemblyAnnotationWriter {
public:
  explicit SiteComments(const Kernel &kernel) : kernel(kernel) {
    for (auto [number, site] : enumerate(kernel.sites))
      sitesAt[site.at].push_back(number);
  }

  void emitInstructionAnnot(const Instruction *instruction, formatted_raw_ostream &out) override {
    for (unsigned number : sitesAt.lookup(instruction)) {
      const Site &site = kernel.sites[number];
      const Description &description = kernel.descriptions[number];
      out << "  ; site " << number << ": " << nameOf(site.space) << ' ' << nameOf(site.op) << " of "
          << site.bytes << " bytes";
      writeOperand(" at ", site.address, out);
      if (site.offset != 0)
        out << " + " << site.offset;
      writeOperand(" if ", site.predicate, out);
      writeOperand(" by ", site.group, out);
      if (!description.array.empty())
        out << ", '" << description.array << "'";
      if (!description.chain.empty())
        out << ", line " << description.chain[0].line;
      out << (site.unmodelled ? ": " : "") << wordingOf(site.unmodelled) << '\n';
    }
  }

private:
  static void writeOperand(StringRef word, const Value *value, raw_ostream &out) {
    if (value)
      value->printAsOperand(out << word, /*PrintType=*/false);
  }

  const Kernel &kernel;
  DenseMap<const Instruction *, SmallVector<unsigned, 1>> sitesAt;
};

} // namespace

Expression Kernel::addressOf(unsigned site) const {
  const Expression &written = descriptions[site].written;
  return written.explainer == explainer.get() ? written
                                              : Expression{explainer.get(), sites[site].address};
}

void checkInvariants([[maybe_unused]] const Kernel &kernel) {
#ifndef NDEBUG
  assert(!verifyFunction(*kernel.function, &errs()));
  assert(kernel.sites.size() == kernel.descriptions.size());
  DominatorTree dominators(*kernel.function);
  LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder())
    assert(loop->getLoopLatch() && loop->isLCSSAForm(dominators));
  for (const BasicBlock &block : *kernel.function)
    assert(succ_size(&block) <= 2 && dominators.isReachableFromEntry(&block));
  for (const Site &site : kernel.sites) {
    assert(site.at && site.at->getFunction() == kernel.function);
    assert(site.address ? site.bytes != 0 : static_cast<bool>(site.unmodelled));
    for (const Value *operand : {site.address, site.predicate, site.group})
      assert(!operand || dominators.dominates(operand, site.at));
  }
#endif
}

void dump(const Kernel &kernel, raw_ostream &out) {
  SiteComments comments(kernel);
  kernel.function->print(out, &comments);
}

} // namespace warplint::engine
