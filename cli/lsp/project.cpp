#include "cli/lsp/project.h"

#include "cli/jobs/includes.h"
#include "project/configuration/configuration.h"
#include "project/database/database.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace warplint::lsp {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::extension;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

constexpr const char *databaseName = "compile_commands.json";

/// Passes over a database without CUDA, but keeps a damaged one, so that its error is shown.
bool isWorthReading(const std::string &database) {
  return fs::exists(database) &&
         !llvm::toString(loadDatabase(database).takeError()).ends_with("no CUDA source");
}

/// The nearest database in a folder above `path` or in its `build`, as clangd looks for it.
std::string findDatabase(llvm::StringRef path, Stamps &inputs) {
  for (llvm::StringRef folder = parent_path(path); !folder.empty(); folder = parent_path(folder))
    for (const char *build : {".", "build"}) {
      std::string candidate = absolutePath(databaseName, absolutePath(build, folder));
      inputs.add(candidate);
      if (isWorthReading(candidate))
        return candidate;
    }
  return "";
}

std::vector<std::string> filesIn(llvm::StringRef folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    files.push_back(entry->path());
  llvm::sort(files);
  return files;
}

/// Whether `file` has an #include of a file with one of these names, in whatever folder.
bool includesAny(llvm::StringRef file, const std::set<std::string> &names) {
  std::string text = readFile(file).value_or("");
  return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
    return names.contains(filename(includedName(line).value_or("")).str());
  });
}

/// A CUDA source that includes `header`, directly or through the headers near it; empty if none.
std::string findIncluder(const std::string &header, const std::string &database) {
  std::vector<std::string> sources;
  std::vector<std::string> headers;
  llvm::StringRef folder = parent_path(header);
  for (const char *near : {".", "..", "../src"})
    for (const std::string &file : filesIn(absolutePath(near, folder))) {
      if (extension(file) == ".cu")
        sources.push_back(file);
      else if (isHeader(file))
        headers.push_back(file);
    }
  if (!database.empty())
    for (const CompileCommand &command :
         llvm::expectedToOptional(loadDatabase(database)).value_or(std::vector<CompileCommand>()))
      sources.push_back(command.file);

  for (std::set<std::string> names{filename(header).str()}; !names.empty();) {
    for (const std::string &source : sources)
      if (includesAny(source, names))
        return source;
    std::set<std::string> outer;
    llvm::erase_if(headers, [&](const std::string &other) {
      bool includes = includesAny(other, names);
      if (includes)
        outer.insert(filename(other).str());
      return includes;
    });
    names = std::move(outer);
  }
  return "";
}

} // namespace

llvm::Expected<std::optional<Job>> planDocument(const std::string &path, SourceOptions options,
                                                Stamps &inputs) {
  std::string &database = options.buildDirectory;
  if (database.empty())
    database = findDatabase(path, inputs);
  else
    inputs.add(database.ends_with(".json") ? absolutePath(database)
                                           : absolutePath(databaseName, absolutePath(database)));

  std::string root = isHeader(path) ? findIncluder(path, database) : "";
  if (root.empty() && isHeader(path) && extension(path) != ".cuh")
    return std::nullopt;
  if (root.empty())
    root = path;
  if (!options.configuration.empty())
    inputs.add(absolutePath(options.configuration));
  for (llvm::StringRef folder = parent_path(root); !folder.empty(); folder = parent_path(folder))
    inputs.add(absolutePath(configurationName, folder));

  // A header that nothing includes takes the flags that a source in its place would.
  options.files = {isHeader(root) ? root + ".cu" : root};
  llvm::Expected<std::vector<Job>> jobs = planJobs(options);
  if (!jobs)
    return jobs.takeError();
  if (jobs->empty())
    return std::nullopt;
  Job &job = jobs->front();
  if (!job.error.empty())
    return llvm::createStringError(job.error);
  job.source.file = root;
  return std::move(job);
}

} // namespace warplint::lsp
