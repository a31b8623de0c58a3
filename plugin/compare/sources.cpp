#include "plugin/compare/sources.h"

#include "plugin/compare/partners.h"
#include "plugin/lower/instances.h"
#include "project/compile/machine_code.h"
#include "support/kernel_pattern.h"
#include "support/paths.h"
#include "support/wording.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

/// One source, on its way to a version and a build.
class Side {
public:
  Side(Source given, const Settings &all, std::vector<std::string> patterns)
      : source(std::move(given)), settings(all) {
    settings.kernels = std::move(patterns);
  }

  void startCompiler() {
    if (settings.analysis.code == CodeChoice::Source)
      return;
    if (!job)
      job.emplace(source, settings);
    if (version)
      job->start(version->inputs);
  }

  llvm::Error parse() {
    llvm::Expected<Parse> parse = prepare(source);
    if (llvm::Error error =
            parse ? versionOf(*parse, settings).moveInto(version) : parse.takeError())
      return error;
    std::string instances = missingInstances();
    if (instances.empty() || std::exchange(hasInstantiated, true))
      return llvm::Error::success();
    auto text = parse->files->getBufferForFile(source.file);
    if (!text)
      return llvm::errorCodeToError(text.getError());
    job.reset();
    version.reset();
    source.contents[source.file] = (*text)->getBuffer().str() + instances;
    return this->parse();
  }

  llvm::Expected<Build> build() { return job ? finishBuild(*job) : Build(); }

  Source source;
  Settings settings;
  std::optional<Version> version;

private:
  /// Code that instantiates the templates that patterns such as "scale<float>" name in vain.
  std::string missingInstances() const {
    std::string code;
    for (auto [number, pattern] : llvm::enumerate(settings.kernels))
      if (namesOneInstance(pattern) && llvm::none_of(version->kernels, [&](const auto &kernel) {
            return matchesKernel(pattern, kernel.info.name, kernel.info.symbol);
          }))
        code += "\n" + instantiationOf(pattern, "warplint_instance" + std::to_string(number));
    return code;
  }

  std::optional<MachineCodeJob> job;
  bool hasInstantiated = false;
};

class Comparer {
public:
  Comparer(Source oldSource, Source newSource, const Settings &settings,
           const CompareOptions &options)
      : settings(settings), options(options),
        after(std::move(newSource), settings,
              options.with.empty() ? settings.kernels : std::vector{options.with}) {
    if (oldSource.file != after.source.file || oldSource.contents != after.source.contents)
      separate.emplace(std::move(oldSource), settings, settings.kernels);
    else
      llvm::append_range(after.settings.kernels, settings.kernels);
  }

  SourceComparison run() {
    if (!options.onlyChanged)
      forBoth([](Side &side) { side.startCompiler(); });
    if (!parse(after))
      return std::move(result);
    if (separate) {
      std::map<std::string, std::string> &contents = separate->source.contents;
      for (const std::string &input : after.version->inputs)
        if (auto old = contents.find(realPath(input)); old != contents.end())
          contents.try_emplace(input, old->second);
      if (!parse(*separate))
        return std::move(result);
    }
    std::vector<Partners> partners =
        findPartners(*before().version, *after.version, settings.kernels, options, result);
    if (partners.empty())
      return std::move(result);
    forBoth([](Side &side) { side.startCompiler(); });
    for (const Partners &each : partners)
      result.pairs.push_back(judge(each));
    priceAll(partners);
    return std::move(result);
  }

private:
  Side &before() { return separate ? *separate : after; }

  void forBoth(llvm::function_ref<void(Side &)> act) {
    act(after);
    if (separate)
      act(*separate);
  }

  void tell(const std::string &text) const {
    if (options.onProgress)
      options.onProgress(text);
  }

  bool parse(Side &side) {
    tell("parsing " + side.source.file);
    std::vector<Problem> problems;
    if (llvm::Error error = side.parse())
      problems = {{{side.source.file}, llvm::toString(std::move(error))}};
    else
      problems = side.version->problems;
    for (Problem &problem : problems) {
      if (llvm::is_contained(result.problems, problem))
        continue;
      if (&side != &after && side.source.file == after.source.file)
        problem.message += " (in the old code)";
      result.problems.push_back(std::move(problem));
    }
    return side.version.has_value();
  }

  KernelPair judge(const Partners &partners) {
    KernelPair pair{.isIdentical = partners.areIdentical};
    if (options.costOnly)
      return pair;
    if (partners.areIdentical && partners.after->function != nullptr) {
      pair.results = {.verdict = equivalence::Verdict::Same};
      return pair;
    }
    std::string doing = "running " + inQuotes(shortName(partners.after->info.name));
    tell(doing);
    auto proceeds = [&](uint64_t steps) {
      tell(doing + ": " + withCommas(steps) + " steps");
      return true;
    };
    pair.results = compareResults({*before().version, *partners.before, partners.before->launches},
                                  {*after.version, *partners.after, partners.after->launches},
                                  {.proceeds = proceeds});
    return pair;
  }

  /// Both have machine code, or neither has.
  std::pair<Build, Build> builds() {
    tell("compiling " + after.source.file);
    Build old, current;
    llvm::Error error = after.build().moveInto(current);
    if (!error)
      error = separate ? separate->build().moveInto(old) : (old = current, llvm::Error::success());
    if (!error)
      return {old, current};
    std::string why = "there is no machine code: " + llvm::toString(std::move(error));
    if (settings.analysis.code == CodeChoice::Machine)
      result.problems.push_back({{after.source.file}, why});
    else
      result.notices.push_back("costs are estimated from source, as " + why);
    return {};
  }

  void priceAll(llvm::ArrayRef<Partners> partners) {
    auto [oldBuild, newBuild] = builds();
    for (auto [each, pair] : llvm::zip(partners, result.pairs)) {
      tell("pricing " + inQuotes(shortName(each.after->info.name)));
      const std::vector<Launch> &launches =
          (each.before->launches.empty() ? each.after : each.before)->launches;
      auto costsFrom = [&](const Build &old, const Build &current) {
        return priceBeside(price(*before().version, *each.before, launches, old, settings.analysis),
                           *after.version, *each.after, each.after->launches, current,
                           settings.analysis);
      };
      pair.costs = costsFrom(oldBuild, newBuild);
      if (pair.costs.before.code != pair.costs.after.code)
        pair.costs = costsFrom({}, {});
    }
  }

  const Settings &settings;
  const CompareOptions &options;
  Side after;
  /// None if both kernels are in one parse.
  std::optional<Side> separate;
  SourceComparison result;
};

} // namespace

SourceComparison compareSources(Source before, Source after, const Settings &settings,
                                const CompareOptions &options) {
  return Comparer(std::move(before), std::move(after), settings, options).run();
}

} // namespace warplint
