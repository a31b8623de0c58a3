#include "analysis/machine/cubin.h"

#include "analysis/machine/generation.h"
#include "analysis/machine/instruction.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/DataExtractor.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using Elf = object::ELF64LEFile;

/// The records of a `.nv.info` section that are read, by NVIDIA's numbers for them.
enum Attribute : uint8_t {
  MaxThreads = 0x05,
  ParameterBank = 0x0a,
  ReqThreads = 0x10,
  StackSize = 0x12,
  ParameterInfo = 0x17,
  RegisterCount = 0x2f,
  ClusterShape = 0x3d,
  LargeParameterInfo = 0x45,
  Annotations = 0x55,
};

/// A record of this format has a length and that many bytes. All others have two bytes.
constexpr uint8_t sizedFormat = 4;
constexpr uint32_t spillAnnotation = 1;
/// In a symbol's `st_other`.
constexpr uint8_t entryFlag = 0x10, constantFlag = 0x80;
/// From this version of the ELF ABI on, the architecture is in the second byte of the flags.
constexpr uint8_t shiftedFlagsVersion = 8;

class CubinReader {
public:
  explicit CubinReader(const Elf &elf) : elf(elf) {}

  Expected<Cubin> read() {
    const Elf::Elf_Ehdr &header = elf.getHeader();
    cubin.capability =
        header.e_flags >> (header.e_ident[ELF::EI_ABIVERSION] >= shiftedFlagsVersion ? 8 : 0) &
        0xff;
    sections = take(elf.sections());
    for (const Elf::Elf_Shdr &section : sections)
      if (section.sh_type == ELF::SHT_SYMTAB) {
        symbols = take(elf.symbols(&section));
        names = take(elf.getStringTableForSymtab(section));
      }
    for (const Elf::Elf_Shdr &section : sections)
      if (StringRef name = nameOf(section); name.consume_front(".text."))
        cubin.routines[name].code = bytesOf(section);
    for (const Elf::Elf_Sym &symbol : symbols)
      readSymbol(symbol);
    for (const Elf::Elf_Shdr &section : sections)
      readSection(section);
    if (!fault.empty())
      return createStringError("the cubin is damaged: " + fault);
    return std::move(cubin);
  }

private:
  void fail(const std::string &why) { fault = fault.empty() ? why : fault; }

  template <class T> T take(Expected<T> value) {
    if (value)
      return *value;
    fail(toString(value.takeError()));
    return {};
  }

  StringRef nameOf(const Elf::Elf_Shdr &section) { return take(elf.getSectionName(section)); }
  StringRef bytesOf(const Elf::Elf_Shdr &section) {
    return toStringRef(take(elf.getSectionContents(section)));
  }

  Routine *routineOf(StringRef name) {
    auto found = cubin.routines.find(name);
    return found == cubin.routines.end() ? nullptr : &found->second;
  }

  StringRef symbolName(uint64_t number) {
    if (number < symbols.size())
      return take(symbols[number].getName(names));
    fail("it refers to a symbol that it does not have");
    return "";
  }

  void readSymbol(const Elf::Elf_Sym &symbol) {
    StringRef name = take(symbol.getName(names));
    if (Routine *routine = routineOf(name))
      routine->isKernel |= (symbol.st_other & entryFlag) != 0;
    StringRef home = symbol.st_shndx < sections.size() ? nameOf(sections[symbol.st_shndx]) : "";
    unsigned bank = usersBank;
    if (home.consume_front(".nv.constant") ? !home.consumeInteger(10, bank)
                                           : (symbol.st_other & constantFlag) != 0)
      cubin.constants[name] = {bank, symbol.st_value};
  }

  /// Once the code is linked, a kernel's section starts with what the driver reserves.
  uint64_t declaredShared(uint64_t bytes) const {
    const Generation *generation = generationOf(cubin.capability);
    bool isLinked = elf.getHeader().e_type != ELF::ET_REL;
    return generation && isLinked ? bytes - std::min<uint64_t>(bytes, generation->firstShared)
                                  : bytes;
  }

