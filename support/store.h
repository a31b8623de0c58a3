#pragma once

#include "support/observations.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>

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

  /// A value that is too large to copy. It is aligned to 16 bytes, and lives as long as `file`.
  struct View {
    std::unique_ptr<llvm::MemoryBuffer> file;
    llvm::StringRef value;
  };

  /// As `find`, but `holds` judges the observations.
  std::optional<View> view(llvm::StringRef key,
                           llvm::function_ref<bool(llvm::StringRef)> holds) const;

  /// An entry that cannot be written is left out.
  void put(llvm::StringRef key, const Entry &entry) const;

  /// Calls `make` once no other process is in such a call for `key`, or after half a minute. Does
  /// nothing if the folder cannot be written.
  void inTurn(llvm::StringRef key, llvm::function_ref<void()> make) const;

  /// Now and then, removes the entries that have not been used for a month, and the least recently
  /// used ones beyond a gibibyte.
  void prune() const;

private:
  std::string pathOf(llvm::StringRef key) const;

  std::string directory;
  /// Whether each observation still holds, found once for all entries.
  llvm::StringMap<bool> checked;
};

/// Tells this build of warplint from any other. Empty if its file cannot be read.
const std::string &hashOfThisProgram();

} // namespace warplint
