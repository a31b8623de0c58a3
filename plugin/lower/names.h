#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class CodeGenerator;
class Decl;
} // namespace clang

namespace warplint {

/// Tells the analysis what the source calls the parameters, variables, fields and structs in the
/// generator's finished module. That was made from `definitions`, with `EmitDeclMetadata`.
void declareNames(clang::CodeGenerator &generator, llvm::ArrayRef<const clang::Decl *> definitions);

} // namespace warplint
