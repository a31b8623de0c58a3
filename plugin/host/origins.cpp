#include "plugin/host/origins.h"

#include "plugin/host/owners.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace warplint::host {
namespace {

constexpr size_t longestName = 48;

auto rankOf(const Origins::Read &read) { return std::pair(isa<CallExpr>(read.place), read.depth); }

std::string nameOf(const Origins::Read &read) {
  PrintingPolicy policy = read.function->getASTContext().getPrintingPolicy();
  policy.SuppressImplicitBase = true;
  std::string text;
  llvm::raw_string_ostream out(text);
  read.place->IgnoreParens()->printPretty(out, nullptr, policy);
  return text.size() <= longestName && !StringRef(text).contains('\n') ? text : "";
}

} // namespace

void Origins::noteRead(Value value, const Read &read, unsigned levels) {
  if (value->is(Term::Kind::Unknown) || value->is(Term::Kind::Allocation)) {
    const Read *old = readOf(value);
    // `size_t n = atoi(text)` names the `int`, whose format stays.
    Format format = old ? old->format : read.format;
    if (!old || (rankOf(read) < rankOf(*old) && !isSystem(*read.function)))
      reads[value->value] = {read.place, read.function, read.depth, format};
  } else if (levels > 0 && value->isOperation(Opcode::Convert)) {
    noteRead(value->operands[0], {read.place, read.function, read.depth, value->format},
             levels - 1);
  } else if (levels > 0 && value->is(Term::Kind::Choice) && !value->enumerated) {
    noteRead(value->operands[1], read, levels - 1);
    noteRead(value->operands[2], read, levels - 1);
  }
}

const Origins::Read *Origins::readOf(Value value) const {
  auto found = reads.find(value->value);
  return found == reads.end() ? nullptr : &found->second;
}

const Origins::Label &Origins::labelOf(Value value) {
  auto [entry, isNew] = labels.try_emplace(value->value);
  Label &label = entry->second;
  if (!isNew)
    return label;
  if (const Read *read = readOf(value)) {
    label.name = nameOf(*read);
    label.key = read->function->getNameAsString();
  }
  label.likely = likelyValues.lookup(value->value);
  label.key += "/" + label.name;
  if (unsigned count = ++occurrences[label.key]; count > 1)
    label.key += "#" + std::to_string(count);
  return label;
}

} // namespace warplint::host
