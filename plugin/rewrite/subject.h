#pragma once

#include "plugin/host/launches.h"
#include "plugin/lower/reach.h"
#include "plugin/rewrite/form_reader.h"
#include "plugin/rewrite/left_out.h"
#include "plugin/rewrite/rewrite.h"
#include "plugin/source/files.h"

#include <map>

namespace warplint {

/// One `<<<>>>`.
struct LaunchSite {
  /// The translation unit that has it.
  Subject *subject;
  const clang::CUDAKernelCallExpr *call;
  /// The definition that it starts, which may belong to another.
  const clang::FunctionDecl *kernel;

  const clang::Expr &grid() const { return *call->getConfig()->getArg(0); }
  const clang::Expr &block() const { return *call->getConfig()->getArg(1); }
  const clang::Expr &sharedBytes() const { return *call->getConfig()->getArg(2); }
  bool makes(const Launch &launch) const;
};

/// The ways in which a translation unit and its launchers launch a kernel, or any instantiation of
/// its template.
struct Mentions {
  std::vector<LaunchSite> launches;
  /// Where its address is taken, other than to ask or set its attributes; invalid if nowhere. For
  /// another translation unit, that is the kernel's name.
  clang::SourceLocation addressTaken;
  /// If it is, the launches through pointers and through the runtime's functions.
  std::vector<const clang::CallExpr *> indirectLaunches;
  /// Whether `cudaFuncSetAttribute` or its like gets it.
  bool hasAttributesSet = false;
  /// Code that a parse left out may launch it, or no launch is in sight. Whether further files do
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

  /// This unit's declaration of another's kernel, if it uses one and does not define it.
  const clang::FunctionDecl *declarationOf(const clang::FunctionDecl &kernel);

  /// Whether another translation unit may launch one of the kernel's instantiations.
  bool isLinkable(const clang::FunctionDecl &kernel) const;

  const Unit &unit;
  /// The other units that launch its kernels.
  std::vector<Subject *> launchers;
  /// Whether a database tells which other units there are.
  bool hasDatabase = false;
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
  const LaunchesByKernel &allLaunches();

  Reach reach;
  /// By symbol.
  std::optional<llvm::StringMap<const clang::FunctionDecl *>> declaredKernels;
  std::map<const clang::FunctionDecl *, Code> codes;
  std::map<const clang::FunctionDecl *, FormReader> readers;
  std::map<const clang::FunctionDecl *, Mentions> mentions;
  std::optional<LaunchesByKernel> launches;
};

/// Whether the two come from the same text: one function, or instantiations of one template.
bool isSameText(const clang::FunctionDecl &first, const clang::FunctionDecl &second);

} // namespace warplint
