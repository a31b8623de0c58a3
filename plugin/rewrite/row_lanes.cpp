#include "plugin/rewrite/row_lanes.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

int64_t identityOf(BinaryOperatorKind operation) {
  return operation == BO_Mul ? 1 : operation == BO_And ? -1 : 0;
}

/// "best_value" for `bestValue`, and "acc_x" for `acc.x`: words for `Style::fresh`.
std::string wordsOf(StringRef text) {
  std::string words = llvm::convertToSnakeFromCamelCase(
      text.take_until([](char c) { return c == '[' || c == '('; }));
  std::ranges::replace_if(words, [](char c) { return !llvm::isAlnum(c); }, '_');
  return StringRef(words).trim('_').str();
}

/// CUDA has shuffles for its own halves, whose names start with underscores.
bool lacksShuffle(QualType type) {
  return isHalf(type) && !type->getAsCXXRecordDecl()->getName().starts_with("__");
}

} // namespace

std::string RowLanes::lanes(const Stmt &user) {
  needs[kernel.code.functionOf(user)].lanes = true;
  return kernel.style.shared("lanes");
}

std::string RowLanes::lane(const Stmt &user) {
  lanes(user);
  needs[kernel.code.functionOf(user)].lane = true;
  return kernel.style.shared("lane");
}

std::string RowLanes::mask(const Stmt &user) {
  if (count == warpSize && !fitsAnyBlock)
    return "0xffffffff";
  lane(user);
  needs[kernel.code.functionOf(user)].mask = true;
  return kernel.style.shared("row_mask");
}

Lines RowLanes::declarationsOf(const FunctionDecl &function) {
  const Stmt &body = *function.getBody();
  Needs own = needs[&function];
  Lines lines;
  if (own.lanes)
    lines.push_back(formatv(fitsAnyBlock ? "const int {0} = blockDim.x % {1} == 0 ? {1} : 1;"
                                         : "constexpr int {0} = {1};",
                            lanes(body), count));
  if (own.lane)
    lines.push_back(formatv("const int {0} = threadIdx.x % {1};", lane(body), lanes(body)));
  if (own.mask)
    lines.push_back(formatv("const unsigned {0} = (0xffffffff >> (32 - {1})) << ({2} % 32 - {3});",
                            mask(body), lanes(body), asOperand(kernel.threadInBlock()),
                            lane(body)));
  return lines;
}

std::string RowLanes::shuffled(const std::string &value, const Stmt &user, const Expr *object) {
  auto shuffle = [&](const std::string &operand) {
    return formatv("__shfl_xor_sync({0}, {1}, {2})", mask(user), operand,
                   kernel.style.shared("offset"))
        .str();
  };
  std::vector<QualType> types = object ? kernel.typesOf(*object) : std::vector<QualType>();
  if (llvm::none_of(types, lacksShuffle))
    return shuffle(value);
  std::string type = kernel.style.spell(object->getType());
  if (llvm::all_of(types, isHalf) && !kernel.kernel.isTemplateInstantiation())
    return formatv("static_cast<{0}>({1})", type, shuffle("static_cast<float>(" + value + ")"));
  std::string moved = kernel.style.shared(wordsOf(value) + "_shuffled");
  aliases.insert(
      formatv("using {0} = std::conditional_t<sizeof({1}) == 2, float, {1}>;", moved, type));
  return formatv("static_cast<{0}>({1})", type,
                 shuffle(formatv("static_cast<{0}>({1})", moved, value)));
}

