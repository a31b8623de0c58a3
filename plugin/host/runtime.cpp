#include "plugin/host/interpreter.h"

#include "plugin/host/library/call.h"
#include "project/clang_versions.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

/// About what resolving its variants will cost, in steps.
constexpr uint64_t launchCost = 50;

bool isKernel(const FunctionDecl *function) {
  return function && function->hasAttr<CUDAGlobalAttr>() && !function->isInvalidDecl();
}

/// Whether it stores the start of a new allocation, aligned to 256 bytes, at its first argument.
bool isAllocator(StringRef name) {
  return llvm::is_contained({"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync",
                             "cudaMallocFromPoolAsync", "cudaMallocHost", "cudaHostAlloc",
                             "cuMemAlloc_v2", "cuMemAllocManaged", "cuMemAllocAsync"},
                            name);
}

bool isStdFunction(const CXXRecordDecl *record) {
  return record && record->isInStdNamespace() && record->getName() == "function";
}

bool haveSameSignature(const FunctionDecl &first, const FunctionDecl &second) {
  auto same = [](QualType a, QualType b) {
    return a->getCanonicalTypeUnqualified() == b->getCanonicalTypeUnqualified();
  };
  return same(first.getReturnType(), second.getReturnType()) &&
         llvm::equal(first.parameters(), second.parameters(), [&](const auto *a, const auto *b) {
           return same(a->getType(), b->getType());
         });
}

} // namespace

bool Interpreter::invokeBuiltIn(const Call &call) {
  if (!isSystem(*call.callee))
    return false;
  if (const auto *method = dyn_cast<CXXMethodDecl>(call.callee);
      method && isStdFunction(method->getParent()))
    return invokeStdFunction(call);
  bool isFree = !isa<CXXMethodDecl>(call.callee) && call.callee->getIdentifier();
  StringRef name = isFree && !call.arguments.empty() ? call.callee->getName() : "";
  name.consume_front("__builtin_");

  Value result = nullptr;
  if (name.starts_with("cu") && invokeRuntime(call, name))
    // The call is taken to succeed.
    result = terms.constant(0);
  else if (name == "expect" ||
           (call.arguments.size() == 1 && call.written[0]->isGLValue() &&
            llvm::is_contained({"move", "forward", "addressof", "__addressof", "as_const"}, name)))
    result = call.arguments[0];
  else
    return LibraryCall(*this, call).run();
  state.memory.store(call.result, sizeOf(call.callee->getReturnType()), result);
  return true;
}

void Interpreter::allocate(Value pointer, Value bytes) {
  Value allocation = terms.allocation();
  origins.noteAllocation(allocation, bytes);
  state.memory.store(pointer, 8, allocation);
}

/// The driver chooses the pitch. So far it has always rounded the width up to 512 bytes, but the
/// pitch stays unknown, and may be some steps more.
void Interpreter::allocatePitched(Value pointer, Value pitchAddress, Value width, Value rows) {
  constexpr Format size, byte{Format::Kind::Unsigned, 8};
  Value step = terms.constant(512), spare = terms.unknown();
  origins.noteLikely(spare, 0);
  Value least = terms.apply(Opcode::Divide, size, terms.advance(width, step->value - 1), step);
  Value pitch =
      terms.apply(Opcode::Multiply, size,
                  terms.apply(Opcode::Add, size, least, terms.convert(spare, byte, size)), step);
  state.memory.store(pitchAddress, 8, pitch);
  allocate(pointer, terms.apply(Opcode::Multiply, size, pitch, rows));
}

