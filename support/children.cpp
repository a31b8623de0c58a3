#include "support/children.h"

#include "support/isolate.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Threading.h>

#include <poll.h>
#include <vector>

namespace warplint {
namespace {

struct Running {
  size_t number;
  std::unique_ptr<Child> child;
};

/// Waits until at least one child has more to say, and collects those that have finished.
void collect(std::vector<Running> &running,
             llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done) {
  std::vector<pollfd> pipes;
  pipes.reserve(running.size());
  for (const Running &each : running)
    pipes.push_back({each.child->descriptor(), POLLIN, 0});
  poll(pipes.data(), pipes.size(), -1);
  for (auto [each, pipe] : llvm::zip(running, pipes))
    if (pipe.revents != 0 && !each.child->receive())
      done(each.number, std::exchange(each.child, nullptr)->finish());
  std::erase_if(running, [](const Running &each) { return !each.child; });
}

} // namespace

void runInChildren(size_t count, unsigned limit, llvm::function_ref<std::string(size_t)> work,
                   llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done) {
  if (limit == 0)
    limit = llvm::hardware_concurrency().compute_thread_count();
  std::vector<Running> running;
  for (size_t next = 0; next < count || !running.empty();)
    if (next == count || running.size() == limit)
      collect(running, done);
    else if (auto child = Child::start([&] { return work(next); }))
      running.push_back({next++, std::move(*child)});
    else
      done(next++, child.takeError());
}

} // namespace warplint
