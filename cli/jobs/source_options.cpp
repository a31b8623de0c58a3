#include "cli/jobs/source_options.h"

namespace warplint {

void SourceOptions::addTo(Command &command) {
  command.options.push_back(
      {"files", "FILE", "CUDA sources. With -p also headers and folders; default: all", &files});
  addBuildOptions(command);
}

void SourceOptions::addBuildOptions(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"-p", "BUILD_DIR", "Take files and flags from its compile_commands.json", &buildDirectory},
       {"--object-dir", "DIR", "Of several commands for a file, take those that write into DIR",
        &objectDirectory},
       {"--trust-build", "", "Also run the wrappers, compilers and plugins of the project",
        &trustsBuild},
       {"--arch", "LIST", "GPUs to predict for, such as sm_90 or sm_20,sm_90", &architectures},
       {"--compiler", "nvcc|clang", "Whose optimised build to predict", &compiler},
       {"--code", "auto|machine|source", "What to count from; auto: machine code if it can be had",
        &code},
       {"--compile-timeout", "SECONDS", "How long machine code may take for a file; default: 600",
        &compileSeconds},
       {"--gpu", "NAME", "The device that times are for, such as h100, h200 or a100", &device},
       {"--min-gain", "X", "A finding whose cure gains less than X times is a remark", &minGain},
       {"--cuda-path", "DIR", "The CUDA toolkit whose headers are used", &toolkit},
       {"--config", "FILE", "Use this file instead of the nearest .warplint.toml", &configuration},
       {"--checks", "LIST", "Turn checks on or off: -misaligned,local-array=warning", &checks},
       {"--kernel", "NAME", "Analyse only the kernels that match; may be repeated", &kernels}});
  command.tails.push_back({"--", "FLAGS...", "Flags of nvcc or Clang", &flags});
}

void SourceOptions::addLaunchOptions(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"--grid", "X,Y,Z", "Blocks in the grid", &grid},
       {"--block", "X,Y,Z", "Threads in a block", &block},
       {"--arg", "NAME=VALUE", "An argument: n=1024, view.pitch=640, or in=+4 bytes for a pointer",
        &arguments},
       {"--argv", "'WORDS'", "The program's arguments, from which its launches follow", &argv}});
}

} // namespace warplint
