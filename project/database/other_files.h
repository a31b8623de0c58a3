#pragma once

#include "project/database/database.h"
#include "project/source.h"

#include <functional>
#include <memory>
#include <optional>

namespace warplint {

/// The C, C++ and CUDA files of a compilation database that lie near one of its files. Each job
/// gets a bounded number, so that the work grows no faster than the database.
struct OtherFiles {
  using Database = std::vector<CompileCommand>;
  /// None if the command cannot be read.
  using Reader = std::function<std::optional<Source>(const CompileCommand &)>;

  /// `database` is sorted.
  OtherFiles(std::shared_ptr<const Database> database, const std::string &file, Reader sourceOf);

  std::shared_ptr<const Database> database;
  /// Within `database`. None is for the file itself.
  std::vector<const CompileCommand *> commands;
  /// Whether they are all the others.
  bool isWhole = true;
  Reader sourceOf;
};

} // namespace warplint
