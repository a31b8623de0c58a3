#include "analysis/machine/module.h"

using namespace llvm;

namespace warplint::machine {

Expected<std::unique_ptr<Module>> Module::read(std::unique_ptr<MemoryBuffer> cubin,
                                               std::unique_ptr<MemoryBuffer> disassembly) {
  auto module = std::make_unique<Module>();
  if (Error error = readCubin(cubin->getBuffer()).moveInto(module->cubin))
    return error;
  module->generation = generationOf(module->cubin.capability);
  if (!module->generation)
    return createStringError("machine code is read for sm_%u to sm_%u, and this is for sm_%u; if "
                             "the file has PTX too, --arch names a GPU to assemble that for",
                             generations[0].since, newestCapability, module->cubin.capability);
  module->sections = splitSections(disassembly->getBuffer());
  for (StringRef kernel : module->kernels())
    if (!module->sections.contains(kernel))
      return createStringError("the disassembly lacks the kernel '" + kernel + "'");
  module->cubinBytes = std::move(cubin);
  module->disassembly = std::move(disassembly);
  return module;
}

std::vector<StringRef> Module::kernels() const {
  std::vector<StringRef> symbols;
  for (const auto &[symbol, routine] : cubin.routines)
    if (routine.isKernel)
      symbols.push_back(symbol);
  sort(symbols);
  return symbols;
}

Expected<Listing> Module::listingOf(StringRef symbol) const {
  Expected<Listing> listing = parseListing(textOf(symbol));
  if (!listing)
    return listing;
  if (listing->instructions.size() * instructionBytes != cubin.routines.at(symbol).code.size())
    return createStringError("the disassembly is not that of the cubin");
  for (Instruction &instruction : listing->instructions)
    for (Operand &operand : instruction.operands) {
      auto place = cubin.constants.find(operand.text);
      bool isOffset = operand.kind == Operand::Kind::Symbol && operand.suffix.empty();
      if (operand.text.empty() || place == cubin.constants.end() ||
          (!isOffset && operand.kind != Operand::Kind::Constant))
        continue;
      operand.kind = isOffset ? Operand::Kind::Integer : operand.kind;
      operand.bank = place->second.bank;
      operand.value += static_cast<int64_t>(place->second.offset);
      operand.text = "";
    }
  return listing;
}

std::optional<std::string> Module::notice() const {
  constexpr unsigned measured = 90;
  if (cubin.capability == measured)
    return std::nullopt;
  return "counts for sm_" + std::to_string(cubin.capability) +
         " were never held against hardware; those for sm_" + std::to_string(measured) + " were";
}

} // namespace warplint::machine
