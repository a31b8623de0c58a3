#include "plugin/rewrite/effects.h"

#include "plugin/rewrite/halves.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>

using namespace clang;

namespace warplint {
namespace {

/// Past these, a call is opaque.
constexpr unsigned mostCalls = 8, mostSteps = 50'000;

/// Whether a function of the toolkit does more than its parameters show.
bool hasHiddenEffect(const FunctionDecl &callee) {
  StringRef name = identifierOf(&callee);
  bool takesAddress = isa<CXXMethodDecl>(callee) || llvm::any_of(callee.parameters(), [](auto *it) {
                        return it->getType()->isPointerType() || it->getType()->isReferenceType();
                      });
  return callee.isVariadic() || callee.isNoReturn() || name.contains("clock") ||
         name.contains("alloc") || name.contains("assert") || name == "free" || name == "sync" ||
         name.contains("syncthreads") || name.contains("wait") ||
         (callee.getReturnType()->isVoidType() && !takesAddress);
}

class Collector {
public:
  explicit Collector(FormReader &reader) : reader(reader) {}

  void collect(const Stmt *root, const CallFrame *frame) {
    walk(root, [&](const Stmt &part) {
      if (++steps > mostSteps)
        return markOpaque(part, frame), false;
      if (!frame && leaves(part, root))
        effects.jumps.push_back(&part);
      hasBranched =
          frame &&
          (hasBranched ||
           isa<IfStmt, SwitchStmt, ForStmt, WhileStmt, AbstractConditionalOperator>(part) ||
           (isa<BinaryOperator>(part) && cast<BinaryOperator>(part).isLogicalOp()));
      visit(part, frame);
      // A lambda's body runs where it is called.
      return !isa<LambdaExpr>(part);
    });
  }

  Effects effects;

private:
  bool leaves(const Stmt &statement, const Stmt *root) const {
    if (!isa<BreakStmt, ContinueStmt>(statement))
      return isa<ReturnStmt, GotoStmt, IndirectGotoStmt>(statement);
    for (const Stmt *at = &statement; at; at = reader.code.parentOf(*at)) {
      if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(at) ||
          (isa<SwitchStmt>(at) && isa<BreakStmt>(statement)))
        return false;
      if (at == root)
        break;
    }
    return true;
  }

  static const Stmt *outermost(const Stmt *statement, const CallFrame *frame) {
    return frame ? outermost(&frame->call, frame->caller) : statement;
  }

  void markOpaque(const Stmt &statement, const CallFrame *frame) {
    if (!effects.opaque)
      effects.opaque = outermost(&statement, frame);
  }

  void add(Touch touch, const CallFrame *frame) {
    if (touch.place.isTemporary())
      return;
    touch.expression = cast<Expr>(outermost(touch.expression, frame));
    touch.isInCallee = frame != nullptr;
    touch.isCertainInCallee = !frame || !hasBranched;
    effects.touches.push_back(std::move(touch));
  }

  uint64_t sizeOf(QualType type) const {
    return reader.ast.getTypeSizeInCharsIfKnown(type).value_or(CharUnits::Zero()).getQuantity();
  }

  void touch(const Expr &given, const CallFrame *frame, bool reads, bool writes,
             bool adds = false) {
    const Expr *object = given.IgnoreParens();
    while (isa<ImplicitCastExpr>(object) && cast<CastExpr>(object)->getCastKind() == CK_NoOp)
      object = cast<CastExpr>(object)->getSubExpr()->IgnoreParens();
    if (const auto *choice = dyn_cast<ConditionalOperator>(object); choice && choice->isGLValue()) {
      touch(*choice->getTrueExpr(), frame, reads, writes);
      return touch(*choice->getFalseExpr(), frame, reads, writes);
    }
    if (object->isLValue())
      add({object, reader.placeOf(*object, frame), sizeOf(object->getType()), reads, writes, false,
           adds},
          frame);
  }

  void visit(const Stmt &part, const CallFrame *frame) {
    const auto *conversion = dyn_cast<CastExpr>(&part);
    const auto *binary = dyn_cast<BinaryOperator>(&part);
    const auto *unary = dyn_cast<UnaryOperator>(&part);
    if (conversion && conversion->getCastKind() == CK_LValueToRValue) {
      touch(*conversion->getSubExpr(), frame, true, false);
    } else if (binary && binary->isAssignmentOp()) {
      touch(*binary->getLHS(), frame, binary->isCompoundAssignmentOp(), true,
            llvm::is_contained({BO_AddAssign, BO_SubAssign}, binary->getOpcode()) &&
                reader.code.isDiscarded(*binary) &&
                (!binary->getType()->isIntegerType() ||
                 binary->getRHS()->getType()->isIntegerType()));
    } else if (unary && unary->isIncrementDecrementOp()) {
      touch(*unary->getSubExpr(), frame, true, true, reader.code.isDiscarded(*unary));
    } else if (const auto *call = dyn_cast<CallExpr>(&part)) {
      visitCall(*call, frame);
    } else if (const auto *built = dyn_cast<CXXConstructExpr>(&part)) {
      for (const Expr *argument : built->arguments())
        pass(*argument, *built, frame);
    } else if (const auto *declarations = dyn_cast<DeclStmt>(&part)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          effects.declared.insert(variable);
    } else if (isa<AsmStmt, AtomicExpr, CXXNewExpr, CXXDeleteExpr>(part)) {
      markOpaque(part, frame);
    }
  }

