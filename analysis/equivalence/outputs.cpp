#include "analysis/equivalence/outputs.h"

#include "analysis/equivalence/precise.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <cmath>

namespace warplint::equivalence {
namespace {

std::optional<Record> storeAt(const Run &run, uint64_t address, unsigned bytes) {
  const Page *page = run.pages.lookup(address / Page::bytes);
  uint64_t written = page ? page->written & maskOf(bytes) << address % Page::bytes : 0;
  if (written == 0)
    return std::nullopt;
  return page->history[std::countr_zero(written) >> run.code->granuleBits].writes[0];
}

class Outputs {
public:
  Outputs(const Run &before, const Run &after, Inputs &inputs, Scope scope)
      : before(before), after(after), inputs(inputs), scope(scope) {}

  Mismatch compare() {
    std::vector<uint64_t> numbers;
    for (const Run *run : {&before, &after})
      for (auto [number, page] : run->pages) {
        const Page *other = (run == &before ? after : before).pages.lookup(number);
        if (other ? run == &before &&
                        (page->written != other->written ||
                         std::memcmp(page->planes, other->planes, sizeof page->planes) != 0)
                  : page->written != 0)
          numbers.push_back(number);
      }
    llvm::sort(numbers);
    for (uint64_t number : numbers)
      for (uint64_t address = number * Page::bytes;
           address < (number + 1) * Page::bytes && result.match != Match::Different;)
        address = compareElement(address);
    weighUnexplained();
    if (after.addedInAnyOrder && !before.addedInAnyOrder)
      worsen(Match::Reordered);
    if (!scope.required && result.match != Match::Different)
      if (Mismatch printed = comparePrinted(before, after, tolerance(false).close);
          worsen(printed.match)) {
        result.witness = std::move(printed.witness);
        result.isInPrinting = true;
      }
    return std::move(result);
  }

private:
  struct Unexplained {
    uint64_t address;
    Site element;
    double x, y;
    bool hasEqualBits;
  };

  bool computesFloats() const {
    return before.code->precision != Format::Integer || after.code->precision != Format::Integer;
  }

  /// Relative to their size, two results that are at most `equal` apart are one real number, and
  /// rounding cannot plausibly take them more than `close` apart.
  struct Tolerance {
    double equal = -1, close = 0;
  };

  Tolerance tolerance(bool isPrecise) const {
    bool rounds = before.code->hasRoundedConstants || after.code->hasRoundedConstants;
    auto of = [&](Format format) -> Tolerance {
      if (format == Format::Integer || format == Format::Double)
        return {isPrecise ? 1e-11 : -1, 1e-7};
      if (format != Format::Float)
        return {isPrecise ? 4e-6 : -1, 3e-2};
      return !isPrecise ? Tolerance{-1, 1e-4}
             : rounds   ? Tolerance{5e-7, 3e-5}
                        : Tolerance{1e-11, 1e-6};
    };
    Tolerance old = of(before.code->precision), now = of(after.code->precision);
    Tolerance most = old.close > now.close ? old : now;
    // Wild data magnifies every error. The other data sets have found the results
    // equal.
    if (isPrecise && inputs.data.isWild())
      most = {1e-2, std::max(1e-2, most.close)};
    return most;
  }

  std::optional<Site> elementAt(uint64_t address) const {
    std::optional<Site> element;
    for (const Run *run : {&before, &after})
      if (std::optional<Record> store = storeAt(*run, address, 1)) {
        const Site &site = run->code->sites[store->site];
        if (site.format != Format::Integer && (!element || element->format == Format::Integer))
          element = {.bytes = static_cast<uint8_t>(widthOf(site.format) / 8),
                     .format = site.format};
        else if (!element)
          element = {.bytes = std::bit_floor(site.bytes)};
      }
    if (element && element->format != Format::Integer)
      element->role = {Role::Kind::Real, element->format, element->bytes};
    return element;
  }

  Witness::Side sideOf(const Run &run, uint64_t address, const Site &element) {
    std::optional<Record> store = storeAt(run, address, element.bytes);
    if (!store)
      return {"unchanged"};
    uint64_t bits = run.valueAt(address, element, inputs).bits;
    // Floats that are only copied have no format, but their input had one.
    Format format = element.format;
    if (format == Format::Integer && element.bytes == 4 && (bits >> 23 & 255) - 100 < 55)
      format = Format::Float;
    std::string text;
    llvm::raw_string_ostream out(text);
    if (format == Format::Integer)
      out << signedOf(bits, 8 * element.bytes);
    else
      out << llvm::format("%.*g", format == Format::Double ? 15 : 8, toDouble(bits, format));
    return {text, run.eventOf(*store)};
  }

  /// Says whether it needs a witness.
  bool worsen(Match match) {
    bool isFirst = match > result.match && match != Match::Reordered;
    isFirst |= match == Match::EqualBits && !result.witness;
    result.hasEqualBits |= match == Match::EqualBits;
    result.match = std::max(result.match, match);
    return isFirst;
  }

  void note(Match match, uint64_t address, const Site &element) {
    if (worsen(match))
      result.witness = {"",
                        inputs.buffers[bufferAt(address)].name + "[" +
                            std::to_string(offsetAt(address) / element.bytes) + "]",
                        sideOf(before, address, element), sideOf(after, address, element)};
  }

