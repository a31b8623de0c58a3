#include "plugin/rewrite/record_uses.h"

#include "plugin/rewrite/shared_buffer.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

constexpr int64_t longestRecord = 256, widestWord = 16;

/// `array[index]` or `array + index`.
struct Step {
  const Expr *whole, *array, *index;
};

/// The first steps into the array `base`, if nothing else in the kernel names it.
std::vector<Step> stepsInto(const Atom *base, KernelDraft &kernel) {
  std::vector<Step> steps;
  bool isOnlyUse = !base->variable || kernel.code.isUnchanged(*base->variable);
  walk(kernel.kernel.getBody(), [&](const Stmt &part) {
    const auto *node = dyn_cast<CastExpr>(&part);
    if (!node || node->getCastKind() != CK_LValueToRValue || !node->getType()->isPointerType() ||
        kernel.reader.targetOf(*node) != Place{base})
      return true;
    const Stmt *user = kernel.code.parentOf(part);
    const auto *sum = dyn_cast_or_null<BinaryOperator>(user);
    if (const auto *subscript = dyn_cast_or_null<ArraySubscriptExpr>(user))
      steps.push_back({subscript, node, subscript->getIdx()});
    else if (sum && sum->getOpcode() == BO_Add && sum->getLHS() == node)
      steps.push_back({sum, node, sum->getRHS()});
    else
      isOnlyUse = false;
    return false;
  });
  return isOnlyUse ? steps : std::vector<Step>();
}

/// The statements of the innermost block that holds all of `parts`, from the first to the last.
std::vector<const Stmt *> statementsAround(llvm::ArrayRef<const Stmt *> parts, const Code &code) {
  const Stmt *block = &statementOf(*parts.front(), code);
  auto holds = [&](const Stmt *outer) {
    return [&, outer](const Stmt *it) { return code.encloses(outer, *it); };
  };
  while (!llvm::all_of(parts, holds(block)))
    block = code.parentOf(*block);
  std::vector<const Stmt *> statements;
  size_t count = 0;
  for (const Stmt *each : statementsOf(block)) {
    bool uses = llvm::any_of(parts, holds(each));
    if (uses || count != 0)
      statements.push_back(each);
    count = uses ? statements.size() : count;
  }
  statements.resize(count);
  return statements;
}

class RecordReader {
public:
  explicit RecordReader(KernelDraft &kernel)
      : kernel(kernel), reader(kernel.reader), all(effectsOf(kernel.kernel.getBody(), reader)) {}

  /// Adds what must lie among the statements that work on the staged record.
  void addParts(const Atom *base, std::vector<const Stmt *> &parts) {
    for (const Step &step : stepsInto(base, kernel))
      parts.push_back(step.whole);
    for (const Touch &touch : all.touches)
      if (touch.place.base == base) {
        parts.push_back(touch.expression);
        for (const Stmt *outer : loopsAround(*touch.expression, kernel.code))
          if (const CountedLoop *loop = countedLoop(outer, reader);
              loop && touch.place.offset.dependsOn(loop->atom) && kernel.isUniform(loop->atom) &&
              loop->length.constant())
            parts.push_back(outer);
      }
  }

  std::optional<RecordUses> read(const Touch &found, llvm::ArrayRef<const Stmt *> statements) {
    int64_t bytes = kernel.laneStep(found.place.offset).value_or(0).constant().value_or(0);
    std::vector<Step> steps = stepsInto(found.place.base, kernel);
    inner = {};
    for (const Stmt *statement : statements) {
      const Effects &own = effectsOf(statement, reader);
      inner.declared.insert_range(own.declared);
      llvm::append_range(inner.touches, own.touches);
      llvm::append_range(inner.jumps, own.jumps);
    }
    if (steps.empty() || bytes <= 1 || bytes > longestRecord || !inner.jumps.empty())
      return std::nullopt;
    QualType type = steps[0].array->getType()->getPointeeType();
    const ASTContext &ast = kernel.subject.ast;
    int64_t size = ast.getTypeSizeInChars(type).getQuantity();
    RecordUses record{found, {}, size == bytes};
    record.type = type;
    record.wordBytes = record.isStruct ? ast.getTypeAlignInChars(type).getQuantity() : size;
    record.written.resize(bytes);
    if (record.wordBytes > widestWord || bytes % record.wordBytes != 0 || record.words() < 2)
      return std::nullopt;
    std::optional<Form> start;
    for (const Step &step : steps)
      if (!addElement(step, record, start))
        return std::nullopt;
    return markBytes(record, *start * size, statements) ? std::optional(record) : std::nullopt;
  }

private:
  /// Parts the index into the record's start, in elements, and the position in the record.
  bool addElement(const Step &step, RecordUses &record, std::optional<Form> &start) {
    std::vector<const Expr *> outer, rest;
    Form own;
    for (const Expr *term : termsOf(*step.index, inner, reader)) {
      Form form = reader.of(*term);
      bool isPosition = !record.isStruct && (form.constant() || !inner.keeps(form));
      if (!isPosition &&
          (!kernel.isNamedOutside(*term, inner) || !inner.keeps(form) || form.isData()))
        return false;
      (isPosition ? rest : outer).push_back(term);
      own = isPosition ? own : own + form;
    }
    if (outer.empty() || own != start.value_or(own) || !kernel.isNamedOutside(*step.array, inner) ||
        !inner.keeps(record.touch.place.base))
      return false;
    start = own;
    record.start =
        "&" + asOperand(kernel.draft.text(*step.array)) + "[" + sumOf(outer, kernel.draft) + "]";
    record.elements.push_back({step.whole, rest.empty() ? "0" : sumOf(rest, kernel.draft)});
    return true;
  }

