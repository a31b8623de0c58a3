#include "plugin/rewrite/thread_indices.h"

#include "plugin/rewrite/macro_text.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

using Kind = Atom::Kind;

constexpr std::array allKinds{Kind::ThreadIdx, Kind::BlockIdx, Kind::BlockDim, Kind::GridDim};

/// The variable whose whole value `node` is.
const VarDecl *holderOf(const Expr &node, FormReader &reader) {
  const Stmt *top = &node;
  while (isa_and_nonnull<CastExpr, ParenExpr>(reader.code.parentOf(*top)))
    top = reader.code.parentOf(*top);
  const VarDecl *variable = reader.code.initialisedBy(*top);
  if (const auto *assignment = dyn_cast_or_null<BinaryOperator>(reader.code.parentOf(*top));
      assignment && assignment->getOpcode() == BO_Assign)
    variable = variableIn(assignment->getLHS());
  return variable;
}

} // namespace

std::string builtInText(Kind kind, unsigned axis) {
  constexpr std::array names{"threadIdx.", "blockIdx.", "blockDim.", "gridDim."};
  return std::string(names[static_cast<unsigned>(kind)]) + "xyz"[axis];
}

ThreadIndices::ThreadIndices(KernelDraft &kernel) : kernel(kernel) {
  for (const FunctionDecl *function : kernel.own)
    findWholes(*function->getBody());
  for (const Decl *definition : kernel.code.definitions)
    forEachStatement(*definition, [&](const Stmt &part) {
      if (builtInMember(part))
        leaves.push_back({&cast<Expr>(part), *kernel.reader.of(cast<Expr>(part)).leaves().begin()});
    });
}

bool ThreadIndices::isIndex(const Form &form, unsigned axis) const {
  auto the = [&](Kind kind) { return Form(kernel.reader.builtIn(kind, axis)); };
  std::optional<uint32_t> extent = kernel.blockExtent(axis);
  return form == the(Kind::BlockIdx) * the(Kind::BlockDim) + the(Kind::ThreadIdx) ||
         (extent && form == the(Kind::BlockIdx) * int64_t{*extent} + the(Kind::ThreadIdx));
}

bool ThreadIndices::isCount(const Form &form, unsigned axis) const {
  auto the = [&](Kind kind) { return Form(kernel.reader.builtIn(kind, axis)); };
  std::optional<uint32_t> extent = kernel.blockExtent(axis);
  return form == the(Kind::GridDim) * the(Kind::BlockDim) ||
         (extent && form == the(Kind::GridDim) * int64_t{*extent});
}

/// Looks for two operands of `a + b + c` or `a * b * c` that make a whole: the last and another.
bool ThreadIndices::findInChain(const BinaryOperator &top) {
  if (top.getOpcode() != BO_Add && top.getOpcode() != BO_Mul)
    return false;
  Form last = kernel.reader.of(*top.getRHS());
  for (const Expr *left = top.getLHS(); left;) {
    const auto *inner = dyn_cast<BinaryOperator>(left->IgnoreImpCasts());
    bool goesOn = inner && inner->getOpcode() == top.getOpcode();
    const Expr *operand = (goesOn ? inner->getRHS() : left)->IgnoreImpCasts();
    Form other = kernel.reader.of(*operand);
    for (unsigned axis = 0; axis < 3; ++axis)
      if (bool counts = top.getOpcode() == BO_Mul;
          counts ? isCount(other * last, axis) : isIndex(other + last, axis)) {
        bool isAll = left == top.getLHS() && !goesOn;
        wholes.push_back({isAll ? &top : operand, axis, counts, isAll ? nullptr : &top});
        return true;
      }
    left = goesOn ? inner->getLHS() : nullptr;
  }
  return false;
}

