#pragma once

#include "analysis/report/launch.h"
#include "plugin/host/handover.h"
#include "plugin/parse/unit.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

struct Settings;

/// By the kernel's canonical declaration.
using LaunchesByKernel = llvm::DenseMap<const clang::FunctionDecl *, std::vector<Launch>>;

/// The launches of a translation unit's kernels. A value that is not the same in every run with the
/// arguments and the device of `settings` is unknown, or gives several launches.
///
///   survey ──► interpreter ──► symbolic launches ──► variants ──► merged launches
///   what can   runs the host    terms over what      one for each  few enough
///   launch     code, abstractly is not known         choice made   to analyse
LaunchesByKernel findLaunches(const Unit &unit, const Settings &settings,
                              const Handovers &handovers = Handovers());

/// Calls `use` with the other sources of the database that seem to launch a kernel of `unit`, as
/// `findLaunches` reads them. There are none if they are too many, or if one does not parse.
void withLaunchers(const Unit &unit, const Settings &settings,
                   llvm::function_ref<void(Launchers)> use);

} // namespace warplint
