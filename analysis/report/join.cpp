#include "analysis/report/join.h"

#include "analysis/report/findings.h"
#include "support/wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

namespace warplint {
namespace {

constexpr size_t mostListed = 8;

/// "this also covers 3 more accesses: 'a' on lines 7 and 9, and 'b' on line 9"
std::string listOthers(llvm::ArrayRef<Finding> parts, const Report &report) {
  std::map<std::pair<std::string, std::string>, std::set<unsigned>> places;
  // Machine code without lines has one more than an instruction's offset for a column.
  std::set<unsigned> offsets;
  for (const Finding &part : parts.drop_front())
    if (part.location.line == 0)
      offsets.insert(part.location.column - 1);
    else
      places[{part.location.file == parts[0].location.file ? "" : part.location.file,
              report.accesses[part.accesses[0]].array}]
          .insert(part.location.line);
  auto shortened = [](std::vector<std::string> items) {
    if (items.size() > mostListed) {
      items[mostListed - 1] = std::to_string(items.size() - mostListed + 1) + " others";
      items.resize(mostListed);
    }
    return items;
  };
  std::vector<std::string> items;
  for (const auto &[key, lines] : places) {
    const auto &[file, array] = key;
    std::vector<std::string> numbers;
    for (unsigned line : lines)
      numbers.push_back(std::to_string(line));
    items.push_back((array.empty() ? "" : inQuotes(array) + " ") +
                    (lines.size() > 1 ? "on lines " : "on line ") + listed(shortened(numbers)) +
                    (file.empty() ? "" : " of " + llvm::sys::path::filename(file).str()));
  }
  std::vector<std::string> instructions;
  instructions.reserve(offsets.size());
  for (unsigned offset : offsets)
    instructions.push_back("0x" + llvm::utohexstr(offset, /*LowerCase=*/true));
  if (!instructions.empty())
    items.push_back("at " + listed(shortened(instructions)));
  return "this also covers " + counted(parts.size() - 1, "more access", "more accesses") + ": " +
         llvm::join(shortened(items), "; ");
}

/// Takes over the place, the words and the accesses of `parts`, and leaves the rest of `whole`.
void speakFor(Finding &whole, llvm::ArrayRef<Finding> parts, const Report &report) {
  whole.location = parts[0].location;
  whole.message = parts[0].message;
  whole.notes = parts[0].notes;
  if (parts.size() > 1)
    whole.notes.push_back({parts[1].location, listOthers(parts, report), NoteKind::Coverage});
  whole.waste = 0;
  std::set<unsigned> accesses;
  for (const Finding &part : parts) {
    whole.waste = llvm::SaturatingAdd(whole.waste, part.waste);
    accesses.insert(part.accesses.begin(), part.accesses.end());
  }
  // JSON holds no larger whole number.
  whole.waste = std::min(whole.waste, uint64_t{1} << 53);
  whole.accesses.assign(accesses.begin(), accesses.end());
}

} // namespace

Finding joinFindings(std::vector<Finding> parts, const Report &report) {
  sortFindings(parts);
  Finding whole = parts[0];
  if (parts.size() > 1) {
    speakFor(whole, parts, report);
    whole.parts = std::move(parts);
  }
  return whole;
}

void dropFindings(std::vector<Finding> &findings, const Report &report,
                  llvm::function_ref<bool(const Finding &)> isUnwanted) {
  std::vector<Finding> kept;
  for (Finding &finding : findings) {
    std::vector<Finding> parts = std::exchange(finding.parts, {});
    if (parts.empty()) {
      if (!isUnwanted(finding))
        kept.push_back(std::move(finding));
      continue;
    }
    // Later stages add notes that hold for the edit as a whole.
    std::vector<Note> added;
    llvm::copy_if(finding.notes, std::back_inserter(added), [&](const Note &note) {
      return note.kind != NoteKind::Coverage && llvm::none_of(parts[0].notes, [&](const Note &own) {
               return own.message == note.message;
             });
    });
    bool isChanged = std::erase_if(parts, isUnwanted) != 0;
    if (parts.empty())
      continue;
    if (isChanged) {
      speakFor(finding, parts, report);
      for (Note &note : added)
        finding.notes.emplace_back(std::move(note)).location = finding.location;
    }
    for (Finding &part : llvm::drop_begin(parts))
      finding.parts.push_back({part.check, part.severity, part.location, part.message, part.notes});
    kept.push_back(std::move(finding));
  }
  findings = std::move(kept);
}

void standAt(Finding &finding, llvm::ArrayRef<Location> chain) {
  auto closeness = [&](const Finding &part) {
    auto isOnLine = [&](const Location &at) {
      return at.line == part.location.line && at.file == part.location.file;
    };
    return llvm::is_contained(chain, part.location) + llvm::any_of(chain, isOnLine);
  };
  Finding *best = &finding;
  for (Finding &part : finding.parts)
    if (closeness(part) > closeness(*best))
      best = &part;
  if (best != &finding) {
    std::swap(finding.location, best->location);
    std::swap(finding.message, best->message);
    std::swap(finding.notes, best->notes);
  }
}

} // namespace warplint
