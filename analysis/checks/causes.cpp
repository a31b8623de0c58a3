#include "analysis/checks/causes.h"

#include "analysis/checks/triton.h"
#include "analysis/hardware/blocks.h"
#include "analysis/kernel/addresses.h"
#include "analysis/pattern/spacing.h"
#include "support/wording.h"

using namespace llvm;

namespace warplint::engine {
namespace {

/// Bounds on the search through variables and choices.
constexpr unsigned maxDepth = 6, maxSuspects = 96;

std::string axisName(unsigned variation) {
  return (variation & varies::threadX) != 0   ? "threadIdx.x"
         : (variation & varies::threadY) != 0 ? "threadIdx.y"
         : (variation & varies::threadZ) != 0 ? "threadIdx.z"
                                              : "the lane";
}

/// A product within an address that may be what parts the lanes.
struct Suspect {
  Term term;
  /// The variable in whose definition it stands, if it is not in the address itself.
  const Variable *within = nullptr;
  unsigned depth = 0;
  /// What multiplies `within` in its turn, in bytes. None if that is no constant.
  std::optional<int64_t> outside;
  /// Its factor that differs between the lanes.
  const Variable *index = nullptr;
  /// The bytes by which a step of `index` moves a lane, if the other factors' values are at hand.
  std::optional<uint64_t> width;
};

class Search {
public:
  Search(const Context &context, unsigned number)
      : context(context), explainer(*context.written(number).explainer),
        axes(axesInWarp(context.forecast.scenario)) {
    for (const Term &term : context.written(number).namedFormula().terms)
      add({term});
    size_t next = 0;
    while (next < suspects.size())
      lookInto(Suspect(suspects[next++]));
  }

  std::vector<Suspect> suspects;

private:
  void add(Suspect suspect) {
    auto *index = find_if(suspect.term.factors,
                          [&](const Variable *factor) { return (factor->variation & axes) != 0; });
    if (index == suspect.term.factors.end() || suspects.size() >= maxSuspects)
      return;
    suspect.index = *index;
    std::optional<uint64_t> width = suspect.term.coefficient;
    for (const Variable *factor : suspect.term.factors)
      if (factor != suspect.index && width) {
        std::optional<int64_t> value = context.valueOf(explainer.formulaOf(*factor), true);
        width = value ? std::optional(*width * *value) : std::nullopt;
      }
    suspect.width = width ? std::optional(std::min(*width, -*width)) : std::nullopt;
    suspects.push_back(suspect);
  }

  /// Puts in what may stand for the index, and for the factors that have no name.
  void lookInto(const Suspect &outer) {
    for (auto [position, factor] : enumerate(outer.term.factors)) {
      if (outer.depth == maxDepth || (factor != outer.index && !factor->name.empty()))
        continue;
      for (const Formula *definition : explainer.definitionsOf(*factor)) {
        std::vector<Term> terms = definition->terms;
        if (terms.empty())
          terms.push_back({definition->constant});
        for (const Term &term : terms) {
          Suspect inner{outer.term, factor->name.empty() ? outer.within : factor, outer.depth + 1};
          inner.outside = factor->name.empty()             ? outer.outside
                          : outer.term.factors.size() == 1 ? std::optional(outer.term.coefficient)
                                                           : std::nullopt;
          inner.term.coefficient = static_cast<int64_t>(
              static_cast<uint64_t>(inner.term.coefficient) * term.coefficient);
          inner.term.factors.erase(inner.term.factors.begin() + position);
          append_range(inner.term.factors, term.factors);
          add(inner);
        }
      }
    }
  }

