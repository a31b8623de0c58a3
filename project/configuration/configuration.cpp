#include "project/configuration/configuration.h"

#include "project/configuration/values.h"
#include "project/flags/nvcc_words.h"

#include "support/inputs.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

// Compiled in, so that the plugin needs no library beyond the compiler's own.
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
// Some of its assertions fail on malformed files, which it then goes on to reject. Under NDEBUG it
// would have the optimiser rely on them.
#define TOML_ASSERT(condition) static_cast<void>(0)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace warplint {
namespace {

/// toml++ rejects Latin-1 even in comments, and its behaviour is undefined on an accented letter
/// outside a string. So it is given ASCII, with other bytes written as in a URL.
std::string toAscii(llvm::StringRef text) {
  std::string ascii;
  for (char c : text)
    ascii += llvm::isASCII(c) && c != '%' ? std::string(1, c)
                                          : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return ascii;
}

std::string fromAscii(llvm::StringRef ascii) {
  std::string text;
  for (size_t i = 0; i < ascii.size(); ++i) {
    std::string byte;
    bool isEscape = ascii[i] == '%' && i + 2 < ascii.size() &&
                    llvm::tryGetFromHex(ascii.substr(i + 1, 2), byte);
    text += isEscape ? byte.front() : ascii[i];
    i += isEscape ? 2 : 0;
  }
  return text;
}

/// Reads a parsed file, and keeps the error on the earliest line.
class ConfigurationReader {
public:
  explicit ConfigurationReader(llvm::StringRef path) { result.path = absolutePath(path); }

  void readTop(const toml::table &top) {
    AnalysisOptions &analysis = result.settings.analysis;
    if (const toml::node *version = top.get("version"); version && version->value_or(0) != 1)
      return fail(*version, "this warplint reads only version 1 of the configuration");
    for (const auto &[key, node] : top) {
      if (key == "arch")
        take(node, parseGpus(llvm::join(strings(node), ",")), result.gpus);
      else if (key == "compiler")
        take(node, parseCompiler(string(node)), result.compiler);
      else if (key == "code")
        take(node, parseCode(string(node)), result.code);
      else if (key == "gpu")
        take(node, findDevice(string(node)), analysis.device);
      else if (key == "min-gain")
        analysis.minGain = number(node, 1, 1000, "1 and 1000");
      else if (key == "min-fix-gain")
        result.settings.minFixGain = number(node, 0, 1000, "0 and 1000");
      else if (key == "recording")
        result.recording = absolutePath(string(node), llvm::sys::path::parent_path(result.path));
      else if (key == "argv")
        result.settings.argv = node.is_array() ? strings(node) : shellWords(string(node));
      else if (key == "exclude")
        readExcluded(node);
      else if (key == "step-budget")
        analysis.stepBudget = static_cast<uint64_t>(number(node, 1000, 1e12, "1000 and 10^12"));
      else if (key == "checks")
        readChecks(table(node));
      else if (key == "thresholds")
        readThresholds(table(node));
      else if (key == "launch")
        readLaunches(node);
      else if (key != "version")
        unknown(
            key,
            "version, arch, compiler, code, gpu, min-gain, min-fix-gain, recording, argv, exclude, "
            "step-budget, checks, thresholds, launch");
    }
  }

  Configuration result;
  std::optional<std::pair<unsigned, std::string>> error;

private:
  void fail(const auto &where, const llvm::Twine &message) {
    if (unsigned line = where.source().begin.line; !error || line < error->first)
      error = {line, message.str()};
  }

  void unknown(const toml::key &key, llvm::StringRef known) {
    fail(key, "unknown key '" + fromAscii(key.str()) + "'; known here are " + known);
  }

  template <class T> void take(const toml::node &node, llvm::Expected<T> value, auto &target) {
    if (value)
      target = std::move(*value);
    else
      fail(node, llvm::toString(value.takeError()));
  }

  std::string string(const toml::node &node) {
    if (!node.is_string())
      fail(node, "expected a string in quotes");
    return fromAscii(node.value_or(""));
  }

  std::vector<std::string> strings(const toml::node &node) {
    if (!node.is_array())
      return {string(node)};
    std::vector<std::string> items;
    for (const toml::node &item : *node.as_array())
      items.push_back(string(item));
    return items;
  }

  double number(const toml::node &node, double least, double most, llvm::StringRef range) {
    double value = node.value_or(0.0);
    if (node.is_number() && value >= least && value <= most)
      return value;
    fail(node, "expected a number between " + range);
    return least;
  }

  const toml::table &table(const toml::node &node) {
    static const toml::table none;
    if (!node.is_table())
      fail(node, "expected a table");
    return node.is_table() ? *node.as_table() : none;
  }