void RowLanes::stride(const ParallelLoop &parallel) {
  const CountedLoop &loop = parallel.outer();
  Draft &draft = kernel.draft;
  const Stmt &at = *loop.statement;
  const auto *head = dyn_cast<ForStmt>(&at);
  const Expr *last = head ? head->getInc() : nullptr;
  std::vector<Induction> all = parallel.inductions;
  if (loop.bound)
    all.push_back({loop.counter, loop.increment, loop.step, loop.start});
  if (loop.order) {
    const Expr *condition = head ? head->getCond() : cast<WhileStmt>(at).getCond();
    draft.replace(
        draft.spanOf(cast<BinaryOperator>(condition->IgnoreParenImpCasts())->getOperatorLoc()),
        BinaryOperator::getOpcodeStr(*loop.order).str());
  }
  std::string more;
  for (const auto &[variable, change, amount, start, decreases, step] : all) {
    if (amount && !kernel.isNamedOutside(*amount, loop.body))
      kernel.refuse(amount, "this step is computed in the loop");
    std::string sign = decreases ? " -" : " +";
    std::string each =
        amount && draft.text(*amount) != "1" ? " * " + asOperand(draft.text(*amount)) : "";
    auto moveBy = [&](const std::string &turns) {
      return llvm::formatv("{0}{1}= {2}{3}", variable->getName(), sign, turns, each).str();
    };
    if (std::string old = start ? draft.text(*start) : ""; start)
      draft.replace(
          *start, llvm::join_items(
                      "", old == "0" && !decreases ? "" : asTerm(old) + (decreases ? " - " : " + "),
                      lane(at), each));
    else
      draft.around(at, kernel.code).before.push_back(moveBy(lane(at)) + ";");
    // A step within the turn stays as it is, and those of the other lanes are added at its end.
    const Stmt &end = *statementsOf(loop.turn).back();
    std::string rest = moveBy(!each.empty() ? asOperand(lanes(at) + " - 1") : lanes(at) + " - 1");
    if ((change == &end && !last) ||
        (kernel.code.encloses(last, *change) && kernel.code.isDiscarded(*change)))
      draft.replace(*change, moveBy(lanes(at)));
    else if (last)
      more += ", " + rest;
    else
      draft.around(end, kernel.code).after.push_back(rest + ";");
  }
  if (!more.empty())
    draft.replace(*last, draft.text(*last) + more);
}

void RowLanes::flatten(const ParallelLoop &loop) {
  const Stmt &at = *loop.outer().statement;
  const Stmt *body = loop.nest.back().turn;
  std::string flat = kernel.style.fresh("flat"), quotient = flat;
  QualType type = loop.outer().counter->getType();
  size_t unknown = llvm::count_if(loop.nest, [](auto &it) { return !it.length.constant(); });
  Lines factors, lines;
  for (const CountedLoop &level : llvm::reverse(loop.nest)) {
    std::string extent = asOperand(kernel.draft.text(*level.bound));
    bool isOuter = &level == &loop.outer();
    if (llvm::any_of(kernel.code.usesOf(*level.counter),
                     [&](auto *use) { return kernel.code.encloses(body, *use); }))
      lines.insert(lines.begin(),
                   formatv("const {0} {1} = {2}{3};", kernel.style.spell(level.counter->getType()),
                           level.counter->getName(), quotient, isOuter ? "" : " % " + extent));
    quotient += " / " + extent;
    // Two negative extents would have a positive product.
    bool mayBeNegative = !level.length.constant() && level.bound->getType()->isSignedIntegerType();
    factors.insert(factors.begin(), mayBeNegative && --unknown > 0
                                        ? formatv("({0} > 0 ? {0} : 0)", extent).str()
                                        : extent);
    if (kernel.subject.ast.getTypeSize(level.counter->getType()) >
        kernel.subject.ast.getTypeSize(type))
      type = level.counter->getType();
  }
  lines.push_back(kernel.draft.inside(*body));
  kernel.draft.around(at, kernel.code).replacement = {kernel.style.braced(
      formatv("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", kernel.style.spell(type), flat,
              lane(at), llvm::join(factors, " * "), lanes(at)),
      lines)};
}

/// The outermost loop in which the lanes may keep their values apart.
const Stmt &RowLanes::scopeOf(const Reduction &reduction, const ParallelLoop &loop) {
  const Stmt *scope = loop.outer().statement;
  if (!reduction.companions.empty() || reduction.kind == Reduction::Kind::Parts ||
      reduction.kind == Reduction::Kind::Index)
    return *scope;
  const Touch &own =
      *llvm::find_if(loop.outer().body.touches, [&](auto &it) { return reduction.explains(it); });
  for (const Stmt *outer : loopsAround(*scope, kernel.code)) {
    const Effects &effects = effectsOf(outer, kernel.reader);
    if (!effects.jumps.empty() || !effects.keeps(reduction.place.address()) ||
        effects.declared.contains(reduction.place.local()) ||
        llvm::any_of(effects.touches,
                     [&](auto &it) { return !reduction.explains(it) && mayOverlap(own, it); }) ||
        !kernel.isNamedOutside(reduction.value(), effects))
      break;
    scope = outer;
  }
  return *scope;
}

