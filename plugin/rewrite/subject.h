#pragma once

#include "plugin/lower/reach.h"
#include "plugin/rewrite/form_reader.h"
#include "plugin/rewrite/left_out.h"
#include "plugin/rewrite/rewrite.h"
#include "plugin/source/files.h"

#include <map>

namespace warplint {

/// The ways in which a translation unit launches a kernel, or any instantiation of its template.
struct Mentions {
  std::vector<const clang::CUDAKernelCallExpr *> launches;
  /// Where its address is taken, other than to ask or set its attributes; invalid if nowhere.
  clang::SourceLocation addressTaken;
  /// If it is, the launches through pointers and through the runtime's functions.
  std::vector<const clang::CallExpr *> indirectLaunches;
  /// Whether `cudaFuncSetAttribute` or its like gets it.
  bool hasAttributesSet = false;
  /// Code that this parse left out may launch it, or no launch is in sight. Whether other files do
  /// is for the project to say.
  bool mayBeLaunchedUnseen = false;
};

/// A translation unit, with what all its proofs share.
class Subject {
public:
  /// `parse` repeats the unit's compile, without a preamble.
  Subject(const Unit &unit, const Parse &parse);

  /// The kernel and all that it uses.
  const Code &codeOf(const clang::FunctionDecl &kernel);

  FormReader &readerOf(const clang::FunctionDecl &kernel);

  const Mentions &mentionsOf(const clang::FunctionDecl &kernel);

  /// The launches of one instantiation as the host code makes them, whatever the settings say. A
  /// site that was not followed gives a launch of which nothing is known.
  std::vector<Launch> launchesOf(const clang::FunctionDecl &kernel);

  const Unit &unit;
  clang::ASTContext &ast;
  SourceFiles files;
  /// The definitions of all kernels that can run, a library's too. An edit also changes those that
  /// the settings leave out.
  std::vector<const clang::FunctionDecl *> kernels;
  /// A file with `main` is taken for the whole program.
  bool hasMain;
  /// All functions and variables outside system headers, for host and device.
  Code program;
  LeftOut leftOut;
  /// The bytes that safe paddings so far add to each kernel, by the array's declaration. They may
  /// all be applied at once.
  std::map<const clang::FunctionDecl *, std::map<clang::SourceLocation, uint64_t>> padded;
  /// The names of the functions that rewrites so far declare, with the array that each serves.
  std::map<std::string, clang::SourceLocation> helperOwners;
  /// By kernel and finding. The findings of a kernel share their vectors, which are written once.
  std::map<const clang::FunctionDecl *, std::map<const Finding *, Rewrite>> vectors;

private:
  Reach reach;
  std::map<const clang::FunctionDecl *, Code> codes;
  std::map<const clang::FunctionDecl *, FormReader> readers;
  std::map<const clang::FunctionDecl *, Mentions> mentions;
  std::optional<llvm::DenseMap<const clang::FunctionDecl *, std::vector<Launch>>> launches;
};

/// Whether `launch` is one that `site` makes.
bool isAt(const Launch &launch, const clang::Expr &site, const clang::SourceManager &sources);

/// Whether the two come from the same text: one function, or instantiations of one template.
bool isSameText(const clang::FunctionDecl &first, const clang::FunctionDecl &second);

} // namespace warplint
