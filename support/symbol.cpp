#include "support/symbol.h"

#include "support/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>

#include <memory>

namespace warplint {
namespace {

std::string unmarked(llvm::StringRef symbol) {
  if (size_t start = symbol.find("__Z");
      symbol.starts_with("__nv_static_") && start != llvm::StringRef::npos)
    symbol = symbol.drop_front(start + 1);
  return symbol.split("__intern__").first.split("__static__").first.str();
}

/// nvcc puts a `static` function that is a template's argument into a namespace of its own making.
std::string withoutInternalScopes(std::string name) {
  for (size_t start = 0; (start = name.find("_INTERNAL_", start)) != std::string::npos;) {
    size_t length = llvm::StringRef(name).substr(start).take_while(isInWord).size();
    if ((start == 0 || !isInWord(name[start - 1])) && name.compare(start + length, 2, "::") == 0)
      name.erase(start, length + 2);
    else
      start += length;
  }
  return name;
}

std::string partOf(llvm::StringRef symbol,
                   char *(llvm::ItaniumPartialDemangler::*get)(char *, size_t *) const) {
  std::string plain = unmarked(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(plain.c_str()) || !demangler.isFunction())
    return plain;
  return std::unique_ptr<char, decltype(&std::free)>((demangler.*get)(nullptr, nullptr), std::free)
      .get();
}

class OutlinePrinter : public llvm::itanium_demangle::OutputBuffer {
public:
  using Node = llvm::itanium_demangle::Node;

  explicit OutlinePrinter(bool keepsLambdas) : keepsLambdas(keepsLambdas) {}

  void printLeft(const Node &node) override {
    if (node.getKind() == Node::KFunctionEncoding)
      static_cast<const llvm::itanium_demangle::FunctionEncoding &>(node).getName()->print(*this);
    else if (isLambda(node) && !keepsLambdas)
      *this += "lambda";
    else
      OutputBuffer::printLeft(node);
  }

  void printRight(const Node &node) override {
    if (node.getKind() != Node::KFunctionEncoding)
      OutputBuffer::printRight(node);
  }

private:
  /// Clang calls a lambda without linkage `$_0`.
  static bool isLambda(const Node &node) {
    return node.getKind() == Node::KClosureTypeName ||
           (node.getKind() == Node::KNameType && node.getBaseName().starts_with("$_"));
  }

  bool keepsLambdas;
};

} // namespace

std::string outlineOf(llvm::StringRef symbol, bool keepsLambdas) {
  std::string plain = unmarked(symbol);
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(plain.c_str()))
    return plain;
  OutlinePrinter printer(keepsLambdas);
  return withoutInternalScopes(
      std::unique_ptr<char, decltype(&std::free)>(demangler.finishDemangle(&printer), std::free)
          .get());
}

std::string signatureOf(llvm::StringRef symbol) {
  return withoutInternalScopes(llvm::demangle(unmarked(symbol)));
}

std::string kernelNameOf(llvm::StringRef symbol) {
  return withoutInternalScopes(partOf(symbol, &llvm::ItaniumPartialDemangler::getFunctionName));
}

std::string templateNameOf(llvm::StringRef symbol) {
  return partOf(symbol, &llvm::ItaniumPartialDemangler::getFunctionBaseName);
}

} // namespace warplint