/// Whether the last statement to change the value before `scope` gives it `identity`.
bool RowLanes::startsAt(const Reduction &reduction, const Stmt &scope, int64_t identity) {
  const VarDecl *variable = variableIn(&reduction.value());
  const Stmt *parent = kernel.code.parentOf(scope);
  if (!variable || !parent || isLoop(*parent) || isa<SwitchCase>(parent))
    return false;
  const Expr *value = nullptr;
  bool isChanged = false;
  for (const Stmt *earlier : parent->children()) {
    if (earlier == &scope || !isa<CompoundStmt>(parent))
      break;
    // In another instantiation, the branch that is left out here may change it.
    const auto *choice = dyn_cast<IfStmt>(earlier);
    if (!effectsOf(earlier, kernel.reader).changes(*variable) && !(choice && choice->isConstexpr()))
      continue;
    std::optional<Binary> assignment = binaryOf(earlier);
    bool assigns =
        assignment && assignment->kind == BO_Assign && variableIn(assignment->left) == variable;
    bool declares =
        isa<DeclStmt>(earlier) && llvm::is_contained(cast<DeclStmt>(earlier)->decls(), variable);
    value = assigns ? assignment->right : declares ? variable->getInit() : nullptr;
    isChanged = true;
  }
  if (!isChanged)
    return startsAt(reduction, *parent, identity);
  Expr::EvalResult result;
  return value &&
         (isHalf(value->getType()) ? beforeHalving(*value) : value)
             ->EvaluateAsRValue(result, kernel.subject.ast) &&
         (result.Val.isInt()
              ? result.Val.getInt() == identity
              : result.Val.isFloat() && result.Val.getFloat().isExactlyValue(identity));
}

Lines RowLanes::combineExtreme(const Reduction &reduction, const std::string &value,
                               const CountedLoop &loop) {
  const Stmt &at = *loop.statement;
  bool keepsFirst = reduction.operation == BO_GT || reduction.operation == BO_LT;
  Lines values{value};
  std::map<std::string, const Expr *> objects{{value, &reduction.value()}};
  std::string position;
  for (const Binary &companion : reduction.companions) {
    values.push_back(kernel.draft.text(*companion.left));
    objects[values.back()] = companion.left;
    Form rest = kernel.reader.of(*companion.right) - loop.atom;
    if (QualType type = companion.left->getType();
        keepsFirst && type->isIntegerType() && kernel.subject.ast.getTypeSize(type) >= 32 &&
        loop.body.keeps(rest) && !rest.dependsOn(loop.atom))
      position = values.back();
  }
  // Of equal extremes, the turn in which each was found tells which one the loop would have kept.
  if (position.empty() && !reduction.companions.empty()) {
    values.push_back(position = kernel.style.fresh(wordsOf(value) + "_turn"));
    if (!loop.start || !loop.counter->getType()->isIntegerType())
      return kernel.refuse(&at, "the lanes cannot tell which of them found '" + value + "' first"),
             Lines();
    int earlier = loop.countsDown ? 1 : -1;
    std::optional<int64_t> start = kernel.reader.of(*loop.start).constant();
    bool isSmall = start && loop.counter->getType()->isSpecificBuiltinType(BuiltinType::Int);
    kernel.draft.around(at, kernel.code)
        .before.push_back(isSmall ? formatv("int {0} = {1};", position, *start + earlier).str()
                                  : formatv("long long {0} = static_cast<long long>({1}) {2} 1;",
                                            position, kernel.draft.text(*loop.start),
                                            loop.countsDown ? '+' : '-')
                                        .str());
    kernel.draft.around(*reduction.assignment, kernel.code)
        .after.push_back(position + " = " + loop.counter->getNameAsString() + ";");
  }
  // Which of 0 and -0 it keeps would depend on the order.
  kernel.reorders |= position.empty() && !reduction.value().getType()->isIntegerType();

  Lines lines, assignments;
  std::map<std::string, std::string> others;
  for (const std::string &each : values) {
    others[each] = kernel.style.fresh("other_" + wordsOf(each));
    lines.push_back(
        formatv("const auto {0} = {1};", others[each], shuffled(each, at, objects[each])));
    assignments.push_back(each + " = " + others[each] + ";");
  }
  bool isMaximum = reduction.operation == BO_GT || reduction.operation == BO_GE;
  std::string condition = others[value] + (isMaximum ? " > " : " < ") + value;
  if (!position.empty())
    condition += formatv(" || ({0} == {1} && {2} {3} {4})", others[value], value, others[position],
                         keepsFirst != loop.countsDown ? '<' : '>', position);
  lines.push_back(kernel.style.block("if (" + condition + ")", assignments));
  return lines;
}

