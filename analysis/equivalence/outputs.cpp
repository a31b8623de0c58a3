#include "analysis/equivalence/outputs.h"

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
    if (!scope.required && result.match != Match::Different)
      comparePrinted();
    return std::move(result);
  }

private:
  struct Unexplained {
    uint64_t address;
    Site element;
    double x, y;
  };

  bool computesFloats() const {
    return before.code->precision != Format::Integer || after.code->precision != Format::Integer;
  }

  /// How far apart rounding can plausibly take two results, relative to their size.
  double tolerance() const {
    auto of = [](Format format) {
      return format == Format::Integer || format == Format::Double ? 1e-7
             : format == Format::Float                             ? 1e-4
                                                                   : 3e-2;
    };
    return std::max(of(before.code->precision), of(after.code->precision));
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
    return !scope.rerun || scope.rerun->valueAt(address, element, inputs) == old;
  }

  /// Gives the address of the next.
  uint64_t compareElement(uint64_t address) {
    std::optional<Site> element = elementAt(address);
    if (!element)
      return address + 1;
    address -= address % element->bytes;
    Value x = before.valueAt(address, *element, inputs),
          y = after.valueAt(address, *element, inputs);
    Format format = element->format;
    bool sumsAtomically =
        format != Format::Integer && (before.addedFloatsAtomically || after.addedFloatsAtomically);
    if ((x.hash == y.hash && (x.bits == y.bits || sumsAtomically)) || !counts(address, *element, x))
      return address + element->bytes;
    if (format == Format::Integer) {
      note(x.bits != y.bits                                     ? Match::Different
           : x.fingerprint == y.fingerprint && computesFloats() ? Match::Reordered
                                                                : Match::EqualBits,
           address, *element);
      return address + element->bytes;
    }
    double a = toDouble(x.bits, format), b = toDouble(y.bits, format);
    bool isOneReal = x.fingerprint == y.fingerprint || realOf(x, format) == realOf(y, format);
    // Another order can overflow where the data is large, but nowhere else.
    bool mayOverflow = llvm::is_contained(
        {DataSet::Kind::Wide, DataSet::Kind::Ascending, DataSet::Kind::Descending},
        inputs.data.kind());
    if (isOneReal && computesFloats() && (std::isfinite(a) == std::isfinite(b) || mayOverflow))
      note(Match::Reordered, address, *element);
    else if (x.bits == y.bits)
      note(Match::EqualBits, address, *element);
    else if (!std::isfinite(a - b) || !computesFloats() || (x.isExact() && y.isExact()))
      note(Match::Different, address, *element);
    else if (unexplained.size() < mostUnexplained)
      unexplained.push_back({address, *element, a, b});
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
    for (const Unexplained &each : unexplained) {
      auto [sum, count] = sizes[bufferAt(each.address)];
      note(std::fabs(each.x - each.y) <= tolerance() * (std::fabs(each.x) + sum / count)
               ? Match::Close
               : Match::Different,
           each.address, each.element);
    }
  }

  /// The first lines that `agree` does not accept, once both outputs are sorted by `key`.
  template <class Key, class Agree> std::optional<Witness> firstUnlike(Key key, Agree agree) const {
    std::vector<const PrintedLine *> lines[2];
    for (auto [sorted, run] : llvm::zip(lines, std::array{&before, &after})) {
      llvm::append_range(sorted, llvm::make_pointer_range(run->printed));
      llvm::sort(sorted,
                 [&](const PrintedLine *a, const PrintedLine *b) { return key(*a) < key(*b); });
    }
    auto [first, second] =
        std::ranges::mismatch(lines[0], lines[1], [&](const PrintedLine *a, const PrintedLine *b) {
          return agree(*a, *b);
        });
    if (first == lines[0].end() && second == lines[1].end())
      return std::nullopt;
    auto sideOf = [](auto line, const auto &all) {
      std::string count = " of " + std::to_string(all.size()) + " lines";
      return line == all.end() ? Witness::Side{"no more" + count}
                               : Witness::Side{(*line)->text + ", one" + count, (*line)->event};
    };
    return Witness{"", "the output of printf", sideOf(first, lines[0]), sideOf(second, lines[1])};
  }

  /// Threads print in any order.
  void comparePrinted() {
    auto unlike = [&](auto key) {
      return firstUnlike(
          key, [&](const PrintedLine &a, const PrintedLine &b) { return key(a) == key(b); });
    };
    std::optional<Witness> witness =
        unlike([](const PrintedLine &line) { return std::pair(line.integers, line.digest.hash); });
    if (!witness)
      return;
    auto areClose = [&](const PrintedLine &a, const PrintedLine &b) {
      return a.integers == b.integers && llvm::equal(a.floats, b.floats, [&](double x, double y) {
               return std::fabs(x - y) <= tolerance() * (1 + std::fabs(x));
             });
    };
    Match match = Match::Close;
    if (!unlike([](const PrintedLine &line) {
          return std::pair(line.integers, line.digest.fingerprint);
        }))
      match = Match::Reordered;
    else if (!unlike([](const PrintedLine &line) { return line.digest.bits; }))
      match = Match::EqualBits;
    else if (auto found = firstUnlike(
                 [](const PrintedLine &line) {
                   return std::pair(line.integers, line.floats.empty() || std::isnan(line.floats[0])
                                                       ? 0
                                                       : line.floats[0]);
                 },
                 areClose)) {
      match = Match::Different;
      witness = std::move(found);
    }
    if (worsen(match)) {
      result.witness = std::move(witness);
      result.isInPrinting = true;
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
