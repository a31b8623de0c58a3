#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <chrono>
#include <string>

namespace warplint {

/// Runs other programs for a `Child`, with a temporary folder that goes when it does. It takes over
/// the process's signals, so that no program and no file outlives a parent that is interrupted.
class Tools {
public:
  /// All runs together may take `secondsLimit`.
  static llvm::Expected<std::unique_ptr<Tools>> open(unsigned secondsLimit);

  Tools(const Tools &) = delete;
  Tools &operator=(const Tools &) = delete;
  ~Tools();

  const std::string &folder() const { return scratch; }

  /// Runs `words` in `directory`, with its standard output in the descriptor `output` if there is
  /// one. An error quotes what the program gave as the cause.
  llvm::Error run(llvm::ArrayRef<std::string> words, const std::string &directory, int output = -1);

  /// Runs `words` in `folder`, and returns their standard output.
  llvm::Expected<std::string> outputOf(llvm::ArrayRef<std::string> words);

private:
  Tools(std::string scratch, unsigned secondsLimit);

  std::string scratch;
  unsigned secondsLimit;
  std::chrono::steady_clock::time_point deadline;
};

} // namespace warplint
