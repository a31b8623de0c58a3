#pragma once

#include "plugin/fixes/subject.h"

namespace warplint {

Mentions findMentions(const clang::FunctionDecl &kernel, const Subject &subject);

} // namespace warplint