  void readSection(const Elf::Elf_Shdr &section) {
    StringRef name = nameOf(section);
    auto [kind, symbol] = name.substr(strlen(".nv.")).split('.');
    Routine *routine = name.starts_with(".nv.") ? routineOf(symbol) : nullptr;
    if (name == ".nv.info" || (routine && kind == "info"))
      readInfo(bytesOf(section), routine);
    else if (routine && kind == "shared")
      routine->sharedBytes = declaredShared(section.sh_size);
    else if (routine && kind == "constant2")
      routine->literals = bankOf(section);
    else if (name == ".nv.constant4")
      cubin.globals = bankOf(section);
    else if (name.starts_with(".nv_debug_ptx_txt") && cubin.ptx.empty())
      append_range(cubin.ptx, split(bytesOf(section), '\0'));
  }

  ConstantBank bankOf(const Elf::Elf_Shdr &bank) {
    ConstantBank result{bytesOf(bank).str()};
    auto add = [&](const auto &relocations) {
      for (const auto &relocation : relocations)
        result.addresses[relocation.r_offset] = symbolName(relocation.getSymbol(false));
    };
    for (const Elf::Elf_Shdr &section : sections) {
      if (section.sh_info != &bank - sections.data())
        continue;
      if (section.sh_type == ELF::SHT_RELA)
        add(take(elf.relas(section)));
      else if (section.sh_type == ELF::SHT_REL)
        add(take(elf.rels(section)));
    }
    return result;
  }

  /// `routine` is null for the module's own section, whose records name theirs.
  void readInfo(StringRef bytes, Routine *routine) {
    DataExtractor data(bytes, /*IsLittleEndian=*/true, 8);
    DataExtractor::Cursor cursor(0);
    std::map<unsigned, Parameter> parameters;
    unsigned base = 0;
    while (cursor && !data.eof(cursor)) {
      uint8_t format = data.getU8(cursor), attribute = data.getU8(cursor);
      uint16_t length = data.getU16(cursor);
      DataExtractor record(data.getBytes(cursor, format == sizedFormat ? length : 0), true, 8);
      auto word = [&](uint64_t at) { return record.getU32(&at); };
      if (!routine) {
        if (Routine *named = attribute == RegisterCount || attribute == StackSize
                                 ? routineOf(symbolName(word(0)))
                                 : nullptr)
          (attribute == StackSize ? named->stackBytes : named->registers) = word(4);
      } else if (attribute == ParameterBank) {
        base = word(4) & 0xffff;
      } else if (attribute == ParameterInfo || attribute == LargeParameterInfo) {
        parameters[word(4) & 0xffff] = {
            word(4) >> 16, attribute == ParameterInfo ? word(8) >> 18 : word(8) & 0xffff};
      } else if (attribute == MaxThreads || attribute == ReqThreads) {
        routine->mostThreads = word(0) * word(4) * word(8);
      } else if (attribute == ClusterShape && word(0) != 0 && word(4) != 0 && word(8) != 0) {
        routine->cluster = {word(0), word(4), word(8)};
      } else if (attribute == Annotations) {
        for (uint64_t at = 0; word(at) == spillAnnotation; at += 8)
          routine->spills.insert(word(at + 4));
      }
    }
    if (Error error = cursor.takeError())
      fail(toString(std::move(error)));
    for (auto [position, parameter] : parameters) {
      if (position != routine->parameters.size() || parameter.bytes == 0)
        fail("a kernel's parameters are not all described");
      routine->parameters.push_back({base + parameter.offset, parameter.bytes});
    }
  }

  const Elf &elf;
  Elf::Elf_Shdr_Range sections;
  Elf::Elf_Sym_Range symbols;
  StringRef names;
  Cubin cubin;
  std::string fault;
};

} // namespace

Expected<Cubin> readCubin(StringRef bytes) {
  Expected<Elf> elf = Elf::create(bytes);
  if (!elf)
    return createStringError("the cubin is damaged: " + toString(elf.takeError()));
  if (!elf->getHeader().checkMagic() || elf->getHeader().e_machine != ELF::EM_CUDA)
    return createStringError("this is not a cubin");
  return CubinReader(*elf).read();
}

} // namespace warplint::machine
