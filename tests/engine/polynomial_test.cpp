#include "analysis/kernel/polynomial.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/SourceMgr.h>

#include <random>

namespace warplint::engine {
namespace {

/// The address of `a[x * n + y + 1]`, as "4 n x + ...".
std::string spell(const std::string &flags, bool respectWrapping) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  auto module = llvm::parseAssemblyString(
      "define ptr @f(ptr %a, i32 %x, i32 %n, i32 %y) {\n %row = mul " + flags +
          " i32 %x, %n\n %i = add " + flags + " i32 %row, %y\n %next = add " + flags +
          " i32 %i, 1\n %p = getelementptr float, ptr %a, i32 %next\n ret ptr %p\n}",
      error, context);
  Polynomials polynomials(module->getDataLayout(), respectWrapping);
  const Polynomial &address =
      polynomials.of(module->getFunction("f")->getValueSymbolTable()->lookup("p"));
  std::string text;
  for (const auto &[monomial, coefficient] : address.terms) {
    text += std::to_string(coefficient);
    for (unsigned atom : monomial)
      text += " " + polynomials.atom(atom)->getName().str();
    text += " + ";
  }
  return text + std::to_string(address.constant);
}

TEST(Polynomial, AnAddressIsASumOfProducts) {
  EXPECT_EQ(spell("nsw", true), "1 a + 4 x n + 4 y + 4");
  EXPECT_EQ(spell("", false), "1 a + 4 x n + 4 y + 4");
}

TEST(Polynomial, ASumThatMayWrapStaysOneAtom) { EXPECT_EQ(spell("", true), "1 a + 4 next + 0"); }

TEST(Polynomial, SumsAndProductsAgreeWithTheirValues) {
  std::mt19937 random(4); // NOLINT(bugprone-random-generator-seed): repeatable
  auto small = [&] { return static_cast<int64_t>(random() % 9) - 4; };
  for (int round = 0; round < 1000; ++round) {
    std::array<int64_t, 3> atoms{small(), small(), small()};
    auto valueOf = [&](const Polynomial &polynomial) {
      int64_t sum = polynomial.constant;
      for (auto [monomial, term] : polynomial.terms) {
        EXPECT_NE(term, 0);
        for (unsigned atom : monomial)
          term *= atoms[atom];
        sum += term;
      }
      return sum;
    };
    Polynomial a{.constant = small()}, b{.constant = small()};
    for (int n = 0; n < 3; ++n)
      for (Polynomial *each : {&a, &b})
        each->add(Monomial{static_cast<unsigned>(random() % 3)}, small());
    ASSERT_EQ(valueOf(product(a, b).value()), valueOf(a) * valueOf(b));
    int64_t difference = valueOf(a) - 2 * valueOf(b);
    a.add(b, -2);
    ASSERT_EQ(valueOf(a), difference);
  }
}

} // namespace
} // namespace warplint::engine
