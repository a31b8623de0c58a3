#include "analysis/warp/code.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace warplint::engine {
namespace {

/// In the order of `Opcode`.
constexpr std::array opcodeNames{
    "add",     "sub",      "mul",   "shl",    "udiv",       "sdiv",   "urem",
    "srem",    "lshr",     "ashr",  "and",    "or",         "xor",    "compare",
    "select",  "zext",     "sext",  "trunc",  "bits",       "float",  "float-compare",
    "shuffle", "split",    "join",  "ballot", "match",      "reduce", "in-space",
    "launch",  "argument", "table", "load",   "unmodelled", "access"};
static_assert(opcodeNames.size() == static_cast<size_t>(Opcode::Access) + 1);

} // namespace

void dump(const Code &code, llvm::raw_ostream &out) {
  llvm::DenseSet<Register> written;
  for (const Block &block : code.blocks) {
    for (const Phi &phi : block.phis)
      written.insert(phi.value);
    for (const Operation &operation : block.operations)
      if (operation.opcode != Opcode::Access)
        written.insert(operation.result);
  }
  auto name = [&](Register number) {
    const Lanes &fixed = code.registers[number];
    return written.contains(number)  ? "r" + std::to_string(number)
           : fixed.doubt.opaque != 0 ? "opaque"
                                     : std::to_string(fixed.lane[0]);
  };
  for (auto [number, block] : llvm::enumerate(code.blocks)) {
    out << "block " << number;
    if (block.loopEnd != 0)
      out << ", a loop through block " << block.loopEnd - 1;
    out << ":\n";
    for (const Operation &operation : block.operations) {
      out << "  " << (operation.opcode == Opcode::Access ? "" : name(operation.result) + " = ")
          << opcodeNames[static_cast<size_t>(operation.opcode)] << '.' << operation.detail << " i"
          << unsigned{operation.bits} << ' ' << name(operation.a) << ", " << name(operation.b)
          << ", " << name(operation.c) << '\n';
    }
    for (const Edge &edge : block.edges) {
      out << "  ";
      if (&edge != &block.edges.back())
        out << "if " << name(block.condition) << ' ';
      out << "to block " << edge.target;
      for (const Edge::Copy &copy : edge.copies)
        out << ", " << name(copy.to) << " = " << name(copy.from);
      out << '\n';
    }
  }
}

} // namespace warplint::engine
