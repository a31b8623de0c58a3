#pragma once

#include "support/observations.h"

#include <llvm/ADT/StringMap.h>

#include <optional>

namespace warplint {

/// A folder of results that runs share. An entry is found by its key, and used only if its checksum
/// and all that was observed in making it still hold.
class Store {
public:
  /// An empty `directory` turns it off. So does one that cannot be made.
  explicit Store(std::string directory);

  bool isOn() const { return !directory.empty(); }

  struct Entry {
    Observations observations;
    std::string value;
  };

  std::optional<Entry> find(llvm::StringRef key);

  /// An entry that cannot be written is left out.
  void put(llvm::StringRef key, const Entry &entry) const;

  /// Now and then, removes the entries that have not been used for a month.
  void prune() const;

private:
  std::string pathOf(llvm::StringRef key) const;

  std::string directory;
  /// Whether each observation still holds, found once for all entries.
  llvm::StringMap<bool> checked;
};

} // namespace warplint
