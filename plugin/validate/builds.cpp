#include "plugin/validate/builds.h"

#include "plugin/validate/apply.h"
#include "plugin/validate/edited_text.h"

#include <llvm/Support/Threading.h>

namespace warplint {
namespace {

bool canShareCompile(const Candidate &first, const Candidate &second) {
  return !first.editsSharedCode && !second.editsSharedCode &&
         patternOf(*first.rewrite.kernel) != patternOf(*second.rewrite.kernel) &&
         !overlap(first.rewrite.edits, second.rewrite.edits) &&
         llvm::none_of(first.newNames, [&](const std::string &name) {
           return llvm::is_contained(second.newNames, name);
         });
}

/// Insertions at one place are joined. The copies come before their uses.
std::vector<Edit> copiesOf(llvm::ArrayRef<Candidate *> candidates) {
  std::map<Location, std::string> insertions;
  for (size_t part : {0, 1})
    for (const Candidate *candidate : candidates)
      insertions[candidate->copy[part].range] += candidate->copy[part].text;
  std::vector<Edit> edits;
  edits.reserve(insertions.size());
  for (auto &[place, text] : insertions)
    edits.push_back({place, std::move(text)});
  return edits;
}

} // namespace

unsigned processesForFile() {
  return std::min(llvm::hardware_concurrency().compute_thread_count(), 4U);
}

Builds::Builds(llvm::ArrayRef<Candidate *> candidates, const Source &source,
               const Settings &settings, std::vector<std::string> inputs, EditedText &text)
    : source(source), settings(settings), inputs(std::move(inputs)), text(text) {
  std::vector<Candidate *> copied, others;
  for (Candidate *candidate : candidates)
    (candidate->copy.empty() ? others : copied).push_back(candidate);
  if (!copied.empty()) {
    batches.emplace_back().candidates = copied;
    batches.back().hasCopies = true;
  }
  addInPlace(others);
  startSome();
}

void Builds::addInPlace(llvm::ArrayRef<Candidate *> candidates) {
  size_t first = batches.size();
  for (Candidate *candidate : candidates) {
    candidate->build.scope.clear();
    auto room = std::find_if(batches.begin() + first, batches.end(), [&](const Batch &batch) {
      return llvm::all_of(batch.candidates,
                          [&](const Candidate *it) { return canShareCompile(*it, *candidate); });
    });
    (room != batches.end() ? *room : batches.emplace_back()).candidates.push_back(candidate);
  }
}

void Builds::startSome() {
  for (size_t number = 0; number < std::min<size_t>(batches.size(), processesForFile()); ++number) {
    Batch &batch = batches[number];
    if (batch.job)
      continue;
    std::vector<Edit> edits;
    if (batch.hasCopies)
      edits = copiesOf(batch.candidates);
    else
      for (const Candidate *candidate : batch.candidates)
        llvm::append_range(edits, candidate->rewrite.edits);
    batch.source = source;
    for (const auto &[file, own] : byFile(edits))
      batch.source.contents[file] = llvm::expectedToOptional(applyEdits(text.of(file), own))
                                        .value_or("#error the edits overlap\n");
    batch.job.emplace(batch.source, settings).start(inputs);
  }
}

void Builds::finish() {
  for (; !batches.empty(); batches.pop_front()) {
    startSome();
    Batch &batch = batches.front();
    llvm::Expected<Build> build = finishBuild(*batch.job);
    std::string why = build ? "" : llvm::toString(build.takeError());
    if (!why.empty() && !batch.hasCopies)
      settings.machineCode->noteFailure();
    if (why.empty())
      for (Candidate *candidate : batch.candidates)
        candidate->build.module = build->module;
    else if (batch.hasCopies)
      addInPlace(batch.candidates);
    else if (batch.candidates.size() == 1)
      batch.candidates.front()->refuse("it does not compile: " + why);
    else
      for (Candidate *candidate : batch.candidates)
        addInPlace(candidate);
  }
}

} // namespace warplint
