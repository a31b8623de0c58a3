#pragma once

#include "plugin/host/branches.h"
#include "plugin/host/library/option_scan.h"
#include "plugin/host/memory.h"
#include "plugin/host/owners.h"
#include "plugin/host/program.h"
#include "plugin/host/variants.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include <deque>
#include <map>
#include <optional>

namespace warplint::host {

struct FoundLaunch {
  const clang::FunctionDecl *kernel;
  /// The innermost call in the user's code.
  const clang::Expr *site;
  /// The part that `site` is in.
  const Part *part;
  SymbolicLaunch launch;
  /// How often it is made if its path is taken; 0 if that is not known.
  uint64_t times = 1;
  /// See `Launch`. It is set once all launches are found.
  bool isGuessed = false;
};

/// Runs host code on terms. Where a condition is unknown it takes both branches and joins them;
/// a loop that does not end soon is run once, for any iteration. What it does not model makes
/// everything unknown that it could change.
///
/// The comments among its methods name their files. library/ has the meanings of the C and C++
/// libraries, and effects.cpp what happens in no fixed order, or without a call in the text.
class Interpreter {
public:
  Interpreter(Program &program, const Settings &settings) : program(program), settings(settings) {}

  /// Runs `function` for unknown arguments and globals, or `main` from the program's start. If that
  /// takes too many steps, or needs a jump that is not modelled, finds nothing and returns false.
  bool runFunction(const clang::FunctionDecl &function);
  /// Evaluates one launch alone, knowing only the variables that never change.
  void runSite(const Survey::LaunchCall &site);
  /// Whether every unknown in `value` comes from outside the program, as its arguments do.
  bool isFromInput(Value value) const;

  Terms terms;
  Origins origins;
  std::vector<FoundLaunch> launches;
  /// The functions whose bodies were run.
  llvm::DenseSet<const clang::FunctionDecl *> entered;
  /// Launchers with a call that was not followed.
  llvm::SetVector<const clang::FunctionDecl *> skipped;
  /// The functions and variables that only another file could tell of, each with the number of
  /// launches before it was first needed.
  llvm::MapVector<const clang::NamedDecl *, size_t> missing;
  Branches branches;

private:
  friend class LibraryCall;

  struct State {
    Memory memory;
    const Fact *path = nullptr;
    bool reachable = true;
  };

  /// A path that waits at `target`: a label, a case, or the end of a loop, a body or a function.
  struct Jump {
    const void *target;
    State state;
  };

  struct Frame {
    const clang::FunctionDecl *function = nullptr;
    /// `this`; in a lambda, the closure. Null if it is unknown.
    Value self = nullptr;
    Value result = nullptr;
    /// Where each variable is; for a reference, what it refers to.
    llvm::SmallDenseMap<const clang::ValueDecl *, Value> variables = decltype(variables)();
    const void *breakTarget = nullptr;
    const void *continueTarget = nullptr;
  };

  struct Checkpoint {
    State state;
    size_t jumps;
    size_t launches;
  };

  struct Call {
    const clang::Expr *expression = nullptr;
    /// Null if it is unknown.
    const clang::FunctionDecl *callee = nullptr;
    Value self = nullptr;
    /// As `evaluate` gives them, with the expressions that they come from.
    llvm::SmallVector<Value, 8> arguments;
    llvm::ArrayRef<const clang::Expr *> written;
    Value result = nullptr;
  };

  struct Loop {
    const clang::Stmt *statement;
    const clang::Stmt *body;
    const clang::Expr *condition;
    const clang::Stmt *conditionVariable = nullptr;
    const clang::Expr *increment = nullptr;
    /// The variable of a range-based loop.
    const clang::Stmt *element = nullptr;
  };

  /// What some calls of `getopt` have done.
  struct Scan {
    OptionScan calls;
    /// To `calls.words`.
    std::vector<Value> pointers;
    std::vector<size_t> order;
  };

  // statements.cpp
  /// Counts a step. Returns whether to go on.
  bool step();
  void giveUp();
  Checkpoint checkpoint() const { return {state, jumps.size(), launches.size()}; }
  void rollBack(const Checkpoint &to);
  std::optional<bool> outcomeOf(Value condition) const;
  /// Continues where `condition` is `holds`, and returns the state where it is not.
  State split(Value condition, bool holds = true);
  /// Merges `other` into the current state. With `isEnding`, both paths have ended, and nothing
  /// runs after the merge.
  void join(State other, bool isEnding = false);
  void branch(Value condition, llvm::function_ref<void()> ifTrue,
              llvm::function_ref<void()> ifFalse);
  Value choose(Value condition, llvm::function_ref<Value()> ifTrue,
               llvm::function_ref<Value()> ifFalse);
  void jump(const void *target);
  void arrive(const void *target, ObjectId firstLocal = ~ObjectId{0});
  void execute(const clang::Stmt *statement);
  void executeScoped(const clang::Stmt &statement);
  void executeReachable(const clang::Stmt &statement);
  void executeParallel(const clang::Stmt &statement);
  void executeSwitch(const clang::SwitchStmt &statement);
  void executeTry(const clang::CXXTryStmt &statement);

