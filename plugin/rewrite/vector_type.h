#pragma once

#include "plugin/rewrite/editor.h"

namespace warplint {

/// The name of the struct that moves neighbouring elements at once. Unless an earlier fix has
/// declared it before `place`, a declaration at file scope, it is declared there.
std::string declareVectorType(clang::SourceLocation place, Subject &subject, Editor &editor);

} // namespace warplint
