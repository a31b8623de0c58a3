#include "project/flags/nvcc_flags.h"

#include "project/flags/clang_flags.h"
#include "project/flags/nvcc_options.h"
#include "project/flags/nvcc_words.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

using Words = std::vector<std::string>;

/// What nvcc does not know, and hands to the host compiler if it is told to.
bool looksLikeHostFlag(llvm::StringRef word) {
  return llvm::any_of(std::array{"-f", "-W", "-m", "-g", "-O", "-i", "-p", "-nostd", "--sysroot"},
                      [&](const char *start) { return word.starts_with(start); });
}

bool hostFlagTakesValue(llvm::StringRef word) {
  return llvm::is_contained({"-iquote", "-idirafter", "-imacros", "-isysroot"}, word);
}

/// The words "compute_80" and "sm_86" in a text such as "arch=compute_80,code=[sm_86]".
llvm::SmallVector<llvm::StringRef> architecturesIn(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, "=,[]\"\\ ");
  llvm::erase_if(words, [](llvm::StringRef word) { return !word.contains('_'); });
  return words;
}

/// `arch` and `code` are the values of -arch and -code, or the two halves of a -gencode.
void addTargets(llvm::StringRef arch, llvm::StringRef code, std::vector<Target> &targets) {
  auto asReal = [](llvm::StringRef name) { return ("sm_" + name.split('_').second).str(); };
  for (llvm::StringRef source : architecturesIn(arch)) {
    std::string name = asReal(source);
    llvm::SmallVector<llvm::StringRef> images = architecturesIn(code);
    for (llvm::StringRef image : images)
      targets.push_back({name, image.starts_with("compute_") ? "" : asReal(image)});
    if (!images.empty())
      continue;
    if (!source.starts_with("compute_"))
      targets.push_back({name, name});
    llvm::append_values(targets, Target{name}, Target{llvm::StringRef(name).rtrim("af").str()});
  }
}

Words hostWordsIn(llvm::StringRef value) {
  // nvcc would make one word of "-O2 -DN=1" with its quotes, which cannot be what was meant.
  if (value.starts_with("\"") && value.count('"') == 2 && value.ends_with("\"") &&
      value.contains(" -"))
    value = value.drop_front().drop_back();
  return shellWords(llvm::join(splitList(value), " "));
}

class NvccReader {
public:
  NvccReader(llvm::vfs::FileSystem &files, CompileFlags &flags) : files(files), flags(flags) {}

  llvm::Error read(llvm::ArrayRef<std::string> words) {
    while (!words.empty()) {
      llvm::ArrayRef<std::string> written = words;
      const std::string &word = words.consume_front();
      std::optional<NvccWord> match = matchNvccOption(word);
      // nvcc's own -Werror takes a kind such as all-warnings, and GCC's takes nothing.
      if (word == "-Werror" && (words.empty() || words.front().starts_with("-")))
        continue;
      if (match ? match->option.takesValue && !match->value : hostFlagTakesValue(word)) {
        if (words.empty())
          return llvm::createStringError("the flag '" + word + "' lacks its value");
        llvm::StringRef value = words.consume_front();
        if (match)
          match->value = value;
      }
      written = written.drop_back(words.size());
      if (!match)
        addUnknown(written);
      else if (llvm::Error error = apply(match->option, match->value.value_or(""), written))
        return error;
    }
    return llvm::Error::success();
  }

