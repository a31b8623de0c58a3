#include "plugin/validate/copies.h"

#include "plugin/lower/instances.h"
#include "plugin/lower/kernels.h"
#include "plugin/validate/apply.h"
#include "support/lines.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

using namespace clang;

namespace warplint {
namespace {

/// Its definition must be written out, and say all that there is to say of it.
bool canBeCopied(const FunctionDecl &pattern) {
  return pattern.getLocation().isFileID() && pattern.getEndLoc().isFileID() &&
         !pattern.getQualifier() &&
         pattern.getLexicalDeclContext()->getRedeclContext()->isFileContext() &&
         !pattern.isFunctionTemplateSpecialization() &&
         llvm::none_of(pattern.attrs(), [](const Attr *attribute) {
           return attribute->isInherited() && !isa<CUDAGlobalAttr>(attribute);
         });
}

/// "ns::scope::k<32>" for `ns::k<32>`; empty if an argument has no name, as a lambda has none.
std::string nameOfCopy(const FunctionDecl &instance, const std::string &scope) {
  std::string name = kernelName(instance);
  if (llvm::StringRef(name).contains("(lambda") || llvm::StringRef(name).contains("(unnamed"))
    return "";
  size_t qualifier = name.rfind("::", name.find('<'));
  return name.insert(qualifier == std::string::npos ? 0 : qualifier + 2, scope + "::");
}

} // namespace

std::vector<Edit> copyOf(const KernelText &kernel, llvm::ArrayRef<Edit> edits,
                         const std::string &scope,
                         const std::pair<std::string, llvm::StringRef> &mainFile) {
  if (!canBeCopied(kernel.pattern))
    return {};
  std::string uses = "\n";
  for (auto [number, instance] : llvm::enumerate(kernel.instances)) {
    std::string name = nameOfCopy(*instance, scope);
    if (name.empty())
      return {};
    uses += instantiationOf(name, scope + "_" + std::to_string(number));
  }

  const Location &range = kernel.range;
  Lines lines(kernel.text);
  size_t begin = lines.offsetOf(range.line, range.column);
  for (const Edit &edit : edits)
    begin = std::min(begin, lines.offsetOf(edit.range.line, edit.range.column));
  size_t rest = kernel.text.size() - lines.offsetOf(range.endLine, range.endColumn);
  std::optional<std::string> edited = llvm::expectedToOptional(applyEdits(kernel.text, edits));
  if (!edited)
    return {};
  std::string copy = "\nextern \"C++\" { namespace " + scope + " {\n" +
                     edited->substr(begin, edited->size() - rest - begin) + "\n} }\n";
  Lines main(mainFile.second);
  unsigned lastColumn = main[main.count()].size() + 1;
  return {{{range.file, range.endLine, range.endColumn}, copy},
          {{mainFile.first, main.count(), lastColumn}, "\n" + uses}};
}

} // namespace warplint
