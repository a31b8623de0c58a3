#include "project/nvcc_flags.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace warplint {
namespace {

enum class Use {
  Ignore,
  /// Each item of the value's comma-separated list follows `NvccOption::clang` as a word.
  List,
  /// The value is appended to `NvccOption::clang`.
  Joined,
  Architecture,
  HostFlags,
  PtxasFlags,
  OptionsFile,
  Relocatable,
  DefaultStream,
  DeviceDebug,
  DeviceOptimisation,
};

struct NvccOption {
  llvm::StringLiteral longName;
  llvm::StringLiteral shortName;
  bool takesValue;
  Use use;
  llvm::StringLiteral clang = "";
};

constexpr NvccOption options[] = {
    {"define-macro", "D", true, Use::List, "-D"},
    {"undefine-macro", "U", true, Use::List, "-U"},
    {"include-path", "I", true, Use::List, "-I"},
    {"system-include", "isystem", true, Use::List, "-isystem"},
    {"pre-include", "include", true, Use::List, "-include"},
    {"std", "std", true, Use::Joined, "-std="},
    {"ftemplate-depth", "ftemplate-depth", true, Use::Joined, "-ftemplate-depth="},
    {"gpu-architecture", "arch", true, Use::Architecture},
    {"gpu-code", "code", true, Use::Architecture},
    {"generate-code", "gencode", true, Use::Architecture},
    {"compiler-options", "Xcompiler", true, Use::HostFlags},
    {"ptxas-options", "Xptxas", true, Use::PtxasFlags},
    {"options-file", "optf", true, Use::OptionsFile},

    {"relocatable-device-code", "rdc", true, Use::Relocatable},
    {"device-c", "dc", false, Use::Relocatable},
    {"default-stream", "default-stream", true, Use::DefaultStream},
    {"device-debug", "G", false, Use::DeviceDebug},
    {"dopt", "dopt", true, Use::DeviceOptimisation},
    {"extended-lambda", "extended-lambda", false, Use::Joined, "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-extended-lambda", "expt-extended-lambda", false, Use::Joined,
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", false, Use::Joined,
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
    // Their values could pass for flags of ours.
    {"output-file", "o", true, Use::Ignore},
    {"linker-options", "Xlinker", true, Use::Ignore},
    {"archive-options", "Xarchive", true, Use::Ignore},
    {"nvlink-options", "Xnvlink", true, Use::Ignore},
    {"fatbin-options", "Xfatbin", true, Use::Ignore},
    {"cudafe-options", "Xcudafe", true, Use::Ignore},
    {"cicc-options", "Xcicc", true, Use::Ignore},
    {"run-args", "run-args", true, Use::Ignore},
};

/// What nvcc hands on to the host compiler, and that is one word long.
bool isHostFlag(llvm::StringRef word) {
  return word.starts_with("-f") || word == "-pthread" || word.starts_with("--sysroot=");
}

/// Splits at commas, except after a backslash or inside quotes or brackets.
std::vector<std::string> splitList(llvm::StringRef text) {
  std::vector<std::string> items(1);
  bool isQuoted = false;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    isQuoted ^= text[i] == '"';
    depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    if (text.substr(i, 2) == "\\,")
      items.back() += text[++i];
    else if (text[i] == ',' && !isQuoted && depth <= 0)
      items.emplace_back();
    else
      items.back() += text[i];
  }
  std::erase(items, "");
  return items;
}

class NvccReader {
public:
  NvccReader(llvm::vfs::FileSystem &files, CompileFlags &flags) : files(files), flags(flags) {}

  llvm::Error read(llvm::ArrayRef<std::string> words) {
    while (!words.empty()) {
      llvm::StringRef word = words.consume_front();
      auto [option, value] = match(word);
      if (option == nullptr) {
        if (isHostFlag(word))
          hostFlags.push_back(word.str());
        else if ((word == "-iquote" || word == "-idirafter") && !words.empty())
          hostFlags.insert(hostFlags.end(), {word.str(), words.consume_front()});
        continue;
      }
      if (option->takesValue && !value) {
        if (words.empty())
          return llvm::createStringError("the flag '" + word + "' lacks its value");
        value = words.consume_front();
      }
      if (llvm::Error error = apply(*option, value.value_or("")))
        return error;
    }
    return llvm::Error::success();
  }

