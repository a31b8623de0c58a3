// Refuses to be loaded into a Clang other than the one that warplint was built for.
//
// There, loading brings in a second LLVM, which aborts as it initialises. The module is linked with
// `-z initfirst`, so that this check runs before that, and it uses nothing of LLVM.

#include "generated/build_info.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

namespace warplint {
namespace {

[[gnu::constructor(101)]] void checkHost() {
  char library[32]; // NOLINT(modernize-avoid-c-arrays)
  std::snprintf(library, sizeof library, "libclang-cpp.so.%s", clangMajor);
  Dl_info symbol{};
  link_map *object = nullptr;
  dladdr1(reinterpret_cast<void *>(&checkHost), &symbol, reinterpret_cast<void **>(&object),
          RTLD_DL_LINKMAP);
  // What the host had loaded stands before this module in the list, and what it lacked behind.
  for (; object != nullptr; object = object->l_prev)
    if (std::strstr(object->l_name, library) != nullptr)
      return;
  std::fprintf(stderr,
               "warplint: error: this plugin needs Clang %s, built with the shared library %s, and "
               "%s is not that. Load it into such a Clang, or run the warplint command\n",
               clangMajor, library, program_invocation_name);
  _exit(1);
}

} // namespace
} // namespace warplint
