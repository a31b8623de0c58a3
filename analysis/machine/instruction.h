#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>

namespace warplint::machine {

/// One numbering for all that a thread keeps. Uniform registers count as each thread's own: the
/// compiler uses them only for values that the threads share anyway.
using Variable = unsigned;

namespace variables {
inline constexpr Variable firstRegister = 0, stackPointer = 1, zero = 255, firstUniform = 256;
inline constexpr Variable firstPredicate = 512, truth = 519, firstUniformPredicate = 520;
/// The group that each convergence barrier saved, and whether a lane has yielded since.
inline constexpr unsigned barriers = 16;
inline constexpr Variable firstBarrier = 528, firstYield = firstBarrier + barriers;
/// The lanes that the thread runs together with; see `Primitive::Split`.
inline constexpr Variable group = firstYield + barriers;
/// Words of the stack that are followed like registers.
inline constexpr Variable firstSlot = group + 1;
} // namespace variables

/// The constant bank of the user's `__constant__` variables.
inline constexpr unsigned usersBank = 3;

struct Operand {
  enum class Kind {
    Register,
    Predicate,
    Barrier,
    /// `0x1f`, in `value`.
    Integer,
    /// `0.5` or `+INF`, in `text`. Its type is the instruction's.
    Float,
    /// `c[bank][variable + value]`.
    Constant,
    /// `[variable.suffix + uniform + value]`, and in relocatable code the symbol in `text`.
    Address,
    /// A label or a symbol, in `text`. With the suffix "lo" or "hi", half of its address.
    Symbol,
    /// Any other word, in `text`: `SR_TID.X`, `PR`, `2D`.
    Word,
  };

  Kind kind = Kind::Word;
  /// Written `-x`; `~x` or `!x`; `|x|`.
  bool isNegated = false, isInverted = false, isAbsolute = false;
  uint8_t bank = 0;
  Variable variable = variables::zero, uniform = variables::zero;
  int64_t value = 0;
  llvm::StringRef text, suffix;

  /// Whether it reads the user's `__constant__` variables at an offset from a register.
  bool indexesConstants() const {
    return kind == Kind::Constant && bank == usersBank && variable != variables::zero;
  }
};

/// Whether `text` is a name, with any suffixes: `SR_TID.X`, `2D`.
inline bool isWord(llvm::StringRef text) {
  return llvm::all_of(text, [](char it) { return llvm::isAlnum(it) || it == '_' || it == '.'; });
}

/// Whether the instruction of that name reads or writes a texture or a surface.
inline bool usesTexture(llvm::StringRef name) {
  return name.starts_with("TEX") || name.starts_with("TLD") || name.starts_with("SU") ||
         name == "TMML" || name == "TXD" || name == "TXQ";
}

/// A line of a source file.
struct SourceLine {
  llvm::StringRef file;
  unsigned line = 0;

  bool operator==(const SourceLine &) const = default;
};

/// `@!P0 IMAD.WIDE.U32 R2, R0, 0x4, R2`. Its strings lie in the disassembly.
struct Instruction {
  uint32_t offset = 0;
  /// "IMAD", then "WIDE" and "U32".
  llvm::StringRef name;
  llvm::SmallVector<llvm::StringRef, 2> modifiers;
  std::optional<Operand> guard;
  llvm::SmallVector<Operand, 4> operands;
  /// The labels that a jump through a table may lead to, with commas between them.
  llvm::StringRef targets;
  /// The function that it belongs to: a section holds a kernel's subroutines too.
  llvm::StringRef function;
  /// Into `Listing::chains`.
  unsigned chain = 0;
  /// The line of PTX that it was made from; 0 if that is not known.
  unsigned ptxLine = 0;

  bool has(llvm::StringRef modifier) const { return llvm::is_contained(modifiers, modifier); }
  bool has(Operand::Kind kind) const {
    return llvm::any_of(operands, [&](const Operand &operand) { return operand.kind == kind; });
  }
};

inline constexpr unsigned instructionBytes = 16;

} // namespace warplint::machine