/// Returns whether `statement` holds one. Only the innermost count, and no variable that has one.
bool ThreadIndices::findWholes(const Stmt &statement) {
  bool holds = false;
  if (!isa<PseudoObjectExpr>(statement))
    for (const Stmt *child : statement.children())
      holds |= child && findWholes(*child);
  const auto *node = dyn_cast<Expr>(&statement);
  if (holds || !node || !node->getType()->isIntegerType())
    return holds;
  if (const auto *binary = dyn_cast<BinaryOperator>(node))
    return findInChain(*binary);
  for (unsigned axis = 0; axis < 3 && isa<CallExpr, DeclRefExpr>(node); ++axis)
    if (Form form = kernel.reader.of(*node); isIndex(form, axis) || isCount(form, axis)) {
      const auto *call = dyn_cast<CallExpr>(node);
      const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
      if (callee && call->getNumArgs() == 0 && !kernel.owns(callee->getDefinition()))
        wholes.push_back({node, axis, isCount(form, axis)});
      return true;
    }
  return false;
}

const ThreadIndices::Whole *ThreadIndices::wholeAround(const Expr &node) const {
  auto found = llvm::find_if(wholes, [&](const Whole &it) {
    return kernel.code.encloses(it.node, node) ||
           (it.rest && kernel.code.encloses(it.rest->getRHS(), node));
  });
  return found == wholes.end() ? nullptr : &*found;
}

/// Whether `node` only serves to make wholes: it is part of one, or of a variable or helper that
/// is.
bool ThreadIndices::isAbsorbed(const Expr &node, bool onlyReplaced) const {
  if (const Whole *whole = wholeAround(node))
    return whole->isReplaced || !onlyReplaced;
  const Code &code = kernel.code;
  const Stmt *top = &node;
  while (isa_and_nonnull<Expr>(code.parentOf(*top)))
    top = code.parentOf(*top);
  const ValueDecl *owner = code.initialisedBy(*top);
  if (const FunctionDecl *function = code.functionOf(node); !kernel.owns(function))
    owner = function;
  else if (!owner || !kernel.reader.definitionOf(*cast<VarDecl>(owner)))
    return false;
  return owner && !code.usesOf(*owner).empty() &&
         llvm::all_of(code.usesOf(*owner), [&](const DeclRefExpr *use) {
           return (isa<VarDecl>(owner) || kernel.owns(code.functionOf(*use))) && use != &node &&
                  isAbsorbed(*use, onlyReplaced);
         });
}

bool ThreadIndices::isFree(unsigned axis) const {
  return llvm::all_of(
      leaves, [&](const Leaf &it) { return it.atom->axis != axis || isAbsorbed(*it.node, false); });
}

bool ThreadIndices::isUsed(unsigned axis) const {
  return llvm::any_of(leaves, [&](const Leaf &it) { return it.atom->axis == axis; });
}

bool ThreadIndices::isCounted(unsigned axis) const {
  return llvm::any_of(wholes, [&](const Whole &it) { return it.axis == axis && it.isCount; });
}

bool ThreadIndices::isGuarded(unsigned axis) const {
  const Atom *thread = kernel.reader.builtIn(Kind::ThreadIdx, axis);
  bool compares = false;
  for (const FunctionDecl *function : kernel.own)
    walk(function->getBody(), [&](const Stmt &part) {
      const auto *test = dyn_cast<BinaryOperator>(&part);
      if (test && test->isRelationalOp() && test->getLHS()->getType()->isIntegerType()) {
        Form difference = kernel.reader.of(*test->getLHS()) - kernel.reader.of(*test->getRHS());
        compares |=
            !difference.isData() && (difference.dependsOn(thread) ||
                                     kernel.laneStep(difference, axis).value_or(0) != Form(0));
      }
      return !compares;
    });
  return compares;
}

void ThreadIndices::requireEditable() {
  for (const Decl *definition : kernel.code.definitions)
    forEachStatement(*definition, [&](const Stmt &part) {
      if (const auto *name = dyn_cast<DeclRefExpr>(&part);
          name && isThreadVariable(identifierOf(name->getDecl())) && isSystem(*name->getDecl()))
        kernel.refuse(name, "'" + name->getDecl()->getName() + "' is used as a whole");
    });
}

