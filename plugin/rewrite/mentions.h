#pragma once

#include "plugin/rewrite/subject.h"

namespace warplint {

Mentions findMentions(const clang::FunctionDecl &kernel, const Subject &subject);

} // namespace warplint
