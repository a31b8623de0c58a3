#include "project/cubins.h"

#include "project/file_kind.h"
#include "project/toolkit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace warplint {

llvm::Expected<std::vector<std::string>> unpackCubins(Tools &tools, const std::string &binary,
                                                      llvm::StringRef toolkit) {
  if (kindOfFile(binary) == FileKind::Cubin)
    return std::vector{binary};
  llvm::Expected<std::string> cuobjdump = findTool("cuobjdump", toolkit);
  if (!cuobjdump)
    return cuobjdump.takeError();
  if (llvm::Error error = tools.run({*cuobjdump, "-xelf", "all", binary}, tools.folder()))
    return error;
  std::vector<std::string> cubins;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator it(tools.folder(), error), end; !error && it != end;
       it.increment(error))
    if (it->path().ends_with(".cubin"))
      cubins.push_back(it->path());
  llvm::sort(cubins);
  return cubins;
}

llvm::Error disassemble(Tools &tools, const std::string &cubin, llvm::StringRef toolkit,
                        int output) {
  llvm::Expected<std::string> nvdisasm = findTool("nvdisasm", toolkit);
  if (!nvdisasm)
    return nvdisasm.takeError();
  return tools.run({*nvdisasm, "-c", "-gi", "-gp", cubin}, tools.folder(), output);
}

} // namespace warplint
