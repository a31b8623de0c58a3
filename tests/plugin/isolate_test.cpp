#include "support/isolate.h"

#include <gtest/gtest.h>
#include <llvm/Support/ErrorHandling.h>

#include <csignal>

namespace warplint {
namespace {

std::string causeOfDeath(void (*die)()) {
  return llvm::toString(isolate([&] {
                          die();
                          return std::string();
                        }).takeError());
}

TEST(Isolate, ReturnsMoreThanAPipeHolds) {
  std::string large(1 << 20, '-');
  EXPECT_EQ(llvm::cantFail(isolate([&] { return large; })), large);
}

TEST(Isolate, SaysHowTheWorkDied) {
  EXPECT_EQ(causeOfDeath([] { std::raise(SIGKILL); }), "crashed: Killed");
  EXPECT_EQ(causeOfDeath([] { std::abort(); }), "crashed: Aborted");
  EXPECT_EQ(causeOfDeath([] { std::_Exit(0); }), "crashed: no result");
  EXPECT_EQ(causeOfDeath([] { llvm::report_fatal_error("broken"); }), "crashed: broken");
  EXPECT_EQ(causeOfDeath([] { llvm::report_bad_alloc_error(""); }), "crashed: out of memory");
}

} // namespace
} // namespace warplint
