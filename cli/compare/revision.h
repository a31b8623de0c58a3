#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace warplint {

/// How a Git revision differs from the working tree. It writes nothing into the repository.
/// Paths are real and absolute.
class Revision {
public:
  /// `name` is anything that names a commit in the repository around `folder`.
  static llvm::Expected<Revision> open(const std::string &folder, const std::string &name);

  const std::string &root() const { return top; }

  /// Whether the revision has the file, and its text there may differ.
  bool mayDiffer(const std::string &path) const { return blobs.contains(path); }

  /// Whether Git tracks the file now, and did not then.
  bool isNew(const std::string &path) const { return added.contains(path); }

  /// The submodules whose commit or files differ.
  const std::vector<std::string> &changedSubmodules() const { return submodules; }

  /// The revision's text of each file that differs or is gone, and that `isWanted`.
  llvm::Expected<std::map<std::string, std::string>>
  changedTexts(llvm::function_ref<bool(const std::string &)> isWanted) const;

private:
  std::string top;
  /// By path, the name of its old contents. A renamed file has both its paths here.
  std::map<std::string, std::string> blobs;
  std::set<std::string> added;
  std::vector<std::string> submodules;
};

} // namespace warplint
