#pragma once

// A project's own files can name any program and any flag. Unless the user says otherwise, a
// command from them may start only the compilers of the machine and of the user's environment.

#include "project/database/database.h"
#include "project/flags/flags.h"

namespace warplint {

class Trust {
public:
  /// `toolkit` is the one that the user has without the project; empty if there is none. `project`
  /// has absolute paths that are known to lie in the project.
  Trust(std::string toolkit, std::vector<std::string> project);

  /// If the program or its launcher is a script of the project that only adds flags to a compiler,
  /// the command that it would run. Else `command`.
  CompileCommand unwrap(CompileCommand command) const;

  /// Replaces `program`, `toolkit` and the host compiler in `flags` by the machine's own
  /// equivalents. Returns why the compile still must not be run; empty if it may. `given` are the
  /// flags from the user's command line, which are trusted.
  std::string screen(std::string &program, std::string &toolkit, CompileFlags &flags,
                     const CompileFlags &given, const CompileCommand &command) const;

private:
  /// `folder` has no symbolic links.
  bool isOwnFolder(llvm::StringRef folder) const;
  /// The path of the machine's own program that does what `program` does; empty if there is none.
  std::string ownProgram(const std::string &program, const std::string &directory) const;
  std::string ownToolkit(const std::string &toolkit) const;
  std::string ownHostCompiler(const std::string &named, const std::string &directory) const;

  std::string usersToolkit;
  std::vector<std::string> project;
};

} // namespace warplint
