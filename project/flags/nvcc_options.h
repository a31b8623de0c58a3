#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace warplint {

/// What an option of nvcc means to us.
enum class NvccUse {
  /// It picks a phase, writes a file, serves the link or turns warnings into errors.
  Drop,
  /// It may change the machine code, but not the parse.
  Keep,
  /// Each item of the value's list follows `NvccOption::text` as a flag for the host compiler.
  List,
  /// The same for a list of paths, which nvcc leaves to a shell to unquote.
  Paths,
  /// The value is appended to `NvccOption::text`, as a flag for the host compiler.
  Joined,
  /// It defines the macro `NvccOption::text`.
  Macro,
  Architecture,
  Code,
  GenerateCode,
  HostFlags,
  PtxasFlags,
  FrontEndFlags,
  OptionsFile,
  Language,
  Output,
  OutputDirectory,
  Relocatable,
  DefaultStream,
  DeviceDebug,
  DeviceOptimisation,
  Restrict,
};

struct NvccOption {
  llvm::StringRef longName;
  llvm::StringRef shortName;
  bool takesValue = false;
  NvccUse use = NvccUse::Drop;
  llvm::StringRef text;
};

/// A word of the command line, understood.
struct NvccWord {
  NvccOption option;
  /// The option's value, if the same word holds it, as in "-DN=1" and "-std=c++20".
  std::optional<llvm::StringRef> value;
};

/// Knows the options of CUDA 13.0.
std::optional<NvccWord> matchNvccOption(llvm::StringRef word);

/// An option with its value, or a word that is no known option.
struct NvccArgument {
  std::optional<NvccOption> option;
  /// Without an option, the word.
  llvm::StringRef value;
  llvm::ArrayRef<std::string> written;
};

/// Groups `words`, which name no options file and lack no value.
std::vector<NvccArgument> readNvccArguments(llvm::ArrayRef<std::string> words);

/// The value of the last `-ccbin` among such words; empty if there is none.
std::string namedHostCompiler(llvm::ArrayRef<std::string> words);

} // namespace warplint
