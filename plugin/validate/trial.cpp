#include "plugin/validate/trial.h"

#include "plugin/parse/preamble.h"
#include "plugin/source/files.h"
#include "plugin/validate/apply.h"
#include "plugin/validate/edited_text.h"
#include "support/paths.h"

#include <clang/AST/Decl.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace warplint {
namespace {

/// A preamble costs less than two parses of its headers, and then saves nearly one in each trial.
constexpr size_t trialsWorthAPreamble = 2;

/// The offset in the main file of the first edit, or of the first include that leads to one.
size_t firstChangeIn(const Unit &unit, llvm::ArrayRef<Candidate *> candidates) {
  const SourceManager &sources = unit.ast.getSourceManager();
  SourceFiles files(sources, unit.ast.getLangOpts());
  size_t first = SIZE_MAX;
  for (const Candidate *candidate : candidates)
    for (const Edit &edit : candidate->rewrite.edits) {
      SourceLocation at = files.find(edit.range);
      while (at.isValid() && !sources.isWrittenInMainFile(at))
        at = sources.getExpansionLoc(sources.getIncludeLoc(sources.getFileID(at)));
      if (at.isValid())
        first = std::min<size_t>(first, sources.getFileOffset(at));
    }
  return first;
}

} // namespace

Parse repeatOf(CompilerInstance &compiler) {
  Parse parse;
  parse.files = compiler.getFileManager().getVirtualFileSystemPtr();
  parse.invocation = std::make_shared<CompilerInvocation>(compiler.getInvocation());
  FrontendOptions &frontend = parse.invocation->getFrontendOpts();
  frontend.ProgramAction = frontend::ParseSyntaxOnly;
  frontend.DisableFree = false;
  frontend.OutputFile.clear();
  frontend.StatsFile.clear();
  frontend.AddPluginActions.clear();
  frontend.PluginArgs["warplint"] = {"off"};
  parse.invocation->getDependencyOutputOpts() = {};
  DiagnosticOptions &diagnostics = parse.invocation->getDiagnosticOpts();
  diagnostics = {};
  diagnostics.IgnoreWarnings = true;
  diagnostics.ShowCarets = false;
  parse.invocation->getPreprocessorOpts().RetainRemappedFileBuffers = true;
  return parse;
}

Trials::Trials(const Unit &unit, Launchers launchers, EditedText &text,
               llvm::ArrayRef<Candidate *> candidates)
    : unit(unit), launchers(launchers), text(text), plain(repeatOf(*unit.compiler)) {
  if (hasPreamble(plain)) {
    quick = plain;
    plain = withoutPreamble(plain);
  } else if (candidates.size() >= trialsWorthAPreamble) {
    std::set<std::string> edited;
    for (const Candidate *candidate : candidates)
      for (const auto &[file, edits] : byFile(candidate->rewrite.edits))
        edited.insert(realPath(file));
    preamble = Preamble::build(
        plain, [&](llvm::StringRef file) { return edited.contains(realPath(file)); },
        firstChangeIn(unit, candidates));
    if (preamble)
      quick = preamble->addTo(plain);
  }
}

Trials::~Trials() = default;

llvm::Expected<Version> Trials::run(const Candidate &candidate, const Settings &settings) const {
  const SourceManager &sources = unit.ast.getSourceManager();
  SourceFiles files(sources, unit.ast.getLangOpts());
  std::map<FileID, std::vector<Edit>> edits;
  bool fitsPreamble = quick.has_value();
  for (const Edit &edit : candidate.rewrite.edits) {
    SourceLocation start = files.find(edit.range);
    if (start.isInvalid())
      continue;
    FileID file = sources.getFileID(start);
    edits[file].push_back(edit);
    // A preamble of our own ends before the first edited header.
    if (fitsPreamble)
      fitsPreamble =
          file == sources.getMainFileID()
              ? sources.getFileOffset(start) >=
                    quick->invocation->getPreprocessorOpts().PrecompiledPreambleBytes.first
              : preamble || sources.isLocalFileID(file);
  }

  Parse parse = fitsPreamble ? *quick : plain;
  parse.invocation = std::make_shared<CompilerInvocation>(*parse.invocation);
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  for (const auto &[file, own] : edits) {
    llvm::Expected<std::string> edited = applyEdits(sources.getBufferData(file), own);
    if (!edited)
      return edited.takeError();
    llvm::StringRef name = sources.getFileEntryRefForID(file)->getName();
    buffers.push_back(llvm::MemoryBuffer::getMemBufferCopy(*edited, name));
    parse.invocation->getPreprocessorOpts().addRemappedFile(name, buffers.back().get());
  }
  if (llvm::Error error = overlay(candidate, parse))
    return error;
  return versionOf(parse, settings,
                   [&](const FunctionDecl &kernel) { return mayChangeCode(candidate, kernel); });
}

llvm::Error Trials::checkLaunchers(const Candidate &candidate, const Settings &settings) const {
  for (const Unit *launcher : candidate.editsHostCode ? launchers : Launchers()) {
    Parse parse = repeatOf(*launcher->compiler);
    if (llvm::Error error = overlay(candidate, parse))
      return error;
    Outcome outcome = withUnit(parse, settings, [&](const Unit &edited) {
      Outcome found;
      if (edited.errors.size() > launcher->errors.size())
        found.problems.push_back({.message = edited.errors.back().message});
      return found;
    });
    if (!outcome.problems.empty())
      return llvm::createStringError("it brings an error: " + outcome.problems.front().message);
  }
  return llvm::Error::success();
}

llvm::Error Trials::overlay(const Candidate &candidate, Parse &parse) const {
  if (launchers.empty())
    return llvm::Error::success();
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto &[file, edits] : byFile(candidate.rewrite.edits)) {
    llvm::Expected<std::string> edited = applyEdits(text.of(file), edits);
    if (!edited)
      return edited.takeError();
    memory->addFile(file, 0, llvm::MemoryBuffer::getMemBufferCopy(*edited, file));
  }
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(parse.files);
  files->pushOverlay(memory);
  parse.files = files;
  return llvm::Error::success();
}

bool mayChangeCode(const Candidate &candidate, const FunctionDecl &kernel) {
  return candidate.editsSharedCode || candidate.rewrite.affectsAllKernels ||
         kernel.getNameAsString() == candidate.rewrite.kernel->getNameAsString();
}

} // namespace warplint
