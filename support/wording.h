#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint {

/// "1,048,576"
std::string withCommas(uint64_t number);

/// With up to two decimals: "4", "4.25".
std::string decimal(double number);

/// "1 sector", "12.5 sectors". The plural is `noun` with an "s" unless it is given.
std::string counted(double number, llvm::StringRef noun, llvm::StringRef plural = "");

std::string inQuotes(llvm::StringRef name);

/// A long name of a template's instance, with the inner arguments left out, or else all but the
/// first: "gemm<cute::tuple<...>, ...>".
std::string shortName(llvm::StringRef name);

/// "a", "a and b" or "a, b and c"
std::string listed(llvm::ArrayRef<std::string> items);

/// "256" or "32x8"
std::string shapeText(llvm::ArrayRef<uint32_t> extents);

} // namespace warplint