bool Interpreter::invokeRuntime(const Call &call, StringRef name) {
  ArrayRef<Value> arguments = call.arguments;
  name.consume_back("_ptsz");
  constexpr Format size;
  if (isAllocator(name)) {
    allocate(arguments[0], arguments.size() < 2 ? nullptr : arguments[1]);
  } else if ((name == "cudaMallocPitch" || name == "cuMemAllocPitch_v2") && arguments.size() >= 4) {
    allocatePitched(arguments[0], arguments[1], arguments[2], arguments[3]);
  } else if (name == "cudaMalloc3D" && arguments.size() == 2) {
    // A cudaExtent has the width, height and depth; a cudaPitchedPtr the start, pitch, width and
    // height.
    auto field = [&](unsigned number) {
      return state.memory.load(terms.advance(arguments[1], 8 * number), 8);
    };
    allocatePitched(arguments[0], terms.advance(arguments[0], 8), field(0),
                    terms.apply(Opcode::Multiply, size, field(1), field(2)));
    for (unsigned number : {0, 1})
      state.memory.store(terms.advance(arguments[0], 16 + 8 * number), 8, field(number));
  } else if ((name == "cudaLaunchKernel" || name == "cudaLaunchCooperativeKernel") &&
             arguments.size() >= 4) {
    launchFromArray(call, arguments[0], arguments[1], arguments[2],
                    arguments.size() > 4 ? arguments[4] : nullptr, arguments[3]);
  } else if (name == "cudaLaunchKernelExC" && arguments.size() == 3) {
    // cudaLaunchConfig_t starts with the two dim3 and the shared bytes.
    launchFromArray(call, arguments[1], arguments[0], terms.advance(arguments[0], 12),
                    state.memory.load(terms.advance(arguments[0], 24), 8), arguments[2]);
  } else {
    return false;
  }
  return true;
}

/// A std::function that is made from a lambda holds, here, the closure's address and its operator.
bool Interpreter::invokeStdFunction(const Call &call) {
  Memory &memory = state.memory;
  Value targetField = terms.advance(call.self, 8);
  if (isa<CXXConstructorDecl>(call.callee) && call.arguments.size() == 1) {
    QualType type = call.written[0]->getType();
    const CXXRecordDecl *source = type->getAsCXXRecordDecl();
    if (cast<CXXConstructorDecl>(call.callee)->isCopyOrMoveConstructor()) {
      copy(call.self, call.arguments[0], type);
      return true;
    }
    // Copies share the closure, so it must not change.
    if (!source || !source->isLambda() || source->isGenericLambda() ||
        !source->getLambdaCallOperator()->isConst())
      return false;
    Value closure = newObject(Storage::Heap);
    copy(closure, call.arguments[0], type);
    memory.store(call.self, 8, closure);
    memory.store(targetField, 8, terms.function(source->getLambdaCallOperator()));
    return true;
  }
  if (call.callee->getOverloadedOperator() != OO_Call)
    return false;
  Value target = memory.load(targetField, 8);
  if (!target->is(Term::Kind::Function) || !haveSameSignature(*target->function(), *call.callee)) {
    memory.functionEscaped = true;
    return false;
  }
  Call inner = call;
  inner.callee = target->function();
  inner.self = memory.load(call.self, 8);
  invoke(inner);
  return true;
}

void Interpreter::evaluateLaunch(const CUDAKernelCallExpr &expression) {
  const CallExpr *configuration = expression.getConfig();
  if (!configuration || configuration->getNumArgs() < 2) {
    skip(expression);
    return;
  }
  auto settings = evaluateUnordered({configuration->getArgs(), configuration->getNumArgs()});
  Value pointer = evaluate(expression.getCallee());
  auto values = evaluateUnordered({expression.getArgs(), expression.getNumArgs()});
  std::vector<Cells> arguments;
  for (auto [argument, value] : llvm::zip(expression.arguments(), values)) {
    QualType type = argument->getType();
    Cells &cells = arguments.emplace_back();
    if (argument->isGLValue())
      cells.push_back({0, 8, value});
    else if (type->isRecordType())
      cells = state.memory.read(value, sizeOf(type));
    else if (formatOf(type))
      cells.push_back({0, sizeOf(type), value});
  }
  forEachFunction(pointer, [&](const FunctionDecl *kernel) {
    if (isKernel(kernel))
      record(expression, *kernel, settings[0], settings[1],
             settings.size() > 2 ? settings[2] : nullptr, arguments);
  });
}