void ThreadIndices::writeOutMacro(const Expr &leaf, Renaming renaming) {
  const SourceManager &sources = kernel.subject.ast.getSourceManager();
  SourceRange use = sources.getExpansionRange(leaf.getSourceRange()).getAsRange();
  std::optional<std::string> text =
      writtenOut(use, kernel.subject.unit.preprocessor, [&](StringRef old) {
        for (Kind kind : allKinds)
          for (unsigned axis : {0, 1, 2})
            if (old == builtInText(kind, axis))
              return renaming(kind, axis);
        return old.str();
      });
  if (!text || sources.isBeforeInTranslationUnit(
                   use.getBegin(), kernel.code.functionOf(leaf)->getBody()->getBeginLoc()))
    return void(kernel.refuse(&leaf, "a macro hides the text to change"));
  kernel.draft.replace(
      kernel.draft.spanOf(use),
      llvm::join(llvm::split(*text, '\n'), ("\n" + indentationAt(use.getBegin(), sources)).str()));
}

void ThreadIndices::replace(Whole &whole, const std::string &text) {
  whole.isReplaced = true;
  const Expr *node = &kernel.draft.withParentheses(*whole.node, kernel.code);
  kernel.proof.restOnMacrosIn(node->getSourceRange());
  if (const FunctionDecl *function = kernel.code.functionOf(*node); function != &kernel.kernel)
    kernel.proof.restOnAllUses(*function);
  if (whole.rest) {
    kernel.draft.replace(*whole.node, whole.isCount ? asOperand(text) : text);
    kernel.draft.replace({kernel.draft.spanOf(whole.rest->getLHS()->getSourceRange()).end,
                          kernel.draft.spanOf(whole.rest->getSourceRange()).end},
                         "");
  } else if (holderOf(*node, kernel.reader) &&
             isa<ImplicitCastExpr, DeclStmt, BinaryOperator>(kernel.code.parentOf(*node)) &&
             !isa<ExplicitCastExpr>(kernel.code.userOf(*node))) {
    kernel.draft.replace(*node, text);
  } else {
    kernel.draft.substitute(*node, text, kernel.code);
  }
}

std::vector<const FunctionDecl *> ThreadIndices::readers(unsigned axis) const {
  std::vector<const FunctionDecl *> functions = kernel.own;
  std::erase_if(functions, [&](const FunctionDecl *function) {
    auto isIn = [&](const Expr *node) { return kernel.code.functionOf(*node) == function; };
    return llvm::none_of(leaves,
                         [&](auto &it) { return it.atom->axis == axis && isIn(it.node); }) &&
           llvm::none_of(wholes, [&](auto &it) { return it.axis == axis && isIn(it.node); });
  });
  return functions;
}

