#pragma once

#include "analysis/report/launch.h"
#include "plugin/host/handover.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace warplint {

struct CompileError;

/// The launches that the host code of a translation unit makes, by the kernel's canonical
/// declaration. A value that is not the same in every run is unknown, or gives several launches.
///
///   survey ──► interpreter ──► symbolic launches ──► variants ──► merged launches
///   what can   runs the host    terms over what      one for each  few enough
///   launch     code, abstractly is not known         choice made   to analyse
llvm::DenseMap<const clang::FunctionDecl *, std::vector<Launch>>
findLaunches(clang::ASTContext &context, llvm::ArrayRef<CompileError> errors = {},
             const Handovers &handovers = Handovers());

} // namespace warplint
