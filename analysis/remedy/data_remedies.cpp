#include "analysis/hardware/blocks.h"
#include "analysis/pattern/spacing.h"
#include "analysis/pattern/strides.h"
#include "analysis/remedy/remedies.h"
#include "support/wording.h"

using namespace llvm;

namespace warplint::engine {
namespace {

/// Further than any array is long, so that what is put this far apart shares no sector.
constexpr uint64_t planeBytes = uint64_t{1} << 44;
/// With no more columns than this, an array holds the components of points or pixels.
constexpr uint64_t mostComponents = 4;
/// A constant no larger than this is what one thread takes on, and no dimension of the data.
constexpr uint64_t largestChunk = 32;
/// Padding more often than this wastes too much shared memory.
constexpr uint64_t shortestPadded = 16;

/// All accesses to the array. None if there is one that a new layout could not be tried on.
std::optional<std::vector<unsigned>> usersOf(const CountedLaunch &launch, unsigned number) {
  std::vector<unsigned> numbers = launch.accessesToArray(number);
  if (any_of(numbers, [&](unsigned other) {
        return !launch.site(other).address || launch.prediction(other).address.opaque != 0;
      }))
    return std::nullopt;
  return numbers;
}

/// Whether what parts the lanes is the length of the array's rows.
bool isDimension(const CountedLaunch &launch, unsigned number, uint64_t columns) {
  std::optional<LaneTerm> term = laneTermOf(launch, launch.written(number).formula(), number);
  if (!term || term->factors.empty())
    return columns > largestChunk;
  return columns > mostComponents && AbsoluteValue(term->coefficient) == launch.sourceBytes(number);
}

bool alignsAll(const CountedLaunch &launch, const Trial &trial, unsigned number) {
  return trial.after.at(number).excess() == 0 && all_of(trial.after, [&](const auto &entry) {
           return entry.second.ratio() <= launch.prediction(entry.first).effort.ratio() * 1.01;
         });
}

/// How the user says that a library's view is to be laid out the other way. Empty for no view.
std::string otherLayout(const CountedLaunch &launch, unsigned number) {
  for (const Frame &frame : launch.written(number).frames()) {
    StringRef file = frame.file;
    if (file.contains("Kokkos_"))
      return "LayoutLeft and LayoutRight";
    if (file.contains("cute/"))
      return "the strides of its modes";
    if (file.contains("cutlass/layout"))
      return "RowMajor and ColumnMajor";
  }
  return any_of(launch.written(number).frames(),
                [](const Frame &frame) { return StringRef(frame.file).contains("mdspan"); })
             ? "layout_left and layout_right"
             : "";
}

} // namespace

std::optional<Advice> separateFields(const CountedLaunch &launch, unsigned number) {
  std::optional<Record> record = launch.written(number).record();
  std::optional<std::vector<unsigned>> numbers = usersOf(launch, number);
  if (!record || record->isPacked || !numbers)
    return std::nullopt;
  Trial trial = Requests(launch, *numbers).movedBy([&](uint64_t offset, unsigned bytes) {
    return offset % record->bytes * planeBytes + offset / record->bytes * bytes;
  });
  if (!cures(launch, trial, number))
    return std::nullopt;
  return Advice{{remedy::SeparateFields{}, record->name},
                "store each field of " + inQuotes(record->name) +
                    " in an array of its own (a struct of arrays)"};
}

std::optional<Advice> transposeArray(const CountedLaunch &launch, unsigned number) {
  const Request &typical = *launch.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  uint64_t row = spacing.distance, element = launch.sourceBytes(number);
  std::optional<std::vector<unsigned>> numbers = usersOf(launch, number);
  if (!spacing.isRegular || row <= typical.bytes || row % element != 0 || !numbers ||
      launch.written(number).record() ||
      any_of(*numbers, [&](unsigned other) { return launch.sourceBytes(other) != element; }))
    return std::nullopt;
  std::set<uint64_t> columns;
  Trial trial = Requests(launch, *numbers)
                    .movedBy(
                        [&](uint64_t offset, unsigned) {
                          columns.insert(offset % row);
                          return offset % row * planeBytes + offset / row * element;
                        },
                        element);
  if (!cures(launch, trial, number))
    return std::nullopt;

  std::string name = launch.arrayName(number);
  bool hasColumns =
      columns.size() > 1 || any_of(launch.written(number).formula().terms, [&](const Term &term) {
        return spacing.laneGap == 1 && term.factors.size() == 1 && !term.factors[0]->isBase &&
               AbsoluteValue(term.coefficient) < row &&
               (term.variation() & axesInWarp(launch.forecast.scenario)) == 0;
      });
  Advice advice{{remedy::TransposeArray{}, launch.access(number).array}};
  if (!hasColumns)
    advice.note = "unless other code needs those between them, pack the elements of " + name +
                  " that are used next to each other, so that the stride is 1";
  else if (isDimension(launch, number, row / element))
    advice.note = std::string(walkOf(launch, number).value_or(Walk{}).step == typical.bytes
                                  ? "each thread walks a chunk of its own"
                                  : "the lanes run down a column") +
                  "; store " + name +
                  " transposed, so that the index that follows the thread is its last";
  else
    return std::nullopt;
  return advice;
}

std::optional<Advice> changeView(const CountedLaunch &launch, unsigned number) {
  std::string layouts = otherLayout(launch, number);
  std::optional<Advice> advice = layouts.empty() ? std::nullopt : transposeArray(launch, number);
  if (advice)
    advice->note = "the lanes run down a column; give the view the other layout, by exchanging " +
                   layouts + ", wherever its data is made or used";
  return advice;
}

std::optional<Advice> stageRecords(const CountedLaunch &launch, unsigned number, uint64_t extent) {
  Request staged = *launch.prediction(number).typical;
  uint64_t first = lowestAddress(staged), last = *std::ranges::max_element(staged.address);
  // A packed format has gaps of a few bytes, which the copy takes along.
  if (staged.op == Op::Atomic || launch.written(number).isOrdered() || staged.active != allLanes ||
      last - first > warpSize * extent * (staged.op == Op::Load ? 1.25 : 1))
    return std::nullopt;
  staged.space = Space::Shared;
  const Gpu &gpu = launch.options.gpus[0];
  for (uint64_t pad : {0U, std::max(wordBytes, staged.bytes)}) {
    Request padded = staged;
    for (uint64_t &address : padded.address)
      address = address - first + (address - first) / extent * pad;
    if (Cost cost = headline(gpu, Space::Shared, count(gpu, padded));
        cost.actual < launch.options.bankConflictRatio * cost.ideal &&
        (pad == 0 || (extent >= shortestPadded && extent % pad == 0)))
      return Advice{
          {remedy::FlattenRecords{static_cast<unsigned>(extent), static_cast<unsigned>(pad)},
           launch.access(number).array},
          "move flat words through shared memory, so that each lane copies the word "
          "after its neighbour's" +
              (pad == 0 ? ""
                        : "; there, leave " + counted(pad, "byte") + " free after every " +
                              std::to_string(extent))};
  }
  return std::nullopt;
}

std::optional<Advice> padToSectors(const CountedLaunch &launch, unsigned number, uint64_t rowBytes,
                                   const std::string &pitch) {
  uint64_t padded = alignTo(rowBytes, sectorBytes);
  Trial trial =
      Requests(launch, launch.accessesToArray(number)).movedBy([&](uint64_t offset, unsigned) {
        return offset / rowBytes * padded + offset % rowBytes;
      });
  if (!alignsAll(launch, trial, number))
    return std::nullopt;
  return Advice{{remedy::PadPitch{rowBytes}, pitch},
                "pad each row to " + counted(padded, "byte") + ", as cudaMallocPitch does, and " +
                    "multiply by that pitch instead of " + inQuotes(pitch)};
}

std::optional<Advice> shiftToSector(const CountedLaunch &launch, unsigned number) {
  uint64_t shift = -lowestAddress(*launch.prediction(number).typical) % sectorBytes;
  std::vector<unsigned> numbers = launch.accessesToArray(number);
  if (shift == 0 ||
      any_of(numbers, [&](unsigned other) { return shift % launch.access(other).bytes != 0; }) ||
      !alignsAll(launch, Requests(launch, numbers).movedBy([&](uint64_t offset, unsigned) {
        return offset + shift;
      }),
                 number))
    return std::nullopt;
  unsigned elements = shift / launch.sourceBytes(number);
  return Advice{{remedy::ShiftArray{static_cast<unsigned>(shift)}, launch.access(number).array},
                "let " + launch.arrayName(number) + " start " + counted(elements, "element") +
                    " later in its allocation, so that each warp starts at a sector"};
}

} // namespace warplint::engine
