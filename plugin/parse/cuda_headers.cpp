#include "plugin/parse/cuda_headers.h"

#include "plugin/parse/nvcc_dialect.h"
#include "plugin/parse/precompile.h"
#include "plugin/parse/watched_files.h"
#include "support/store.h"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace warplint {
namespace {

namespace vfs = llvm::vfs;

std::string cudaFile(const llvm::Twine &name) { return (builtInFolder + ("/cuda-" + name)).str(); }

StringRef nameOf(StringRef macro) {
  return macro.take_until([](char c) { return c == '=' || c == '('; });
}

class HeaderFinder {
public:
  HeaderFinder(const Parse &parse, const std::string &cacheDirectory)
      : parse(parse), store(cacheDirectory) {
    memory->addFile(cudaFile("headers.cu"), 0, llvm::MemoryBuffer::getMemBuffer(""));
    auto overlay = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(parse.files);
    overlay->pushOverlay(memory);
    files = overlay;
    // These nearly always matter, so a first build without them would be wasted.
    for (const auto &[macro, isUndefined] : parse.invocation->getPreprocessorOpts().Macros)
      if (macro.starts_with("_") || nameOf(macro) == "NDEBUG")
        macros.insert(nameOf(macro).str());
    for (const auto &entry : parse.invocation->getHeaderSearchOpts().UserEntries)
      if (entry.Group != frontend::Quoted && entry.Group != frontend::Angled)
        folders.insert(entry.Path);
  }

  std::optional<Parse> find() {
    if (!store.isOn() || hashOfThisProgram().empty())
      return std::nullopt;
    for (;;) {
      Parse headers = parseOfHeaders();
      std::string key = hashOfThisProgram() + getClangFullVersion() +
                        llvm::join(headers.invocation->getCC1CommandLine(), StringRef("\0", 1));
      std::string path = cudaFile(hashOf(key));
      // The parse of a neighbouring file has the files of the first parse.
      if (!files->exists(path) && !load(key, path))
        store.inTurn(key, [&] {
          if (!load(key, path))
            build(headers, key, path);
        });
      auto names = files->getBufferForFile(path + ".names");
      if (!names)
        return std::nullopt;
      if (addWhatMatters((*names)->getBuffer()))
        continue;
      Parse quick = parse;
      quick.files = files;
      quick.invocation = std::make_shared<CompilerInvocation>(*parse.invocation);
      quick.invocation->getPreprocessorOpts().ImplicitPCHInclude = path + ".pch";
      return quick;
    }
  }

private:
  std::string absolute(StringRef folder) const {
    llvm::SmallString<128> path(folder);
    if (const std::string &base = parse.invocation->getFileSystemOpts().WorkingDir;
        !base.empty() && llvm::sys::path::is_relative(folder))
      path = {base, "/", folder};
    std::ignore = files->makeAbsolute(path);
    return path.str().str();
  }

  /// The parse of an empty file. Nothing in it tells which source it is for.
  Parse parseOfHeaders() const {
    Parse headers;
    headers.files = files;
    headers.invocation = std::make_shared<CompilerInvocation>(*parse.invocation);
    CompilerInvocation &invocation = *headers.invocation;
    FrontendOptions &frontend = invocation.getFrontendOpts();
    frontend.Inputs = {{cudaFile("headers.cu"), frontend.Inputs.front().getKind()}};
    frontend.DisableFree = false;
    invocation.getFileSystemOpts().WorkingDir = builtInFolder;
    invocation.getLangOpts().CUID.clear();
    invocation.getDiagnosticOpts().ShowColors = false;
    CodeGenOptions &code = invocation.getCodeGenOpts();
    code.MainFileName = code.DebugCompilationDir = code.CoverageCompilationDir = "";

    PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
    preprocessor.Includes.resize(countOfCudaIncludes(preprocessor));
    std::erase_if(preprocessor.Macros,
                  [&](const auto &it) { return !macros.contains(nameOf(it.first).str()); });
    auto &entries = invocation.getHeaderSearchOpts().UserEntries;
    std::erase_if(entries, [&](const auto &it) { return !folders.contains(it.Path); });
    for (auto &entry : entries)
      entry.Path = absolute(entry.Path);
    return headers;
  }