Lines RowLanes::combineIndex(const Reduction &reduction, const std::string &value, const Stmt &at) {
  std::string other = kernel.style.fresh("other_" + wordsOf(value));
  Draft copy(kernel.proof, kernel.style);
  for (const Expr *mention : llvm::drop_begin(reduction.mentions))
    copy.replace(*mention, other);
  std::string theirs = copy.text(*reduction.operand), own = kernel.draft.text(*reduction.operand);
  if (!kernel.isNamedOutside(*reduction.operand, effectsOf(&at, kernel.reader)))
    kernel.refuse(reduction.operand, "the lanes cannot combine what they find for '" + value + "'");
  // Lanes that agree load nothing, as the row may be empty.
  return {formatv("const auto {0} = {1};", other, shuffled(value, at)),
          kernel.style.block(
              formatv("if ({0} != {1} && ({2} {4} {3} || ({2} == {3} && {0} < {1})))", other, value,
                      theirs, own, BinaryOperator::getOpcodeStr(reduction.operation)),
              {value + " = " + other + ";"})};
}

/// The statement that `write` gives, for each number of an array or a struct.
Lines RowLanes::forParts(const Reduction &reduction,
                         llvm::function_ref<std::string(const std::string &)> write) {
  std::string whole = kernel.draft.text(reduction.value());
  QualType type = reduction.value().getType();
  if (const ArrayType *array = type->getAsArrayTypeUnsafe()) {
    kernel.reorders |= !array->getElementType()->isIntegerType();
    std::string part = kernel.style.shared("part");
    return {kernel.style.block("for (auto &" + part + " : " + whole + ")", {write(part)})};
  }
  Lines lines;
  for (const FieldDecl *field : type->getAsRecordDecl()->fields()) {
    kernel.reorders |= !field->getType()->isIntegerType();
    lines.push_back(write(whole + "." + field->getNameAsString()));
  }
  return lines;
}

Lines RowLanes::combine(const Reduction &reduction, const std::string &value,
                        const CountedLoop &loop) {
  const Stmt &at = *loop.statement;
  if (reduction.takesNaN)
    kernel.proof.markUnsafe(reduction.value().getBeginLoc(),
                            "a NaN in a row would give another result");
  switch (reduction.kind) {
  case Reduction::Kind::Operator:
    kernel.reorders |= !reduction.value().getType()->isIntegerType();
    return {formatv("{0} {1}= {2};", value, BinaryOperator::getOpcodeStr(reduction.operation),
                    shuffled(value, at, &reduction.value()))};
  case Reduction::Kind::Call:
    return {formatv("{0} = {1}({0}, {2});", value, kernel.draft.text(*reduction.operand),
                    shuffled(value, at, &reduction.value()))};
  case Reduction::Kind::Flag: {
    std::string constant = asTerm(kernel.draft.text(*reduction.operand));
    return {kernel.style.block(formatv("if ({0} == {1})", shuffled(value, at), constant),
                               {value + " = " + constant + ";"})};
  }
  case Reduction::Kind::Extreme:
    return combineExtreme(reduction, value, loop);
  case Reduction::Kind::Index:
    return combineIndex(reduction, value, at);
  case Reduction::Kind::Parts:
    return forParts(reduction, [&](const std::string &part) {
      return part + " += " + shuffled(part, at) + ";";
    });
  }
  llvm_unreachable("every kind is handled");
}