  const Context &context;
  Explainer &explainer;
  unsigned axes;
};

/// The bytes of what the suspect counts in.
uint64_t elementOf(const Context &context, unsigned number, const Suspect &suspect) {
  const Expression &written = context.written(number);
  int64_t coefficient = suspect.term.coefficient;
  uint64_t element = written.elementBytes(coefficient, context.sourceBytes(number));
  // The address may have become an integer, or go on into an array within a struct.
  for (uint64_t declared :
       {written.array().elementBytes, written.record().value_or(Record{}).bytes})
    if (declared > 1 && AbsoluteValue(coefficient) % declared == 0)
      element = declared;
  return element;
}

std::vector<std::string> multipliersOf(const Context &context, unsigned number,
                                       const Suspect &suspect) {
  const Expression &written = context.written(number);
  std::vector<std::string> texts;
  if (uint64_t times =
          AbsoluteValue(suspect.term.coefficient) / elementOf(context, number, suspect);
      times > 1)
    texts.push_back(std::to_string(times));
  for (const Variable *factor : suspect.term.factors) {
    if (factor == suspect.index)
      continue;
    std::optional<int64_t> known = context.valueOf(written.explainer->formulaOf(*factor), false);
    texts.push_back((!factor->name.empty() ? inQuotes(factor->name)
                     : factor->argument    ? "an argument"
                                           : "a computed value") +
                    (known ? " (" + std::to_string(*known) + ")" : ""));
  }
  return texts;
}

/// "'row' follows threadIdx.x and", or just "threadIdx.x".
std::string leadIn(const Suspect &suspect, unsigned axes) {
  std::string name = suspect.index->preferredName, axis = axisName(suspect.index->variation & axes);
  if (name == axis || StringRef(name).starts_with(axis + " "))
    return name;
  return (name.empty() ? "an index" : inQuotes(name)) + " follows " + axis + " and";
}

/// " in 'i'" if the whole product stands in the definition of `i`, and " by way of 'i'" if a part.
std::string whereMultiplied(const Context &context, unsigned number, const Suspect &suspect) {
  if (!suspect.within)
    return "";
  bool isWhole =
      suspect.outside && AbsoluteValue(*suspect.outside) <= elementOf(context, number, suspect);
  return (isWhole ? " in " : " by way of ") + inQuotes(suspect.within->name);
}

/// How many bytes the lanes take of the `extent` from their lowest address on.
uint64_t bytesTaken(const Request &request, uint64_t extent) {
  std::set<uint64_t> addresses;
  uint64_t first = lowestAddress(request);
  forEachLane(request.active, [&](unsigned lane) {
    if (request.address[lane] - first < extent)
      addresses.insert(request.address[lane]);
  });
  return std::min<uint64_t>(addresses.size() * request.bytes, extent);
}

} // namespace

std::string describeSpacing(const Context &context, unsigned number) {
  const Request &typical = *context.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  if ((context.prediction(number).address.shape & source::placement) != 0 && spacing.isRegular &&
      !addresses::inOneObject(lowestAddress(typical), lowestAddress(typical) + spacing.distance))
    return "neighbouring lanes take different arrays";
  bool isStrided = spacing.isRegular && spacing.distance != typical.bytes;
  std::string text =
      isStrided ? "neighbouring lanes are " + std::to_string(spacing.distance) + " bytes apart"
      : spacing.isRegular ? "only " + counted(spacing.longestRun, "lane") + " in a row are adjacent"
                          : "the lanes are scattered";

  unsigned axes = axesInWarp(context.forecast.scenario);
  std::optional<Record> record = context.written(number).record();
  Search search(context, number);
  uint64_t gap = isStrided ? spacing.distance : runPitchOf(typical);
  const Suspect *culprit = nullptr;
  auto rank = [&](const Suspect &suspect) {
    return std::tuple(spacing.isRegular && suspect.width == gap, suspect.width.has_value(),
                      !suspect.index->isQuotient,
                      (suspect.index->variation & (varies::threadX | varies::lane)) != 0,
                      suspect.width.value_or(0));
  };
  for (const Suspect &suspect : search.suspects) {
    bool isPossible = !suspect.width ||
                      (*suspect.width > typical.bytes && hasLanesApart(typical, *suspect.width));
    bool isScaled = (record && suspect.width == record->bytes) ||
                    !multipliersOf(context, number, suspect).empty();
    if (isPossible && isScaled && (!culprit || rank(suspect) > rank(*culprit)))
      culprit = &suspect;
  }
  // A register such as %laneid is how the model deals out a fragment, and not the user's index.
  if (!culprit || StringRef(culprit->index->preferredName).starts_with("%"))
    return text;

  if (culprit->width > spacing.distance && spacing.distance != typical.bytes)
    text =
        "the lanes fall into groups that are " + std::to_string(*culprit->width) + " bytes apart";
  if (context.info().language == KernelLanguage::Triton)
    return text + tritonCause(culprit->term);
  std::vector<std::string> multipliers = multipliersOf(context, number, *culprit);
  if (multipliers.empty())
    return text + ": " + context.arrayName(number) + " is an array of " + inQuotes(record->name) +
           ", and this takes only " + counted(bytesTaken(typical, record->bytes), "byte") +
           " of each " + std::to_string(record->bytes);
  if (const ArrayShape &array = context.written(number).array();
      array.dimensions > 1 && culprit->width == array.rowLength * array.elementBytes)
    return text + ": " + leadIn(*culprit, axes) + " picks a row of " +
           counted(array.rowLength, "element");
  return text + ": " + leadIn(*culprit, axes) + " is multiplied by " + listed(multipliers) +
         whereMultiplied(context, number, *culprit);
}

} // namespace warplint::engine