  std::vector<std::string> hostFlags;
  bool isOptimised = false;

private:
  using Match = std::pair<const NvccOption *, std::optional<llvm::StringRef>>;

  static Match match(llvm::StringRef word) {
    if (!word.consume_front("-"))
      return {};
    word.consume_front("-");
    auto [name, value] = word.split('=');
    for (const NvccOption &option : options)
      if (name == option.longName || name == option.shortName)
        return {&option, word.contains('=') ? std::optional(value) : std::nullopt};
    for (const NvccOption &option : options)
      if (option.use == Use::List && word.consume_front(option.shortName))
        return {&option, word};
    return {};
  }

  llvm::Error apply(const NvccOption &option, llvm::StringRef value) {
    switch (option.use) {
    case Use::Ignore:
      break;
    case Use::List:
      for (const std::string &item : splitList(value))
        hostFlags.insert(hostFlags.end(), {option.clang.str(), item});
      break;
    case Use::Joined:
      hostFlags.push_back((option.clang + value).str());
      break;
    case Use::Architecture:
      addArchitectures(value, flags);
      break;
    case Use::HostFlags:
      addHostFlags(value);
      break;
    case Use::PtxasFlags:
      readPtxasFlags(value, flags);
      break;
    case Use::OptionsFile:
      return readFiles(value);

    case Use::Relocatable:
      hostFlags.emplace_back(value == "false" ? "-fno-gpu-rdc" : "-fgpu-rdc");
      break;
    case Use::DefaultStream:
      if (value == "per-thread")
        hostFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Use::DeviceDebug:
      flags.debugBuild = true;
      break;
    case Use::DeviceOptimisation:
      isOptimised = value == "on";
      break;
    }
    return llvm::Error::success();
  }

  void addHostFlags(llvm::StringRef value) {
    if (value.size() > 1 && value.starts_with("\"") && value.ends_with("\""))
      value = value.drop_front().drop_back();
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char *> words;
    for (const std::string &item : splitList(value))
      llvm::cl::TokenizeGNUCommandLine(item, saver, words);
    hostFlags.insert(hostFlags.end(), words.begin(), words.end());
  }

  llvm::Error readFiles(llvm::StringRef names) {
    for (const std::string &name : splitList(names)) {
      if (++filesRead > 100)
        return llvm::createStringError("more than 100 options files; does '" + name +
                                       "' name itself?");
      auto words = expandResponseFiles({"@" + name}, files);
      if (!words)
        return words.takeError();
      if (llvm::Error error = read(*words))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::vfs::FileSystem &files;
  CompileFlags &flags;
  unsigned filesRead = 0;
};

} // namespace

llvm::Expected<std::vector<std::string>> readNvccFlags(llvm::ArrayRef<std::string> arguments,
                                                       llvm::vfs::FileSystem &files,
                                                       CompileFlags &flags) {
  NvccReader reader(files, flags);
  if (llvm::Error error = reader.read(arguments))
    return error;
  flags.debugBuild &= !reader.isOptimised;
  return std::move(reader.hostFlags);
}

void readPtxasFlags(llvm::StringRef text, CompileFlags &flags) {
  for (llvm::StringRef name : {"-dlcm", "--def-load-cache"}) {
    llvm::StringRef value = text.split(name).second.ltrim("=, ");
    if (value.starts_with("ca"))
      flags.loadCache = LoadCache::L1AndL2;
    else if (value.starts_with("cg"))
      flags.loadCache = LoadCache::L2Only;
  }
}

void addArchitectures(llvm::StringRef text, CompileFlags &flags) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, "=,[]\"\\ ");
  for (llvm::StringRef word : words)
    if (word.consume_front("sm_") || word.consume_front("compute_") || word.consume_front("lto_"))
      if (std::string name = "sm_" + word.str(); !llvm::is_contained(flags.architectures, name))
        flags.architectures.push_back(name);
}

} // namespace warplint
