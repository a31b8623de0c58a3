#pragma once

#include "plugin/host/interpreter.h"

namespace warplint::host {

/// Runs `main`, and then every function that may launch and has callers that were not followed.
/// If the program `isWhole`, no file outside its parts calls them.
void explore(Interpreter &interpreter, const Program &program, bool isWhole);

} // namespace warplint::host
