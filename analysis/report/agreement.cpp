#include "analysis/report/agreement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace warplint {
namespace {

using EditsByFile = std::map<std::string, std::set<std::pair<Location, std::string>>>;

EditsByFile editsOf(const Fix &fix) {
  EditsByFile edits;
  for (const Edit &edit : fix.edits)
    edits[edit.range.file].emplace(edit.range, edit.text);
  return edits;
}

/// `other` is a fix of `outcome`.
bool agrees(const EditsByFile &edits, const Fix &other, const Outcome &outcome) {
  EditsByFile others = editsOf(other);
  bool sharesFile = false;
  for (const auto &[file, own] : edits) {
    auto found = others.find(file);
    if (found == others.end() ? llvm::is_contained(outcome.files, file) : found->second != own)
      return false;
    sharesFile |= found != others.end();
  }
  return sharesFile;
}

const Fix *partnerIn(const Outcome &outcome, const Fix &fix) {
  EditsByFile edits = editsOf(fix);
  for (const Finding &finding : outcome.report.findings)
    for (const Fix &other : finding.fixes)
      if (other.unsafe.empty() && agrees(edits, other, outcome))
        return &other;
  return nullptr;
}

void join(Fix &fix, const Fix &other) {
  EditsByFile known = editsOf(fix);
  for (const Edit &edit : other.edits)
    if (!known.contains(edit.range.file))
      fix.edits.push_back(edit);
  fix.reorders |= other.reorders;
  fix.editsSharedCode |= other.editsSharedCode;
  fix.needsAllLaunches |= other.needsAllLaunches;
  llvm::append_range(fix.checkedIn, other.checkedIn);
  llvm::append_range(fix.launchedFrom, other.launchedFrom);
}

} // namespace

Agreement::Agreement(llvm::ArrayRef<Outcome> outcomes) {
  for (const Outcome &outcome : outcomes) {
    for (const std::string &file : outcome.files)
      bySource[file].push_back(&outcome);
    for (const KernelInfo &kernel :
         llvm::concat<const KernelInfo>(outcome.report.kernels, outcome.leftOut))
      if (!kernel.symbol.empty())
        byKernel[kernel.location].insert(&outcome);
  }
}

void Agreement::settle(Fix &fix, const std::set<Location> &kernels) const {
  if (!fix.unsafe.empty())
    return;
  llvm::SetVector<const Outcome *> touched;
  auto touch = [&](const auto &index, const auto &key) {
    if (auto found = index.find(key); found != index.end())
      touched.insert_range(found->second);
  };
  auto touchSources = [&](const Fix &editing) {
    for (const Edit &edit : editing.edits)
      if (!llvm::is_contained(editing.launchedFrom, edit.range.file))
        touch(bySource, edit.range.file);
  };
  for (const Location &kernel : kernels)
    touch(byKernel, kernel);
  touchSources(fix);

  Fix joined = fix;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < touched.size(); ++next) {
    const Outcome &outcome = *touched[next];
    const Fix *partner = partnerIn(outcome, joined);
    if (partner == nullptr) {
      fix.unsafe =
          outcome.files.empty() || llvm::is_contained(fix.checkedIn, outcome.files.front())
              ? "it does not hold for another configuration of the file"
              : "it does not hold for '" + outcome.files.front() + "', which has the kernel too";
      return;
    }
    join(joined, *partner);
    touchSources(*partner);
  }
  llvm::sort(joined.edits, [](const Edit &a, const Edit &b) { return a.range < b.range; });
  for (std::vector<std::string> *files : {&joined.checkedIn, &joined.launchedFrom}) {
    llvm::sort(*files);
    files->erase(llvm::unique(*files), files->end());
  }
  fix = std::move(joined);
}

std::set<Location> kernelsOf(const Finding &finding, const Report &report) {
  std::set<Location> kernels;
  for (unsigned index : finding.accesses)
    kernels.insert(report.kernelOf(report.accesses[index]).location);
  return kernels;
}

} // namespace warplint