void ThreadIndices::rename(Renaming renaming, bool writesOut) {
  requireEditable();
  auto changes = [&](const Leaf &it) {
    return renaming(it.atom->kind, it.atom->axis) != builtInText(it.atom->kind, it.atom->axis);
  };
  // What a macro or a shared helper builds is written out instead, once for each function.
  llvm::MapVector<std::pair<const FunctionDecl *, std::string>, std::vector<Whole *>,
                  std::map<std::pair<const FunctionDecl *, std::string>, unsigned>>
      writtenOut;
  for (Whole &whole : wholes) {
    auto the = [&](Kind kind) { return asFactor(renaming(kind, whole.axis)); };
    bool hasConstant = !kernel.reader.of(whole.rest ? *whole.rest : *whole.node)
                            .dependsOn(kernel.reader.builtIn(Kind::BlockDim, whole.axis));
    if (!(writesOut && hasConstant) && llvm::all_of(allKinds, [&](Kind kind) {
          return the(kind) == builtInText(kind, whole.axis);
        }))
      continue;
    if (isa<CallExpr>(whole.node) || (writesOut && hasConstant) ||
        (kernel.draft.isWritten(kernel.draft.withParentheses(*whole.node, kernel.code)) &&
         llvm::any_of(leaves, [&](const Leaf &it) {
           return wholeAround(*it.node) == &whole && changes(it) &&
                  !kernel.draft.isWritten(*it.node);
         }))) {
      std::string product = the(whole.isCount ? Kind::GridDim : Kind::BlockIdx);
      if (QualType type = whole.node->getType(); kernel.subject.ast.getTypeSize(type) > 32)
        product = llvm::formatv("static_cast<{0}>({1})", kernel.style.spell(type), product);
      product += " * " + asOperand(the(Kind::BlockDim));
      std::string text = whole.isCount ? product : product + " + " + the(Kind::ThreadIdx);
      writtenOut[{kernel.code.functionOf(*whole.node),
                  whole.node->getType()->isSpecificBuiltinType(BuiltinType::Int)
                      ? "static_cast<int>(" + text + ")"
                      : text}]
          .push_back(&whole);
    }
  }
  for (auto &[key, alike] : writtenOut) {
    auto [function, text] = key;
    if (alike.size() > 1) {
      std::string name = kernel.style.fresh(std::string(alike[0]->isCount ? "threads_" : "index_") +
                                            "xyz"[alike[0]->axis]);
      kernel.draft.prologueOf(*function, kernel.code)
          .push_back(llvm::formatv("const auto {0} = {1};", name, text));
      text = name;
    }
    for (Whole *whole : alike)
      replace(*whole, text);
  }
  for (const Leaf &leaf : leaves) {
    const FunctionDecl *function = kernel.code.functionOf(*leaf.node);
    if (!changes(leaf) || isAbsorbed(*leaf.node, true))
      continue;
    if (!kernel.owns(function))
      kernel.refuse(leaf.node,
                    "a helper reads the thread's index, and may serve other kernels too");
    else if (function != &kernel.kernel)
      kernel.proof.restOnAllUses(*function);
    kernel.proof.restOnMacrosIn(leaf.node->getSourceRange());
    if (kernel.draft.isWritten(*leaf.node))
      kernel.draft.substitute(*leaf.node, renaming(leaf.atom->kind, leaf.atom->axis), kernel.code);
    else if (!kernel.proof.isRefused())
      writeOutMacro(*leaf.node, renaming);
  }
}

void ThreadIndices::redefine(unsigned axis, Value index,
                             llvm::function_ref<Lines &(const FunctionDecl &)> declare) {
  requireEditable();
  std::map<std::pair<const FunctionDecl *, std::string>, std::string> variables;
  for (Whole &whole : wholes) {
    if (whole.axis != axis || whole.isCount)
      continue;
    QualType type = (whole.rest ? whole.rest : whole.node)->getType();
    std::string spelt = kernel.style.spell(type);
    std::string text = index([&](const std::string &narrow) {
      return kernel.subject.ast.getTypeSize(type) > 32
                 ? llvm::formatv("static_cast<{0}>({1})", spelt, narrow).str()
                 : narrow;
    });
    const FunctionDecl *function = kernel.code.functionOf(*whole.node);
    Lines &lines = declare(*function);
    const VarDecl *holder = whole.rest ? nullptr : holderOf(*whole.node, kernel.reader);
    bool isOnly = llvm::count_if(
                      wholes, [&](const Whole &it) { return it.axis == axis && !it.isCount; }) == 1;
    // An unsigned value in the place of a signed one changes what is computed from it.
    bool keepsType = type->isUnsignedIntegerType() ||
                     (holder && kernel.subject.ast.getTypeSize(holder->getType()) <=
                                    kernel.subject.ast.getTypeSize(type));
    if (!(keepsType && isOnly && holder)) {
      std::string &name = variables[{function, spelt}];
      if (name.empty()) {
        name = kernel.style.shared(std::string("index_") + "xyz"[axis] +
                                   (variables.size() > 1 ? std::to_string(variables.size()) : ""));
        lines.push_back(llvm::formatv("const {0} {1} = {2};", spelt, name, text));
      }
      text = name;
    }
    replace(whole, text);
  }
}

} // namespace warplint
