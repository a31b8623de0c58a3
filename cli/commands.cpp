#include "cli/command.h"

namespace warplint {

// Each is defined in the file of its name.
std::unique_ptr<Command> makeCaptureCommand();
std::unique_ptr<Command> makeCheckCommand();
std::unique_ptr<Command> makeCompareCommand();
std::unique_ptr<Command> makeDoctorCommand();
std::unique_ptr<Command> makeExplainCommand();
std::unique_ptr<Command> makeLspCommand();
std::unique_ptr<Command> makeMergeCommand();
std::unique_ptr<Command> makeRecordCommand();
std::unique_ptr<Command> makeVerifyCommand();

std::vector<std::unique_ptr<Command>> makeCommands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(makeCheckCommand());
  commands.push_back(makeCompareCommand());
  commands.push_back(makeExplainCommand());
  commands.push_back(makeCaptureCommand());
  commands.push_back(makeRecordCommand());
  commands.push_back(makeVerifyCommand());
  commands.push_back(makeMergeCommand());
  commands.push_back(makeLspCommand());
  commands.push_back(makeDoctorCommand());
  return commands;
}

} // namespace warplint
