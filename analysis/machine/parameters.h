#pragma once

#include "analysis/kernel/explanation.h"
#include "analysis/machine/cubin.h"
#include "analysis/machine/values.h"

namespace warplint::machine {

/// A kernel's parameters. Machine code reads them as words of a constant bank; the lifted function
/// takes each as a struct, and loads its scalars whole, as the source would.
class Parameters {
public:
  /// `source` is the same kernel's function from the source front end, or null. Without it, a
  /// parameter of up to 8 bytes is one scalar, and a larger one is words.
  Parameters(Builder &builder, llvm::ArrayRef<Parameter> parameters, const llvm::Function *source);

  /// A function to lift into, with an entry block.
  static llvm::Function *declare(llvm::Module &module, llvm::StringRef name,
                                 llvm::ArrayRef<Parameter> parameters);

  /// Whether the source's parameters are as many and as large.
  static bool fit(llvm::ArrayRef<Parameter> parameters, const llvm::Function &source);

  bool contains(uint64_t offset) const;

  /// `bytes` at `offset` in the bank, as an integer of that size. Padding is 0.
  llvm::Value *read(uint64_t offset, unsigned bytes);

  /// The same for an offset that is computed.
  llvm::Value *read(llvm::Value *offset, unsigned bytes);

  /// The 64-bit scalar whose halves `low` and `high` load. Null if they are no such halves, or if
  /// the source gives the types.
  llvm::Value *join(llvm::Value *low, llvm::Value *high);

  /// Without a source, retypes as pointers the 64-bit parameters that `addresses` are offsets from.
  void findPointers(llvm::ArrayRef<llvm::Value *> addresses);

private:
  struct Scalar {
    engine::ArgumentPlace place;
    unsigned bytes = 0;
    llvm::Type *type = nullptr;
    /// As an integer, once it has been read.
    llvm::Value *value = nullptr;
  };

  void addScalars(llvm::Type *type, engine::ArgumentPlace place, const llvm::DataLayout &layout);
  /// Covers with integers those of the `bytes` at `place` that no scalar does.
  void fillGaps(engine::ArgumentPlace place, unsigned bytes);
  llvm::Value *load(Scalar &scalar);

  Builder &builder;
  llvm::ArrayRef<Parameter> parameters;
  bool hasTypes;
  /// By offset in the bank.
  std::map<uint64_t, Scalar> scalars;
};

} // namespace warplint::machine
