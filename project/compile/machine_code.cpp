#include "project/compile/machine_code.h"

#include "project/compile/cubins.h"
#include "project/compile/dependencies.h"
#include "project/compile/device_command.h"
#include "project/compile/edited_tree.h"
#include "project/compile/workarounds.h"
#include "project/flags/targets.h"
#include "project/tools/compilers.h"
#include "project/tools/toolkit.h"
#include "support/isolate.h"
#include "support/store.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <sys/mman.h>
#include <unistd.h>

namespace warplint {
namespace {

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
  return source.untrusted;
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> contentsOf(int descriptor) {
  return llvm::errorOrToExpected(
      llvm::MemoryBuffer::getOpenFile(descriptor, "machine code", -1, false));
}

/// The cubin, and what it rests on. There are no observations if that is not known.
llvm::Expected<Store::Entry> compile(const Source &source, llvm::ArrayRef<std::string> inputs,
                                     const Settings &settings, Tools &tools) {
  Source onDisk = source;
  if (!source.contents.empty())
    if (llvm::Error error = writeEditedTree(source, inputs, tools.folder()).moveInto(onDisk))
      return error;
  std::string path = tools.folder() + "/device.cubin";
  auto command = cubinCommand(onDisk, settings.analysis.compiler, path);
  auto start = std::chrono::system_clock::now();
  if (llvm::Error error =
          command ? runCompiler(tools, *command, source.directory) : command.takeError())
    return llvm::createStringError(withoutTree(llvm::toString(std::move(error)), tools.folder()));
  auto cubin = llvm::MemoryBuffer::getFile(path);
  if (!cubin)
    return llvm::createStringError("the compiler left no cubin: " + cubin.getError().message());
  auto rule = llvm::MemoryBuffer::getFile(path + ".d");
  std::string names = rule ? withoutWorkarounds((*rule)->getBuffer().str(), tools) : "";
  return Store::Entry{observeCompile(names, source, start).value_or(Observations()),
                      (*cubin)->getBuffer().str()};
}

llvm::Error fill(int descriptor, llvm::StringRef bytes) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  out << bytes;
  std::error_code error = out.error();
  out.clear_error();
  return llvm::errorCodeToError(error);
}

/// Writes the cubin and its listing to the two descriptors, from the cache if it can.
llvm::Expected<Observations> obtain(const Source &source, llvm::ArrayRef<std::string> inputs,
                                    const Settings &settings, int cubin, int disassembly) {
  // Finding that out after the compile would waste it.
  if (llvm::Error error = findTool("nvdisasm", source.toolkit).takeError())
    return error;
  Store store(settings.cacheDirectory);
  std::string key = store.isOn() ? keyOfCubin(source, settings) : "";
  llvm::Expected<std::unique_ptr<Tools>> tools = Tools::open(settings.compileSeconds);
  if (!tools)
    return tools.takeError();
  std::optional<Store::Entry> code = store.find(key);
  if (!code) {
    if (llvm::Error error = compile(source, inputs, settings, **tools).moveInto(code))
      return error;
    if (!code->observations.empty())
      store.put(key, *code);
  }
  llvm::Expected<std::string> listing =
      disassemble(**tools, code->value, source.toolkit, settings.cacheDirectory);
  if (!listing)
    return listing.takeError();
  if (llvm::Error error = llvm::joinErrors(fill(cubin, code->value), fill(disassembly, *listing)))
    return error;
  return std::move(code->observations);
}

} // namespace

std::string describeCompile(const Source &source, const Settings &settings) {
  if (std::string obstacle = obstacleTo(source, settings.analysis); !obstacle.empty())
    return obstacle;
  Compiler compiler = settings.analysis.compiler;
  llvm::Expected<std::vector<std::string>> command = cubinCommand(source, compiler, "output");
  if (!command)
    return llvm::toString(command.takeError());
  command->push_back(source.directory);
  for (const auto &[path, text] : source.contents)
    llvm::append_values(*command, path, hashOf(text));
  command->push_back(describeCompiler(command->front(), compiler == Compiler::Nvcc, source,
                                      std::max(settings.compileSeconds, 1U)));
  return llvm::join(*command, llvm::StringRef("\0", 1));
}

std::string keyOfCubin(const Source &source, const Settings &settings) {
  return "cubin 1\n" + describeCompile(source, settings);
}

MachineCodeJob::MachineCodeJob(const Source &source, const Settings &settings)
    : source(source), settings(settings), obstacle(obstacleTo(source, settings.analysis)) {
  if (!obstacle.empty())
    observed.emplace();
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
  // The reply is "-" and an error, or "+" and the observations if there are any.
  auto started = Child::start([&] {
    auto obtained = obtain(source, inputs, settings, cubin, disassembly);
    return obtained ? "+" + llvm::join(*obtained, "\n")
                    : "-" + llvm::toString(obtained.takeError());
  });
  if (llvm::Error error = std::move(started).moveInto(child))
    obstacle = llvm::toString(std::move(error));
}

llvm::Expected<MachineCode> MachineCodeJob::finish() {
  if (child) {
    llvm::Expected<std::string> reply = std::exchange(child, nullptr)->finish();
    if (!reply || reply->starts_with("-"))
      obstacle = reply ? reply->substr(1) : llvm::toString(reply.takeError());
    else if (auto lines = llvm::split(llvm::StringRef(*reply).drop_front(), '\n'); *reply != "+")
      for (observed.emplace(); llvm::StringRef line : lines)
        observed->emplace(line);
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

std::unique_ptr<MachineCodeJob> startMachineCode(const Source &source, Settings &settings) {
  if (settings.analysis.code == CodeChoice::Source)
    return nullptr;
  auto job = std::make_unique<MachineCodeJob>(source, settings);
  settings.machineCode = job.get();
  return job;
}

} // namespace warplint