  /// Takes in the macros and folders that would have changed headers with these
  /// `Precompiled::names`. Returns whether there are any.
  bool addWhatMatters(StringRef names) {
    size_t known = macros.size() + folders.size();
    auto [includes, words] = names.split("\n\n");
    for (const auto &[macro, isUndefined] : parse.invocation->getPreprocessorOpts().Macros)
      if (std::string name = nameOf(macro).str();
          !macros.contains(name) && words.contains(" " + name + " "))
        macros.insert(name);
    for (const auto &entry : parse.invocation->getHeaderSearchOpts().UserEntries)
      if (std::string folder = absolute(entry.Path) + "/";
          !folders.contains(entry.Path) &&
          llvm::any_of(llvm::split(includes, '\n'),
                       [&](StringRef name) { return files->exists(folder + name); }))
        folders.insert(entry.Path);
    return macros.size() + folders.size() != known;
  }

  bool holds(StringRef observation) const {
    auto [state, path] = observation.split(' ');
    if (state == "present" || state == "absent")
      return files->exists(path) == (state == "present");
    auto text = files->getBufferForFile(path, /*FileSize=*/-1, /*RequiresNullTerminator=*/false);
    return text && hashOf((*text)->getBuffer()) == state;
  }

  bool load(const std::string &key, const std::string &path) {
    std::optional<Store::View> view = store.view(key, [&](StringRef it) { return holds(it); });
    if (view)
      mount(std::move(*view), path);
    return view.has_value();
  }

  void build(Parse headers, const std::string &key, const std::string &path) {
    Store::Entry entry;
    headers.files = watch(headers.files, entry.observations);
    // An empty value spares later runs the attempt.
    if (std::optional<Precompiled> built = precompile(headers))
      entry.value = built->bytes + '\0' + built->names + '\0';
    store.put(key, entry);
    auto copy = llvm::MemoryBuffer::getMemBufferCopy(entry.value);
    StringRef value = copy->getBuffer();
    mount({std::move(copy), value}, path);
  }

  /// Makes files of the value's two parts. The file `path` owns their memory.
  void mount(Store::View view, const std::string &path) {
    memory->addFile(path, 0, std::move(view.file));
    if (view.value.empty())
      return;
    auto [bytes, names] = view.value.drop_back().rsplit('\0');
    memory->addFile(path + ".pch", 0, llvm::MemoryBuffer::getMemBuffer(bytes));
    memory->addFile(path + ".names", 0, llvm::MemoryBuffer::getMemBuffer(names));
  }

  const Parse &parse;
  Store store;
  llvm::IntrusiveRefCntPtr<vfs::InMemoryFileSystem> memory =
      llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  /// Those of `parse`, and `memory`.
  llvm::IntrusiveRefCntPtr<vfs::FileSystem> files;
  /// Of the macros and include folders of `parse`, those that the headers are built with.
  std::set<std::string> macros, folders;
};

} // namespace

std::optional<Parse> withCudaHeaders(const Parse &parse, const std::string &cacheDirectory) {
  const CompilerInvocation &invocation = *parse.invocation;
  const PreprocessorOptions &options = invocation.getPreprocessorOpts();
  // Each of these would act before the headers, or change where they are found.
  if (countOfCudaIncludes(options) == 0 || !options.ImplicitPCHInclude.empty() ||
      !options.MacroIncludes.empty() || invocation.getLangOpts().Modules ||
      !invocation.getHeaderSearchOpts().VFSOverlayFiles.empty())
    return std::nullopt;
  return HeaderFinder(parse, cacheDirectory).find();
}

bool hasCudaHeaders(const Parse &parse) {
  return parse.invocation->getPreprocessorOpts().ImplicitPCHInclude.starts_with(cudaFile(""));
}

} // namespace warplint
