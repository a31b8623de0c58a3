// warplint-record: runs a program with the recorder injected, and writes the recording.
#include "runtime/record/machine.h"
#include "runtime/record/run.h"
#include "runtime/record/transcript.h"
#include "runtime/recording/destination.h"

#include <CLI/CLI.hpp>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iostream>

namespace warplint::record {
namespace {

struct Options {
  std::string output;
  std::string cupti;
  bool alsoCounters = false;
  Run run;
};

void addOptions(CLI::App &app, Options &options) {
  protocol::Settings &settings = options.run.settings;
  const CLI::Range count(uint64_t{0}, uint64_t{1} << 62, "");
  app.set_version_flag("--version", WARPLINT_VERSION);
  app.add_option("-o,--output", options.output, "The recording to write")->required();
  auto *counters = app.add_flag("--counters", options.alsoCounters,
                                "Run the program a second time, silently, for hardware counters");
  app.add_flag("--counters-only", settings.counters,
               "Read hardware counters instead of per-instruction counts, in one run")
      ->excludes(counters);
  app.add_option("--counter", settings.onlyCounters,
                 "Read only these hardware counters, named as in a recording or in Nsight Compute")
      ->allow_extra_args(false);
  app.add_option("--kernel", settings.kernels, "Record only kernels whose name contains this")
      ->allow_extra_args(false);
  app.add_option("--repeats", settings.repeats,
                 "Record at most this many identical launches; 0 for all")
      ->check(count)
      ->capture_default_str();
  app.add_option("--limit", settings.limit,
                 "Record at most this many launches of a kernel; 0 for all")
      ->check(count)
      ->capture_default_str();
  app.add_flag_callback(
      "--no-code", [&settings] { settings.keepsCode = false; },
      "Leave the kernels' machine code out of the recording");
  app.add_option("--cupti", options.cupti, "The CUPTI to use: libcupti.so, or its folder");
  app.add_option("PROGRAM", options.run.command, "The program and its arguments, after --")
      ->required();
  app.positionals_at_end();
}

std::ostream &say() { return std::cerr << "warplint-record: "; }

std::string describeEnd(int status) {
  return WIFSIGNALED(status)
             ? std::string("was ended by a signal (") + strsignal(WTERMSIG(status)) + ")"
             : "exited with status " + std::to_string(WEXITSTATUS(status));
}

[[noreturn]] void explainNoLaunch(const Transcript &transcript, int status) {
  if (!transcript.notices().empty())
    throw std::runtime_error(transcript.notices().front().message);
  if (!transcript.skipped().empty())
    throw std::runtime_error("every launch was skipped, so there is no recording");
  checkGpu();
  throw std::runtime_error("the program launched no kernel, so there is no recording; it " +
                           describeEnd(status));
}

/// Returns the program's status.
int record(Options options) {
  Run &run = options.run;
  if (std::string why = objectionToRecordingIn(options.output, run.command); !why.empty())
    throw std::runtime_error(why);
  Transcript transcript(options.output, run.command[0], run.settings.keepsCode);
  int cudaMajor = checkDriver();
  run.recorder = findRecorder();
  run.settings.cupti = findCupti(options.cupti, cudaMajor);
  if (!run.settings.counters && !run.settings.onlyCounters.empty())
    options.alsoCounters = true;

  off_t input = lseek(STDIN_FILENO, 0, SEEK_CUR);
  int status = runProgram(run, [&](const auto &message) { transcript.add(message, 1); });
  uint64_t launches = transcript.launches();
  uint64_t measured = transcript.measuredLaunches();
  if (options.alsoCounters && WIFEXITED(status) && transcript.couldAddCounters()) {
    say() << "running the program again, for hardware counters\n";
    if (input >= 0)
      lseek(STDIN_FILENO, input, SEEK_SET);
    run.settings.counters = run.isSilent = true;
    int second = runProgram(run, [&](const auto &message) { transcript.add(message, 2); });
    if (second != status)
      transcript.add(
          protocol::Notice{"second-run",
                           "in the run for hardware counters, the program " + describeEnd(second)},
          2);
  }
  transcript.finish(status);

  for (const auto &[reason, number] : transcript.skipped())
    say() << "launches not recorded (" << reason << "): " << number << '\n';
  if (launches == 0)
    explainNoLaunch(transcript, status);
  for (const protocol::Notice &notice : transcript.notices())
    say() << notice.message << '\n';
  if (WIFSIGNALED(status))
    say() << "the program " << describeEnd(status) << "; the launches before that are kept\n";
  say() << launches << (launches == 1 ? " launch" : " launches") << " recorded in "
        << options.output << ", " << (measured == 0 ? "none" : std::to_string(measured))
        << " measured\n";
  return status;
}

/// Ends this process as the program ended, without a second core dump.
int passOn(int status) {
  if (WIFEXITED(status))
    return WEXITSTATUS(status);
  rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(WTERMSIG(status), SIG_DFL);
  std::raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);
}

} // namespace
} // namespace warplint::record

int main(int argc, char **argv) try {
  using namespace warplint::record;
  CLI::App app("Runs a CUDA program, and records its launches and their memory traffic for "
               "'warplint verify'.",
               "warplint-record");
  Options options;
  addOptions(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return passOn(record(std::move(options)));
} catch (const std::exception &error) {
  warplint::record::say() << "error: " << error.what() << '\n';
  return 2;
}
