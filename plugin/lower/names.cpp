#include "plugin/lower/names.h"

#include "analysis/kernel/explainer.h"
#include "analysis/source/variable_names.h"
#include "plugin/lower/library_kernels.h"
#include "plugin/lower/reach.h"
#include "project/clang_versions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace warplint {
namespace {

/// Empty for what would mean nothing to the user: the implementation's own, and a library's
/// indices.
StringRef nameOf(const ValueDecl &decl) {
  if (!decl.getIdentifier() || isa<ImplicitParamDecl>(decl))
    return "";
  StringRef name = decl.getName();
  bool isInternal =
      name.starts_with("__") || (isa<VarDecl>(decl) && decl.getType()->isIntegerType());
  return isInternal && (decl.isImplicit() || isInLibrary(decl)) ? "" : name;
}

bool isPacked(const RecordDecl &record) {
  return llvm::any_of(record.fields(), [](const FieldDecl *field) {
    const RecordDecl *inner = field->getType()->getAsRecordDecl();
    return field->isBitField() || field->getType()->isArrayType() || (inner && isPacked(*inner));
  });
}

class Namer {
public:
  explicit Namer(CodeGenerator &generator) : generator(generator), module(*generator.GetModule()) {}

  /// Notes the struct that `statement` lays over an array of scalars. To be called before `see`.
  void seeCast(const Stmt &statement) {
    const auto *cast = dyn_cast<ExplicitCastExpr>(&statement);
    if (!cast)
      return;
    auto target = [&](QualType type) { return cast->isGLValue() ? type : type->getPointeeType(); };
    QualType from = target(cast->getSubExpr()->getType()), to = target(cast->getType());
    // Bytes are only storage, and may well hold an array of structs.
    if (!from.isNull() && !to.isNull() && from->isArithmeticType() && !from->isCharType())
      if (const RecordDecl *record = to->getAsRecordDecl())
        overlays.insert(record->getDefinition());
  }

  /// Notes the struct that `statement` takes a member or an element of.
  void see(const Stmt &statement) {
    if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
      if (const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl()))
        declare(field->getParent());
    } else if (isa<ArraySubscriptExpr, UnaryOperator>(statement)) {
      if (QualType type = cast<Expr>(statement).getType(); !type.isNull())
        declare(type->getAsRecordDecl());
    }
  }

  void declare(const RecordDecl *record) {
    record = record ? record->getDefinition() : nullptr;
    if (!record || !records.insert(record).second || record->isInvalidDecl() ||
        record->isDependentType())
      return;
    ASTContext &ast = record->getASTContext();
    QualType whole = typeOfRecord(*record);
    auto *type = cast<llvm::StructType>(CodeGen::convertTypeForMemory(generator.CGM(), whole));
    const TypedefNameDecl *alias = record->getTypedefNameForAnonDecl();
    if (StringRef name = alias ? alias->getName() : record->getName(); !name.empty())
      engine::declareRecord(module, *type,
                            {name.str(), ast.getTypeSize(whole) / 8, ast.getTypeAlign(whole) / 8,
                             isPacked(*record) || overlays.contains(record), isInLibrary(*record)});
    if (!record->isUnion())
      declareFields(*record, *type);
  }

  void name(llvm::Function &function) {
    const auto *decl =
        dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
    // `this` and the place of a returned struct come before the parameters.
    if (decl && decl->getNumParams() <= function.arg_size())
      for (auto [parameter, argument] :
           llvm::zip(llvm::reverse(decl->parameters()), llvm::reverse(function.args())))
        engine::declareName(argument, parameter->getName());
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (StringRef name = nameAt(instruction); !name.empty())
        engine::declareName(instruction, name);
  }

private:
  void declareFields(const RecordDecl &record, llvm::StructType &type) {
    llvm::DenseMap<const FieldDecl *, StringRef> captured;
    if (const auto *lambda = dyn_cast<CXXRecordDecl>(&record); lambda && lambda->isLambda()) {
      llvm::DenseMap<const ValueDecl *, FieldDecl *> captures;
      FieldDecl *self = nullptr;
      lambda->getCaptureFields(captures, self);
      for (auto [variable, field] : captures)
        captured[field] = nameOf(*variable);
    }
    const ASTContext &ast = record.getASTContext();
    const llvm::StructLayout *layout = module.getDataLayout().getStructLayout(&type);
    for (const FieldDecl *field : record.fields()) {
      const CXXRecordDecl *inner = field->getType()->getAsCXXRecordDecl();
      uint64_t offset = ast.getFieldOffset(field) / 8;
      if (!field->isBitField() && !(inner && inner->isEmpty()) && offset < layout->getSizeInBytes())
        fields[{&type, layout->getElementContainingOffset(offset)}] =
            captured.lookup_or(field, nameOf(*field));
    }
  }

  StringRef nameAt(const llvm::Instruction &instruction) const {
    if (const auto *step = dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
      const auto *index =
          step->getNumIndices() == 2 ? dyn_cast<llvm::ConstantInt>(step->getOperand(2)) : nullptr;
      return index ? fields.lookup({step->getSourceElementType(), index->getZExtValue()}) : "";
    }
    const llvm::MDNode *node =
        isa<llvm::AllocaInst>(instruction) ? instruction.getMetadata(declKind) : nullptr;
    if (!node)
      return "";
    uint64_t bits = llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getZExtValue();
    const auto *variable = dyn_cast<ValueDecl>(std::bit_cast<const Decl *>(bits));
    return variable ? nameOf(*variable) : "";
  }

  CodeGenerator &generator;
  llvm::Module &module;
  /// CodeGen puts the address of each variable's declaration on its stack slot.
  unsigned declKind = module.getMDKindID("clang.decl.ptr");
  llvm::DenseSet<const RecordDecl *> records, overlays;
  llvm::DenseMap<std::pair<const llvm::Type *, uint64_t>, StringRef> fields;
};

} // namespace

void declareNames(CodeGenerator &generator, llvm::ArrayRef<const Decl *> definitions) {
  Namer namer(generator);
  for (const Decl *definition : definitions)
    forEachStatement(*definition, [&](const Stmt &statement) { namer.seeCast(statement); });
  for (const Decl *definition : definitions) {
    // A lambda reads its captures without naming a member.
    if (const auto *method = dyn_cast<CXXMethodDecl>(definition))
      if (method->getParent()->isLambda())
        namer.declare(method->getParent());
    forEachStatement(*definition, [&](const Stmt &statement) { namer.see(statement); });
  }
  for (llvm::Function &function : *generator.GetModule())
    if (!function.isDeclaration())
      namer.name(function);
}

} // namespace warplint