  // loops.cpp
  void executeLoop(const Loop &loop);
  bool looksLong(const Loop &loop);
  bool unroll(const Loop &loop);
  void summarise(const Loop &loop);
  bool iterate(const Loop &loop);
  void countIterations(const Checkpoint &head, const ChangingValues &changing);

  // expressions.cpp
  /// A scalar's value; the address of a glvalue, or of a temporary that holds an aggregate.
  Value evaluate(const clang::Expr *expression);
  Value evaluateScalar(const clang::Expr &expression);
  Value evaluateName(const clang::ValueDecl &name);
  Value evaluateUse(const clang::Expr &use, const clang::ValueDecl &name);
  Value evaluateMember(const clang::MemberExpr &member);
  Value evaluateElement(const clang::ArraySubscriptExpr &element);
  Value evaluateCast(const clang::CastExpr &cast);
  Value evaluateUnary(const clang::UnaryOperator &unary);
  Value evaluateBinary(const clang::BinaryOperator &binary);
  Value evaluateAssignment(const clang::BinaryOperator &assignment);
  bool differsOnHost(const clang::Expr &expression);
  Value evaluateText(const clang::StringLiteral &literal);
  Value evaluateConstant(const clang::Expr &expression);
  Value combine(clang::BinaryOperatorKind opcode, Value left, clang::QualType leftType, Value right,
                clang::QualType rightType);
  Value convert(Value value, clang::QualType from, clang::QualType to);
  Value loadFrom(const clang::Expr &place, Value address);
  void storeTo(const clang::Expr &place, Value address, Value value);

  // objects.cpp
  std::optional<Format> formatOf(clang::QualType type) const;
  uint64_t sizeOf(clang::QualType type) const;
  /// The size as the host has it; unknown where that may differ from the device's.
  Value strideOf(clang::QualType type);
  bool neverChanges(const clang::VarDecl &variable) const;
  ObjectId nextLocal() const { return ObjectId{static_cast<uint8_t>(Storage::Local)} << 56 | made; }
  Value newObject(Storage storage = Storage::Local);
  Value newVariable(const clang::VarDecl &variable);
  Value fieldAddress(Value object, const clang::FieldDecl &field);
  Value baseAddress(Value object, clang::QualType derived, const clang::CXXBaseSpecifier &base);
  void escapeGlobalsIn(const clang::Stmt &initializer);
  void declare(const clang::VarDecl &variable);
  Value addressOf(const clang::ValueDecl &variable);
  Value capturedAddress(const clang::ValueDecl *variable);
  Value outerAddress(const clang::VarDecl &variable);
  void initialize(Value address, clang::QualType type, const clang::Expr *value);
  void initializeField(Value object, const clang::FieldDecl &field, const clang::Expr *value);
  void build(Value address, const clang::Expr &value);
  void buildFromList(Value address, clang::QualType type, llvm::ArrayRef<clang::Expr *> values,
                     const clang::Expr *filler, const clang::FieldDecl *unionField);
  void zero(Value address, clang::QualType type);
  void copy(Value to, Value from, clang::QualType type);
  Value evaluateNew(const clang::CXXNewExpr &expression);

  // calls.cpp
  /// Leaves the result, or for a glvalue its address, at `result`.
  void evaluateCall(const clang::CallExpr &expression, Value result);
  void forEachFunction(Value pointer, llvm::function_ref<void(const clang::FunctionDecl *)> visit);
  void invoke(const Call &call);
  bool follow(const Call &call, const clang::FunctionDecl &definition, uint64_t budget);

  // classes.cpp
  void construct(Value address, const clang::CXXConstructExpr &expression);
  void invokeVirtual(const Call &call);
  void runInitializers(const clang::CXXConstructorDecl &constructor);
  void setDynamicType(const clang::CXXConstructorDecl &constructor);

