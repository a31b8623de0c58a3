// A write of several files, or of one in place, is whole or undone, whatever stops it.

#include "support/output.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <csignal>
#include <filesystem>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

enum class Fault { None, FullDisk, WriterDies, CommandDies };

Fault fault = Fault::None;
/// The fault strikes when another process than `command` has written into `victim` in place.
llvm::sys::fs::UniqueID victim;
pid_t command = 0;

} // namespace

/// Stands in for the C library's, which a write in place calls between its text and its end.
extern "C" int ftruncate(int descriptor, off_t size) noexcept {
  llvm::sys::fs::file_status status;
  if (fault != Fault::None && getpid() != command && !llvm::sys::fs::status(descriptor, status) &&
      status.getUniqueID() == victim) {
    if (fault == Fault::FullDisk) {
      errno = ENOSPC;
      return -1;
    }
    kill(fault == Fault::WriterDies ? getpid() : -command, SIGKILL);
  }
  return static_cast<int>(syscall(SYS_ftruncate, descriptor, size));
}

namespace warplint {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;

class Writes : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("warplint-test", made));
    folder = made.str();
    for (const char *name : {"/a.cu", "/b.cu", "/c.cu"}) {
      before[folder + name] = "the old text";
      after[folder + name] = "new";
    }
    llvm::cantFail(replaceFiles(before));
    fs::create_hard_link(folder + "/b.cu", folder + "/twin");
    ASSERT_FALSE(llvm::sys::fs::getUniqueID(folder + "/b.cu", victim));
    command = getpid();
  }

  void TearDown() override {
    fault = Fault::None;
    fs::remove_all(folder);
  }

  /// All files but the twin, so also any that were left behind.
  Texts found() const {
    Texts texts;
    for (const fs::directory_entry &entry : fs::directory_iterator(folder))
      texts[entry.path()] = (*llvm::MemoryBuffer::getFile(entry.path().string()))->getBuffer();
    EXPECT_EQ(texts.extract(folder + "/twin").mapped(), texts[folder + "/b.cu"]);
    return texts;
  }

  std::string folder;
  Texts before, after;
};

TEST_F(Writes, AreUndoneIfTheDiskFillsUp) {
  fault = Fault::FullDisk;
  EXPECT_EQ(llvm::toString(replaceFiles(after)),
            "cannot write '" + fs::canonical(folder).string() + "/b.cu': No space left on device");
  EXPECT_EQ(found(), before);
}

TEST_F(Writes, AreUndoneIfTheWriterCrashes) {
  fault = Fault::WriterDies;
  EXPECT_TRUE(llvm::errorToBool(replaceFiles(after)));
  EXPECT_EQ(found(), before);
}

TEST_F(Writes, AreFinishedIfTheCommandIsKilled) {
  fault = Fault::CommandDies;
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  pid_t child = fork();
  if (child == 0) {
    setpgid(0, 0);
    command = getpid();
    _exit(llvm::errorToBool(replaceFiles(after)) ? 1 : 0);
  }
  close(ends[1]);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status));
  // The pipe ends with the last process that inherited it.
  EXPECT_EQ(read(ends[0], &status, 1), 0);
  close(ends[0]);
  EXPECT_EQ(found(), after);
}

TEST_F(Writes, OfOneFileTakeTurns) {
  std::string path = folder + "/log";
  constexpr size_t writers = 4, rounds = 10;
  std::vector<pid_t> children;
  while (children.size() < writers)
    if (children.emplace_back(fork()) == 0) {
      for (size_t round = 0; round < rounds; ++round)
        llvm::cantFail(updateFile(path, [](llvm::StringRef old) { return old.str() + "x"; }));
      _exit(0);
    }
  for (pid_t child : children)
    waitpid(child, nullptr, 0);
  EXPECT_EQ(found()[path], std::string(writers * rounds, 'x'));
}

} // namespace
} // namespace warplint
