#include "analysis/machine/vocabulary.h"

#include "analysis/machine/meanings.h"

#include <llvm/ADT/StringSet.h>

using namespace llvm;

namespace warplint::machine {
namespace {

StringSet<> setOf(StringRef words) {
  StringSet<> set;
  set.insert_range(split(words, ' '));
  return set;
}

/// It writes only the results that it names, and is listed as not analysed if it has an address.
bool isHarmless(StringRef name) {
  static const StringSet<> names = setOf(
      "GETLMEMBASE LDGMC R2B REDAS RPCMOV STAS UCLEA UGETNEXTWORKID UMEMSETS UREDGR USETMAXREG "
      "USETSHMSZ USTGR UTCCP UVIRTCOUNT");
  return names.contains(name);
}

/// Of a load, a store or an atomic. Those that tell a width are in `accessBytes` too.
bool isAccessModifier(StringRef modifier) {
  static const StringSet<> modifiers = setOf(
      "E U 32 64 128 256 U8 S8 U16 S16 U32 S32 U64 S64 F16 BF16 F32 F64 F16x2 BF16x2 F32x2 F16x4 "
      "BF16x4 F32x4 F16x8 BF16x8 RN FTZ "
      "EF EN EL LU EU NA EFL2 ENL2 ELL2 RML2 LTC64B LTC128B LTC256B BYPASS ACCESS ZFILL "
      "CONSTANT WEAK STRONG MMIO PRIVATE CTA SM VC GPU SYS "
      "ADD MIN MAX INC DEC AND OR XOR EXCH CAS CAST SPIN SAFEADD POPC ARRIVE "
      "1 2 4 8 16 M88 MT88 M816 M832 MT168 MT1616 U4TO8 S4TO8 U2TO4 S2TO4 U4x16P64TO8 U6x16P32TO8");
  return modifiers.contains(modifier);
}

bool isJumpModifier(StringRef modifier) {
  static const StringSet<> modifiers =
      setOf("U ANY DIV CONV ABS REL INC NOINC DEC NODEC TRAP INT KEEPREFCOUNT NO_ATEXIT");
  return modifiers.contains(modifier);
}

bool isKnown(StringRef name) {
  return hasMeaning(name) || isLaneWise(name) || givesData(name) || makesNoRequest(name) ||
         isHarmless(name);
}

} // namespace

bool doesNothing(StringRef name) {
  static const StringSet<> names = setOf(
      "ACQBULK ACQSHMINIT ARRIVES BREAK CCTL CCTLL CCTLT CGAERRBAR DEPBAR ENDCOLLECTIVE ERRBAR "
      "FENCE LDGDEPBAR MEMBAR NANOSLEEP NOP PMTRIG PREEXIT UBLKPF UCGABAR_ARV UTMACCTL "
      "UTMACMDFLUSH UTMAPF WARPGROUP WARPGROUPSET");
  return names.contains(name);
}

bool isLaneWise(StringRef name) {
  static const StringSet<> names =
      setOf("F2IP FADD2 FFMA2 FHADD FHFMA FMNMX3 FMUL2 HSET2 I2I I2IP IDP4A IMUL ISCADD LEPC "
            "LOP PSETP SHL SHR VABSDIFF4 VHMNMX");
  return names.contains(name) || (name.starts_with("U") && names.contains(name.drop_front()));
}

bool givesData(StringRef name) {
  static const StringSet<> names =
      setOf("B2R BGMMA BMMA DMMA FSWZADD HGMMA HMMA IGMMA IMMA LDT LDTM MOVM OMMA QGMMA QMMA SYNCS "
            "UTCHMMA UTCIMMA UTCOMMA UTCQMMA");
  return names.contains(name) || usesTexture(name);
}

bool makesNoRequest(StringRef name) {
  return is_contained({"SYNCS", "UTCATOMSWS", "UTCBAR", "UTCSHIFT", "STT", "STTM", "LDT", "LDTM"},
                      name);
}

std::string notUnderstoodIn(const Instruction &instruction) {
  StringRef name = instruction.name;
  if (doesNothing(name))
    return "";
  if (!isJump(instruction) && !isKnown(name))
    return name.str();
  for (const Operand &operand : instruction.operands)
    if (operand.kind == Operand::Kind::Word && !isWord(operand.text.ltrim("-~!")))
      return (name + " " + operand.text).str();
  for (StringRef modifier : instruction.modifiers)
    if (isJump(instruction) ? !isJumpModifier(modifier)
                            : plainAccessOf(name) && !isAccessModifier(modifier))
      return (name + "." + modifier).str();
  return "";
}

} // namespace warplint::machine