  // skipping.cpp
  /// Accounts for all that `code` might do, without following it. If it `wasRun` on another path,
  /// its launches are known.
  Value skip(const clang::Stmt &code, bool wasRun = false);
  void noteMissing(const clang::NamedDecl &declaration);
  /// Notes that `function`, which may be null, is called where the interpreter does not follow.
  void skipLauncher(const clang::FunctionDecl *function);
  void skipCall(const Call &call);

  // startup.cpp
  Value newInput();
  /// A new array of characters.
  Value newBuffer(Value text);
  /// The address of `optind` or the like.
  Value getoptVariable(llvm::StringRef name);
  void giveArguments(Call &main);
  void initializeGlobals();
  void initializeGlobal(const clang::VarDecl &variable, bool isConstantPhase);

  // runtime.cpp
  /// Returns whether the callee is one whose meaning is built in.
  bool invokeBuiltIn(const Call &call);
  void allocate(Value pointer, Value bytes);
  void allocatePitched(Value pointer, Value pitchAddress, Value width, Value rows);
  bool invokeRuntime(const Call &call, llvm::StringRef name);
  void applyBlockSize(const clang::FunctionDecl &kernel, bool hasChevrons, SymbolicLaunch &launch);
  bool invokeStdFunction(const Call &call);
  void evaluateLaunch(const clang::CUDAKernelCallExpr &expression);
  void handOver(const Call &call, const Handover &handover);
  void launchFromArray(const Call &call, Value kernel, Value grid, Value block, Value sharedBytes,
                       Value arguments);
  void record(const clang::Expr &site, const clang::FunctionDecl &kernel, Value grid, Value block,
              Value sharedBytes, std::vector<Cells> arguments);

  // effects.cpp
  llvm::SmallVector<Value, 8> evaluateUnordered(llvm::ArrayRef<const clang::Expr *> operands);
  /// Runs the parts as if in any order. What one part writes and another uses is unknown during and
  /// after them. If they `areRepeated`, as by several threads, each part also conflicts with
  /// itself.
  void interleave(size_t parts, bool areRepeated, llvm::function_ref<void(size_t)> run);
  /// Runs both, as the compiler may choose either. What they leave different is unknown.
  void runEither(llvm::function_ref<void()> first, llvm::function_ref<void()> second);
  void returnVariable(const clang::VarDecl &variable, const clang::Expr &value);
  void willDestroy(Value address, clang::QualType type);
  /// Whether a library that is given such a type can run code of the user's that uses globals.
  bool mayReachGlobals(clang::QualType type);
  bool mayReachGlobals(llvm::ArrayRef<clang::TemplateArgument> arguments);

  Program &program;
  const Settings &settings;
  /// The translation unit whose code is being run.
  const Part *part = nullptr;
  std::deque<Fact> facts;
  Watch watch;
  State state{Memory(terms, watch)};
  Frame *frame = nullptr;
  /// The operand of the `&` that is being evaluated.
  const clang::Expr *addressed = nullptr;
  /// The call whose result is only read, if that is a reference, or else only compared with 0.
  const clang::Expr *inspected = nullptr;
  /// The way out at the condition of the loop that was last iterated; null if none was taken.
  const Fact *loopExit = nullptr;
  llvm::SmallVector<const clang::FunctionDecl *> callStack;
  const clang::Expr *userCall = nullptr;
  std::vector<Jump> jumps;
  /// Earlier jumps come from outside the innermost loop or function, and cannot arrive within it.
  size_t firstJump = 0;

  /// Variables that belong to no frame, and the contents of those that never change.
  llvm::DenseMap<const clang::VarDecl *, Value> outerVariables;
  llvm::DenseMap<const clang::VarDecl *, Cells> constants;
  /// Loops that proved too long to unroll, and functions too costly to follow.
  llvm::DenseSet<const void *> costly;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> reachingGlobals;
  llvm::DenseMap<const clang::Expr *, bool> differing;

  /// The unknown results of the library's pure functions, by function and operands.
  std::map<std::pair<std::string, std::vector<Value>>, Value> results;
  llvm::DenseSet<Value> inputs;
  /// The text of `argv[0]`, which is taken not to start with a dash.
  Value programName = nullptr;
  /// The elements of vectors whose `data` was taken.
  llvm::DenseSet<Value> lentElements;
  llvm::StringMap<Value> getoptVariables;
  std::vector<Scan> scans;

  uint64_t made = 0;
  uint64_t steps = 0;
  uint64_t stepLimit = 0;
  unsigned nesting = 0;
  /// Whether something that may call `cudaFuncSetAttribute` has run so far, on any path.
  bool mayRaiseSharedLimit = true;
  /// The current call cannot be followed to its end.
  bool gaveUp = false;
};

} // namespace warplint::host
