#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint {

/// Whether a pattern for kernels is the name of one instance of a template: "col<float>".
bool namesOneInstance(llvm::StringRef pattern);

/// A line of code that makes a compiler emit `kernel`. It defines a function called `function`.
std::string instantiationOf(llvm::StringRef kernel, llvm::StringRef function);

} // namespace warplint
