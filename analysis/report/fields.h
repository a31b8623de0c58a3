#pragma once

// The stored fields of each type, named once for JSON and for the packed form. `io` has:
//
//   required(name, value)   a field that is always there
//   added(name, value)      the same, but older reports lack it
//   optional(name, value)   a field that is left out when empty or zero

#include "analysis/report/names.h"
#include "analysis/report/outcome.h"
#include "analysis/report/remedy_fields.h"

namespace warplint {

template <>
inline constexpr std::array enumNames<ArgumentField::Kind>{"bits", "allocation", "identity"};
template <> inline constexpr std::array enumNames<KernelLanguage>{"cuda", "triton"};
template <> inline constexpr std::array enumNames<LoadCache>{"default", "ca", "cg"};
template <>
inline constexpr std::array enumNames<NoteKind>{"plain",  "remedy", "coverage",
                                                "launch", "cost",   "detail"};

void fields(auto &io, Location &location) {
  io.required("file", location.file);
  io.required("line", location.line);
  io.required("column", location.column);
  io.optional("end_line", location.endLine);
  io.optional("end_column", location.endColumn);
}

void fields(auto &io, Gpu &gpu) {
  io.required("name", gpu.name);
  io.required("capability", gpu.capability);
  io.optional("load_cache", gpu.loadCache);
  io.optional("wide_banks", gpu.wideBanks);
}

void fields(auto &io, Counts &counts) {
  for (const CountField &field : countFields)
    io.optional(field.name, counts.*field.member);
}

void fields(auto &io, Request &request) {
  io.required("space", request.space);
  io.required("op", request.op);
  io.required("bytes", request.bytes);
  io.required("active", request.active);
  io.required("addresses", request.address);
}

void fields(auto &io, KernelInfo &kernel) {
  io.required("name", kernel.name);
  io.required("symbol", kernel.symbol);
  fields(io, kernel.location);
  io.optional("skipped", kernel.skipped);
  io.added("code", kernel.code);
  io.optional("registers", kernel.registers);
  io.optional("spill_bytes", kernel.spillBytes);
  io.optional("load_cache", kernel.loadCache);
  io.optional("language", kernel.language);
}

void fields(auto &io, ArgumentField &field) {
  io.required("offset", field.offset);
  io.required("bytes", field.bytes);
  io.required("kind", field.kind);
  io.required("value", field.value);
}

void fields(auto &io, Size &size) {
  io.required("key", size.key);
  io.required("value", size.value);
}

void fields(auto &io, ArrayFootprint &footprint) {
  io.required("array", footprint.array);
  io.required("op", footprint.op);
  io.required("warp_sectors", footprint.ofWarp);
  io.required("block_sectors", footprint.ofBlock);
  io.required("wave_sectors", footprint.ofWave);
  io.required("launch_sectors", footprint.ofLaunch);
}

void fields(auto &io, SectorTraffic &traffic) {
  io.required("l1_sectors", traffic.l1);
  io.required("l2_read_sectors", traffic.l2Reads);
  io.required("l2_write_sectors", traffic.l2Writes);
  io.required("dram_read_sectors", traffic.dramReads);
  io.required("dram_write_sectors", traffic.dramWrites);
  io.required("shared_wavefronts", traffic.sharedWavefronts);
}

void fields(auto &io, LaunchCost &cost) {
  io.required("gpu", cost.gpu);
  io.required("nanoseconds", cost.nanoseconds);
  io.required("ideal_nanoseconds", cost.idealNanoseconds);
  io.optional("least_nanoseconds", cost.leastNanoseconds);
  io.optional("most_nanoseconds", cost.mostNanoseconds);
  io.required("limit", cost.limit);
  fields(io, cost.traffic);
  io.required("ideal", cost.ideal);
  io.optional("assumptions", cost.assumptions);
  io.optional("guesses_trips", cost.guessesTrips);
  io.optional("mean_run_length", cost.meanRunLength);
  io.optional("arrays", cost.arrays);
  io.optional("occupancy", cost.occupancy);
}

void fields(auto &io, LaunchInfo &info) {
  io.required("kernel", info.kernel);
  io.required("origin", info.launch.origin);
  io.required("grid", info.launch.grid);
  io.required("block", info.launch.block);
  io.optional("block_identity", info.launch.blockIdentity);
  io.optional("arguments", info.launch.arguments);
  io.optional("location", info.launch.location);
  io.optional("guessed", info.launch.isGuessed);
  io.optional("times", info.launch.times);
  io.optional("sizes", info.launch.sizes);
  io.optional("assumptions", info.assumptions);
  io.optional("incomplete", info.incomplete);
  io.optional("cost", info.cost);
}

void fields(auto &io, InstructionCounts &instruction) {
  io.required("offset", instruction.offset);
  io.required("certainty", instruction.certainty);
  io.optional("totals", instruction.totals);
}

/// Apart from the totals, whose form depends on the report's architectures.
void fields(auto &io, Access &access) {
  fields(io, access.location);
  io.required("launch", access.launch);
  io.required("array", access.array);
  io.required("space", access.space);
  io.required("op", access.op);
  io.required("bytes", access.bytes);
  io.required("certainty", access.certainty);
  io.optional("reason", access.reason);
  io.optional("callers", access.callers);
  io.required("best", access.best);
  io.required("worst", access.worst);
  io.optional("typical", access.typical);
  io.optional("instructions", access.instructions);
}

void fields(auto &io, Note &note) {
  fields(io, note.location);
  io.required("message", note.message);
  io.optional("kind", note.kind);
  io.optional("brief", note.brief);
  io.optional("assumptions", note.assumptions);
}

void fields(auto &io, Edit &edit) {
  fields(io, edit.range);
  io.required("text", edit.text);
}

void fields(auto &io, Fix &fix) {
  io.required("title", fix.title);
  io.optional("unsafe", fix.unsafe);
  io.optional("gain", fix.gain);
  io.optional("reorders", fix.reorders);
  io.optional("edits_shared_code", fix.editsSharedCode);
  io.optional("needs_all_launches", fix.needsAllLaunches);
  io.optional("checked_in", fix.checkedIn);
  io.optional("launched_from", fix.launchedFrom);
  io.optional("new_names", fix.newNames);
  io.required("edits", fix.edits);
}

void fields(auto &io, Finding &finding) {
  io.required("check", finding.check);
  io.required("severity", finding.severity);
  fields(io, finding.location);
  io.required("message", finding.message);
  io.required("accesses", finding.accesses);
  io.required("waste", finding.waste);
  io.optional("gain", finding.gain);
  io.optional("gain_condition", finding.gainCondition);
  io.optional("gains_too_little", finding.gainsTooLittle);
  io.optional("saved_nanoseconds", finding.savedNanoseconds);
  io.required("notes", finding.notes);
  io.optional("remedies", finding.remedies);
  io.optional("fixes", finding.fixes);
  io.optional("parts", finding.parts);
  io.optional("refusals", finding.refusals);
}

void fields(auto &io, Shard &shard) {
  io.required("index", shard.index);
  io.required("count", shard.count);
  io.optional("project", shard.project);
  io.optional("kernels", shard.kernels);
}

void fields(auto &io, Problem &problem) {
  fields(io, problem.location);
  io.required("message", problem.message);
  io.required("fatal", problem.fatal);
}

} // namespace warplint
