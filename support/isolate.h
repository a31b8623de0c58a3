#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>

namespace warplint {

/// A copy of this process that runs one function, so that a crash, a runaway loop or a runaway
/// allocation in it costs nothing else. Only the calling thread exists in the copy.
class Child {
public:
  /// Backstops for bugs. The analysis has budgets of its own, which are far lower.
  static constexpr unsigned secondsLimit = 600;
  static constexpr unsigned gibibytesLimit = 8;

  static llvm::Expected<std::unique_ptr<Child>> start(llvm::function_ref<std::string()> work);

  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  /// Kills it if it is still running.
  ~Child();

  /// Becomes readable when `receive` would not block.
  int descriptor() const { return pipe; }

  /// Takes in some of the result. Returns false once there is no more.
  bool receive();

  /// Asks it to end, and waits for that.
  void interrupt();

  /// Waits for what `work` returned, or says how it died.
  llvm::Expected<std::string> finish();

private:
  Child(int process, int pipe) : process(process), pipe(pipe) {}

  int process;
  int pipe;
  std::string received;
};

/// Runs `work` in a `Child` and waits for it.
llvm::Expected<std::string> isolate(llvm::function_ref<std::string()> work);

} // namespace warplint
