#pragma once

#include <array>
#include <cstddef>

namespace warplint {

enum class Check {
  Uncoalesced,
  SplitAccess,
  Misaligned,
  BankConflict,
  ConstantDivergence,
  LocalArray,
  AtomicContention,
  DataDependent,
  NotAnalysed,
  StaleSuppression,
  NotIdeal,
  RegisterSpill,
  MisalignedVector,
};

enum class Severity { Remark, Warning, Error };

struct CheckInfo {
  Check check;
  /// As users write it; diagnostics and suppressions put "warplint-" before it.
  const char *name;
  Severity severity;
  const char *summary;
};

/// In the order of `Check`.
inline constexpr std::array checks{
    CheckInfo{Check::Uncoalesced, "uncoalesced", Severity::Warning,
              "A global access takes at least twice its ideal sectors"},
    CheckInfo{Check::SplitAccess, "split-access", Severity::Warning,
              "Several narrow global accesses each take the sectors of a whole record"},
    CheckInfo{Check::Misaligned, "misaligned", Severity::Remark,
              "Contiguous lanes straddle an extra sector"},
    CheckInfo{Check::BankConflict, "bank-conflict", Severity::Warning,
              "A shared access takes at least twice its ideal wavefronts"},
    CheckInfo{Check::ConstantDivergence, "constant-divergence", Severity::Warning,
              "Lanes read different addresses of constant memory"},
    CheckInfo{Check::LocalArray, "local-array", Severity::Remark,
              "A private array ends up in local memory"},
    CheckInfo{Check::AtomicContention, "atomic-contention", Severity::Remark,
              "Lanes of one atomic request collide on a word"},
    CheckInfo{Check::DataDependent, "data-dependent", Severity::Remark,
              "Only a run can tell the addresses of an access"},
    CheckInfo{Check::NotAnalysed, "not-analysed", Severity::Remark,
              "A kernel or an access could not be analysed to its end"},
    CheckInfo{Check::StaleSuppression, "stale-suppression", Severity::Warning,
              "A NOLINT comment suppresses nothing"},
    CheckInfo{Check::NotIdeal, "not-ideal", Severity::Error,
              "A line marked `warplint: ideal` cannot be shown to be ideal"},
    CheckInfo{Check::RegisterSpill, "register-spill", Severity::Remark,
              "The compiler ran out of registers, and keeps values in local memory"},
    CheckInfo{Check::MisalignedVector, "misaligned-vector", Severity::Error,
              "An address is no multiple of its access's width, so the kernel faults"},
};

constexpr const CheckInfo &infoOf(Check check) { return checks[static_cast<size_t>(check)]; }

} // namespace warplint
