#include "cli/command.h"
#include "generated/build_info.h"
#include "support/printable.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

using namespace warplint;

namespace {

void declare(CLI::App &app, const Command &command) {
  CLI::App &parser = *app.add_subcommand(command.name, command.summary);
  for (const Option &option : command.options) {
    CLI::Option *added = std::visit(
        [&]<class T>(T *value) {
          if constexpr (std::is_same_v<T, bool>)
            return parser.add_flag(option.names, *value, option.help);
          else
            return parser.add_option(option.names, *value, option.help);
        },
        option.value);
    added->type_name(option.placeholder);
    if (!added->get_positional())
      added->allow_extra_args(false);
    if (option.help.empty())
      added->group("");
  }
  std::string footer;
  for (const Tail &tail : command.tails)
    footer += "  " + tail.marker + " " + tail.placeholder + "\n      " + tail.help + "\n";
  if (!footer.empty())
    parser.footer("After the options:\n" + footer);
}

/// Hands the words after a marker to their tail, and returns those before the first.
std::vector<std::string> splitTails(const std::vector<std::string> &words,
                                    llvm::ArrayRef<Tail> tails) {
  std::vector<std::string> own;
  std::vector<std::string> *current = &own;
  for (const std::string &word : words) {
    const Tail *tail = llvm::find_if(tails, [&](const Tail &it) { return it.marker == word; });
    if (current == &own && word == "--argv=") {
      // CLI11 would take the next word for the value.
      llvm::append_values(own, "--argv", "");
    } else if (tail == tails.end()) {
      current->push_back(word);
    } else {
      current = tail->words;
      tails = {tail + 1, tails.end()};
    }
  }
  return own;
}

int fail(const std::string &message) {
  llvm::errs() << "warplint: error: " << printable(message) << "\n";
  return exitFailure;
}

int run(std::vector<std::string> words) {
  CLI::App app("Counts the memory transactions of CUDA kernels, without a GPU.", "warplint");
  app.set_version_flag("--version", std::string("warplint ") + version);
  app.footer("`check` may be left out: warplint FILE... [-- COMPILER FLAGS]");
  app.require_subcommand(0, 1);
  std::vector<std::unique_ptr<Command>> commands = makeCommands();
  for (const auto &command : commands)
    declare(app, *command);
  if (words.empty()) {
    llvm::errs() << app.help();
    return exitFailure;
  }

  auto named = llvm::find_if(commands, [&](const auto &it) { return it->name == words.front(); });
  Command &command = named == commands.end() ? *commands.front() : **named;
  if (named == commands.end() && !llvm::is_contained({"-h", "--help", "--version"}, words.front()))
    words.insert(words.begin(), command.name);
  words = splitTails(words, command.tails);
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::Success &success) {
    return app.exit(success);
  } catch (const CLI::ParseError &error) {
    return fail(error.what() + ("; see `warplint " + command.name + " --help`"));
  }

  llvm::Expected<int> status = command.run();
  return status ? *status : fail(llvm::toString(status.takeError()));
}

} // namespace

int main(int argc, char **argv) {
  int status = exitFailure;
  try {
    status = run({argv + 1, argv + argc});
  } catch (const std::exception &error) {
    return fail(error.what());
  }
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    return fail("cannot write the output: " + error.message());
  }
  return status;
}
