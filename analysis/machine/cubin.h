#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <array>
#include <map>
#include <optional>
#include <vector>

namespace warplint::machine {

struct Parameter {
  /// From the start of constant bank 0.
  unsigned offset = 0;
  unsigned bytes = 0;
};

/// A bank of constants that the compiler filled.
struct ConstantBank {
  std::string bytes;
  /// The symbols whose addresses the loader writes into it, by offset.
  std::map<uint64_t, llvm::StringRef> addresses;
};

struct ConstantPlace {
  unsigned bank = 0;
  uint64_t offset = 0;
};

/// What a cubin says of one section of code: a kernel with its subroutines, or a function.
struct Routine {
  llvm::StringRef code;
  bool isKernel = false;
  std::vector<Parameter> parameters;
  unsigned registers = 0;
  /// For each thread, with the frames of the functions that it calls.
  unsigned stackBytes = 0;
  /// Declared for each block, without what the driver reserves.
  unsigned sharedBytes = 0;
  /// From `__launch_bounds__`; else 0.
  unsigned mostThreads = 0;
  /// The blocks of a cluster, from `__cluster_dims__`. Else each launch may choose them.
  std::optional<std::array<unsigned, 3>> cluster;
  /// The offsets of the loads and stores that spill registers.
  llvm::DenseSet<uint64_t> spills;
  /// Literals and jump tables: constant bank 2.
  ConstantBank literals;
};

/// All but the instructions, which only nvdisasm can decode. It refers to the file's bytes.
struct Cubin {
  /// The compute capability times ten.
  unsigned capability = 0;
  /// By symbol.
  llvm::StringMap<Routine> routines;
  /// The addresses of global variables and functions: constant bank 4.
  ConstantBank globals;
  /// By symbol. The linker may yet move the user's variables within their bank.
  llvm::StringMap<ConstantPlace> constants;
  /// The lines of the PTX that it was assembled from, if it has line information.
  std::vector<llvm::StringRef> ptx;
};

llvm::Expected<Cubin> readCubin(llvm::StringRef bytes);

} // namespace warplint::machine
