#include "runtime/compare/lines.h"

#include "runtime/compare/instructions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace warplint {
namespace {

/// The rows of one space and operation, by file and line. What has no line stands under {"", 0}.
using Lines = std::map<std::pair<std::string, unsigned>, Row>;

bool hasInstructionCounts(Space space) {
  return space == Space::Global || space == Space::Shared || space == Space::Local;
}

/// An empty row, which changes nothing that it is added to.
Row nothing(Space space, Op op, bool isMeasured) {
  return {.space = space,
          .op = op,
          .certainty = Certainty::Exact,
          .predicted = Counts{},
          .measured = isMeasured ? std::optional(Counts{}) : std::nullopt};
}

Row predictedRow(const Access &access, bool isMeasured) {
  Row row = nothing(access.space, access.op, isMeasured);
  row.places = {access.location};
  if (!access.array.empty())
    row.arrays = {access.array};
  row.certainty = access.certainty;
  row.note = access.reason;
  if (access.totals.empty() || access.certainty == Certainty::Unknown) {
    row.predicted.reset();
    row.certainty = std::max(row.certainty, Certainty::Conditional);
  } else {
    row.predicted = access.totals.front();
  }
  return row;
}

Row measuredRow(const RecordedAccess &access, const Location &place) {
  Row row = nothing(access.space, access.op, true);
  row.measured = access.counts;
  row.hasCopies = access.isCopy;
  row.needsCounter =
      access.isCopy || (access.space == Space::Shared && access.op == Op::Load && access.bytes > 4);
  if (!place.file.empty())
    row.places = {place};
  return row;
}

bool isUnpredicted(const Row &row) {
  return row.certainty == Certainty::Exact && row.predicted->requests == 0;
}

bool agrees(const Row &row) { return row.predicted && row.measured && difference(row).empty(); }

/// Whether instructions have come to this line, or left it.
bool hasMoved(const Row &row) {
  return row.predicted ? row.predicted->lanes != row.measured->lanes : row.measured->lanes == 0;
}

/// Replaces the rows that are `chosen` by their sum, if that is `accepted`.
bool pool(std::vector<Row> &rows, llvm::function_ref<bool(const Row &)> chosen,
          llvm::function_ref<bool(const Row &)> accepted) {
  Row sum = nothing(rows.front().space, rows.front().op, true);
  for (Row row : llvm::make_filter_range(rows, chosen)) {
    if (isUnpredicted(row))
      row.places.clear();
    sum.add(row);
  }
  if (llvm::count_if(rows, chosen) < 2 || !accepted(sum))
    return false;
  llvm::erase_if(rows, chosen);
  rows.push_back(std::move(sum));
  return true;
}

/// Compilers move and merge instructions between lines, and some have no line of the user's at all:
/// all without `-lineinfo`, and with Clang those that were inlined from the toolkit's headers.
void poolDisplacedRows(std::vector<Row> &rows) {
  auto isWrong = [](const Row &row) { return row.certainty == Certainty::Exact && !agrees(row); };
  if (llvm::any_of(rows, [&](const Row &row) { return isWrong(row) && hasMoved(row); }) &&
      llvm::none_of(rows,
                    [](const Row &row) { return row.measured->lanes == 0 && !row.predicted; }) &&
      pool(rows, isWrong, agrees))
    return;
  auto lacksInstructions = [](const Row &row) {
    return !agrees(row) && row.measured->lanes < (row.predicted ? row.predicted->lanes : 1);
  };
  if (llvm::any_of(rows, [](const Row &row) { return row.places.empty(); }))
    pool(
        rows, [&](const Row &row) { return row.places.empty() || lacksInstructions(row); },
        [](const Row &) { return true; });
}

void judge(Row &row, bool isWhole) {
  if (!row.measured) {
    row.verdict = Verdict::NotMeasured;
    return;
  }
  row.verdict = Verdict::MeasuredOnly;
  if (agrees(row)) {
    row.verdict = Verdict::Confirmed;
  } else if (isUnpredicted(row) && !isWhole) {
    row.predicted.reset();
    row.certainty = Certainty::Unknown;
    row.note = row.space == Space::Local ? "register spills, or the stack of a call"
                                         : "the analysis has no such access here";
  } else if (row.certainty != Certainty::Exact) {
    // The note has the reason already.
  } else if (row.needsCounter) {
    row.note = "per-instruction counts of such an access may differ from the hardware's; only its "
               "counter, recorded with --counters, can decide";
  } else {
    row.verdict = Verdict::Contradicted;
    row.note = difference(row);
  }
}

} // namespace

std::string difference(const Row &row, llvm::ArrayRef<uint64_t Counts::*> fields) {
  for (uint64_t Counts::*field : fields)
    if ((*row.predicted).*field != (*row.measured).*field) {
      std::string name = std::ranges::find(countFields, field, &CountField::member)->name;
      std::ranges::replace(name, '_', ' ');
      return llvm::formatv("predicted {0:N} {1}, measured {2:N}", (*row.predicted).*field, name,
                           (*row.measured).*field);
    }
  return "";
}

/// Instructions executed are left out: they include those whose lanes were all predicated off.
std::string difference(const Row &row) {
  if (row.space == Space::Global)
    return difference(row, {&Counts::sectors, &Counts::idealSectors, &Counts::lines});
  // The sectors of another block's shared memory are not recorded.
  return difference(row, {row.space == Space::Shared ? &Counts::wavefronts : &Counts::sectors});
}

std::vector<Row> compareLines(llvm::ArrayRef<const Access *> predicted,
                              const RecordedLaunch &launch, llvm::ArrayRef<std::string> files,
                              bool isWhole) {
  Instructions instructions(predicted, launch, files);
  bool isSameCode = instructions.areOfSameCode();
  std::map<std::pair<Space, Op>, Lines> kinds;
  auto add = [&](const Row &row) {
    Location place = row.places.empty() ? Location{} : row.places.front();
    auto [entry, isNew] = kinds[{row.space, row.op}].try_emplace({place.file, place.line}, row);
    if (!isNew)
      entry->second.add(row);
  };
  std::set<Location> globalLoads;
  for (const Access *access : predicted)
    if (access->space == Space::Global && access->op == Op::Load)
      globalLoads.insert(access->location);
  for (const Access *access : predicted) {
    Row row = predictedRow(*access, launch.accesses && hasInstructionCounts(access->space));
    // Without instructions, a copy shows only as a global load and a shared store in one place.
    row.hasCopies = !launch.accesses && access->space == Space::Shared &&
                    globalLoads.contains(access->location);
    add(row);
  }
  if (launch.accesses)
    for (const RecordedAccess &access : *launch.accesses)
      add(measuredRow(access, instructions.placeOf(access)));

  std::vector<Row> all;
  for (const auto &[kind, lines] : kinds) {
    std::vector<Row> rows;
    llvm::append_range(rows, llvm::make_second_range(lines));
    if (rows.front().measured && !isSameCode)
      poolDisplacedRows(rows);
    llvm::append_range(all, rows);
  }
  for (Row &row : all) {
    judge(row, isWhole);
    if (!isSameCode || row.needsCounter || row.verdict == Verdict::Contradicted)
      continue;
    if (std::string how = instructions.contradictionIn(row); !how.empty()) {
      row.verdict = Verdict::Contradicted;
      row.note = how;
    }
  }
  return all;
}

} // namespace warplint