  /// What a callee that is not read may do with `argument`.
  void pass(const Expr &argument, const Expr &call, const CallFrame *frame) {
    QualType type = argument.getType();
    if (argument.isGLValue())
      touch(argument, frame, true, !type.isConstQualified());
    else if (type->isPointerType() && !isa<StringLiteral>(argument.IgnoreParenImpCasts()))
      add({&call, reader.targetOf(argument, frame), 0, true,
           !type->getPointeeType().isConstQualified()},
          frame);
  }

  void visitCall(const CallExpr &call, const CallFrame *frame) {
    const FunctionDecl *callee = call.getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (!callee || (method && method->isVirtual()))
      return markOpaque(call, frame);
    const Expr *object = objectOf(call);
    if (method && object && call.getNumArgs() == 2 && method->getOverloadedOperator() == OO_Equal &&
        (method->isTrivial() || isSystem(*method))) {
      touch(*call.getArg(1), frame, true, false);
      return touch(*object, frame, false, true);
    }
    if (bool isAtomic = isAtomicCall(call); isAtomic || identifierOf(callee) == "__ldg")
      return add({&call, reader.targetOf(*call.getArg(0), frame), sizeOf(call.getType()), true,
                  isAtomic, isAtomic},
                 frame);
    // An accessor only names an element, and the code around it tells what becomes of that.
    bool isAccessor = isInLibrary(*callee) &&
                      (callee->getOverloadedOperator() == OO_Subscript ||
                       (method && call.isLValue() && callee->getOverloadedOperator() == OO_Call));
    if (!isSystem(*callee) && !isAccessor && !computesWithHalves(*callee)) {
      if (!callee->hasBody() || (frame && frame->depth >= mostCalls))
        return markOpaque(call, frame);
      effects.declared.insert_range(callee->getDefinition()->parameters());
      CallFrame inner{call, frame};
      return collect(callee->getBody(), &inner);
    }
    if (hasHiddenEffect(*callee))
      markOpaque(call, frame);
    if (object && !isAccessor)
      pass(*object, call, frame);
    for (const Expr *argument : call.arguments())
      if (argument != object)
        pass(*argument, call, frame);
  }

  FormReader &reader;
  unsigned steps = 0;
  bool hasBranched = false;
};

} // namespace

bool mayShareArray(const Touch &first, const Touch &second) {
  const Atom *one = first.place.base, *other = second.place.base;
  if (!one || !other)
    return first.isMemory() && second.isMemory();
  // A pointer that moves has an atom for its first value, and one for all others.
  return one == other ||
         (one->kind == other->kind && one->variable && one->variable == other->variable);
}

bool Effects::changesMemory() const {
  return opaque ||
         llvm::any_of(touches, [](const Touch &it) { return it.writes && it.isMemory(); });
}

bool Effects::changes(const VarDecl &variable) const {
  return declared.contains(&variable) || llvm::any_of(touches, [&](const Touch &it) {
           return it.writes && it.place.local() == &variable;
         });
}

const Touch *Effects::changesOuterVariable() const {
  auto found = llvm::find_if(touches, [&](const Touch &it) {
    return it.writes && !it.isMemory() && !declared.contains(it.place.local());
  });
  return found == touches.end() ? nullptr : &*found;
}

bool Effects::keeps(const Form &form) const {
  return llvm::none_of(
      form.leaves(), [&](const Atom *leaf) { return leaf->variable && changes(*leaf->variable); });
}

const Effects &effectsOf(const Stmt *statement, FormReader &reader) {
  std::shared_ptr<const Effects> &known = reader.knownEffects[statement];
  if (!known) {
    Collector collector(reader);
    collector.collect(statement, nullptr);
    known = std::make_shared<Effects>(std::move(collector.effects));
  }
  return *known;
}

bool isAtomicCall(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return identifierOf(callee).starts_with("atomic") && isSystem(*callee) &&
         call.getNumArgs() >= 2 && call.getArg(0)->getType()->isPointerType();
}

} // namespace warplint
