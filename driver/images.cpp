#include "driver/images.h"

#include "project/compile/cubins.h"
#include "project/database/file_kind.h"
#include "project/flags/targets.h"
#include "project/tools/toolkit.h"
#include "support/isolate.h"
#include "support/output.h"
#include "support/symbol.h"
#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace warplint {
namespace {

using Strings = std::vector<std::string>;

/// Runs `work` in a child, as `Tools` take over the signals of their process.
llvm::Expected<Strings> withTools(const Job &job,
                                  llvm::function_ref<llvm::Expected<Strings>(Tools &)> work) {
  // The answer is '-' and an error, or '+' and each string after its length.
  llvm::Expected<std::string> answer = isolate([&] {
    auto tools = Tools::open(job.settings.compileSeconds);
    llvm::Expected<Strings> strings = tools ? work(**tools) : tools.takeError();
    if (!strings)
      return "-" + llvm::toString(strings.takeError());
    std::string packed = "+";
    llvm::raw_string_ostream out(packed);
    for (const std::string &each : *strings) {
      llvm::support::endian::write<uint64_t>(out, each.size(), llvm::endianness::little);
      out << each;
    }
    return packed;
  });
  if (!answer)
    return answer.takeError();
  if (!answer->starts_with("+"))
    return llvm::createStringError(llvm::StringRef(*answer).substr(1));
  Strings strings;
  llvm::DataExtractor data(*answer, /*IsLittleEndian=*/true, 8);
  for (uint64_t at = 1; data.isValidOffsetForDataOfSize(at, sizeof at);) {
    uint64_t size = data.getU64(&at);
    strings.emplace_back(data.getBytes(&at, size));
  }
  return strings;
}

llvm::Expected<std::string> contentsOf(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return (*file)->getBuffer().str();
}

/// Runs one of CUDA's programs in the tools' folder.
llvm::Error runTool(Tools &tools, const Job &job, Strings words) {
  if (llvm::Error error = findTool(words[0], job.source.toolkit).moveInto(words[0]))
    return error;
  return tools.run(words, tools.folder());
}

/// The first group of each match.
Strings matchesIn(llvm::StringRef text, llvm::StringRef pattern) {
  llvm::Regex regex(pattern, llvm::Regex::Newline);
  Strings found;
  for (llvm::SmallVector<llvm::StringRef, 2> groups; regex.match(text, &groups);
       text = text.substr(groups[0].end() - text.begin()))
    found.push_back(groups[1].str());
  return found;
}

/// A cubin or PTX, in a file of its own.
struct Image {
  std::string path;
  Target target;
};

/// From a name that cuobjdump gives: "k.1.sm_90.cubin".
Target targetNamed(llvm::StringRef name) {
  std::string arch = llvm::sys::path::stem(name).rsplit('.').second.str();
  return {arch, name.ends_with(".ptx") ? "" : arch};
}

llvm::Expected<Target> targetOfImage(const std::string &path, FileKind kind) {
  llvm::Expected<std::string> bytes = contentsOf(path);
  if (!bytes)
    return bytes.takeError();
  if (kind == FileKind::Ptx) {
    Strings targets = matchesIn(*bytes, "^[ \t]*\\.target[ \t]+(sm_[0-9]+[af]?)");
    if (targets.empty())
      return llvm::createStringError("the PTX has no .target");
    return Target{targets[0], ""};
  }
  llvm::Expected<machine::Cubin> cubin = machine::readCubin(*bytes);
  if (!cubin)
    return cubin.takeError();
  std::string arch = "sm_" + std::to_string(cubin->capability);
  return Target{arch, arch};
}

/// Those of a container get the paths that `unpack` gives them.
llvm::Expected<std::vector<Image>> listImages(Tools &tools, const Job &job) {
  const std::string &file = job.source.file;
  if (FileKind kind = kindOfFile(file); kind != FileKind::Container) {
    llvm::Expected<Target> target = targetOfImage(file, kind);
    if (!target)
      return target.takeError();
    return std::vector<Image>{{file, *target}};
  }
  llvm::Expected<std::string> cuobjdump = findTool("cuobjdump", job.source.toolkit);
  if (!cuobjdump)
    return cuobjdump.takeError();
  llvm::Expected<std::string> listing = tools.outputOf({*cuobjdump, "-lelf", "-lptx", file});
  if (!listing) {
    std::string why = llvm::toString(listing.takeError());
    if (!llvm::StringRef(why).contains("does not contain device code"))
      return llvm::createStringError(why);
  }
  std::vector<Image> images;
  for (const std::string &name : matchesIn(listing ? *listing : "", "^[A-Z]+ file +[0-9]+: (.*)$"))
    images.push_back({tools.folder() + "/" + name, targetNamed(name)});
  if (images.empty())
    return llvm::createStringError("it holds neither machine code for a GPU nor PTX");
  return images;
}

llvm::Error unpack(Tools &tools, const Job &job, const Target &target) {
  if (kindOfFile(job.source.file) != FileKind::Container)
    return llvm::Error::success();
  bool isPtx = target.realArch.empty();
  return runTool(tools, job,
                 {"cuobjdump", isPtx ? "-xptx" : "-xelf",
                  "." + target.virtualArch + (isPtx ? ".ptx" : ".cubin"), job.source.file});
}

llvm::Expected<std::string> assemble(Tools &tools, const Job &job, llvm::StringRef ptx,
                                     const std::string &arch) {
  ptx.consume_front("\xef\xbb\xbf");
  if (llvm::Error error =
          writeOutput(tools.folder() + "/input.ptx", [&](llvm::raw_ostream &out) { out << ptx; }))
    return error;
  Strings words{"ptxas", "-arch=" + arch, "-lineinfo", "input.ptx", "-o", "assembled"};
  // The driver supplies a few functions, such as vprintf. All others are left to a linker.
  if (llvm::Error error = runTool(tools, job, words)) {
    std::string why = llvm::toString(std::move(error));
    if (!llvm::StringRef(why).contains("Unresolved extern"))
      return llvm::createStringError(why);
    words.emplace_back("--compile-only");
    if (llvm::Error again = runTool(tools, job, words))
      return again;
  }
  return contentsOf(tools.folder() + "/assembled");
}

llvm::Expected<Strings> kernelsOf(llvm::StringRef image, const Target &target) {
  if (target.realArch.empty())
    return matchesIn(image, "^[a-z. \t]*\\.entry[ \t\r\n]+([A-Za-z0-9_$%]+)");
  llvm::Expected<machine::Cubin> cubin = machine::readCubin(image);
  if (!cubin)
    return cubin.takeError();
  Strings kernels;
  for (const auto &[symbol, routine] : cubin->routines)
    if (routine.isKernel)
      kernels.emplace_back(symbol);
  return kernels;
}

std::vector<Target> targetsOf(llvm::ArrayRef<Image> images) {
  std::vector<Target> targets;
  for (const Image &image : images)
    if (!llvm::is_contained(targets, image.target))
      targets.push_back(image.target);
  return targets;
}

/// The kernels that the images for `targets` have beyond those `served`, each once and on a line.
llvm::Expected<std::string> otherKernels(Tools &tools, const Job &job, llvm::ArrayRef<Image> images,
                                         llvm::ArrayRef<Target> targets, llvm::StringSet<> served) {
  std::string lines;
  for (const Target &target : targets) {
    if (llvm::Error error = unpack(tools, job, target))
      return error;
    for (const Image &image : images) {
      if (image.target != target)
        continue;
      llvm::Expected<std::string> bytes = contentsOf(image.path);
      // A cubin for a very old or very new GPU may be in a form that is not known.
      std::optional<Strings> kernels =
          llvm::expectedToOptional(bytes ? kernelsOf(*bytes, target) : bytes.takeError());
      for (const std::string &kernel : kernels.value_or(Strings()))
        if (served.insert(signatureOf(kernel)).second)
          lines += kernel + "\n";
    }
  }
  return lines;
}

/// The parts of a library may be built for different GPUs, so every target that runs is looked at.
/// After the cubins comes what `otherKernels` gives for the rest.
llvm::Expected<Strings> chooseCubins(Tools &tools, const Job &job, llvm::ArrayRef<Image> images,
                                     bool mayBeForOtherGpus) {
  const Gpu &gpu = job.settings.analysis.gpus.front();
  std::vector<Target> targets = targetsOf(images);
  if (!targetFor(gpu, targets) && !mayBeForOtherGpus)
    return llvm::createStringError("it has code for " + listed(architecturesOf(targets)) +
                                   ", and none that " + gpu.name + " can run");
  Strings cubins;
  llvm::StringSet<> served;
  while (std::optional<Target> best = targetFor(gpu, targets)) {
    Target target = llvm::is_contained(targets, *best) ? *best : Target{best->virtualArch, ""};
    std::erase(targets, target);
    if (llvm::Error error = unpack(tools, job, target))
      return error;
    llvm::StringSet<> before = served;
    for (const Image &image : images) {
      if (image.target != target)
        continue;
      llvm::Expected<std::string> bytes = contentsOf(image.path);
      llvm::Expected<Strings> kernels = bytes ? kernelsOf(*bytes, target) : bytes.takeError();
      if (!kernels)
        return kernels.takeError();
      if (llvm::all_of(*kernels, [&](auto &it) { return before.contains(signatureOf(it)); }))
        continue;
      for (const std::string &kernel : *kernels)
        served.insert(signatureOf(kernel));
      if (target.realArch.empty())
        bytes = assemble(tools, job, *bytes, best->realArch);
      if (llvm::Error error = std::move(bytes).moveInto(cubins.emplace_back()))
        return error;
    }
  }
  if (cubins.empty() && !mayBeForOtherGpus)
    return llvm::createStringError("it has no kernel that " + gpu.name + " can run");
  if (llvm::Error error =
          otherKernels(tools, job, images, targets, served).moveInto(cubins.emplace_back()))
    return error;
  return cubins;
}

} // namespace

