#include "analysis/source/marks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr std::array markNames{"warplint.fixed", "warplint.moved", "warplint.forwarded",
                               "warplint.field"};

MDNode *markOf(const Instruction &access, Mark mark) {
  return access.getMetadata(markNames[static_cast<size_t>(mark)]);
}

} // namespace

/// Only debug information may refer to a location, so a mark holds the line, column and scope of
/// each link of its inlining chain, outermost first.
void setMark(Instruction &access, Mark mark, const DILocation *where) {
  auto number = [&](unsigned value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(access.getContext()), value));
  };
  SmallVector<Metadata *> parts;
  for (; where; where = where->getInlinedAt())
    parts.insert(parts.begin(),
                 {number(where->getLine()), number(where->getColumn()), where->getScope()});
  access.setMetadata(markNames[static_cast<size_t>(mark)], MDNode::get(access.getContext(), parts));
}

bool hasMark(const Instruction &access, Mark mark) { return markOf(access, mark) != nullptr; }

const DILocation *locationIn(const Instruction &access, Mark mark) {
  MDNode *node = markOf(access, mark);
  auto number = [&](unsigned n) {
    return mdconst::extract<ConstantInt>(node->getOperand(n))->getZExtValue();
  };
  DILocation *where = nullptr;
  for (unsigned n = 0; node && n < node->getNumOperands(); n += 3)
    where = DILocation::get(access.getContext(), number(n), number(n + 1), node->getOperand(n + 2),
                            where);
  return where;
}

Provenance::Provenance(Function &function) : function(function) {
  for (Instruction &access : instructions(function))
    if (Value *pointer = getLoadStorePointerOperand(&access)) {
      records.push_back(
          {&access, access.getParent(), pointer, isa<LoadInst>(access), access.getDebugLoc()});
      access.getAllMetadataOtherThanDebugLoc(records.back().marks);
      erase_if(records.back().marks,
               [](const auto &mark) { return mark.first <= LLVMContext::MD_annotation; });
    }
}

void Provenance::restore(function_ref<void(Instruction &, bool)> moved) {
  DenseMap<const Value *, const Record *> byAccess;
  DenseMap<std::pair<const Value *, unsigned>, const Record *> replaced;
  for (const Record &record : records) {
    if (record.access)
      byAccess[record.access] = &record;
    else
      replaced.try_emplace({record.pointer, record.isLoad}, &record);
  }
  for (Instruction &access : instructions(function)) {
    const Value *pointer = getLoadStorePointerOperand(&access);
    if (!pointer)
      continue;
    const Record *own = byAccess.lookup(&access);
    const Record *record = own ? own : replaced.lookup({pointer, isa<LoadInst>(access)});
    bool hasLine = access.getDebugLoc() && access.getDebugLoc().getLine() != 0;
    if (record && (own || !hasLine)) {
      access.setDebugLoc(record->location);
      for (auto [kind, node] : record->marks)
        access.setMetadata(kind, node);
    } else if (const auto *definition = dyn_cast<Instruction>(pointer); definition && !hasLine) {
      access.setDebugLoc(definition->getDebugLoc());
    }
    if (moved && (!own || own->block != access.getParent()))
      moved(access, !own);
  }
}

} // namespace warplint::engine
