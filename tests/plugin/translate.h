#pragma once

#include "project/flags/flags.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {

using Words = std::vector<std::string>;

/// `translateFlags` in a build folder that holds a few response files.
inline llvm::Expected<CompileFlags> translate(llvm::StringRef program, const Words &arguments) {
  llvm::vfs::InMemoryFileSystem files;
  std::ignore = files.setCurrentWorkingDirectory("/build");
  for (auto [name, text] : {std::pair{"includes.rsp", "-I\"/a b\" -isystem=/c\n"},
                            {"loop.rsp", "-optf loop.rsp"},
                            {"host.rsp", "-Btools"}})
    files.addFile(name, 0, llvm::MemoryBuffer::getMemBuffer(text));
  return translateFlags(program, arguments, files);
}

} // namespace warplint
