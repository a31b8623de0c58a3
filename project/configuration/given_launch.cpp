#include "project/configuration/given_launch.h"

#include "support/kernel_pattern.h"
#include "support/symbol.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Error.h>

namespace warplint {
namespace {

std::optional<uint64_t> integerBits(ValueType type, llvm::StringRef text, unsigned bits) {
  if (text == "true" || text == "false")
    return text == "true";
  bool isNegative = text.consume_front("-");
  uint64_t size = 0;
  if (text.getAsInteger(text.starts_with("0x") ? 0 : 10, size))
    return std::nullopt;
  uint64_t limit = isNegative ? 0 : type == ValueType::Boolean ? 1 : llvm::maxUIntN(bits);
  if (type == ValueType::Signed || (type == ValueType::Integer && isNegative))
    limit = llvm::maxUIntN(bits - 1) + (isNegative ? 1 : 0);
  if (size > limit)
    return std::nullopt;
  return (isNegative ? -size : size) & llvm::maxUIntN(bits);
}

} // namespace

const char *parseValue(ValueType type, llvm::StringRef text, ArgumentField &field) {
  if (type == ValueType::Pointer) {
    if (text == "null")
      return nullptr;
    bool isNegative = text.consume_front("-");
    if ((!isNegative && !text.consume_front("+")) || text.getAsInteger(10, field.value))
      return "null, or the pointer's offset in bytes from its allocation, such as +4";
    field.kind = ArgumentField::Kind::Allocation;
    field.value = isNegative ? -field.value : field.value;
  } else if (type == ValueType::Real) {
    llvm::APFloat number(field.bytes == 8   ? llvm::APFloat::IEEEdouble()
                         : field.bytes == 4 ? llvm::APFloat::IEEEsingle()
                                            : llvm::APFloat::IEEEhalf());
    if (llvm::errorToBool(
            number.convertFromString(text, llvm::APFloat::rmNearestTiesToEven).takeError()))
      return "a number";
    field.value = number.bitcastToAPInt().getZExtValue();
  } else {
    std::optional<uint64_t> bits = integerBits(type, text, field.bytes * 8);
    if (!bits)
      return "a whole number that fits this type";
    field.value = *bits;
  }
  return nullptr;
}

bool isFor(const LaunchSetting &setting, const KernelInfo &kernel) {
  return setting.kernel.empty() || matchesKernel(setting.kernel, kernel.name, kernel.symbol);
}

void reshape(Launch &launch, const LaunchSetting &setting) {
  launch.origin = setting.origin;
  if (setting.grid)
    llvm::copy(*setting.grid, launch.grid.begin());
  if (setting.block) {
    llvm::copy(*setting.block, launch.block.begin());
    launch.blockIdentity = {};
  }
  if (setting.grid && setting.block)
    launch.location.reset();
}

void overwrite(Launch &launch, const ArgumentValue &value) {
  if (launch.arguments.size() <= value.parameter)
    launch.arguments.resize(value.parameter + 1);
  Argument &argument = launch.arguments[value.parameter];
  const ArgumentField &given = value.field;
  std::erase_if(argument, [&](const ArgumentField &old) {
    return old.offset < given.offset + given.bytes && given.offset < old.offset + old.bytes;
  });
  argument.insert(llvm::upper_bound(argument, given), given);
}

std::vector<Launch> launchesWithoutSource(
    const Settings &settings, const KernelInfo &kernel, const Launch &known,
    llvm::function_ref<std::vector<ArgumentValue>(const LaunchSetting &)> valuesOf) {
  if (auto found = settings.recorded.find(signatureOf(kernel.symbol));
      found != settings.recorded.end())
    return found->second;
  std::vector<Launch> launches{known};
  for (LaunchOrigin origin : {LaunchOrigin::Configuration, LaunchOrigin::CommandLine}) {
    std::vector<Launch> edited;
    for (const LaunchSetting &setting : settings.launches) {
      if (setting.origin != origin || !isFor(setting, kernel))
        continue;
      std::vector<ArgumentValue> values =
          valuesOf ? valuesOf(setting) : std::vector<ArgumentValue>();
      if (!setting.grid && !setting.block && values.empty())
        continue;
      for (Launch launch : launches) {
        reshape(launch, setting);
        for (const ArgumentValue &value : values)
          overwrite(launch, value);
        if (!llvm::is_contained(edited, launch))
          edited.push_back(std::move(launch));
      }
    }
    if (!edited.empty())
      launches = std::move(edited);
  }
  return launches;
}

} // namespace warplint
