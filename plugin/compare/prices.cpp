#include "plugin/compare/prices.h"

#include "analysis/machine/module.h"
#include "analysis/pairing.h"
#include "analysis/report/launch_function.h"
#include "plugin/compare/counterparts.h"
#include "plugin/compare/identity.h"
#include "project/compile/machine_code.h"
#include "support/paths.h"
#include "support/symbol.h"

namespace warplint {
namespace {

Program programOf(const Version &version, const Build &build) {
  Program program{.onlyPrices = true};
  program.isSystemFile = [&](llvm::StringRef name) { return version.systemFiles.contains(name); };
  program.machine.module = build.module.get();
  program.machine.userFile = [&version, known = llvm::StringMap<std::optional<std::string>>()](
                                 llvm::StringRef path) mutable {
    auto [entry, isNew] = known.try_emplace(path);
    if (isNew)
      if (auto found = version.userFiles.find(realPath(version.absolute(path)));
          found != version.userFiles.end())
        entry->second = found->second;
    return entry->second;
  };
  program.machine.adopts = [](KernelFunction &) { return false; };
  program.machine.onFailure = [](const KernelInfo &, const std::string &) {};
  return program;
}

/// Fills in the shape and the dynamic shared memory that the launch has at its assumed sizes.
void applySizes(PricedLaunch &priced) {
  Launch &launch = priced.launch;
  for (const auto &function : launch.background.functions)
    if (std::optional values = symbolic::evaluate(*function, launch.sizes)) {
      for (auto [own, evaluated] : {std::tie(launch.grid, values->launch.grid),
                                    std::tie(launch.block, values->launch.block)})
        if (llvm::is_contained(own, std::nullopt))
          own = evaluated;
      priced.sharedBytes += values->sharedBytes.value_or(0);
      return;
    }
}

/// Gives a launch of unknown size the grid and the arguments that follow from its sizes, so that
/// the analysis cannot choose others. Of several calls, the largest counts. Returns whether they
/// follow.
bool settle(Launch &launch) {
  if (!llvm::is_contained(launch.grid, std::nullopt))
    return true;
  double most = 0;
  for (const auto &function : launch.background.functions) {
    std::optional values = symbolic::evaluate(*function, launch.sizes);
    if (!values)
      continue;
    double blocks = 1;
    for (std::optional<uint32_t> extent : values->launch.grid)
      blocks *= extent.value_or(0);
    if (blocks <= most)
      continue;
    most = blocks;
    launch.grid = values->launch.grid;
    launch.arguments = values->launch.arguments;
    if (llvm::is_contained(launch.block, std::nullopt))
      launch.block = values->launch.block;
  }
  return most != 0;
}

std::string gapIn(const Costs &costs) {
  for (const KernelInfo *kernel : {&costs.before, &costs.after})
    if (!kernel->skipped.empty())
      return kernel->skipped;
  if (costs.before.code != costs.after.code)
    return "the machine code of only one of the two can be read";
  if (costs.launches.empty())
    return "no sizes were found at which both are launched";
  for (const Costs::Pair &pair : costs.launches)
    for (const PricedLaunch *launch : {&pair.before, &pair.after})
      if (!launch->cost)
        return launch->incomplete.empty() ? "the cost model has no time for the launch"
                                          : launch->incomplete;
  return "";
}

} // namespace

std::string Build::symbolOf(const Version &version, const Version::Kernel &kernel) const {
  if (!module)
    return "";
  if (!scope.empty()) {
    for (llvm::StringRef symbol : module->kernels())
      if (symbol.contains(scope)) {
        std::string name = kernelNameOf(symbol);
        if (size_t at = name.find(scope + "::");
            at != std::string::npos &&
            name.erase(at, scope.size() + 2) == kernelNameOf(kernel.info.symbol))
          return symbol.str();
      }
    return "";
  }
  if (!module->textOf(kernel.info.symbol).empty())
    return kernel.info.symbol;
  Program program = programOf(version, *this);
  program.kernels.assign(version.kernels.begin(), version.kernels.end());
  return pairKernels(program)[&kernel - version.kernels.data()].machineSymbol.str();
}

llvm::Expected<Build> finishBuild(MachineCodeJob &job) {
  llvm::Expected<MachineCode> code = job.finish();
  if (!code)
    return code.takeError();
  auto module = machine::Module::read(std::move(code->cubin), std::move(code->disassembly));
  if (!module)
    return module.takeError();
  return Build{std::move(*module)};
}

Prices price(const Version &version, const Version::Kernel &kernel, std::vector<Launch> launches,
             const Build &build, const AnalysisOptions &options) {
  if (kernel.function == nullptr)
    return {kernel.info};
  // The analysis changes its module.
  std::unique_ptr<llvm::Module> module = moduleOf(*kernel.function);
  Program program = programOf(version, build);
  program.module = module.get();
  KernelFunction &own = program.kernels.emplace_back(kernel);
  own.function = module->getFunction(kernel.function->getName());
  own.launches = std::move(launches);
  uint64_t staticBytes = 0;
  if (std::string symbol = build.symbolOf(version, kernel); !symbol.empty()) {
    own.info.symbol = symbol;
    staticBytes = build.module->cubin.routines.at(symbol).sharedBytes;
    staticBytes -= std::min<uint64_t>(staticBytes, build.module->generation->firstShared);
  } else {
    program.machine.module = nullptr;
  }
  AnalysisOptions first = options;
  first.gpus.resize(1);
  first.code = CodeChoice::Auto;
  // The few warps that a warning needs of an assumed launch cannot tell two kernels apart.
  if (llvm::all_of(own.launches,
                   [](const Launch &it) { return llvm::is_contained(it.grid, std::nullopt); }))
    first.stepBudget = llvm::SaturatingMultiply<uint64_t>(first.stepBudget, 16);
  Report report = analyze(program, first);

  Prices prices{report.kernels.front()};
  prices.kernel.symbol = kernel.info.symbol;
  for (LaunchInfo &launch : report.launches)
    applySizes(prices.launches.emplace_back(PricedLaunch{std::move(launch), 0, staticBytes}));
  const Gpu &gpu = first.gpus.front();
  for (const Access &access : report.accesses) {
    PricedLaunch &launch = prices.launches[access.launch];
    if (!access.totals.empty())
      launch.transactions += headline(gpu, access.space, access.totals.front()).actual;
    if (!access.typical)
      continue;
    uint64_t &most =
        access.certainty == Certainty::Unknown ? launch.guessedWaste : launch.sureWaste;
    most = std::max(most, headline(gpu, access.space, count(gpu, *access.typical)).excess());
  }
  return prices;
}

std::optional<double> Costs::Pair::gain() const {
  if (!before.cost || !after.cost)
    return std::nullopt;
  return static_cast<double>(std::max<uint64_t>(before.cost->nanoseconds, 1)) /
         static_cast<double>(std::max<uint64_t>(after.cost->nanoseconds, 1));
}

std::optional<double> Costs::gain() const {
  double from = 0, to = 0;
  for (const Pair &pair : launches)
    if (pair.gain()) {
      auto times = static_cast<double>(std::max<uint64_t>(pair.before.launch.times, 1));
      from += times * static_cast<double>(pair.before.cost->nanoseconds);
      to += times * static_cast<double>(pair.after.cost->nanoseconds);
    }
  return to > 0 ? std::optional(from / to) : std::nullopt;
}

const Costs::Pair *Costs::worst() const {
  const Pair *found = nullptr;
  for (const Pair &pair : launches)
    if (pair.gain() && (found == nullptr || pair.gain() < found->gain()))
      found = &pair;
  return found;
}

Costs priceBeside(const Prices &before, const Version &version, const Version::Kernel &kernel,
                  llvm::ArrayRef<Launch> launches, const Build &build,
                  const AnalysisOptions &options) {
  std::vector<Launch> priced, wanted;
  for (const PricedLaunch &each : before.launches)
    priced.push_back(each.launch);
  std::vector<Counterpart> pairs =
      counterparts(priced, launches.empty() ? llvm::ArrayRef(priced) : launches);
  bool areAlike = true;
  for (Counterpart &pair : pairs) {
    // The same grid leads to the same sizes anyway.
    if (!areSameLaunches(priced[pair.old], pair.launch) && !settle(pair.launch))
      areAlike &= priced[pair.old].background.functions.empty() ||
                  llvm::is_contained(priced[pair.old].grid, std::nullopt);
    wanted.push_back(std::move(pair.launch));
  }
  Prices after = price(version, kernel, std::move(wanted), build, options);
  Costs costs{before.kernel, after.kernel};
  if (before.kernel.code == after.kernel.code)
    for (auto [pair, launch] : llvm::zip(pairs, after.launches))
      costs.launches.push_back({before.launches[pair.old], std::move(launch)});
  costs.gap = gapIn(costs);
  if (costs.gap.empty() && !areAlike)
    costs.gap = "the new launch has sizes that do not follow from the old one's";
  return costs;
}

} // namespace warplint
