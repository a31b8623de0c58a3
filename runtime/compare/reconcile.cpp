#include "runtime/compare/reconcile.h"

#include "analysis/report/names.h"
#include "runtime/recording/counters.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

constexpr const char *fromSeveralPasses =
    "The counters are read in several replays of the kernel, between which the caches differ, so "
    "parts can exceed their whole.";
constexpr const char *launchTraffic =
    "Every launch moves some hundreds of sectors that no access causes: its parameters and "
    "description, address translation, the profiler's own work, and any display or other context. "
    "Counts also vary between the replays in which they are read.";

/// A total, from which the known parts are taken one by one.
class Breakdown {
public:
  Breakdown(const char *name, uint64_t total)
      : figure{name, static_cast<double>(total)}, rest(total) {}

  void take(const char *name, uint64_t amount) {
    if (amount != 0)
      figure.parts.push_back({name, static_cast<int64_t>(amount)});
    rest -= amount;
  }

  /// Takes no more than is left of `budget`, and lowers that.
  void takeFrom(uint64_t &budget, const char *name, uint64_t amount) {
    amount = std::min(amount, budget);
    budget -= amount;
    take(name, amount);
  }

  Figure finish(const char *whyMore, const char *whyLess) {
    if (auto unexplained = static_cast<int64_t>(rest)) {
      figure.parts.push_back({"unexplained", unexplained});
      figure.notes.emplace_back(unexplained > 0 ? whyMore : whyLess);
    }
    return figure;
  }

private:
  Figure figure;
  uint64_t rest;
};

class Reconciler {
public:
  Reconciler(const Counters &counters, const SourceTraffic &source)
      : counters(counters), source(source) {}

  std::vector<Figure> run() {
    addRequests(Op::Load);
    addRequests(Op::Store);
    addL1();
    addL2Reads();
    addL2Writes();
    addMisses();
    addDram();
    return figures;
  }

private:
  bool has(llvm::ArrayRef<const char *> names) const {
    return llvm::all_of(names, [&](const char *name) { return counters.contains(name); });
  }

  uint64_t sum(llvm::ArrayRef<const char *> names) const {
    uint64_t total = 0;
    for (const char *name : names)
      total += counters.get(name).value_or(0);
    return total;
  }

  void addRequests(Op op) {
    std::string name = nameOf(op).str();
    auto requests = static_cast<double>(counters.get("global_" + name + "_requests").value_or(0));
    auto sectors = static_cast<double>(counters.get("global_" + name + "_sectors").value_or(0));
    const SourceTraffic::Direction &own = source.global[static_cast<size_t>(op)];
    if (requests == 0 || sectors == 0)
      return;
    Figure perRequest{"sectors per " + name + " request", sectors / requests};
    if (own.widest > 4 && perRequest.value > 4)
      perRequest.notes.push_back(llvm::formatv(
          "A full warp of {0}-byte words needs {0} sectors, or {1} lines of 128 bytes, at best: "
          "that is the ideal, not waste.",
          own.widest, own.widest / 4));
    figures.push_back(perRequest);
    if (source.isPartial)
      return;
    Figure efficiency{name + " efficiency in percent", 100 * own.requested / (32 * sectors)};
    if (efficiency.value > 100)
      efficiency.notes.emplace_back("Efficiency passes 100% when lanes share bytes: each lane's "
                                    "bytes count as requested, but the sector moves once.");
    figures.push_back(efficiency);
  }

  void addL1() {
    if (!has(l1SectorCounters))
      return;
    uint64_t accessed = 0;
    for (const SourceTraffic::Direction &direction : source.global)
      accessed += direction.counts.sectors;
    Breakdown l1("L1 sectors", sum(l1SectorCounters));
    l1.take("the source's accesses", accessed);
    const Counts &atomics = source.global[static_cast<size_t>(Op::Atomic)].counts;
    if (uint64_t counted = std::min(sum({"global_atomic_sectors"}), atomics.lanes);
        counted > atomics.sectors)
      l1.take("repeats of colliding atomics", counted - atomics.sectors);
    l1.take("local memory and spills", sum({"local_load_sectors", "local_store_sectors"}));
    l1.take("the texture path", sum({"texture_sectors"}));
    const char *differs = "The run that read the counters differed from the prediction, or from "
                          "the run that counted instructions: its data may lead elsewhere.";
    figures.push_back(l1.finish(
        source.isPartial ? "Some accesses depend on data, and were not measured on their own."
                         : differs,
        source.hasCopies ? "Per-instruction counts overstate asynchronous copies." : differs));
  }