  bool counts(uint64_t address, const Site &element, const Value &old) {
    bool isOlds = storeAt(before, address, element.bytes).has_value(),
         isNews = storeAt(after, address, element.bytes).has_value();
    if (scope.required) {
      auto next = scope.required->lower_bound(address);
      // Other blocks may add to an element that was not asked for.
      if ((next == scope.required->end() || *next >= address + element.bytes) &&
          (!isOlds || !isNews || before.usedGlobalAtomics || after.usedGlobalAtomics))
        return false;
    }
    if (!isNews && !before.buffers[bufferAt(address)].holds(offsetAt(address), element.bytes))
      return false;
    bool isSpoiled = scope.rerun && scope.rerun->valueAt(address, element, inputs) != old;
    result.spoiled += isSpoiled ? element.bytes : 0;
    return !isSpoiled;
  }

  double preciseAt(unsigned side, uint64_t address, const Site &element) {
    const Run &run = (*scope.precise)[side];
    Value value = run.valueAt(address, element, inputs);
    return storeAt(run, address, element.bytes) ? preciseNumber(value, element.format)
                                                : toDouble(value.bits, element.format);
  }

  Match matchOfIntegers(uint64_t address, const Site &element, const Value &x, const Value &y) {
    if (x.bits == y.bits)
      return x.fingerprint == y.fingerprint && computesFloats() ? Match::Reordered
                                                                : Match::EqualBits;
    auto bitsOf = [&](const Run &run) { return run.valueAt(address, element, inputs).bits; };
    return scope.precise && bitsOf((*scope.precise)[0]) == bitsOf((*scope.precise)[1])
               ? Match::Close
               : Match::Different;
  }

  void compareFloats(uint64_t address, const Site &element, const Value &x, const Value &y) {
    double a = toDouble(x.bits, element.format), b = toDouble(y.bits, element.format);
    bool isOneReal =
        x.fingerprint == y.fingerprint || realOf(x, element.format) == realOf(y, element.format);
    // Another order can overflow where the data is wild, but nowhere else.
    if (isOneReal && computesFloats() &&
        (std::isfinite(a) == std::isfinite(b) || inputs.data.isWild()))
      return note(Match::Reordered, address, element);
    if (x.bits == y.bits && !scope.precise)
      return note(Match::EqualBits, address, element);
    if (!computesFloats() || (x.isExact() && y.isExact()))
      return note(Match::Different, address, element);
    if (scope.precise && std::isfinite(a) == std::isfinite(b)) {
      a = preciseAt(0, address, element);
      b = preciseAt(1, address, element);
    }
    if (std::isfinite(a - b)) {
      if (unexplained.size() == mostUnexplained)
        weighUnexplained();
      unexplained.push_back({address, element, a, b, x.bits == y.bits});
    } else if (scope.precise && (x.bits == y.bits || (inputs.data.isWild() && !std::isfinite(a)))) {
      note(Match::Reordered, address, element);
    } else {
      note(Match::Different, address, element);
    }
  }

  /// Gives the address of the next.
  uint64_t compareElement(uint64_t address) {
    std::optional<Site> element = elementAt(address);
    if (!element)
      return address + 1;
    address -= address % element->bytes;
    Value x = before.valueAt(address, *element, inputs),
          y = after.valueAt(address, *element, inputs);
    const Format format = element->format;
    const bool isFloat = format != Format::Integer;
    auto isNan = [&](const Value &value) {
      return isFloat && std::isnan(toDouble(value.bits, format));
    };
    if ((x.hash == y.hash && (x.bits == y.bits || (isFloat && before.addedInAnyOrder))) ||
        !counts(address, *element, x))
      return address + element->bytes;
    if (inputs.data.special != DataSet::Special::None)
      note(x.bits == y.bits || (isNan(x) && isNan(y)) ? Match::Same : Match::Different, address,
           *element);
    else if (isFloat)
      compareFloats(address, *element, x, y);
    else
      note(matchOfIntegers(address, *element, x, y), address, *element);
    return address + element->bytes;
  }

  /// A sum that nearly cancels has the error of its terms, which the other results' size tells.
  void weighUnexplained() {
    std::map<uint64_t, std::pair<double, double>> sizes;
    for (const Unexplained &each : unexplained) {
      auto &[sum, count] = sizes[bufferAt(each.address)];
      sum += std::fabs(each.x);
      ++count;
    }
    const auto [equal, close] = tolerance(scope.precise != nullptr);
    for (const Unexplained &each : std::exchange(unexplained, {})) {
      auto [sum, count] = sizes[bufferAt(each.address)];
      double gap = std::fabs(each.x - each.y), size = std::fabs(each.x) + sum / count;
      bool isEqual = scope.precise && gap <= equal * size;
      result.isTelling |= isEqual && each.x != 0;
      note(isEqual                                    ? Match::Reordered
           : gap <= close * size || each.hasEqualBits ? Match::Close
                                                      : Match::Different,
           each.address, each.element);
    }
  }

  static constexpr size_t mostUnexplained = 1 << 20;

  const Run &before, &after;
  Inputs &inputs;
  Scope scope;
  Mismatch result;
  std::vector<Unexplained> unexplained;
};

} // namespace

Mismatch compareOutputs(const Run &before, const Run &after, Inputs &inputs, Scope scope) {
  return Outputs(before, after, inputs, scope).compare();
}

} // namespace warplint::equivalence
