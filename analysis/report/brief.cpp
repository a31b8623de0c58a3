#include "analysis/report/brief.h"

#include "analysis/report/findings.h"
#include "analysis/report/outcome.h"
#include "support/wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace warplint {
namespace {

/// "3 misaligned accesses"
std::string tallyOf(Check check, size_t number) {
  auto tally = [&](llvm::StringRef noun, llvm::StringRef plural = "") {
    return counted(static_cast<double>(number), noun, plural);
  };
  switch (check) {
  case Check::Misaligned:
    return tally("misaligned access", "misaligned accesses");
  case Check::LocalArray:
    return tally("array") + " in local memory";
  case Check::AtomicContention:
    return tally("contended atomic");
  case Check::DataDependent:
    return tally("access", "accesses") + " whose addresses depend on data";
  case Check::NotAnalysed:
    return tally("access that was", "accesses that were") + " not analysed";
  case Check::RegisterSpill:
    return "spilled registers";
  default:
    return tally((llvm::Twine(infoOf(check).name) + " remark").str());
  }
}

/// Makes `group` speak for its parts, at the first of their places.
void summariseParts(Finding &group, const KernelInfo &kernel) {
  std::map<Check, size_t> byCheck;
  for (const Finding &part : group.parts) {
    ++byCheck[part.check];
    group.location = std::min(group.location, part.location);
  }
  std::vector<std::string> tallies;
  tallies.reserve(byCheck.size());
  for (auto [check, number] : byCheck)
    tallies.push_back(tallyOf(check, number));
  group.message = "kernel " + inQuotes(shortName(kernel.name)) + " has " + listed(tallies);
}

bool needsOwnLine(const Finding &remark) {
  return infoOf(remark.check).severity != Severity::Remark ||
         remark.gain.value_or(1) >= worthwhileGain;
}

} // namespace

std::vector<Note> briefNotes(const Finding &finding) {
  std::vector<Note> notes, coverage;
  Note premise{.location = finding.location, .kind = NoteKind::Launch};
  std::string gain;
  for (const Note &note : finding.notes) {
    for (const std::string &assumption : note.assumptions)
      if (!llvm::is_contained(premise.assumptions, assumption))
        premise.assumptions.push_back(assumption);
    if (note.kind == NoteKind::Plain || note.kind == NoteKind::Remedy) {
      notes.push_back(note);
    } else if (note.kind == NoteKind::Coverage) {
      coverage.push_back(note);
    } else if (note.kind == NoteKind::Launch) {
      premise.location = note.location;
      premise.message = note.brief;
    } else if (note.kind == NoteKind::Cost && finding.fixes.empty()) {
      // A fix states its own gain, which is the surer one.
      gain = note.brief;
    }
  }
  auto lastRemedy = llvm::find_if(llvm::reverse(notes),
                                  [](const Note &it) { return it.kind == NoteKind::Remedy; });
  if (!gain.empty() && lastRemedy != notes.rend())
    lastRemedy->message += "; " + gain;
  else if (!gain.empty())
    notes.push_back({finding.location, gain, NoteKind::Cost});
  llvm::append_range(notes, coverage);
  premise.message = withAssumptions(premise.message, premise.assumptions);
  if (!premise.message.empty())
    notes.push_back(std::move(premise));
  return notes;
}

bool isAbridged(const Note &note) {
  return note.kind == NoteKind::Cost || note.kind == NoteKind::Detail;
}

std::string withAssumptions(const std::string &text, llvm::ArrayRef<std::string> assumptions) {
  if (assumptions.empty())
    return text;
  return text + (text.empty() ? "" : "; ") + "this assumes " + listed(assumptions);
}

bool isMinor(const Finding &finding) {
  return finding.severity == Severity::Remark && finding.fixes.empty();
}

std::string gainPhrase(const Finding &finding) {
  return "about " + gainText(finding.gain.value_or(1)) + " as fast" +
         (finding.gainCondition.empty() ? "" : " " + finding.gainCondition);
}

std::string messageWithGain(const Finding &finding) {
  if (!finding.gain)
    return finding.message;
  if (*finding.gain >= worthwhileGain)
    return finding.message + "; cured, " + gainPhrase(finding);
  return finding.message +
         (*finding.gain < noticeableGain ? "; a cure gains nothing" : "; a cure gains little");
}

std::optional<unsigned> mainKernel(const Finding &finding, const Report &report) {
  if (finding.accesses.empty())
    return std::nullopt;
  unsigned longest = std::ranges::max(finding.accesses, {}, [&](unsigned access) {
    const std::optional<LaunchCost> &cost = report.launches[report.accesses[access].launch].cost;
    return cost ? cost->nanoseconds : uint64_t{0};
  });
  return report.launches[report.accesses[longest].launch].kernel;
}

std::vector<Finding> briefFindings(const Report &report) {
  std::vector<Finding> brief;
  // By kernel, the index in `brief` of the line for its remarks.
  std::map<unsigned, size_t> groups;
  for (const Finding &finding : report.findings) {
    if (!isMinor(finding)) {
      brief.emplace_back(finding).notes = briefNotes(finding);
      continue;
    }
    Finding line{finding.check, finding.severity, finding.location, messageWithGain(finding)};
    std::optional<unsigned> kernel = mainKernel(finding, report);
    if (!kernel || needsOwnLine(finding)) {
      brief.push_back(std::move(line));
      continue;
    }
    auto [group, isNew] = groups.try_emplace(*kernel, brief.size());
    if (isNew)
      brief.push_back(line);
    brief[group->second].parts.push_back(std::move(line));
  }
  for (auto [kernel, index] : groups)
    if (brief[index].parts.size() > 1)
      summariseParts(brief[index], report.kernels[kernel]);
  return brief;
}

std::string checkLabel(const Finding &finding) {
  std::set<Check> all{finding.check};
  for (const Finding &part : finding.parts)
    all.insert(part.check);
  return "[" + llvm::join(llvm::to_vector(llvm::map_range(all, fullName)), ",") + "]";
}

} // namespace warplint