  /// Returns the host compiler's flags, in the order in which nvcc gives them.
  llvm::Expected<Words> finish() {
    if (llvm::is_contained({"native", "all", "all-major"}, arch))
      flags.targetKeyword = arch;
    else if (!arch.empty() && architecturesIn(arch).empty())
      return llvm::createStringError("'-arch=" + llvm::Twine(arch) +
                                     "' names no architecture, such as sm_90");
    addTargets(arch.empty() ? code : arch, code, flags.targets);
    flags.debugBuild &= !isOptimised;
    if (flags.debugBuild)
      flags.macros.emplace_back("__CUDACC_DEBUG__");
    if (isRelocatable) {
      flags.macros.emplace_back("__CUDACC_RDC__");
      ownFlags.emplace_back("-fgpu-rdc");
      flags.switches.emplace_back("-rdc=true");
      flags.deviceArguments.emplace_back("-rdc=true");
    }
    if (isStreamPerThread)
      flags.macros.emplace_back("CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    if (llvm::Error error = expandResponseFiles(hostFlags, files, llvm::cl::TokenizeGNUCommandLine)
                                .moveInto(hostFlags))
      return error;
    for (const std::string &word : withoutSideEffects(hostFlags))
      llvm::append_values(flags.deviceArguments, "-Xcompiler", asListItem(forShell(word)));
    llvm::append_range(hostFlags, ownFlags);
    return std::move(hostFlags);
  }

private:
  void addUnknown(llvm::ArrayRef<std::string> written) {
    llvm::StringRef word = written.front();
    if (looksLikeHostFlag(word)) {
      llvm::append_range(hostFlags, written);
    } else if (word.size() > 1 && word.starts_with("-") &&
               !withoutSideEffects({word.str()}).empty()) {
      flags.deviceArguments.push_back(word.str());
      if (llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; })) {
        flags.switches.push_back(word.str());
        flags.hasUnknownSwitch = true;
      }
    }
  }

  llvm::Error apply(const NvccOption &option, llvm::StringRef value,
                    llvm::ArrayRef<std::string> written) {
    using enum NvccUse;
    if (llvm::is_contained({Macro, DefaultStream, DeviceDebug, DeviceOptimisation}, option.use))
      llvm::append_range(flags.switches, written);
    if (llvm::is_contained({Keep, List, Paths, Joined, Macro, DefaultStream, DeviceDebug,
                            DeviceOptimisation, Restrict},
                           option.use))
      llvm::append_range(flags.deviceArguments, written);

    switch (option.use) {
    case Drop:
    case Keep:
      break;
    case List:
    case Paths:
      for (std::string &item : splitList(value)) {
        if (option.use == Paths)
          std::erase(item, '"');
        llvm::append_values(ownFlags, option.text.str(), item);
      }
      break;
    case Joined:
      ownFlags.push_back((option.text + value).str());
      break;
    case Macro:
      flags.macros.push_back(option.text.str());
      break;
    case Architecture:
      arch = value;
      break;
    case Code:
      code += ("," + value).str();
      break;
    case GenerateCode:
      addTargets(value.split("arch=").second.split("code=").first,
                 value.split("code=").second.split("arch=").first, flags.targets);
      break;
    case HostFlags:
      llvm::append_range(hostFlags, hostWordsIn(value));
      break;
    case PtxasFlags:
      // A value may come in a word of its own: -Xptxas -dlcm -Xptxas cg.
      readPtxasFlags(ptxasFlags += ("," + value).str(), flags);
      [[fallthrough]];
    case FrontEndFlags:
      passOn(option, value);
      break;
    case OptionsFile:
      return readFiles(value);
    case Language:
      flags.namesCuda = value == "cu";
      break;
    case Output:
      flags.output = value;
      break;
    case OutputDirectory:
      flags.outputDirectory = value;
      break;
    case Relocatable:
      isRelocatable = value != "false";
      break;
    case DefaultStream:
      isStreamPerThread = value == "per-thread";
      break;
    case DeviceDebug:
      flags.debugBuild = true;
      break;
    case DeviceOptimisation:
      isOptimised = value == "on";
      break;
    case Restrict:
      flags.restrictsKernelPointers = true;
      break;
    }
    return llvm::Error::success();
  }

  /// Flags for ptxas or cudafe++, but for those that make errors of warnings.
  void passOn(const NvccOption &option, llvm::StringRef value) {
    for (const std::string &word : hostWordsIn(value))
      if (!llvm::is_contained({"-Werror", "--warning-as-error", "--promote_warnings"}, word) &&
          !word.starts_with("--diag_error="))
        llvm::append_values(flags.deviceArguments, ("-" + option.shortName).str(),
                            asListItem(forShell(word)));
  }

  llvm::Error readFiles(llvm::StringRef names) {
    for (std::string &name : splitList(names)) {
      std::erase(name, '"');
      if (++filesRead > 100)
        return llvm::createStringError("more than 100 options files; does '" + name +
                                       "' name itself?");
      auto words = readOptionsFile(name, files);
      if (!words)
        return words.takeError();
      if (llvm::Error error = read(*words))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::vfs::FileSystem &files;
  CompileFlags &flags;
  /// What -Xcompiler gives, and what nvcc makes of its own options.
  Words hostFlags;
  Words ownFlags;
  std::string arch;
  std::string code;
  std::string ptxasFlags;
  bool isRelocatable = false;
  bool isStreamPerThread = false;
  bool isOptimised = false;
  unsigned filesRead = 0;
};

} // namespace

llvm::Expected<Words> readNvccFlags(llvm::ArrayRef<std::string> arguments,
                                    llvm::vfs::FileSystem &files, CompileFlags &flags) {
  NvccReader reader(files, flags);
  if (llvm::Error error = reader.read(arguments))
    return error;
  return reader.finish();
}

Words unwrapKokkos(llvm::ArrayRef<std::string> arguments) {
  Words words;
  for (llvm::StringRef word : arguments) {
    bool isValue = !words.empty() && llvm::StringRef(words.back()).starts_with("-X");
    bool isPlain = isValue || !word.starts_with("-");
    if (!isPlain && word.starts_with("-D") && !word.contains("\\,"))
      words.push_back(asListItem(word));
    else if (!isPlain && word.consume_front("-std=gnu"))
      words.push_back(("-std=c" + word).str());
    else if (isPlain || matchNvccOption(word) || looksLikeHostFlag(word))
      words.push_back(word == "-O" && !isValue ? "-O2" : word.str());
  }
  return words;
}

} // namespace warplint
