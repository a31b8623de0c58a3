#pragma once

// The stored fields of a remedy: its kind, its subject, and that kind's numbers. See fields.h.

#include "analysis/report/names.h"

namespace warplint {

/// The position of a kind in `remedy::Change`.
enum class RemedyKind : unsigned char {};

template <>
inline constexpr auto enumNames<RemedyKind> = []<class... Kinds>(std::variant<Kinds...> *) {
  return std::array{Kinds::name...};
}(static_cast<remedy::Change *>(nullptr));

namespace remedy {

void numbers(auto &io, ShareRows &change) {
  io.optional("lanes", change.lanes);
  io.optional("row_length", change.rowLength);
}

void numbers(auto &io, SwapAxes &change) {
  io.optional("axis", change.axis);
  io.optional("block", change.block);
}

void numbers(auto &io, WidenBlock &change) { io.optional("block", change.block); }

void numbers(auto &io, StageTile &change) {
  io.optional("row_length", change.rowLength);
  io.optional("holds_shared_rows", change.holdsSharedRows);
}

void numbers(auto &io, FlattenRecords &change) {
  io.optional("record_bytes", change.recordBytes);
  io.optional("padding_bytes", change.paddingBytes);
}

void numbers(auto &io, CombineAtomics &change) { io.optional("lanes", change.lanes); }

void numbers(auto &io, Vectorize &change) { io.optional("bytes", change.bytes); }

void numbers(auto &io, AlignStruct &change) { io.optional("bytes", change.bytes); }

void numbers(auto &io, PadRows &change) {
  io.optional("element_bytes", change.elementBytes);
  io.optional("row_length", change.rowLength);
  io.optional("amount", change.amount);
  io.optional("is_skew", change.isSkew);
}

void numbers(auto &io, Swizzle &change) {
  io.optional("element_bytes", change.elementBytes);
  io.optional("row_length", change.rowLength);
  io.optional("cell", change.cell);
  io.optional("rows_per_step", change.rowsPerStep);
  io.optional("period", change.period);
}

void numbers(auto &io, PadPitch &change) { io.optional("row_bytes", change.rowBytes); }

void numbers(auto &io, ShiftArray &change) { io.optional("bytes", change.bytes); }

/// Makes `change` of the kind at `position`, unless it is, and gives that kind's numbers.
template <class... Kinds> void numbers(auto &io, std::variant<Kinds...> &change, size_t position) {
  auto visit = [&]<class Kind>(Kind *held) {
    Kind &kind = held != nullptr ? *held : change.template emplace<Kind>();
    if constexpr (!std::is_empty_v<Kind>)
      numbers(io, kind);
  };
  size_t next = 0;
  ((next++ == position ? visit(std::get_if<Kinds>(&change)) : void()), ...);
}

} // namespace remedy

void fields(auto &io, Remedy &remedy) {
  auto kind = static_cast<RemedyKind>(remedy.change.index());
  io.required("kind", kind);
  io.optional("subject", remedy.subject);
  remedy::numbers(io, remedy.change, static_cast<size_t>(kind));
}

} // namespace warplint
