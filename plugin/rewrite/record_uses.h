#pragma once

#include "plugin/rewrite/kernel_draft.h"

#include <llvm/ADT/BitVector.h>

namespace warplint {

/// All that a kernel does with an array of which each thread uses one record, next to its
/// neighbour's: a struct `p[i]`, or a run of scalars such as `a[3 * i + k]`.
struct RecordUses {
  struct Element {
    /// A subscript, or a sum that points to the element.
    const clang::Expr *expression;
    /// Of a scalar in its record, as text.
    std::string position;
  };

  /// Any one of them.
  Touch touch;
  std::vector<Element> elements;
  bool isStruct = false;
  uint64_t wordBytes = 0;
  /// The address of the thread's record, as text.
  std::string start;
  bool isRead = false;
  /// For each byte of the record. Every thread that comes to the record writes just these.
  llvm::BitVector written;
  /// Of the array's elements.
  clang::QualType type;

  unsigned words() const { return written.size() / wordBytes; }
};

struct Records {
  std::vector<RecordUses> arrays;
  /// The statements of one block, from the first that uses one of them to the last.
  std::vector<const clang::Stmt *> statements;
};

/// Those of the finding's arrays that are used so, and of whose records at least half is used.
/// `takesAll` adds the kernel's other arrays of records.
Records findRecords(KernelDraft &kernel, bool takesAll);

} // namespace warplint
