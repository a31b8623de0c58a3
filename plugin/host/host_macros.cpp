#include "plugin/host/host_macros.h"

#include "project/settings.h"
#include "project/tools/answers.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace warplint::host {
namespace {

bool startsWithOneOf(StringRef word, std::initializer_list<StringRef> starts) {
  return llvm::any_of(starts, [&](StringRef start) { return word.starts_with(start); });
}

bool isReserved(StringRef word) {
  return word.size() > 2 && word[0] == '_' && (word[1] == '_' || llvm::isUpper(word[1]));
}

} // namespace

const llvm::StringMap<std::string> &HostMacros::definitionsOnHost() {
  if (answer)
    return *answer;
  answer.emplace();
  std::vector<std::string> question = settings.hostCompiler;
  llvm::append_values(question, "-dM", "-E", "-xc++", "/dev/null");
  std::string text = settings.hostCompiler.empty() ? "" : answerTo(question);
  for (StringRef line : llvm::split(text, '\n'))
    if (line.consume_front("#define ")) {
      size_t end = line.find_first_of("( ");
      std::string &definition = (*answer)[line.take_front(end)] = line.substr(end).str();
      std::erase(definition, ' ');
    }
  return *answer;
}

bool HostMacros::differs(StringRef word, Use use) {
  // The device has no `long double`, and passes variadic arguments otherwise.
  if (!isReserved(word))
    return word.starts_with("LDBL_") || word == "max_align_t" || word == "va_list";
  if (llvm::is_contained({"__NVPTX__", "__PTX__", "__COUNTER__"}, word) ||
      (!isCuda && startsWithOneOf(word, {"__CUDACC", "__NVCC", "__CUDA__"})))
    return true;
  if (settings.analysis.compiler == Compiler::Clang ||
      startsWithOneOf(word, {"_WIN", "_MSC_", "__APPLE__", "__linux__", "__HIP", "__CUDA_ARCH"}))
    return false;
  bool asksIfDefined = use == Use::AskedIfDefined;
  if (asksIfDefined && llvm::is_contained({"__cplusplus", "__has_include"}, word))
    return false;
  // No list of definitions shows what these give.
  if (startsWithOneOf(word, {"__has_", "__is_identifier", "__is_target", "__cpp_lib_"}) ||
      (!asksIfDefined &&
       llvm::is_contained({"__GNUC_PREREQ", "__glibc_clang_prereq", "__CUDACC_VER_BUILD__"},
                          word)) ||
      llvm::is_contained({"__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__NO_INLINE__"}, word))
    return true;

  const MacroInfo *ours = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(word));
  if (ours ? ours->isBuiltinMacro() ||
                 !preprocessor.getSourceManager().isWrittenInBuiltinFile(ours->getDefinitionLoc())
           : use == Use::InCode)
    return false;
  const llvm::StringMap<std::string> &theirs = definitionsOnHost();
  if (theirs.empty() || theirs.contains(word) != (ours != nullptr))
    return true;
  if (!ours || asksIfDefined)
    return false;
  std::string definition;
  for (const Token &token : ours->tokens())
    definition += preprocessor.getSpelling(token);
  return definition != theirs.lookup(word);
}

} // namespace warplint::host
