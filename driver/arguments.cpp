#include "driver/arguments.h"

#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <bit>

namespace warplint {
namespace {

bool isPosition(llvm::StringRef name) { return !name.empty() && llvm::isDigit(name.front()); }

/// The way that a value is written tells its type: +4 or null, 0.5, 1024.
ValueType typeOf(llvm::StringRef text) {
  if (text == "null" || text.starts_with("+"))
    return ValueType::Pointer;
  return text.contains('.') ? ValueType::Real : ValueType::Integer;
}

/// Fills in `field`, or says what was expected instead of `text`.
const char *parsePart(const BinaryParameter &parameter, bool isWhole, llvm::StringRef text,
                      ArgumentField &field) {
  if (isWhole && (parameter.bytes > 8 || !std::has_single_bit(parameter.bytes)))
    return "its parts one by one, each after its offset in bytes, as in 2+8=640";
  ValueType type = isWhole && parameter.type ? *parameter.type : typeOf(text);
  field.bytes = type == ValueType::Pointer ? 8 : isWhole ? parameter.bytes : 4;
  if (uint64_t{field.offset} + field.bytes > parameter.bytes || field.offset % field.bytes != 0 ||
      (type == ValueType::Real && field.bytes < 2))
    return "a value that fits there, aligned to its size";
  return parseValue(type, text, field);
}

} // namespace

std::optional<engine::ArgumentPlace> placeNamed(llvm::StringRef name,
                                                llvm::ArrayRef<BinaryParameter> parameters) {
  for (auto [position, parameter] : llvm::enumerate(parameters))
    if (parameter.name == name && !name.empty())
      return engine::ArgumentPlace(position, 0);
  auto [first, second] = name.split('+');
  unsigned position = 0, offset = 0;
  if (first.getAsInteger(10, position) || position == 0 || position > parameters.size() ||
      (name.contains('+') && second.getAsInteger(10, offset)))
    return std::nullopt;
  return engine::ArgumentPlace(position - 1, offset);
}

std::vector<ArgumentValue> BinaryArguments::valuesFor(const LaunchSetting &setting,
                                                      const KernelInfo &kernel,
                                                      llvm::ArrayRef<BinaryParameter> parameters) {
  std::vector<ArgumentValue> values;
  for (const auto &[name, text] : setting.arguments) {
    std::optional<engine::ArgumentPlace> place = placeNamed(name, parameters);
    used[{&setting, name}] |= place.has_value();
    if (!place)
      continue;
    const BinaryParameter &parameter = parameters[place->first];
    ArgumentValue value{place->first, {.offset = place->second}};
    if (const char *expected = parsePart(parameter, name.find('+') == std::string::npos,
                                         llvm::StringRef(text).trim(), value.field))
      badValues.insert(
          {setting.location,
           llvm::formatv("bad value '{0}' for argument {1} of {2}, which has {3}: expected {4}",
                         text, name, inQuotes(shortName(kernel.name)),
                         counted(parameter.bytes, "byte"), expected)});
    else
      values.push_back(value);
  }
  return values;
}

std::vector<Problem> BinaryArguments::problems() const {
  std::set<Problem> all = badValues;
  for (const auto &[given, isUsed] : used) {
    const auto &[setting, name] = given;
    if (isUsed || (setting->origin != LaunchOrigin::CommandLine && !isPosition(name)))
      continue;
    all.insert({setting->location,
                "no kernel that was analysed has a parameter " + inQuotes(name) +
                    (isPosition(name) ? "; positions count from 1"
                                      : "; machine code knows a parameter by its position, as in "
                                        "--arg 3=1024")});
  }
  return {all.begin(), all.end()};
}

} // namespace warplint
