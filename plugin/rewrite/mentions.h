#pragma once

#include "plugin/rewrite/subject.h"

namespace warplint {

Mentions findMentions(const clang::FunctionDecl &kernel, Subject &subject);

} // namespace warplint
