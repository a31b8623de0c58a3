#include "cli/formats/text.h"
#include "cli/jobs/recorded.h"
#include "cli/jobs/run.h"
#include "cli/verify/formats.h"
#include "cli/verify/record_options.h"
#include "driver/recorded_code.h"
#include "project/comments/suppression.h"
#include "runtime/recording/destination.h"
#include "support/inputs.h"
#include "support/output.h"
#include "support/paths.h"
#include "support/process.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>

#include <unistd.h>

namespace warplint {
namespace {

using Format = void (*)(const Verification &, const Outcome &, llvm::raw_ostream &);

llvm::Expected<std::string> readFile(const std::string &path) {
  auto file = readInput(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return (*file)->getBuffer().str();
}

class VerifyCommand : public Command {
public:
  VerifyCommand() {
    name = "verify";
    summary = "Hold the predictions against what a GPU measured";
    sources.addTo(*this);
    options.insert(
        options.end(),
        {{"--recording", "FILE", "What `warplint record` wrote; with --run, where to keep it",
          &path},
         {"--format", "FORMAT", "text, json or html", &format},
         {"-o,--output", "FILE", "Write the report there instead of to stdout", &output},
         {"-v,--verbose", "", "Show all compiler errors, also those in host code", &verbose}});
    recorder.addTo(*this);
    running.addTo(*this);
    tails.push_back({"--run", "PROGRAM ARGS...", "Record this now; its output goes to stderr",
                     &recorder.program});
  }

  llvm::Expected<int> run() override {
    Format write = llvm::StringSwitch<Format>(format)
                       .Case("text", writeVerificationText)
                       .Case("json", writeVerificationJson)
                       .Case("html", writeVerificationHtml)
                       .Default(nullptr);
    if (write == nullptr)
      return llvm::createStringError("unknown format '" + format +
                                     "'; known are text, json and html");
    if (llvm::Error error = checkDestinations())
      return error;
    llvm::Expected<Recording> obtained = obtainRecording();
    if (!obtained)
      return obtained.takeError();
    RecordedRun recorded{.path = path,
                         .recording = std::move(*obtained),
                         .keepsNamedDevice = !sources.device.empty()};
    const Recording &recording = recorded.recording;
    llvm::Expected<std::vector<Job>> jobs = planFor(recorded);
    if (!jobs)
      return jobs.takeError();

    Outcome outcome = runJobs(*jobs, running);
    writeProblems(outcome, llvm::errs(), verbose);
    const Settings &settings = jobs->front().settings;
    Verification verification = verify(recording, outcome.report, settings.analysis);
    dropSuppressed(verification.findings, outcome.report, settings.excluded);
    if (verification.count(Verdict::Contradicted) != 0 && sources.compiler.empty() &&
        llvm::none_of(recording.launches, [](auto &launch) { return launch.compiler; }))
      verification.notices.emplace_back("the recording does not tell which compiler built the "
                                        "program; --compiler does");
    if (llvm::Error error =
            writeOutput(output, [&](llvm::raw_ostream &out) { write(verification, outcome, out); }))
      return error;
    if (format != "text" || (!output.empty() && output != "-"))
      writeVerdicts(verification, outcome, llvm::errs());
    llvm::outs().flush();
    return statusOf(verification, outcome);
  }

private:
  bool hasSources() const { return !sources.files.empty() || !sources.buildDirectory.empty(); }

  /// A mistake must show before the program runs.
  llvm::Error checkDestinations() const {
    if (!recorder.program.empty() && !path.empty())
      if (std::string why = objectionToRecordingIn(path, recorder.program); !why.empty())
        return llvm::createStringError(why);
    if (!recorder.program.empty() && isNamedIn(output, recorder.program))
      noteInput(output);
    noteInput(path);
    return checkOutput(output);
  }

  llvm::Expected<Recording> obtainRecording() {
    if (recorder.program.empty() && path.empty())
      return llvm::createStringError("verify needs --recording FILE or --run PROGRAM ARGS...");
    llvm::Expected<std::string> text = recorder.program.empty() ? readFile(path) : recordNow();
    if (!text)
      return text.takeError();
    llvm::Expected<Recording> recording = readRecording(*text);
    if (!recording && !path.empty())
      return llvm::createFileError(path, recording.takeError());
    return recording;
  }

  llvm::Expected<std::string> recordNow() {
    // A mistake in the sources' options should show before the program runs.
    if (!hasSources() && recorder.noCode)
      return llvm::createStringError("with --no-code, verify needs the program's sources");
    SourceOptions trial = sources;
    if (!hasSources() && trial.architectures.empty())
      trial.architectures = {Gpu().name};
    if (llvm::Error error =
            (hasSources() ? planJobs(trial) : planCubinJob(trial, recorder.program[0])).takeError())
      return error;
    if (!path.empty())
      if (std::error_code error = llvm::sys::fs::access(
              llvm::sys::path::parent_path(absolutePath(path)), llvm::sys::fs::AccessMode::Write))
        return llvm::createStringError("cannot write '" + path + "': " + error.message());
    llvm::SmallString<128> temporary;
    if (std::error_code error = llvm::sys::fs::createTemporaryFile("warplint", "jsonl", temporary))
      return llvm::createStringError("cannot create a temporary file: " + error.message());
    llvm::FileRemover remover(temporary);
    llvm::sys::RemoveFileOnSignal(temporary);

    // The recorder matches parts of names, so it gets what precedes a pattern's first wildcard.
    for (llvm::StringRef pattern : sources.kernels)
      recorder.kernels.push_back(pattern.substr(0, pattern.find_first_of("*?[<")).str());
    if (llvm::is_contained(recorder.kernels, ""))
      recorder.kernels.clear();
    llvm::Expected<std::vector<std::string>> words = recorder.commandLine(temporary.str().str());
    // Standard output is for the report.
    if (llvm::Error error =
            words ? runProgram(*words, STDERR_FILENO).takeError() : words.takeError())
      return error;
    llvm::Expected<std::string> text = readFile(temporary.str().str());
    if (text && text->empty())
      return llvm::createStringError("nothing was recorded, so nothing can be verified");
    if (text && !path.empty())
      if (llvm::Error error = replaceFiles({{path, *text}}))
        return error;
    return text;
  }

  llvm::Expected<std::vector<Job>> planFor(RecordedRun &recorded) const {
    Recording &recording = recorded.recording;
    SourceOptions planned = adaptTo(recorded, sources);
    llvm::Expected<std::vector<Job>> jobs =
        hasSources() ? planJobs(planned) : planCubinJob(planned, recording.program);
    if (jobs && !jobs->empty() && !hasSources())
      jobs = jobsForRecordedCode(recording, jobs->front());
    if (!jobs)
      return jobs;
    if (jobs->empty())
      return llvm::createStringError("the configuration excludes every file");
    const std::vector<Gpu> &gpus = jobs->front().settings.analysis.gpus;
    if (gpus.size() != 1 || countsTransactions(gpus.front()))
      return llvm::createStringError("verify takes one architecture, sm_70 or later; the recording "
                                     "is from " +
                                     recording.launches.front().arch);

    for (Job &job : *jobs) {
      recorded.giveLaunches(job.settings);
      job.settings.onlyRecorded = true;
    }
    return jobs;
  }

  static llvm::Expected<int> statusOf(const Verification &verification, const Outcome &outcome) {
    if (outcome.failed())
      return exitFailure;
    if (verification.kernels.empty())
      return llvm::createStringError(
          "no kernel of the recording was found in these sources; is it of another program?");
    if (llvm::all_of(verification.kernels, [](auto &it) { return it.measuredLaunches == 0; }))
      return llvm::createStringError("nothing was measured, so these are predictions only");
    return verification.count(Verdict::Contradicted) != 0 ? exitFindings : exitClean;
  }

  SourceOptions sources;
  RunOptions running;
  RecordOptions recorder;
  std::string path;
  std::string format = "text";
  std::string output;
  bool verbose = false;
};

} // namespace

std::unique_ptr<Command> makeVerifyCommand() { return std::make_unique<VerifyCommand>(); }

} // namespace warplint