  void addL2Reads() {
    if (!has({"l2_read_sectors", "l2_read_sectors_from_l1", "global_load_misses"}))
      return;
    Breakdown reads("L2 read sectors", sum({"l2_read_sectors"}));
    uint64_t fromL1 = sum({"l2_read_sectors_from_l1"});
    reads.takeFrom(fromL1, "the source's loads", sum({"global_load_misses"}));
    reads.takeFrom(fromL1, "the texture path", sum({"texture_misses"}));
    reads.takeFrom(fromL1, "local memory and spills", sum({"local_load_misses"}));
    reads.take("other reads by L1", fromL1);
    reads.take("instruction and constant fetches", sum({"l2_read_sectors_from_constant_cache"}));
    reads.take("between L2's partitions", sum({"l2_read_sectors_from_l2"}));
    figures.push_back(reads.finish(launchTraffic, fromSeveralPasses));
    if (sum({"l2_read_sectors_from_l1"}) == 0 && sum({"l2_read_sectors"}) != 0)
      figures.back().notes.insert(
          figures.back().notes.begin(),
          "The kernel loads nothing, yet L2 is read: its instructions and constants come through "
          "L2 too.");
  }

  void addL2Writes() {
    if (!has({"l2_write_sectors", "l2_write_sectors_from_l1", "global_store_sectors"}))
      return;
    Breakdown writes("L2 write sectors", sum({"l2_write_sectors"}));
    uint64_t fromL1 = sum({"l2_write_sectors_from_l1"});
    writes.takeFrom(fromL1, "the source's stores", sum({"global_store_sectors"}));
    writes.takeFrom(fromL1, "local memory and spills", sum({"local_store_sectors"}));
    writes.take("other writes by L1", fromL1);
    writes.take("between L2's partitions", sum({"l2_write_sectors_from_l2"}));
    figures.push_back(writes.finish(launchTraffic, fromSeveralPasses));
  }

  void addMisses() {
    if (!has({"l2_read_misses", "l2_read_sectors", "global_load_sectors"}))
      return;
    uint64_t misses = sum({"l2_read_misses"});
    Figure figure{"L2 read misses", static_cast<double>(misses)};
    if (misses > sum({"global_load_sectors"}))
      figure.notes.emplace_back(
          "L2 misses more than the loads ask for: textures, local memory, instructions and "
          "constants miss too, and a read that crosses L2's partitions can miss in both.");
    if (misses > sum({"l2_read_sectors"}))
      figure.notes.emplace_back(fromSeveralPasses);
    figures.push_back(figure);
  }

  void addDram() {
    if (has({"dram_read_sectors"})) {
      figures.push_back({"DRAM read sectors", static_cast<double>(sum({"dram_read_sectors"}))});
      if (sum({"dram_read_sectors"}) > sum({"l2_read_misses"}))
        figures.back().notes.emplace_back(
            "DRAM is read more than L2's reads miss: it delivers two sectors at a time, fills "
            "sectors that were partly written, and serves the launch and other contexts.");
    }
    if (has({"dram_write_sectors"}))
      figures.push_back(
          {"DRAM write sectors",
           static_cast<double>(sum({"dram_write_sectors"})),
           {},
           {"L2 writes back late: a kernel's stores may reach DRAM after it has ended, and earlier "
            "stores while it runs."}});
  }

  const Counters &counters;
  const SourceTraffic &source;
  std::vector<Figure> figures;
};

} // namespace

void SourceTraffic::add(const RecordedLaunch &launch, llvm::ArrayRef<const Access *> predicted) {
  auto addOne = [&](const auto &access, const Counts &counts) {
    if (access.space != Space::Global)
      return;
    Direction &direction = global[static_cast<size_t>(access.op)];
    direction.counts += counts;
    direction.requested += static_cast<double>(counts.lanes) * access.bytes;
    direction.widest = std::max(direction.widest, access.bytes);
  };
  if (launch.accesses) {
    for (const RecordedAccess &access : *launch.accesses) {
      addOne(access, access.counts);
      hasCopies = hasCopies || access.isCopy;
    }
    return;
  }
  for (const Access *access : predicted)
    if (!access->totals.empty() && access->certainty != Certainty::Unknown)
      addOne(*access, access->totals.front());
    else
      isPartial = isPartial || access->space == Space::Global;
}

std::vector<Figure> reconcile(const Counters &counters, const SourceTraffic &source) {
  return Reconciler(counters, source).run();
}

} // namespace warplint
