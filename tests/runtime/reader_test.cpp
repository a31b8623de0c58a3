#include "runtime/recording/recording.h"
#include "support/symbol.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

const std::string header = R"({"format":"warplint-recording","format_version":1})"
                           "\n";
const std::string endMarker = R"({"type":"end","exit_status":0})"
                              "\n";

std::string launchLine(const std::string &fields = R"("arguments":[])") {
  return R"({"type":"launch","kernel":"k","arch":"sm_90","grid":[1,1,1],"block":[32,1,1],)" +
         fields + "}\n";
}

void expectRefusal(const std::string &text, const std::string &why) {
  std::string message = llvm::toString(readRecording(text).takeError());
  EXPECT_NE(message.find(why), std::string::npos) << message;
}

TEST(Reader, SplitsArgumentsIntoLittleEndianFields) {
  Recording recording = llvm::cantFail(readRecording(
      header + launchLine(R"("arguments":["0102030405060708090a","ff"])") + endMarker));
  std::vector<Argument> expected{{{.offset = 0, .bytes = 8, .value = 0x0807060504030201},
                                  {.offset = 8, .bytes = 2, .value = 0x0a09}},
                                 {{.bytes = 1, .value = 0xff}}};
  EXPECT_EQ(recording.launches.at(0).calls.at(0).arguments, expected);
  EXPECT_FALSE(recording.launches.at(0).isMeasured());
  EXPECT_TRUE(recording.notices.empty());
}

TEST(Reader, KeepsTheWholeLaunchesOfARecordingThatIsCutAnywhere) {
  std::string launch = launchLine();
  std::string whole = header + launch + launch + endMarker;
  for (size_t size = header.size() + launch.size(); size < whole.size() - 1; ++size) {
    Recording recording = llvm::cantFail(readRecording(whole.substr(0, size)));
    EXPECT_EQ(recording.launches.size(), size < header.size() + 2 * launch.size() - 1 ? 1U : 2U);
    EXPECT_NE(recording.notices.at(0).find("cut short"), std::string::npos);
  }
}

TEST(Reader, TakesWindowsTextAndNewerLines) {
  std::string text = "\xef\xbb\xbf";
  std::string plain =
      header + "\n{\"type\":\"new\"}\n" + launchLine(R"("arguments":[],"new":1)") + endMarker;
  for (char c : plain)
    text += c == '\n' ? "\r\n" : std::string(1, c);
  Recording recording = llvm::cantFail(readRecording(text));
  EXPECT_EQ(recording.launches.size(), 1U);
  EXPECT_EQ(recording.notices,
            std::vector<std::string>{"lines of the unknown type 'new' were passed over"});
}

TEST(Reader, NamesWhatIsWrong) {
  expectRefusal("", "empty");
  expectRefusal("kernel\tsectors\n", "not a warplint recording");
  expectRefusal(R"({"format_version":1,"accesses":[]})", "not a warplint recording");
  expectRefusal(R"({"format":"warplint-recording","format_version":2})", "newer warplint");
  expectRefusal(header + launchLine().substr(0, 40), "not hold one whole launch");
  expectRefusal(header + "{\n" + launchLine(), "line 2 of the recording is damaged");
  expectRefusal(header + std::string(1000000, '[') + "\n" + endMarker, "nest too deeply");
  expectRefusal(header + launchLine(R"("arguments":["xy"])"), "hexadecimal at line.arguments");
  expectRefusal(header + launchLine(R"("arguments":[],"grid":[0,1,1])"), "line.grid");
  expectRefusal(header + launchLine(R"("arguments":[],"counters":{"a":-1})"), "line.counters.a");
  expectRefusal(header +
                    launchLine(R"("arguments":[],"instructions":[{"op":"load","source":[[0,1]]}])"),
                "known file");
  expectRefusal(header + launchLine() + endMarker + header, "after the end marker");
}

TEST(Reader, JoinsRunsWhosePointersMovedButNotThoseWithOtherValues) {
  Recording recording = llvm::cantFail(readRecording(
      header + launchLine(R"("arguments":["00000000117f0000","01000000"],"instructions":[])") +
      launchLine(R"("run":2,"arguments":["00000000227f0000","02000000"],"counters":{"n":2})") +
      launchLine(R"("run":2,"arguments":["04000000227f0000","01000000"],"counters":{"n":3})") +
      launchLine(R"("run":2,"arguments":["00000000227f0000","01000000"],"counters":{"n":1})")));
  ASSERT_EQ(recording.launches.size(), 3U);
  EXPECT_TRUE(recording.launches[0].accesses);
  for (size_t index = 0; index < 3; ++index)
    EXPECT_EQ(recording.launches[index].counters.get("n"), index + 1);
}

TEST(Reader, CountsNoLaunchOfTheSecondRunAgain) {
  // A functor with a counter on the host's heap, which moves by any multiple of 16 bytes.
  std::string first = header + launchLine(R"("arguments":["30a2c40100000000"],"instructions":[])");
  Recording moved = llvm::cantFail(readRecording(
      first + launchLine(R"("run":2,"arguments":["b017ee0000000000"],"counters":{"n":1})")));
  ASSERT_EQ(moved.launches.size(), 1U);
  EXPECT_EQ(moved.launches[0].counters.get("n"), 1U);

  Recording other = llvm::cantFail(readRecording(
      first + launchLine(R"("run":2,"arguments":["0700000000000000"],"counters":{"n":1})")));
  ASSERT_EQ(other.launches.size(), 1U);
  EXPECT_TRUE(other.launches[0].counters.empty());
  EXPECT_NE(other.notices.back().find("counters of 1 launch are left out"), std::string::npos);
}

TEST(Signature, IsTheSameForNvccAndClang) {
  EXPECT_EQ(signatureOf("_Z8in_graphPf"), signatureOf("_ZL8in_graphPf"));
  EXPECT_EQ(signatureOf("__nv_static_25__5e0a_4_a_cu_3a1b__Z8in_graphPf"), "in_graph(float*)");
  EXPECT_EQ(signatureOf("_Z1kIXadL_ZN19_INTERNAL_5e0a_a_cu3putEPfEEEvv"),
            signatureOf("_Z1kIXadL_ZL3putPfEEEvv"));
  EXPECT_EQ(signatureOf("_ZN44_GLOBAL__N__a3127eda_11_launches_cu_ccb4ed0b7unnamedEPf"),
            signatureOf("_ZN12_GLOBAL__N_17unnamedEPf"));
}

} // namespace
} // namespace warplint