/// `arguments` is the address of an array of their addresses.
void Interpreter::launchFromArray(const Call &call, Value kernel, Value grid, Value block,
                                  Value sharedBytes, Value arguments) {
  const Expr *site = frame->function && isSystem(*frame->function) ? userCall : call.expression;
  forEachFunction(kernel, [&](const FunctionDecl *function) {
    if (!isKernel(function))
      return;
    llvm::SaveAndRestore ownPart(part, &program.partOf(*function));
    std::vector<Cells> values;
    for (const ParmVarDecl *parameter : function->parameters()) {
      Value address = state.memory.load(terms.advance(arguments, 8 * values.size()), 8);
      uint64_t bytes = sizeOf(parameter->getType());
      values.push_back(formatOf(parameter->getType())
                           ? Cells{{0, bytes, state.memory.load(address, bytes)}}
                           : state.memory.read(address, bytes));
    }
    part = ownPart.get();
    record(*site, *function, grid, block, sharedBytes, std::move(values));
  });
}

void Interpreter::handOver(const Call &call, const Handover &handover) {
  std::vector<Cells> arguments(handover.kernel->getNumParams());
  for (auto [written, address] : llvm::zip(call.written, call.arguments))
    for (const Handover::Copy &copy : handover.copies)
      if (copy.argument == written)
        for (const Cell &cell : state.memory.read(address, sizeOf(written->getType())))
          arguments[copy.parameter].push_back({copy.offset + cell.offset, cell.bytes, cell.value});
  for (Cells &cells : arguments)
    std::ranges::sort(cells, {}, &Cell::offset);
  record(*call.expression, *handover.kernel->getCanonicalDecl(), newObject(), newObject(), nullptr,
         std::move(arguments));
}

/// Under `__block_size__((x, y, z), (x, y, z))` the attribute gives the block and the cluster, and
/// the launch's grid counts clusters. Our headers turn it into an annotation.
void Interpreter::applyBlockSize(const FunctionDecl &kernel, bool hasChevrons,
                                 SymbolicLaunch &launch) {
  for (const AnnotateAttr *attribute : kernel.getMostRecentDecl()->specific_attrs<AnnotateAttr>()) {
    if (attribute->getAnnotation() != "warplint_block_size")
      continue;
    llvm::SaveAndRestore ownPart(part, program.parts[0]);
    llvm::SmallVector<Value, 6> sizes;
    for (const Expr *size : attribute->args())
      sizes.push_back(convert(evaluateConstant(*size), size->getType(), part->ast.UnsignedIntTy));
    if (sizes.size() == 3 && !mayHaveClusterShape(kernel, part->preprocessor))
      sizes.append(3, terms.constant(1));
    for (size_t axis = 0; axis < 3; ++axis) {
      launch.block[axis] = sizes.size() % 3 == 0 ? sizes[axis] : terms.unknown();
      launch.grid[axis] = sizes.size() == 6 && hasChevrons
                              ? terms.apply(Opcode::Multiply, {Format::Kind::Unsigned, 32},
                                            launch.grid[axis], sizes[3 + axis])
                              : terms.unknown();
    }
    return;
  }
}

/// `grid` and `block` are the addresses of dim3.
void Interpreter::record(const Expr &site, const FunctionDecl &kernel, Value grid, Value block,
                         Value sharedBytes, std::vector<Cells> arguments) {
  if (!step())
    return;
  SymbolicLaunch symbolic{
      .arguments = std::move(arguments), .path = state.path, .sharedBytes = sharedBytes};
  for (uint64_t axis = 0; axis < 3; ++axis) {
    symbolic.grid[axis] = state.memory.load(terms.advance(grid, 4 * axis), 4);
    symbolic.block[axis] = state.memory.load(terms.advance(block, 4 * axis), 4);
  }
  // The kernel may write host memory that it is given.
  for (const Cells &argument : symbolic.arguments)
    for (const Cell &cell : argument)
      state.memory.escape(cell.value);
  symbolic.mayRaiseSharedLimit = mayRaiseSharedLimit;
  branches.noteLaunch(state.path);
  if (const FunctionDecl *own = program.ownKernel(kernel)) {
    applyBlockSize(*own, isa<CUDAKernelCallExpr>(site), symbolic);
    launches.push_back({own, &site, part, std::move(symbolic)});
  }
  steps += launchCost;
}

} // namespace warplint::host
