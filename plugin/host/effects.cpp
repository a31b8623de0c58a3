#include "plugin/host/interpreter.h"

#include "plugin/host/library/types.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {

llvm::SmallVector<Value, 8> Interpreter::evaluateUnordered(ArrayRef<const Expr *> operands) {
  llvm::SmallVector<Value, 8> values(operands.size());
  auto run = [&](size_t i) { values[i] = evaluate(operands[i]); };
  if (operands.size() > 1 && llvm::any_of(operands, [&](const Expr *operand) {
        return operand->isInstantiationDependent() || operand->HasSideEffects(part->ast);
      }))
    interleave(operands.size(), /*areRepeated=*/false, run);
  else
    llvm::for_each(llvm::seq(operands.size()), run);
  return values;
}

void Interpreter::interleave(size_t parts, bool areRepeated, llvm::function_ref<void(size_t)> run) {
  Checkpoint start = checkpoint();
  uint64_t firstNew = made;
  llvm::SaveAndRestore ownUnstable(watch.unstable);
  for (;;) {
    size_t known = watch.unstable.size();
    std::vector<Footprint> footprints(parts, Footprint{firstNew});
    for (auto [number, footprint] : llvm::enumerate(footprints)) {
      llvm::SaveAndRestore own(watch.footprint, &footprint);
      run(number);
    }
    Footprint all{firstNew};
    for (const Footprint &footprint : footprints) {
      if (areRepeated)
        all.add(footprint);
      state.memory.markConflicts(all, footprint);
      all.add(footprint);
    }
    if (watch.footprint)
      watch.footprint->add(all);
    if (gaveUp || watch.unstable.size() == known)
      return;
    rollBack(start);
    state.memory.forgetUnstable();
  }
}

void Interpreter::runEither(llvm::function_ref<void()> first, llvm::function_ref<void()> second) {
  llvm::SaveAndRestore own(watch.unspecified, terms.unknown());
  branch(watch.unspecified, first, second);
}

/// The compiler may build `variable` in the result's place, and then runs no constructor.
void Interpreter::returnVariable(const VarDecl &variable, const Expr &value) {
  QualType type = frame->function->getReturnType();
  const auto *construction = dyn_cast<CXXConstructExpr>(value.IgnoreImplicit());
  Value address = frame->variables.lookup(&variable);
  if (!construction || !address || !address->is(Term::Kind::Address))
    return initialize(frame->result, type, &value);
  Memory &memory = state.memory;
  bool pointsToItself = llvm::any_of(memory.read(address, sizeOf(type)), [&](const Cell &cell) {
    return cell.value->is(Term::Kind::Address) && cell.value->value == address->value;
  });
  if (construction->getConstructor()->isTrivial())
    initialize(frame->result, type, &value);
  else
    runEither([&] { initialize(frame->result, type, &value); },
              [&] { copy(frame->result, address, type); });
  // A pointer to the variable may then point to the result.
  if (pointsToItself || memory.hasEscaped(address))
    memory.escape(frame->result);
  if (pointsToItself)
    memory.write(frame->result, sizeOf(type), {});
}

void Interpreter::willDestroy(Value address, QualType type) {
  if (type.isDestructedType() && !hasQuietDestructor(type))
    state.memory.willDestroy(address,
                             mayReachGlobals(type) ? Destructor::OfGlobals : Destructor::OfEscaped);
}

bool Interpreter::mayReachGlobals(ArrayRef<TemplateArgument> arguments) {
  return llvm::any_of(arguments, [&](const TemplateArgument &argument) {
    if (argument.getKind() == TemplateArgument::Pack)
      return mayReachGlobals(argument.pack_elements());
    return argument.getKind() == TemplateArgument::Declaration ||
           (argument.getKind() == TemplateArgument::Type && mayReachGlobals(argument.getAsType()));
  });
}

bool Interpreter::mayReachGlobals(QualType type) {
  while (!type->getPointeeType().isNull())
    type = type->getPointeeType();
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  record = record ? record->getDefinition() : nullptr;
  if (!record)
    return false;
  if (auto [known, isNew] = reachingGlobals.try_emplace(record, false); !isNew)
    return known->second;

  auto reaches = [&](const auto &member) { return mayReachGlobals(member.getType()); };
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record);
  bool result = instance && mayReachGlobals(instance->getTemplateArgs().asArray());
  if (!isSystem(*record))
    result = result || llvm::any_of(record->bases(), reaches) ||
             llvm::any_of(llvm::make_pointee_range(record->fields()), reaches) ||
             llvm::any_of(record->methods(), [&](const CXXMethodDecl *method) {
               const FunctionDecl *definition = method->getDefinition();
               return method->isVirtual() ||
                      (definition ? part->survey.usingGlobals.contains(definition)
                                  : method->isUserProvided() && !method->isTemplateInstantiation());
             });
  return reachingGlobals[record] = result;
}

} // namespace warplint::host
