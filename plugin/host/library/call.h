#pragma once

#include "plugin/host/interpreter.h"
#include "plugin/host/library/types.h"

namespace warplint::host {

/// One call of a function of the C or C++ library, or of CUDA's queries, whose meaning is built in.
/// Each `invoke...` returns false, with nothing changed, if it has no meaning for the call.
class LibraryCall {
public:
  LibraryCall(Interpreter &interpreter, const Interpreter::Call &call);

  /// Returns whether the call is accounted for.
  bool run();

private:
  using Texts = llvm::ArrayRef<llvm::StringRef>;

  /// A run of elements in memory.
  struct Elements {
    Value first;
    Value count;
    clang::QualType type;
  };

  // call.cpp
  bool isOneOf(std::initializer_list<llvm::StringRef> names) const {
    return llvm::is_contained(names, name);
  }
  clang::QualType typeOf(unsigned argument) const { return call.written[argument]->getType(); }
  /// Makes `value` the call's result: a scalar, the address of a reference, or the one member of a
  /// struct.
  bool give(Value value);
  /// An unknown that is the same for the same key and operands.
  Value remembered(const llvm::Twine &key, llvm::ArrayRef<Value> operands);
  /// Accounts for all that the callee might do, except to the object that it is called on.
  void runUnseen();
  bool invokeMemory();
  bool isWithoutEffect();

  // numbers.cpp
  bool invokeMath();
  bool invokeConversion();

  // texts.cpp
  /// The text of a C string, a `std::string` or a `char`; null for an argument of another type.
  Value textArgument(unsigned argument);
  /// What `known` gives for each way of deciding the choices among `texts`. Where one is unknown,
  /// or `known` gives null, the result is an unknown that depends on `key` and `texts` alone.
  Value onTexts(const llvm::Twine &key, llvm::ArrayRef<Value> texts,
                llvm::function_ref<Value(Texts)> known);
  Value areEqual(Value first, Value second);
  Value lengthOf(Value text);
  /// Makes the call's result what `strcmp` gives for the two texts.
  bool giveOrder(Value first, Value second);
  bool invokeCText();

  // strings.cpp
  void setString(Value string, Value text);
  Value join(Value first, Value second);
  bool invokeString();
  bool invokeStringQuery(Value text);
  bool invokeStringFunction();

  // scanning.cpp
  bool invokeScanf();
  bool invokeStream();
  bool extract(Value stream, unsigned argument);

  // options.cpp
  bool invokeGetopt();
  std::optional<OptionScan::Step> optionsAsked();

  // vectors.cpp
  void makeDefault(Value address, clang::QualType type);
  Value elementAt(const Elements &elements, Value index);
  bool putElement(Value address, clang::QualType type, Value source, clang::QualType sourceType);
  std::optional<Elements> elementsGiven();
  void setVector(Value vector, Value elements, Value count);
  Value newElements(Value count, clang::QualType type);
  bool fillVector(clang::QualType type);
  void resizeVector(const Elements &own);
  bool invokeVector();

  // pointers.cpp
  bool invokeDevicePointer();
  bool invokeSmartPointer();

  // maps.cpp
  bool invokeMap();
  bool invokeMapIterator();

  // device.cpp
  bool invokeDeviceQuery();

  Interpreter &interpreter;
  const Interpreter::Call &call;
  llvm::ArrayRef<Value> arguments;
  Terms &terms;
  Memory &memory;
  /// The class of a method; else null.
  const clang::CXXRecordDecl *owner = nullptr;
  Family family = Family::None;
  /// Without `__builtin_`. An operator goes by its symbol, `operator bool` by "bool", and a
  /// constructor by "construct".
  llvm::StringRef name;
};

} // namespace warplint::host