/// " && n > 0" for each loop from `scope` down to `loop` that may have no turn, and then does not
/// touch its sum.
std::string RowLanes::andHasTurns(const ParallelLoop &loop, const Stmt &scope) {
  const Stmt &innermost = *loop.nest.back().statement;
  std::vector<const Stmt *> loops = loopsAround(innermost, kernel.code);
  loops.insert(loops.begin(), &innermost);
  const Effects &effects = effectsOf(&scope, kernel.reader);
  llvm::SetVector<std::string, Lines, std::set<std::string>> tests;
  for (const Stmt *each : llvm::reverse(loops))
    if (const CountedLoop *counted = countedLoop(each, kernel.reader);
        counted && kernel.code.encloses(&scope, *each) && !counted->length.constant() &&
        llvm::all_of(std::array{counted->start, counted->bound}, [&](const Expr *it) {
          return kernel.draft.isWritten(*it) && kernel.isNamedOutside(*it, effects) &&
                 effects.keeps(kernel.reader.of(*it));
        }))
      tests.insert(formatv(" && {0} {1} {2}", asTerm(kernel.draft.text(*counted->bound)),
                           counted->isInclusive ? ">=" : ">",
                           asTerm(kernel.draft.text(*counted->start))));
  return llvm::join(tests, "");
}

std::vector<std::pair<const Stmt *, Touch>> RowLanes::share(const ParallelLoop &loop) {
  const Stmt &at = *loop.outer().statement;
  std::vector<std::pair<const Stmt *, Touch>> updates;
  llvm::MapVector<const Stmt *, std::pair<Lines, Lines>> endings;
  for (const Reduction &reduction : loop.reductions) {
    const Stmt &scope = scopeOf(reduction, loop);
    auto &[shuffles, stores] = endings[&scope];
    Lines &before = kernel.draft.around(scope, kernel.code).before;
    std::string value = kernel.draft.text(reduction.value());
    int64_t identity = identityOf(reduction.operation);
    std::string start = identity == -1 ? "~0" : std::to_string(identity);
    bool isInMemory = !reduction.place.local();
    if (!kernel.isNamedOutside(reduction.value(), loop.outer().body) ||
        (isInMemory && reduction.kind != Reduction::Kind::Operator) ||
        (loop.nest.size() > 1 && !reduction.companions.empty()))
      kernel.refuse(&reduction.value(),
                    "the lanes cannot combine what they find for '" + value + "'");
    if (isInMemory) {
      std::string partial = kernel.style.fresh(wordsOf(value) + "_part");
      before.push_back(formatv("{0} {1} = {2};", kernel.style.spell(reduction.value().getType()),
                               partial, start));
      stores.push_back(formatv("{0} {1}= {2};", value,
                               BinaryOperator::getOpcodeStr(reduction.operation), partial));
      for (const Expr *mention : reduction.mentions)
        kernel.draft.replace(*mention, partial);
      uint64_t bytes = kernel.subject.ast.getTypeSize(reduction.value().getType()) / 8;
      updates.push_back({&scope, {&reduction.value(), reduction.place, bytes, true, true}});
      value = partial;
    } else if (reduction.kind == Reduction::Kind::Parts) {
      before.push_back(kernel.style.braced(
          "if (" + lane(at) + " != 0)",
          forParts(reduction, [](const std::string &part) { return part + " = 0;"; })));
    } else if (reduction.kind == Reduction::Kind::Operator && reduction.operation != BO_And &&
               reduction.operation != BO_Or && !startsAt(reduction, scope, identity)) {
      before.push_back(kernel.style.block("if (" + lane(at) + " != 0)",
                                          {formatv("{0} = {1};", value, start).str()}));
    }
    llvm::append_range(shuffles, combine(reduction, value, loop.outer()));
    llvm::append_range(kernel.draft.around(scope, kernel.code).after, std::exchange(aliases, {}));
  }
  for (const auto &[scope, ending] : endings) {
    Lines &after = kernel.draft.around(*scope, kernel.code).after;
    after.push_back(kernel.style.block(formatv("for (int {0} = {1} / 2; {0} > 0; {0} /= 2)",
                                               kernel.style.shared("offset"), lanes(at)),
                                       ending.first));
    if (!ending.second.empty())
      after.push_back(kernel.style.block(
          "if (" + lane(at) + " == 0" + andHasTurns(loop, *scope) + ")", ending.second));
  }
  if (loop.nest.size() == 1)
    stride(loop);
  else
    flatten(loop);
  return updates;
}

} // namespace warplint
