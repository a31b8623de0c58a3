#include "plugin/examine/selection.h"

#include "plugin/host/launches.h"
#include "plugin/lower/conventions.h"
#include "plugin/lower/lower.h"
#include "plugin/lower/parts.h"
#include "plugin/lower/reach.h"
#include "support/kernel_pattern.h"
#include "support/paths.h"
#include "support/symbol.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

using namespace clang;

namespace warplint {
namespace {

bool usesOneOf(llvm::ArrayRef<std::string> headers, const FunctionDecl &kernel,
               SourceFiles &files) {
  llvm::StringSet<> used;
  for (const Decl *definition : Reach().from(kernel))
    used.insert(files.absolute(files.locate(definition->getLocation()).file));
  return llvm::any_of(used.keys(), [&](llvm::StringRef file) {
    return llvm::any_of(headers, [&](auto &it) { return llvm::sys::fs::equivalent(file, it); });
  });
}

/// A driver that runs one lambda is named after the innermost that it holds, which is the user's
/// own where a wrapper has put another around it.
std::string ownName(const FunctionDecl &kernel) {
  constexpr llvm::StringLiteral unnamed = "(lambda)";
  std::string name = kernelName(kernel);
  if (llvm::StringRef(name).count(unnamed) != 1 || kernel.isInvalidDecl())
    return name;
  const CXXRecordDecl *innermost = nullptr;
  forEachPart(kernel, [&](const ArgumentPart &part) {
    if (const CXXRecordDecl *record = part.type->getAsCXXRecordDecl(); record && record->isLambda())
      innermost = record;
  });
  return innermost ? name.replace(name.find(unnamed), unnamed.size(), lambdaName(*innermost))
                   : name;
}

KernelInfo infoOf(const FunctionDecl &kernel, const LibraryKernels &libraries,
                  const SourceFiles &files) {
  const auto *use = libraries.find(&kernel);
  if (use == libraries.end())
    return {kernelSymbol(kernel), ownName(kernel), files.locate(kernel.getLocation())};
  return {kernelSymbol(kernel),
          use->second.callback ? libraryKernelName(use->second) : kernel.getNameAsString(),
          files.locate(use->second.calls.front()->getExprLoc())};
}

/// Why the settings leave the kernel out; empty if they do not.
std::string whyLeftOut(const FunctionDecl &kernel, const KernelInfo &info, const Settings &settings,
                       SourceFiles &files) {
  if (isExcluded(files.absolute(info.location.file), settings.excluded))
    return "excluded by the configuration";
  if (!settings.headers.empty() && !usesOneOf(settings.headers, kernel, files))
    return "using none of the named headers";
  if (settings.onlyRecorded && !settings.recorded.contains(signatureOf(info.symbol)))
    return "not in the recording";
  if (!passesFilter(settings.kernels, info.name, info.symbol))
    return "not matching --kernel";
  return "";
}

/// The user's functors among the arguments of `call`, where the kernel has just one of their type.
void addHandovers(const CallExpr &call, const FunctionDecl &kernel, Handovers &handovers) {
  Handover handover{&kernel};
  for (const Expr *argument : call.arguments()) {
    const CXXRecordDecl *type = argument->getType()->getAsCXXRecordDecl();
    if (type == nullptr || isInLibrary(*type))
      continue;
    std::vector<Handover::Copy> copies;
    forEachPart(kernel, [&](const ArgumentPart &part) {
      if (part.type->getAsCXXRecordDecl() == type)
        copies.push_back({argument, part.parameter, part.offset});
    });
    auto isAlike = [&](const Expr *other) { return other->getType()->getAsRecordDecl() == type; };
    if (copies.size() == 1 && llvm::count_if(call.arguments(), isAlike) == 1)
      handover.copies.push_back(copies.front());
  }
  handovers[&call].push_back(std::move(handover));
}

/// Where the library's own host code could be followed to a block, those launches tell more than
/// the calls do.
void settleLibraryLaunches(const FunctionDecl &kernel, std::vector<Launch> &launches) {
  auto hasBlock = [](const Launch &it) { return !llvm::is_contained(it.block, std::nullopt); };
  auto isFromCall = [](const Launch &it) { return it.block == Extents(); };
  if (llvm::any_of(launches, hasBlock)) {
    std::erase_if(launches, isFromCall);
    return;
  }
  if (llvm::any_of(launches, isFromCall))
    std::erase_if(launches, std::not_fn(isFromCall));
  if (launches.empty())
    launches.emplace_back();
  Extents usual = usualBlockOf(kernel);
  for (Launch &launch : launches)
    if (isFromCall(launch))
      launch.block = usual;
}

} // namespace

KernelSelection selectKernels(const UserFunctions &functions, const Settings &settings,
                              SourceFiles &files) {
  KernelSelection selection{.fromLibraries = findLibraryKernels(functions)};
  LibraryKernels &libraries = selection.fromLibraries;
  llvm::SetVector<const FunctionDecl *> candidates;
  // A library has many templates that a program does not use.
  for (const FunctionDecl *kernel : functions.kernels)
    if (!kernel->isTemplated() || !isInLibrary(*kernel))
      candidates.insert(kernel);
  // Under -I, a library's kernel that runs none of the user's code counts as the user's own.
  libraries.remove_if(
      [&](auto &it) { return !it.second.callback && candidates.contains(it.first); });
  candidates.insert_range(llvm::make_first_range(libraries));

  for (const FunctionDecl *kernel : candidates) {
    KernelInfo info = infoOf(*kernel, libraries, files);
    bool isForeign = libraries.contains(kernel) && libraries[kernel].callback == nullptr;
    info.skipped = isForeign ? "in system headers, running none of your code"
                             : whyLeftOut(*kernel, info, settings, files);
    if (info.skipped.empty()) {
      selection.kernels.push_back(kernel);
    } else {
      selection.leftOut.push_back(std::move(info));
      libraries.erase(kernel);
    }
  }
  return selection;
}

void introduceKernels(const Unit &unit, const Settings &settings, const KernelSelection &selection,
                      const SourceFiles &files, llvm::MutableArrayRef<KernelFunction> kernels) {
  Handovers handovers;
  for (const auto &[kernel, use] : selection.fromLibraries)
    for (const CallExpr *call : use.calls)
      if (!isa<CUDAKernelCallExpr>(call))
        addHandovers(*call, *kernel, handovers);
  auto launches = findLaunches(unit, settings, handovers);
  for (auto [decl, kernel] : llvm::zip(selection.kernels, kernels)) {
    KernelInfo info = infoOf(*decl, selection.fromLibraries, files);
    kernel.info.name = info.name;
    kernel.info.location = info.location;
    kernel.launches = launches.lookup(decl->getCanonicalDecl());
    if (selection.fromLibraries.contains(decl))
      settleLibraryLaunches(*decl, kernel.launches);
    if (kernel.function != nullptr)
      kernel.hints = hintsFor(*decl);
  }
}

} // namespace warplint
