#pragma once

#include "plugin/parse/libraries.h"

namespace clang {
class Decl;
class FunctionDecl;
} // namespace clang

namespace warplint::host {

/// Whether it lies within an instantiation of a template.
bool isInstantiated(const clang::Decl &declaration);

bool runsOnHost(const clang::FunctionDecl &function);

/// Whether a call of `function`, which is null if it is indirect, runs user code that we cannot
/// see.
bool isElsewhere(const clang::FunctionDecl *function);

} // namespace warplint::host
