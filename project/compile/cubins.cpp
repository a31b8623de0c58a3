#include "project/compile/cubins.h"

#include "project/tools/toolkit.h"

namespace warplint {

llvm::Error disassemble(Tools &tools, const std::string &cubin, llvm::StringRef toolkit,
                        int output) {
  llvm::Expected<std::string> nvdisasm = findTool("nvdisasm", toolkit);
  if (!nvdisasm)
    return nvdisasm.takeError();
  return tools.run({*nvdisasm, "-c", "-gi", "-gp", cubin}, tools.folder(), output);
}

} // namespace warplint
