#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace warplint::engine {

/// Says what the source calls an argument, the stack slot of a variable, or the address of a field.
void declareName(llvm::Value &value, llvm::StringRef name);

/// Names each value after the variable that it is stored to, or the field that it is read from, in
/// a way that lasts through inlining and optimisation. `function` is as Clang emitted it, with its
/// names declared.
void keepVariableNames(llvm::Function &function);

/// What the user calls a value: a variable, a parameter, a field or a built-in. Else empty.
std::string variableName(const llvm::Value *value);

/// The same, but for a built-in the variable that it was stored to, if there is one.
std::string preferredName(const llvm::Value *value);

} // namespace warplint::engine
