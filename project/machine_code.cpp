#include "project/machine_code.h"

#include "project/cubins.h"
#include "project/device_command.h"
#include "project/edited_tree.h"
#include "project/targets.h"
#include "project/toolkit.h"
#include "support/isolate.h"

#include <llvm/Support/FileSystem.h>

#include <sys/mman.h>
#include <unistd.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

constexpr unsigned oldestRead = 75;

/// nvcc optimises device code unless it is told not to, and Clang only if it is told to.
bool isOptimised(const Source &source) {
  bool optimises = !source.isClangCommand || source.program.empty();
  for (const std::string &flag : source.deviceArguments)
    if (source.isClangCommand && flag.starts_with("-O"))
      optimises = flag != "-O0";
  return optimises;
}

/// Empty if nothing speaks against machine code.
std::string obstacleTo(const Source &source, const AnalysisOptions &options) {
  const Gpu &gpu = options.gpus.front();
  if (gpu.capability < oldestRead)
    return "machine code is read from sm_75 on, and not for " + gpu.name;
  if (capabilityOf(source.realArch) < oldestRead ||
      capabilityOf(source.realArch) / 10 != gpu.capability / 10)
    return "the flags build nothing that " + gpu.name + " can run";
  if (options.compiler == Compiler::Nvcc && llvm::is_contained(source.flags, "-nocudainc"))
    return "nvcc cannot do without the toolkit's headers (-nocudainc)";
  if ((options.debugBuild || !isOptimised(source)) && options.code == CodeChoice::Auto)
    return "the device code is not optimised, and '--code machine' is not given";
  return "";
}

llvm::Error obtain(Source source, llvm::ArrayRef<std::string> inputs, const Settings &settings,
                   int cubin, int disassembly) {
  // Finding that out after the compile would waste it.
  if (llvm::Error error = findTool("nvdisasm", source.toolkit).takeError())
    return error;
  llvm::Expected<std::unique_ptr<Tools>> opened = Tools::open(settings.compileSeconds);
  if (!opened)
    return opened.takeError();
  Tools &tools = **opened;
  if (!source.contents.empty())
    if (llvm::Error error = writeEditedTree(source, inputs, tools.folder()).moveInto(source))
      return error;
  std::string path = tools.folder() + "/device.cubin";
  unsetenv("NVCC_PREPEND_FLAGS");
  unsetenv("NVCC_APPEND_FLAGS");
  auto command = cubinCommand(source, settings.analysis.compiler, path);
  if (llvm::Error error = command ? tools.run(*command, source.directory) : command.takeError())
    return error;
  if (std::error_code error = fs::copy_file(path, cubin))
    return llvm::createStringError("the compiler left no cubin: " + error.message());
  return disassemble(tools, path, source.toolkit, disassembly);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> contentsOf(int descriptor) {
  return llvm::errorOrToExpected(
      llvm::MemoryBuffer::getOpenFile(descriptor, "machine code", -1, false));
}

} // namespace

MachineCodeJob::MachineCodeJob(const Source &source, const Settings &settings)
    : source(source), settings(settings), obstacle(obstacleTo(source, settings.analysis)) {
  if (source.contents.empty())
    start({});
}

MachineCodeJob::~MachineCodeJob() {
  if (child)
    child->interrupt();
  close(cubin);
  close(disassembly);
}

void MachineCodeJob::start(llvm::ArrayRef<std::string> inputs) {
  if (!obstacle.empty() || cubin >= 0)
    return;
  cubin = memfd_create("cubin", MFD_CLOEXEC);
  disassembly = memfd_create("disassembly", MFD_CLOEXEC);
  auto started = Child::start(
      [&] { return llvm::toString(obtain(source, inputs, settings, cubin, disassembly)); });
  if (llvm::Error error = std::move(started).moveInto(child)) {
    obstacle = llvm::toString(std::move(error));
    failed = true;
  }
}

llvm::Expected<MachineCode> MachineCodeJob::finish() {
  if (child) {
    llvm::Expected<std::string> complaint = std::exchange(child, nullptr)->finish();
    obstacle = complaint ? *complaint : llvm::toString(complaint.takeError());
    failed = !obstacle.empty();
  }
  if (!obstacle.empty())
    return llvm::createStringError(obstacle);
  MachineCode code;
  if (llvm::Error error = contentsOf(cubin).moveInto(code.cubin))
    return error;
  if (llvm::Error error = contentsOf(disassembly).moveInto(code.disassembly))
    return error;
  if (!source.contents.empty()) {
    llvm::Expected<std::string> text = withOriginalPaths(code.disassembly->getBuffer(), source);
    if (!text)
      return text.takeError();
    code.disassembly = llvm::MemoryBuffer::getMemBufferCopy(*text);
  }
  return code;
}

} // namespace warplint
