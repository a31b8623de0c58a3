#include "runtime/record/line_table.h"

#include <elfutils/libdw.h>
#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <unordered_map>

namespace warplint::record {
namespace {

/// Every function of a cubin starts at 0 in a section of its own. This lays the sections out apart.
uint64_t addressOf(const GElf_Sym &symbol) {
  return (uint64_t{symbol.st_shndx} << 32) + symbol.st_value;
}

template <class Visit> void forEachSection(Elf *elf, Visit visit) {
  size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  GElf_Shdr header;
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;)
    if (gelf_getshdr(section, &header) != nullptr)
      if (const char *name = elf_strptr(elf, names, header.sh_name))
        visit(std::string_view(name), header, elf_getdata(section, nullptr));
}

/// Puts each function's address into the line program, where a loader would.
void relocate(Elf *elf, const GElf_Shdr &header, Elf_Data *relocations) {
  Elf_Data *symbols = elf_getdata(elf_getscn(elf, header.sh_link), nullptr);
  Elf_Data *lines = elf_getdata(elf_getscn(elf, header.sh_info), nullptr);
  for (int i = 0; lines != nullptr && lines->d_buf != nullptr && lines->d_size >= 8; ++i) {
    GElf_Rela entry{};
    GElf_Rel plain{};
    if (header.sh_type == SHT_REL && gelf_getrel(relocations, i, &plain) != nullptr)
      entry = {plain.r_offset, plain.r_info, 0};
    else if (gelf_getrela(relocations, i, &entry) == nullptr)
      return;
    GElf_Sym symbol;
    if (gelf_getsym(symbols, GELF_R_SYM(entry.r_info), &symbol) == nullptr ||
        GELF_ST_TYPE(symbol.st_info) != STT_FUNC || entry.r_offset > lines->d_size - 8)
      continue;
    char *place = static_cast<char *>(lines->d_buf) + entry.r_offset;
    uint64_t address = entry.r_addend;
    if (header.sh_type == SHT_REL)
      std::memcpy(&address, place, sizeof address);
    address += addressOf(symbol);
    std::memcpy(place, &address, sizeof address);
  }
}

} // namespace

LineTable::LineTable(std::string cubin) {
  elf_version(EV_CURRENT);
  std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(cubin.data(), cubin.size()), elf_end);
  if (!elf)
    return;
  forEachSection(elf.get(), [&](std::string_view name, const GElf_Shdr &header, Elf_Data *data) {
    isDebugBuild_ = isDebugBuild_ || name == ".debug_info";
    if (name == ".rela.debug_line" || name == ".rel.debug_line")
      relocate(elf.get(), header, data);
    GElf_Sym symbol;
    for (int i = 0; header.sh_type == SHT_SYMTAB && gelf_getsym(data, i, &symbol) != nullptr; ++i)
      if (const char *function = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
          function != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
        functions_[function] = addressOf(symbol);
  });
  readRows(elf.get());
}

void LineTable::readRows(Elf *elf) {
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(elf, DWARF_C_READ, nullptr),
                                                     dwarf_end);
  // One sequence for each function, by its address. A linked cubin has several tables of them.
  std::map<uint64_t, std::vector<Row>> sequences;
  std::unordered_map<const char *, unsigned> fileNumbers;
  Dwarf_CU *unit = nullptr;
  Dwarf_Lines *lines = nullptr;
  size_t size = 0;
  for (Dwarf_Off next = 0; dwarf && dwarf_next_lines(dwarf.get(), next, &next, &unit, nullptr,
                                                     nullptr, &lines, &size) == 0;) {
    std::unordered_map<Dwarf_Line *, size_t> positions;
    std::vector<Row> sequence;
    for (size_t i = 0; i < size; ++i) {
      Dwarf_Line *line = dwarf_onesrcline(lines, i);
      positions[line] = i;
      Row row{.caller = sequence.size()};
      int number = 0;
      bool isEnd = false;
      Dwarf_Word fileSize = 0, fileTime = 0;
      dwarf_lineaddr(line, &row.address);
      dwarf_lineno(line, &number);
      dwarf_lineendsequence(line, &isEnd);
      if (const char *file = dwarf_linesrc(line, &fileTime, &fileSize); file != nullptr && !isEnd) {
        auto [known, isNew] = fileNumbers.try_emplace(file, files_.size());
        if (isNew)
          files_.push_back({file, 0, fileSize, fileTime});
        row.file = known->second;
        row.line = number;
      }
      // ptxas numbers the caller's row within its sequence; libdw takes it to be within the table.
      if (auto caller = positions.find(dwarf_linecontext(lines, line)); caller != positions.end())
        row.caller = std::min(row.caller, caller->second);
      sequence.push_back(row);
      if (isEnd) {
        sequences[sequence.front().address].swap(sequence);
        sequence.clear();
      }
    }
  }
  for (const auto &[address, sequence] : sequences) {
    size_t first = rows_.size();
    for (Row row : sequence) {
      row.caller += first;
      rows_.push_back(row);
    }
  }
}

std::vector<SourceLine> LineTable::sourceOf(const std::string &function, uint64_t offset) const {
  std::vector<SourceLine> chain;
  auto start = functions_.find(function);
  if (start == functions_.end())
    return chain;
  auto after = std::ranges::upper_bound(rows_, start->second + offset, {}, &Row::address);
  if (after == rows_.begin())
    return chain;
  for (size_t at = after - rows_.begin() - 1; rows_[at].line != 0; at = rows_[at].caller) {
    chain.push_back(files_[rows_[at].file]);
    chain.back().line = rows_[at].line;
    if (rows_[at].caller == at)
      break;
  }
  return chain;
}

std::string LineTable::compiler() const {
  // Even threadIdx comes from a header of Clang's.
  bool isClang = std::ranges::any_of(files_, [](const SourceLine &source) {
    return source.file.find("__clang_cuda_") != std::string::npos;
  });
  return files_.empty() ? "" : isClang ? "clang" : "nvcc";
}

} // namespace warplint::record
