#include "project/configuration/configuration.h"
#include "project/configuration/values.h"
#include "support/paths.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

TEST(Configuration, NamesTheLineOfEachMistake) {
  for (auto [text, start] : std::vector<std::pair<const char *, const char *>>{
           {"\nzebra = 1\nant = 2", "c:2: unknown key 'zebra'"},
           {"version = 2\nnovelty = 1", "c:1: this warplint reads only version 1"},
           {"arch = sm_90", "c:1: "},
           {"\ngröße = 1", "c:2: unexpected character"},
           {"'größe' = 1", "c:1: unknown key 'größe'"},
           {"arch = 90", "c:1: expected a string"},
           {"arch = []", "c:1: unknown architecture"},
           {"[checks]\nstrided = 'off'", "c:2: unknown check 'strided'"},
           {"[checks]\nmisaligned = 'loud'", "c:2: unknown level 'loud'"},
           {"[thresholds]\nuncoalesced = nan", "c:2: expected a number between"},
           {"exclude = ['[']", "c:1: bad pattern"},
           {"[launch]\nkernel = 'k'", "c:1: write each launch as a [[launch]]"},
           {"\n[[launch]]\ngrid = 1", "c:2: this launch names no kernel"},
           {"[[launch]]\nkernel = 'k'\nblock = [64, 64]", "c:3: bad block"}}) {
    std::string error = llvm::toString(parseConfiguration(text, "c").takeError());
    EXPECT_TRUE(error.starts_with(start)) << text << "\ngave: " << error;
  }
}

TEST(Configuration, FlattensTheMembersOfArguments) {
  Configuration read = llvm::cantFail(parseConfiguration(
      "[[launch]]\nkernel = 'k'\nargs = { in = '+4', view.pitch = 640, wrap = true }", "c"));
  EXPECT_EQ(read.settings.launches.at(0).arguments,
            (std::vector<std::pair<std::string, std::string>>{
                {"in", "+4"}, {"view.pitch", "640"}, {"wrap", "true"}}));
}

TEST(Configuration, ExcludesFromItsOwnFolder) {
  Configuration read =
      llvm::cantFail(parseConfiguration("exclude = ['vendor/', '**/gen_*.cu']", "/p[1]/c"));
  for (const char *path : {"/p[1]/vendor/x/a.cu", "/p[1]/gen_a.cu", "/p[1]/src/gen_a.cu"})
    EXPECT_TRUE(isExcluded(path, read.settings.excluded)) << path;
  for (const char *path : {"/p[1]/vendors/a.cu", "/p[1]/src/vendor/a.cu", "/p1/vendor/a.cu"})
    EXPECT_FALSE(isExcluded(path, read.settings.excluded)) << path;
}

TEST(CheckList, AppliesFromLeftToRight) {
  AnalysisOptions options;
  llvm::cantFail(applyChecks("-*, warplint-uncoalesced, misaligned=error", options));
  EXPECT_EQ(options.severityOf(Check::Uncoalesced), Severity::Warning);
  EXPECT_EQ(options.severityOf(Check::Misaligned), Severity::Error);
  EXPECT_EQ(options.severityOf(Check::BankConflict), std::nullopt);
}

} // namespace
} // namespace warplint
