// Neighbouring elements move through a local vector, which tests their address as it runs:
//
//                                VectorAccess<float, 2> inVector;
//                                inVector.load(&in[2 * i]);
//   s = in[2 * i];         ──►   s = inVector.items[0];
//   t = in[2 * i + 1];           t = inVector.items[1];

#include "plugin/rewrite/vector_run.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

/// Writes one run of neighbours in one kernel.
class Merger {
public:
  Merger(const Neighbours &run, FormReader &reader, Draft &draft, Proof &proof)
      : run(run), reader(reader), code(reader.code), draft(draft), proof(proof) {}

  void write(const LocalVector &vector, const Style &style) {
    const Neighbour &first = run.members.front();
    QualType element = first.element->getType();
    if (!element.isTriviallyCopyableType(reader.ast) && !isSystem(*element->getAsRecordDecl()))
      proof.refuse(first.element->getBeginLoc(), "its elements are not copied byte by byte");
    std::string address = "&" + atStart(*first.element, first, style);
    Lines &before = draft.around(*run.statements.front(), code).before;
    before.push_back(llvm::formatv("{0}<{1}, {2}> {3};", vector.type, style.spell(element),
                                   length(), vector.variable));
    if (run.loads())
      before.push_back(
          llvm::formatv("{0}.load({1}{2});", vector.variable, address, limit(false, style)));
    if (run.stores())
      draft.around(*run.statements.back(), code)
          .after.push_back(
              llvm::formatv("{0}.store({1}{2});", vector.variable, address, limit(true, style)));
    for (const Neighbour &member : run.members) {
      std::string index = member.counter ? member.counter->getNameAsString() : "";
      if (member.offset != 0 || index.empty())
        index.insert(0, std::to_string(member.offset) + (index.empty() ? "" : " + "));
      proof.restOnPlainArgument(member.element->getEndLoc());
      draft.replace(*member.element, llvm::formatv("{0}.items[{1}]", vector.variable, index));
    }
  }

private:
  /// A loop's bound as it is written, so that the vector follows a template or a macro.
  std::string length() {
    std::set<std::string> bounds;
    bool areWholeLoops = true;
    for (const Neighbour &member : run.members) {
      areWholeLoops &= member.bound && member.count == run.count;
      if (member.bound)
        bounds.insert(asFactor(draft.text(*member.bound)));
    }
    if (areWholeLoops && bounds.size() == 1)
      return *bounds.begin();
    if (llvm::any_of(bounds,
                     [](const std::string &it) { return !llvm::all_of(it, llvm::isDigit); }))
      proof.refuse(run.members.front().element->getBeginLoc(),
                   "a named size decides whether the accesses are neighbours");
    return std::to_string(run.count);
  }

  /// ", n - 4 * i": how many elements the guards let through; or nothing.
  std::string limit(bool ofStores, const Style &style) {
    int64_t least = run.covered(ofStores, /*withGuards=*/false);
    if (least == run.count)
      return "";
    const Neighbour *member = nullptr;
    for (const Neighbour &it : run.members)
      member = it.guard && (!member || it.offset < member->offset) ? &it : member;
    if (!member)
      return "";
    const auto &[index, end, isInclusive, passing] = *member->guard;
    std::string text = atStart(*end, *member, style);
    text = end->getType()->isSignedIntegerType() ? asFactor(text) : "(long long)" + asOperand(text);
    text += " - " + asFactor(atStart(*index, *member, style));
    if (int64_t rest = member->offset + isInclusive; rest != 0)
      text += " + " + std::to_string(rest);
    return ", " + (least == 0 ? text : llvm::formatv("llmax({0}, {1})", least, text).str());
  }

  /// The text of `value` as it would read before the run's statements, in the first turn of the
  /// loop of `member`.
  std::string atStart(const Expr &value, const Neighbour &member, const Style &style) {
    Draft copy(proof, style);
    auto isCounter = [&](const Expr *it) {
      return member.counter && variableIn(it) == member.counter;
    };
    walk(&value, [&](const Stmt &part) {
      const auto *sum = dyn_cast<BinaryOperator>(&part);
      if (sum && sum->getOpcode() == BO_Add && sum->getOperatorLoc().isFileID() &&
          (isCounter(sum->getLHS()) || isCounter(sum->getRHS()))) {
        copy.replace(*sum, atStart(isCounter(sum->getLHS()) ? *sum->getRHS() : *sum->getLHS(),
                                   member, style));
        return false;
      }
      const auto *name = dyn_cast<DeclRefExpr>(&part);
      if (const VarDecl *variable = name ? variableIn(name) : nullptr; variable && isCounter(name))
        copy.replace(*name, "0");
      else if (const Expr *definition = variable ? innerDefinitionOf(*variable) : nullptr)
        copy.substitute(*name, atStart(*definition, member, style), code);
      return true;
    });
    Effects effects = effectsOf(&value, reader);
    if (effects.opaque || llvm::any_of(effects.touches, [&](const Touch &touch) {
          return touch.isMemory() ||
                 (touch.writes && !effects.declared.contains(touch.place.local()));
        }))
      proof.refuse(value.getBeginLoc(), "this address loads or changes something");
    return copy.text(value);
  }

  /// The value of a variable that gets it among the run's statements; or null.
  const Expr *innerDefinitionOf(const VarDecl &variable) {
    if (llvm::none_of(run.statements,
                      [&](const Stmt *it) { return effectsOf(it, reader).changes(variable); }))
      return nullptr;
    const Expr *definition = reader.definitionOf(variable);
    if (!definition)
      proof.refuse(variable.getLocation(), "the address may change between the accesses");
    return definition;
  }

  const Neighbours &run;
  FormReader &reader;
  const Code &code;
  Draft &draft;
  Proof &proof;
};

} // namespace

void writeRun(const Neighbours &run, const LocalVector &vector, const Style &style,
              FormReader &reader, Draft &draft, Proof &proof) {
  Merger(run, reader, draft, proof).write(vector, style);
}

} // namespace warplint
