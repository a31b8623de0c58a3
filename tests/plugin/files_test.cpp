#include "cli/fix/rounds.h"
#include "project/comments/suppression.h"
#include "support/output.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <unistd.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("warplint-test", made));
    folder = made.str();
    file = folder + "/k.cu";
    llvm::cantFail(replaceFiles({{file, original}}));
  }

  void TearDown() override { fs::remove_all(folder); }

  std::string contents() const { return (*llvm::MemoryBuffer::getFile(file))->getBuffer().str(); }

  const std::string original = "\xEF\xBB\xBFt[32];\r\n/* \xF6 */ u[32];\r\n";
  std::string folder;
  std::string file;
};

TEST_F(Files, KeepLinksAndPermissions) {
  fs::create_symlink(file, folder + "/link");
  fs::permissions(file, fs::perms::owner_all);
  llvm::cantFail(replaceFiles({{folder + "/link", "new"}}));
  EXPECT_EQ(contents(), "new");
  EXPECT_TRUE(fs::is_symlink(folder + "/link"));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
}

TEST_F(Files, KeepTheirHardLinks) {
  fs::create_hard_link(file, folder + "/twin");
  llvm::cantFail(replaceFiles({{folder + "/twin", "new"}}));
  EXPECT_EQ(contents(), "new");
  EXPECT_EQ(fs::hard_link_count(file), 2U);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
}

TEST_F(Files, KeepTheirOwner) {
  // Only the superuser can give a file away.
  uid_t user = geteuid() == 0 ? 1234 : geteuid();
  gid_t group = geteuid() == 0 ? 5678 : getegid();
  ASSERT_EQ(chown(file.c_str(), user, group), 0);
  llvm::cantFail(replaceFiles({{file, "new"}}));
  llvm::sys::fs::file_status status;
  ASSERT_FALSE(llvm::sys::fs::status(file, status));
  EXPECT_EQ(std::pair(status.getUser(), status.getGroup()), std::pair(user, group));
}

TEST_F(Files, AreRefusedIfReadOnly) {
  fs::permissions(file, fs::perms::owner_read);
  EXPECT_EQ(llvm::toString(replaceFiles({{folder + "/a.cu", "new"}, {file, "new"}})),
            "cannot write '" + file + "': the file is read-only");
  EXPECT_EQ(contents(), original);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Files, StayAsTheyAreIfOneCannotBeWritten) {
  EXPECT_TRUE(llvm::errorToBool(replaceFiles({{file, "new"}, {folder + "/no/such", "new"}})));
  EXPECT_EQ(contents(), original);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Files, AreNotFixedIfEditedMeanwhile) {
  EXPECT_TRUE(llvm::errorToBool(write(Cure{{{file, {"an older text", "fixed"}}}})));
  EXPECT_EQ(contents(), original);
  llvm::cantFail(write(Cure{{{file, {original, "fixed"}}}}));
  EXPECT_EQ(contents(), "fixed");
}

TEST_F(Files, SuppressLateFindingsAtEveryCallOrByExclusion) {
  llvm::cantFail(replaceFiles({{file, "f(); // NOLINT(warplint-uncoalesced)\r\n"
                                      "f(R\"(\" // NOLINT)\");\r\n"}}));
  Location helper{folder + "/helper.cuh", 1, 1};
  Report report{.accesses = {{.location = helper, .callers = {{file, 1, 1}}},
                             {.location = helper, .callers = {{file, 2, 1}}}}};
  std::vector<Finding> findings{{.location = helper, .message = "first call", .accesses = {0}},
                                {.location = helper, .message = "both", .accesses = {0, 1}}};
  dropSuppressed(findings, report, {});
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].message, "both");
  dropSuppressed(findings, report, {folder + "/*.cuh"});
  EXPECT_TRUE(findings.empty());
}

} // namespace
} // namespace warplint
