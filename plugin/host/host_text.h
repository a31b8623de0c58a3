#pragma once

#include "plugin/host/host_macros.h"

#include <clang/AST/Type.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <vector>

namespace clang {
class ASTContext;
class Expr;
class NamedDecl;
} // namespace clang

namespace warplint::host {

/// Where the host's compiler sees other code than the device-side syntax tree shows: under `#if
/// __CUDA_ARCH__` or `#if __GNUC__ > 8`, in the sizes of types, and in OpenMP's pragmas. It reads
/// only the words of the text, so it may report a difference where there is none.
class HostText {
public:
  /// `declarations` are those through which a constant can pass into a type or another constant.
  HostText(const clang::ASTContext &context, HostMacros &macros,
           llvm::ArrayRef<const clang::NamedDecl *> declarations);

  /// Whether the host may see other statements in `range`.
  bool hidesCode(clang::SourceRange range) const;
  /// The same, or whether it names something that the host may define otherwise.
  bool differs(clang::SourceRange range) const;
  /// The same, or whether it measures a type whose layout differs.
  bool differs(const clang::Expr &expression) const;
  /// Whether the host may give it another size, or its members other places.
  bool layoutDiffers(clang::QualType type) const;
  bool layoutDiffers(const clang::RecordDecl &record) const;
  /// Whether such statements may mention `name`.
  bool mayMention(llvm::StringRef name) const { return hiddenWords.contains(name); }
  /// Whether an OpenMP pragma precedes the statement that starts at `location`.
  bool isParallel(clang::SourceLocation location) const;

private:
  struct Word {
    llvm::StringRef text;
    unsigned offset;
    /// This use of the word may mean something else on the host, even if other uses do not.
    bool differs = false;
  };

  /// A line that starts with `#`.
  struct Directive {
    unsigned begin;
    unsigned end;
    /// `#define NAME(`.
    bool takesArguments = false;
  };

  struct File {
    std::vector<Word> words;
    std::vector<Directive> directives;
    /// Where the host may see other code, as offsets.
    std::vector<std::pair<unsigned, unsigned>> regions;

    llvm::ArrayRef<Word> between(unsigned begin, unsigned end) const;
  };

  void read(clang::FileID id, HostMacros &macros);
  /// Marks `sizeof` and the like before such a type. Returns how many are marked in all.
  size_t markMeasures(llvm::ArrayRef<const clang::NamedDecl *> declarations);
  void findRegions(clang::FileID id, llvm::ArrayRef<const clang::NamedDecl *> declarations);
  void followMacros(clang::FileID id);
  bool tokenDiffers(clang::SourceLocation token) const;
  bool anyDiffers(llvm::ArrayRef<Word> words) const;

  const clang::ASTContext &context;
  /// Empty unless one of them has such text.
  std::map<clang::FileID, File> files;
  /// Macros and declarations that may mean something else on the host.
  llvm::StringSet<> differing{"__CUDA_ARCH__", "__CUDA_ARCH_SPECIFIC__",
                              "__CUDA_ARCH_FAMILY_SPECIFIC__", "CUB_PTX_ARCH"};
  /// Macros that may stand for other statements there.
  llvm::StringSet<> hiding{"NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"};
  llvm::StringSet<> hiddenWords;
  mutable llvm::DenseMap<const clang::RecordDecl *, bool> layouts;
  llvm::StringSet<> pragmaMacros;
  llvm::DenseSet<clang::SourceLocation> parallel;
};

} // namespace warplint::host