  /// The positions in the record at which `offset` lies in some turn of the loops. Empty if
  /// unknown.
  std::vector<int64_t> positionsOf(const Form &offset, uint64_t limit) {
    std::vector<int64_t> positions{offset.offset()};
    for (const auto &[product, step] : offset.terms) {
      if (product.empty())
        continue;
      const CountedLoop *loop = product.size() == 1 && product[0]->variable
                                    ? loopOf(*product[0]->variable, reader)
                                    : nullptr;
      uint64_t turns = loop && loop->isPlain(reader) ? loop->length.constant().value_or(0) : 0;
      if (turns > limit || positions.size() * turns > limit)
        return {};
      std::vector<int64_t> more;
      for (int64_t position : positions)
        for (uint64_t turn = 0; turn < turns; ++turn)
          more.push_back(position + turn * step);
      positions = std::move(more);
    }
    return positions;
  }

  bool isCertain(const Touch &touch, llvm::ArrayRef<const Stmt *> statements) {
    const Stmt *statement = *llvm::find_if(
        statements, [&](auto *it) { return kernel.code.encloses(it, *touch.expression); });
    return touch.isCertainInCallee && isUnconditional(*touch.expression, *statement, kernel.code) &&
           llvm::all_of(loopsAround(*touch.expression, kernel.code), [&](const Stmt *outer) {
             const CountedLoop *loop = countedLoop(outer, reader);
             return !kernel.code.encloses(statement, *outer) ||
                    (loop && loop->body.jumps.empty() && loop->length.constant().value_or(0) > 0);
           });
  }

  bool markBytes(RecordUses &record, const Form &start, llvm::ArrayRef<const Stmt *> statements) {
    llvm::BitVector used(record.written.size()), mayBeWritten(used.size());
    for (const Touch &touch : all.touches) {
      if (!touch.place.base)
        return false;
      if (touch.place.base != record.touch.place.base)
        continue;
      std::vector<int64_t> positions = positionsOf(touch.place.offset - start, used.size());
      if (positions.empty() || touch.bytes == 0 || touch.isAtomic)
        return false;
      record.isRead |= touch.reads;
      bool certain = isCertain(touch, statements);
      for (int64_t position : positions) {
        if (position < 0 || position + touch.bytes > used.size())
          return false;
        for (auto [marks, bytes] : {std::pair(certain, &used),
                                    {touch.writes, &mayBeWritten},
                                    {certain && touch.writes, &record.written}})
          if (marks)
            bytes->set(position, position + touch.bytes);
      }
    }
    for (unsigned byte = 0; byte < used.size(); ++byte)
      if (record.written[byte] != record.written[llvm::alignDown(byte, record.wordBytes)])
        return false;
    // The last scalars of the last record need not exist, unless they are used.
    return mayBeWritten == record.written && 2 * used.count() >= used.size() &&
           (record.isStruct || used.back()) &&
           (record.written.none() || record.written.all() || record.words() <= 64);
  }

  KernelDraft &kernel;
  FormReader &reader;
  const Effects &all;
  Effects inner;
};

} // namespace

Records findRecords(KernelDraft &kernel, bool takesAll) {
  RecordReader finder(kernel);
  auto isStrided = [&](const Touch &touch) {
    int64_t bytes = kernel.laneStep(touch.place.offset).value_or(0).constant().value_or(0);
    return touch.place.base->kind != Atom::Kind::Storage && bytes > 0 && bytes <= longestRecord &&
           (bytes > widestWord || bytes != static_cast<int64_t>(touch.bytes) ||
            !llvm::isPowerOf2_64(bytes));
  };
  std::vector<Touch> found;
  for (const Touch &touch : effectsOf(kernel.kernel.getBody(), kernel.reader).touches)
    if (touch.isMemory() && touch.place.base &&
        (kernel.isFound(*touch.expression) || (takesAll && isStrided(touch))) &&
        llvm::none_of(found, [&](const Touch &it) { return it.place.base == touch.place.base; }))
      found.push_back(touch);
  // An array that drops out may leave fewer statements to the others.
  while (!found.empty()) {
    std::vector<const Stmt *> parts;
    for (const Touch &touch : found)
      finder.addParts(touch.place.base, parts);
    Records records{{}, statementsAround(parts, kernel.code)};
    size_t dropped = std::erase_if(found, [&](const Touch &touch) {
      std::optional<RecordUses> record = finder.read(touch, records.statements);
      if (record)
        records.arrays.push_back(*record);
      return !record;
    });
    if (dropped == 0)
      return llvm::any_of(kernel.found(/*inCallees=*/true),
                          [&](const Touch &own) {
                            return llvm::any_of(found, [&](const Touch &it) {
                              return it.place.base == own.place.base;
                            });
                          })
                 ? records
                 : Records();
  }
  return {};
}

} // namespace warplint
