#include "plugin/rewrite/form.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace warplint {

Form::Form(const Atom *atom) { add({atom}, 1); }

void Form::add(const Product &product, uint64_t coefficient) {
  int64_t &sum = terms[product];
  sum = static_cast<int64_t>(sum + coefficient);
  if (sum == 0)
    terms.erase(product);
}

Form Form::operator+(const Form &other) const {
  Form sum = *this;
  for (const auto &[product, coefficient] : other.terms)
    sum.add(product, coefficient);
  return sum;
}

Form Form::operator*(const Form &other) const {
  Form result;
  for (const auto &[left, first] : terms)
    for (const auto &[right, second] : other.terms) {
      Product product;
      std::ranges::merge(left, right, std::back_inserter(product));
      result.add(product, static_cast<uint64_t>(first) * second);
    }
  return result;
}

std::optional<int64_t> Form::constant() const {
  return *this == Form(offset()) ? std::optional(offset()) : std::nullopt;
}

int64_t Form::offset() const {
  auto found = terms.find({});
  return found == terms.end() ? 0 : found->second;
}

std::optional<Form> Form::stepOf(const Atom *atom) const {
  Form step;
  for (const auto &[product, coefficient] : terms) {
    Product rest = product;
    size_t power = std::erase(rest, atom);
    if (power > 1 || llvm::any_of(rest, [&](const Atom *it) { return it->leaves.contains(atom); }))
      return std::nullopt;
    if (power == 1)
      step.add(rest, coefficient);
  }
  return step;
}

std::set<const Atom *> Form::leaves() const {
  std::set<const Atom *> all;
  for (const Product &product : llvm::make_first_range(terms))
    for (const Atom *atom : product)
      all.insert(atom->leaves.begin(), atom->leaves.end());
  return all;
}

bool Form::isData() const {
  return llvm::any_of(terms, [](const auto &term) {
    return llvm::any_of(term.first, [](const Atom *atom) { return atom->isData; });
  });
}

std::string Form::key() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto &[product, coefficient] : terms) {
    out << '+' << coefficient;
    for (const Atom *atom : product)
      out << '*' << atom;
  }
  return text;
}

} // namespace warplint
