#include "project/database/other_files.h"

#include <algorithm>

namespace warplint {

OtherFiles::OtherFiles(std::shared_ptr<const Database> database, const std::string &file,
                       Reader sourceOf)
    : database(std::move(database)), sourceOf(std::move(sourceOf)) {
  constexpr ptrdiff_t mostOnEachSide = 64;
  const Database &all = *this->database;
  auto own = std::ranges::equal_range(all, file, {}, &CompileCommand::file);
  auto first = own.begin() - std::min(own.begin() - all.begin(), mostOnEachSide);
  auto last = own.end() + std::min(all.end() - own.end(), mostOnEachSide);
  // A file comes with all its commands.
  if (first != own.begin())
    first = std::ranges::lower_bound(all, first->file, {}, &CompileCommand::file);
  if (last != own.end())
    last = std::ranges::upper_bound(all, std::prev(last)->file, {}, &CompileCommand::file);
  isWhole = first == all.begin() && last == all.end();
  for (; first != last; ++first)
    if (first->file != file)
      commands.push_back(&*first);
}

} // namespace warplint
