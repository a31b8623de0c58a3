#pragma once

#include "cli/command.h"
#include "project/settings.h"

namespace warplint {

/// The options that say what to analyse and for which GPU, as the user wrote them.
struct SourceOptions {
  std::vector<std::string> files;
  /// The folder of `compile_commands.json`, or the file itself.
  std::string buildDirectory;
  /// If some commands for a file write their objects below it, the others are left out.
  std::string objectDirectory;
  /// nvcc's or Clang's. With a database, they follow its own.
  std::vector<std::string> flags;
  /// Each a comma-separated list.
  std::vector<std::string> architectures;
  /// The build's commands may be run as they stand, whatever programs and flags they name.
  bool trustsBuild = false;
  std::string compiler;
  std::string code;
  unsigned compileSeconds = Settings().compileSeconds;
  std::string device;
  std::string minGain;
  std::string toolkit;
  /// Empty to search upward from each file.
  std::string configuration;
  std::string checks;
  std::vector<std::string> kernels;
  std::string grid;
  std::string block;
  std::vector<std::string> arguments;
  /// Each a part of the program's command line, as a shell would read it.
  std::vector<std::string> argv;

  /// Adds the positional FILE..., the tail `--`, and the options of `addBuildOptions`.
  void addTo(Command &command);
  /// Adds -p, --arch, --compiler, --code, --gpu, --min-gain, --cuda-path, --config, --checks and
  /// --kernel.
  void addBuildOptions(Command &command);
  /// Adds --grid, --block, --arg and --argv.
  void addLaunchOptions(Command &command);
};

} // namespace warplint
