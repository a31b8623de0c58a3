#include "tests/rewrite/harness.h"

#include "analysis/report/ranking.h"
#include "plugin/examine/examine.h"
#include "plugin/parse/parse.h"
#include "plugin/rewrite/rewrite.h"
#include "plugin/rewrite/subject.h"
#include "plugin/validate/apply.h"

namespace warplint::testing {
namespace {

using Use = llvm::function_ref<void(const Examination &, const Unit &, const Parse &)>;

void examineText(const std::string &program, Use use) {
  Source source{.file = "/test/kernel.cu",
                .directory = "/",
                .flags = {"-std=c++17", "-nocudainc", "-include", TINY_CUDA},
                .contents = {{"/test/kernel.cu", program}}};
  Settings settings;
  settings.analysis.code = CodeChoice::Source;
  Parse parse = llvm::cantFail(prepare(source));
  Outcome outcome = withUnit(parse, settings, [&](const Unit &unit) {
    Examination examination = examine(unit, settings);
    rankFindings(examination.outcome.report.findings, settings.analysis);
    use(examination, unit, parse);
    return examination.outcome;
  });
  for (const Problem &problem : outcome.problems)
    ADD_FAILURE() << problem.location.line << ": " << problem.message << "\n" << program;
}

Rewritten firstOf(const std::string &program, const std::string &word) {
  std::vector<Rewritten> all = rewritesOf(program, word);
  return all.empty() ? Rewritten{.objection = "there is none"} : all.front();
}

} // namespace

std::vector<Finding> findingsOf(const std::string &program) {
  std::vector<Finding> findings;
  examineText(program, [&](const Examination &examination, const Unit &, const Parse &) {
    findings = examination.outcome.report.findings;
  });
  std::erase_if(findings, [](const Finding &it) { return it.severity == Severity::Remark; });
  return findings;
}

std::vector<Rewritten> rewritesOf(const std::string &program, const std::string &word) {
  std::vector<Rewritten> all;
  examineText(program, [&](const Examination &examination, const Unit &unit, const Parse &parse) {
    const Report &report = examination.outcome.report;
    Subject subject(unit, parse);
    subject.hasDatabase = true;
    for (const Finding &finding : report.findings)
      for (const Rewrite &rewrite : rewritesFor(finding, report, examination.kernels, subject)) {
        Rewritten one{rewrite.action, llvm::cantFail(applyEdits(program, rewrite.edits)),
                      rewrite.refusal           ? "refused: " + rewrite.refusal->message
                      : !rewrite.unsafe.empty() ? "unsafe: " + rewrite.unsafe
                      : rewrite.reorders        ? "reorders"
                                                : ""};
        if (has(one.action, word) && llvm::none_of(all, [&](const Rewritten &it) {
              return it.action == one.action && it.text == one.text;
            }))
          all.push_back(std::move(one));
      }
  });
  return all;
}

std::string cured(const std::string &program, const std::string &word) {
  Rewritten first = firstOf(program, word);
  EXPECT_EQ(first.objection, "") << program;
  for (const Finding &finding : findingsOf(first.text))
    ADD_FAILURE() << finding.message << "\n" << first.text;
  return first.text;
}

std::string objectionTo(const std::string &program, const std::string &word) {
  return firstOf(program, word).objection;
}

std::string launched(const std::string &text, const std::string &launch) {
  return text + "\nint main(int count, char **) {\n  float *a, *b;\n" +
         "  cudaMalloc(&a, 1 << 24), cudaMalloc(&b, 1 << 24);\n  " + launch + ";\n}\n";
}

} // namespace warplint::testing
