#include "project/compile/cubins.h"

#include "project/tools/compilers.h"
#include "project/tools/toolkit.h"
#include "support/output.h"
#include "support/store.h"

namespace warplint {
namespace {

llvm::Expected<std::string> runDisassembler(Tools &tools, const std::string &nvdisasm,
                                            llvm::StringRef cubin) {
  std::string path = tools.folder() + "/listed.cubin";
  if (llvm::Error error = writeOutput(path, [&](llvm::raw_ostream &out) { out << cubin; }))
    return error;
  // nvdisasm starts by filling 60 MB of tables, which is a sixth faster in huge pages.
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", /*replace=*/0);
  // Its analysis of data flow takes another quarter, and adds only the targets of jump tables.
  llvm::Expected<std::string> listing =
      tools.outputOf({nvdisasm, "-c", "-gi", "-gp", "--no-dataflow", path});
  if (listing &&
      (llvm::StringRef(*listing).contains(" BRX") || llvm::StringRef(*listing).contains(" JMX")))
    return tools.outputOf({nvdisasm, "-c", "-gi", "-gp", path});
  return listing;
}

} // namespace

llvm::Expected<std::string> disassemble(Tools &tools, llvm::StringRef cubin,
                                        llvm::StringRef toolkit,
                                        const std::string &cacheDirectory) {
  llvm::Expected<std::string> nvdisasm = findTool("nvdisasm", toolkit);
  if (!nvdisasm)
    return nvdisasm;
  // Each cubin has the first section, and each function one like the second.
  if (cubin.contains(".nv.info") && !cubin.contains(".text."))
    return "";
  Store store(cacheDirectory);
  std::string key = store.isOn() ? "listing 1 " + hashOf(cubin) + describeFile(*nvdisasm) : "";
  if (std::optional<Store::Entry> entry = store.find(key))
    return std::move(entry->value);
  llvm::Expected<std::string> listing = runDisassembler(tools, *nvdisasm, cubin);
  if (listing)
    store.put(key, {.value = *listing});
  return listing;
}

} // namespace warplint
