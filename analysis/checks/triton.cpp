#include "analysis/checks/triton.h"

#include "support/wording.h"

namespace warplint::engine {
namespace {

/// Empty for a remedy that Triton cannot express.
std::string wordsFor(const Advice &advice, const std::string &array) {
  std::string tensor = array.empty() ? "the tensor" : inQuotes(array);
  if (advice.remedy.as<remedy::TransposeArray>())
    return "store " + tensor + " so that the elements of a block are adjacent, or give the " +
           "block a second axis along which they are";
  if (const auto *padding = advice.remedy.as<remedy::PadPitch>())
    return "pad the rows of " + tensor + " from " + counted(padding->rowBytes, "byte") +
           " to a multiple of 32, and pass that stride";
  if (advice.remedy.as<remedy::CombineAtomics>())
    return "reduce the values that share an address first, as with tl.sum, and make one atomic "
           "for each address";
  return advice.remedy.as<remedy::ShiftArray>() ? advice.note : "";
}

/// For a finding that no remedy is left for.
const char *generalAdvice(Check check) {
  switch (check) {
  case Check::Uncoalesced:
    return "give the block an axis along which the elements are adjacent; if it has one that "
           "Triton cannot see, mark its offsets with tl.max_contiguous and tl.multiple_of";
  case Check::SplitAccess:
    return "move whole records as one block, with their fields along its last axis, or keep each "
           "field in a tensor of its own";
  case Check::BankConflict:
    return "Triton lays out shared memory itself; other block sizes or another num_warps may get "
           "a better layout";
  case Check::RegisterSpill:
    return "smaller blocks or a larger num_warps leave each thread fewer values to hold";
  default:
    return nullptr;
  }
}

} // namespace

void adviseForTriton(Draft &draft) {
  Finding &finding = draft.finding;
  // A first note gives the cause. Later ones, but for the launch's, speak of CUDA C++.
  size_t causes = finding.check == Check::AtomicContention ? 0 : 1;
  std::vector<Note> notes = std::exchange(finding.notes, {});
  for (auto [position, note] : llvm::enumerate(notes))
    if (position < causes || note.kind == NoteKind::Launch)
      finding.notes.push_back(std::move(note));

  for (Advice &advice : draft.advice)
    advice.note = wordsFor(advice, draft.array);
  std::erase_if(draft.advice, [](const Advice &it) { return it.note.empty(); });
  if (const char *words = generalAdvice(finding.check); words && draft.advice.empty())
    finding.notes.push_back({finding.location, words, NoteKind::Remedy});
  if (finding.check == Check::BankConflict)
    draft.ceiling = Severity::Remark;
}

std::string tritonCause(const Term &term) {
  std::vector<std::string> arguments;
  for (const Variable *factor : term.factors)
    if (factor->argument)
      arguments.push_back(inQuotes(factor->name));
  return arguments.empty() ? "" : ": an offset in the block is multiplied by " + listed(arguments);
}

} // namespace warplint::engine