llvm::Expected<Strings> architecturesIn(const Job &job) {
  return withTools(job, [&](Tools &tools) -> llvm::Expected<Strings> {
    llvm::Expected<std::vector<Image>> images = listImages(tools, job);
    if (!images)
      return images.takeError();
    return chosenArchitectures(targetsOf(*images));
  });
}

llvm::Expected<Cubins> cubinsIn(const Job &job, bool mayBeForOtherGpus) {
  llvm::Expected<Strings> all = withTools(job, [&](Tools &tools) -> llvm::Expected<Strings> {
    llvm::Expected<std::vector<Image>> images = listImages(tools, job);
    return images ? chooseCubins(tools, job, *images, mayBeForOtherGpus) : images.takeError();
  });
  if (!all)
    return all.takeError();
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(all->back(), lines, "\n");
  Strings others(lines.begin(), lines.end());
  all->pop_back();
  return Cubins{std::move(*all), std::move(others)};
}

llvm::Expected<std::unique_ptr<machine::Module>> readModule(llvm::StringRef cubin, const Job &job) {
  llvm::Expected<Strings> text = withTools(job, [&](Tools &tools) -> llvm::Expected<Strings> {
    llvm::Expected<std::string> listing =
        disassemble(tools, cubin, job.source.toolkit, job.settings.cacheDirectory);
    if (!listing)
      return listing.takeError();
    return Strings{*listing};
  });
  if (!text)
    return text.takeError();
  return machine::Module::read(llvm::MemoryBuffer::getMemBufferCopy(cubin),
                               llvm::MemoryBuffer::getMemBufferCopy(text->front()));
}

} // namespace warplint
