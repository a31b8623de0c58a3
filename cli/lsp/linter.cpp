#include "cli/lsp/linter.h"

#include "cli/lsp/project.h"
#include "plugin/lint.h"
#include "plugin/validate/apply.h"
#include "support/inputs.h"
#include "support/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace warplint::lsp {

llvm::Error Linter::plan() {
  recorded.reset();
  // Option files and wrappers decide the flags too.
  InputListener listener([&](const std::string &file) { jobInputs.add(file); });
  if (llvm::Error error = planDocument(path, options, jobInputs).moveInto(job); error || !job)
    return error;
  if (llvm::Error error = findRecordedRun("", options, *job).moveInto(recorded); error || !recorded)
    return error;
  return planDocument(path, adaptTo(*recorded, options), jobInputs).moveInto(job);
}

llvm::Error Linter::update(const std::map<std::string, std::string> &contents) {
  if (!planned || !jobInputs.update().empty()) {
    planned = false;
    jobInputs = {};
    preamble.reset();
    builtFor.reset();
    if (llvm::Error error = plan())
      return error;
    planned = true;
  }
  if (!job)
    return llvm::Error::success();
  job->source.contents = contents;
  for (const auto &[file, text] : contents)
    edited.insert(realPath(file));
  if (llvm::Error error = prepare(job->source).moveInto(parse))
    return error;
  parse.files = watch(parse.files, observations);
  if (usePreamble)
    updatePreamble(parse);
  if (preamble)
    parse = preamble->addTo(parse);
  observations.clear();
  return llvm::Error::success();
}

void Linter::updatePreamble(const Parse &plain) {
  const Source &source = job->source;
  auto unsaved = source.contents.find(source.file);
  std::string text =
      unsaved != source.contents.end() ? unsaved->second : readFile(source.file).value_or("");
  std::string directives = leadingDirectives(text).str();
  // While the includes are being typed, a preamble of the first few serves.
  bool settled = std::exchange(lastDirectives, directives) == directives;
  bool isEdited = llvm::any_of(edited, [&](const auto &it) { return preambleInputs.contains(it); });
  if (builtFor && (*builtFor == directives || !settled) && !(preamble && isEdited) &&
      (!preamble || preamble->fits(text)) && preambleInputs.update().empty())
    return;

  observations.clear();
  preamble.reset();
  preamble =
      Preamble::build(plain, [&](llvm::StringRef file) { return edited.contains(realPath(file)); });
  builtFor = directives;
  preambleInputs = {};
  // Those that are edited were only opened to find where the preamble ends.
  for (const std::string &file : userFiles())
    if (!edited.contains(file) && file != realPath(source.file))
      preambleInputs.add(file);
}

Outcome Linter::run(bool proveFixes) {
  if (!job)
    return {.report = {.gpus = {Gpu()}}};
  return withRecording(proveFixes, [&](const Settings &settings) { return lint(parse, settings); });
}

Outcome Linter::refine(bool proveFixes) {
  Source saved = job->source;
  saved.contents.clear();
  return withRecording(
      proveFixes, [&](const Settings &settings) { return lint(saved, settings, &observations); });
}

/// An unsaved document counts only if the unit reads it, which only a parse can tell.
bool Linter::isSaved() const {
  std::set<std::string> read = inputs();
  return llvm::all_of(job->source.contents, [&](const auto &entry) {
    return !read.contains(realPath(entry.first)) || readFile(entry.first) == entry.second;
  });
}

/// The recording is of saved code, and its launches take longer than typing allows.
Outcome Linter::withRecording(bool proveFixes,
                              llvm::function_ref<Outcome(const Settings &)> analyse) {
  Settings settings = job->settings;
  settings.proveFixes = proveFixes;
  if (recorded && isSaved())
    recorded->giveLaunches(settings);
  Outcome outcome = analyse(settings);
  distrustOtherFiles(outcome);
  if (!settings.recorded.empty() && isSaved())
    recorded->measure(*job, outcome);
  return outcome;
}

/// Those of `observations` that are worth watching: not the system's, the toolkit's, or folders.
std::set<std::string> Linter::userFiles() const {
  std::set<std::string> files;
  for (llvm::StringRef observation : observations) {
    std::string file = absolutePath(observation.split(' ').second);
    if (!file.starts_with("/usr/include/") && !file.starts_with("/usr/lib/") &&
        !(job && file.starts_with(job->source.toolkit + "/include/")) &&
        !llvm::sys::fs::is_directory(file))
      files.insert(realPath(file));
  }
  return files;
}

std::set<std::string> Linter::inputs() const {
  std::set<std::string> files = userFiles();
  for (const Stamps *stamps : {&jobInputs, &preambleInputs})
    stamps->forEach([&](const std::string &file) { files.insert(file); });
  if (job)
    files.insert(realPath(job->source.file));
  return files;
}

} // namespace warplint::lsp