  void readExcluded(const toml::node &node) {
    std::string folder;
    for (char c : llvm::sys::path::parent_path(result.path).rtrim('/'))
      folder += (llvm::StringRef("\\*?[{").contains(c) ? "\\" : "") + std::string(1, c);
    for (const std::string &text : strings(node)) {
      llvm::StringRef pattern = llvm::sys::path::remove_leading_dotslash(text).rtrim('/');
      if (llvm::Error bad = llvm::GlobPattern::create(pattern).takeError())
        fail(node, "bad pattern '" + text + "': " + llvm::toString(std::move(bad)));
      std::vector<std::string> &excluded = result.settings.excluded;
      excluded.push_back(((pattern.starts_with("/") ? "" : folder + "/") + pattern).str());
      if (pattern.consume_front("**/"))
        excluded.push_back((folder + "/" + pattern).str());
    }
  }

  void readChecks(const toml::table &levels) {
    for (const auto &[key, node] : levels) {
      std::string level = node.is_boolean() ? (node.value_or(true) ? "on" : "off") : string(node);
      if (llvm::Error bad = setChecks(fromAscii(key.str()), level, result.settings.analysis))
        fail(key, llvm::toString(std::move(bad)));
    }
  }

  void readThresholds(const toml::table &ratios) {
    AnalysisOptions &analysis = result.settings.analysis;
    for (const auto &[key, node] : ratios) {
      if (key == "uncoalesced")
        analysis.uncoalescedRatio = number(node, 1.01, 1000, "1.01 and 1000");
      else if (key == "bank-conflict")
        analysis.bankConflictRatio = number(node, 1.01, 1000, "1.01 and 1000");
      else
        unknown(key, "uncoalesced, bank-conflict");
    }
  }

  void readLaunches(const toml::node &launches) {
    if (!launches.is_array_of_tables())
      return fail(launches, "write each launch as a [[launch]] table");
    for (const toml::node &entry : *launches.as_array()) {
      LaunchSetting launch{.origin = LaunchOrigin::Configuration,
                           .location = {result.path, entry.source().begin.line, 1}};
      for (const auto &[key, node] : table(entry)) {
        if (key == "kernel")
          launch.kernel = string(node);
        else if (key == "grid")
          take(node, parseExtents(scalars(node), Shape::Grid), launch.grid);
        else if (key == "block")
          take(node, parseExtents(scalars(node), Shape::Block), launch.block);
        else if (key == "args")
          readArguments(table(node), "", launch);
        else
          unknown(key, "kernel, grid, block, args");
      }
      if (launch.kernel.empty() && !error)
        fail(entry, "this launch names no kernel");
      result.settings.launches.push_back(std::move(launch));
    }
  }

  /// TOML reads `view.pitch = 640` as a table in a table.
  void readArguments(const toml::table &arguments, const std::string &prefix,
                     LaunchSetting &launch) {
    for (const auto &[key, node] : arguments) {
      std::string name = prefix + fromAscii(key.str());
      if (node.is_table())
        readArguments(*node.as_table(), name + ".", launch);
      else
        launch.arguments.emplace_back(name, scalars(node));
    }
  }

  /// A value or a list of them, as it would be written on the command line.
  std::string scalars(const toml::node &node) {
    if (const toml::array *items = node.as_array()) {
      std::vector<std::string> texts;
      for (const toml::node &item : *items)
        texts.push_back(scalars(item));
      return llvm::join(texts, ",");
    }
    if (node.is_integer())
      return std::to_string(node.as_integer()->get());
    if (node.is_floating_point())
      return llvm::formatv("{0:e17}", node.as_floating_point()->get());
    if (node.is_boolean())
      return node.value_or(false) ? "true" : "false";
    return string(node);
  }
};

llvm::Error errorAt(llvm::StringRef path, unsigned line, llvm::StringRef message) {
  return llvm::createStringError(path + ":" + llvm::Twine(line) + ": " + message);
}

} // namespace

std::string findConfiguration(llvm::StringRef source) {
  std::string start = absolutePath(source);
  for (llvm::StringRef folder = start; !(folder = llvm::sys::path::parent_path(folder)).empty();)
    if (std::string path = absolutePath(configurationName, folder); llvm::sys::fs::exists(path))
      return path;
  return "";
}

llvm::Expected<Configuration> loadConfiguration(llvm::StringRef path) {
  if (path.empty())
    return Configuration();
  auto file = readInput(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return parseConfiguration((*file)->getBuffer(), path);
}

llvm::Expected<Configuration> parseConfiguration(llvm::StringRef text, llvm::StringRef path) {
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return errorAt(path, 1, "the file is in UTF-16; save it as UTF-8");
  // toml++ recurses once for each dot in a key.
  unsigned line = 0;
  for (llvm::StringRef content : llvm::split(text, '\n'))
    if (++line; content.count('.') > 1000)
      return errorAt(path, line, "more than 1000 dots in one line");

  text.consume_front("\xEF\xBB\xBF");
  toml::parse_result parsed = toml::parse(toAscii(text));
  if (!parsed) {
    llvm::StringRef why = parsed.error().description();
    return errorAt(path, parsed.error().source().begin.line,
                   why.ends_with("'%'") ? "unexpected character; text beyond ASCII needs quotes"
                                        : why);
  }
  ConfigurationReader reader(path);
  reader.readTop(parsed.table());
  if (reader.error)
    return errorAt(path, reader.error->first, reader.error->second);
  return std::move(reader.result);
}

} // namespace warplint
