#include "plugin/host/interpreter.h"

#include "project/settings.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

/// Without `--argv`, so many words each have an identity.
constexpr uint64_t unknownWords = 24;
/// In steps, for one variable.
constexpr uint64_t initializerBudget = 3'000;

} // namespace

Value Interpreter::newInput() { return *inputs.insert(terms.unknown()).first; }

bool Interpreter::isFromInput(Value value) const {
  llvm::SmallSetVector<Value, 16> parts;
  parts.insert(value);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i]->is(Term::Kind::Unknown) && !inputs.contains(parts[i]))
      return false;
    for (Value operand : parts[i]->operands)
      if (operand && operand->unknowns != 0)
        parts.insert(operand);
  }
  return true;
}

Value Interpreter::newBuffer(Value text) {
  Value buffer = newObject(Storage::Heap);
  state.memory.store(buffer, textBytes, text);
  return buffer;
}

Value Interpreter::getoptVariable(StringRef name) {
  Value &address = getoptVariables[name];
  return address = address ? address : newObject(Storage::Global);
}

void Interpreter::giveArguments(Call &main) {
  state.memory.store(getoptVariable("optind"), 4, terms.constant(1));
  state.memory.store(getoptVariable("scan"), 8, terms.constant(0));
  if (main.arguments.size() < 2)
    return;
  const std::optional<std::vector<std::string>> &words = settings.argv;
  Value count = main.arguments[0] = words ? terms.constant(words->size() + 1) : newInput();
  Value array = main.arguments[1] = newObject(Storage::Heap);
  for (uint64_t i = 0; i <= (words ? words->size() + 1 : unknownWords); ++i) {
    bool isKnown = words && i > 0 && i <= words->size();
    Value text = isKnown ? terms.text((*words)[i - 1]) : newInput();
    programName = i == 0 ? text : programName;
    Value word = newBuffer(text);
    Value isEnd = terms.apply(Opcode::Equal, {}, count, terms.constant(i));
    state.memory.store(terms.advance(array, 8 * i), 8,
                       i == 0 ? word : terms.choice(isEnd, terms.constant(0), word));
  }
}

void Interpreter::initializeGlobals() {
  if (!llvm::all_of(program.parts, [](const Part *it) { return it->survey.startsQuietly; }))
    return;
  state.memory.globalsAreExposed =
      llvm::any_of(program.parts, [](const Part *it) { return it->survey.startsWithAddresses; });
  for (bool isConstantPhase : {true, false})
    for (const Part *owner : program.parts)
      for (const NamedDecl *definition : owner->survey.definitions)
        if (const auto *variable = dyn_cast<VarDecl>(definition);
            variable && !variable->isInvalidDecl() &&
            isConstantPhase == (!variable->hasInit() || variable->hasConstantInitialization())) {
          llvm::SaveAndRestore ownPart(part, owner);
          initializeGlobal(*variable, isConstantPhase);
        }
}

void Interpreter::initializeGlobal(const VarDecl &variable, bool isConstantPhase) {
  const VarDecl *canonical = variable.getCanonicalDecl();
  bool isShared = variable.isExternallyVisible() && !variable.isStaticLocal();
  if (variable.getType()->isReferenceType() || program.linked(variable) != canonical ||
      neverChanges(*canonical) ||
      !(part->survey.globalsUsed.contains(canonical) || (isShared && program.parts.size() > 1)) ||
      part->survey.text->mayMention(variable.getName()))
    return;
  // These are initialised at some other time than in the order of the text.
  if (!isConstantPhase && (variable.isStaticLocal() || variable.isInline() ||
                           variable.getTLSKind() != VarDecl::TLS_None ||
                           variable.getTemplateSpecializationKind() != TSK_Undeclared))
    return;
  if (isShared && program.isNamedElsewhere(variable.getName())) {
    state.memory.globalsAreExposed = true;
    return noteMissing(variable);
  }
  llvm::SaveAndRestore limit(stepLimit, steps + initializerBudget);
  Checkpoint start = checkpoint();
  Value address = outerAddress(*canonical);
  zero(address, variable.getType());
  initialize(address, variable.getType(), variable.getInit());
  if (std::exchange(gaveUp, false) || !state.reachable || launches.size() > start.launches)
    rollBack(start);
}

} // namespace warplint::host
