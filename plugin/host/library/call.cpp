#include "plugin/host/library/call.h"

#include <clang/Basic/Builtins.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace warplint::host {

LibraryCall::LibraryCall(Interpreter &interpreter, const Interpreter::Call &call)
    : interpreter(interpreter), call(call), arguments(call.arguments), terms(interpreter.terms),
      memory(interpreter.state.memory) {
  const FunctionDecl &callee = *call.callee;
  if (const auto *method = dyn_cast<CXXMethodDecl>(&callee))
    owner = method->getParent();
  family = call.self ? familyOf(owner) : Family::None;
  if (callee.getIdentifier())
    name = callee.getName();
  else if (callee.isOverloadedOperator())
    name = getOperatorSpelling(callee.getOverloadedOperator());
  else if (isa<CXXConstructorDecl>(callee))
    name = "construct";
  else if (callee.getReturnType()->isBooleanType())
    name = "bool";
  name.consume_front("__builtin_");
}

bool LibraryCall::run() {
  if (!owner) {
    if (invokeStringFunction() || invokeMapIterator() || invokeDevicePointer())
      return true;
    // Another library may mean something else by the same name.
    const DeclContext *scope = call.callee->getDeclContext()->getRedeclContext();
    return (scope->isTranslationUnit() || scope->isStdNamespace()) &&
           (invokeMemory() || invokeMath() || invokeConversion() || invokeCText() ||
            invokeScanf() || invokeGetopt() || invokeDeviceQuery() || isWithoutEffect());
  }
  bool isDone = false;
  switch (family) {
  case Family::None:
    return false;
  case Family::Allocator:
    return name == "construct" && isa<CXXConstructorDecl>(call.callee);
  case Family::DevicePointer:
    return invokeDevicePointer();
  case Family::String:
    isDone = invokeString();
    break;
  case Family::Stream:
    isDone = invokeStream();
    break;
  case Family::Vector:
  case Family::DeviceVector:
    isDone = invokeVector();
    break;
  case Family::SmartPointer:
    isDone = invokeSmartPointer();
    break;
  case Family::Map:
    isDone = invokeMap();
    break;
  case Family::MapIterator:
    isDone = invokeMapIterator();
    break;
  }
  if (!isDone)
    interpreter.skipCall(call);
  return true;
}

bool LibraryCall::give(Value value) {
  if (uint64_t bytes = interpreter.sizeOf(call.callee->getReturnType()))
    memory.store(call.result, std::min<uint64_t>(bytes, 8), value);
  return true;
}

Value LibraryCall::remembered(const llvm::Twine &key, ArrayRef<Value> operands) {
  Value &value = interpreter.results[{key.str(), operands.vec()}];
  if (!value) {
    value = terms.unknown();
    if (llvm::all_of(operands, [&](Value operand) { return interpreter.isFromInput(operand); }))
      interpreter.inputs.insert(value);
  }
  return value;
}

void LibraryCall::runUnseen() {
  Interpreter::Call rest = call;
  rest.self = nullptr;
  memory.functionEscaped |= interpreter.mayReachGlobals(
      cast<CXXMethodDecl>(call.callee)->getFunctionObjectParameterType());
  interpreter.skipCall(rest);
}

bool LibraryCall::invokeMemory() {
  if (isOneOf({"malloc", "calloc", "aligned_alloc", "memalign"}))
    return give(interpreter.newObject(Storage::Heap));
  if (arguments.size() != 3 || !typeOf(0)->isPointerType())
    return false;
  Value target = arguments[0];
  if (name == "posix_memalign") {
    memory.store(target, 8, interpreter.newObject(Storage::Heap));
    return give(terms.constant(0));
  }
  if (!isOneOf({"memset", "memcpy", "memmove"}))
    return false;
  Value bytes = arguments[2];
  if (!bytes->isConstant() || bytes->value > textBytes) {
    if (name != "memset")
      memory.escapeContents(arguments[1]);
    memory.forgetBehind(target);
  } else if (name != "memset") {
    memory.write(target, bytes->value, memory.read(arguments[1], bytes->value));
  } else {
    QualType type = call.written[0]->IgnoreCasts()->getType();
    type = type->isPointerType() ? type->getPointeeType() : type;
    memory.write(target, bytes->value, {});
    if (arguments[1]->isConstant(0) && bytes->value == interpreter.sizeOf(type))
      interpreter.zero(target, type);
  }
  return give(target);
}

/// Whether the callee keeps no pointer, calls nothing back, and writes nothing of the program's.
bool LibraryCall::isWithoutEffect() {
  if (isOneOf({"printf", "fprintf"})) {
    unsigned position = name == "fprintf";
    Value format = position < arguments.size() ? textArgument(position) : nullptr;
    std::optional<StringRef> text = format ? terms.charactersAt(format) : std::nullopt;
    if (!text)
      return false;
    // `%n` writes.
    return llvm::none_of(llvm::drop_begin(llvm::split(*text, '%')), [](StringRef directive) {
      return directive.ltrim("0123456789$hljzt").starts_with("n");
    });
  }
  unsigned builtin = call.callee->getBuiltinID();
  const Builtin::Context &builtins = call.callee->getASTContext().BuiltinInfo;
  bool isPure = builtin != 0 && !call.callee->isNoReturn() &&
                (builtins.isConst(builtin) || builtins.isConstWithoutErrnoAndExceptions(builtin)) &&
                llvm::none_of(arguments, [](Value argument) { return argument->holdsAddress; });
  return isPure || isOneOf({"puts", "fputs", "putchar", "fflush", "perror", "free", "rand", "srand",
                            "drand48", "srand48", "clock"});
}

} // namespace warplint::host
