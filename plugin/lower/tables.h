#pragma once

namespace clang {
class CodeGenerator;
} // namespace clang

namespace warplint {

/// Clang puts every `const` variable with a constant initialiser into constant memory. nvcc does so
/// only if it is declared `__constant__`. This moves the others of the module to global memory.
void placeTablesAsNvcc(clang::CodeGenerator &generator);

} // namespace warplint
