#include "plugin/examine/launch_settings.h"

#include "plugin/examine/arguments.h"
#include "plugin/examine/given_values.h"
#include "plugin/examine/recorded_launches.h"
#include "plugin/host/functions.h"
#include "project/configuration/given_launch.h"
#include "support/symbol.h"

#include <clang/AST/Decl.h>

#include <set>

namespace warplint {
namespace {

class LaunchEditor {
public:
  /// `launches` with the values of `setting`; nothing if it has none for this kernel.
  std::vector<Launch> apply(const LaunchSetting &setting, const clang::FunctionDecl &kernel,
                            std::vector<Launch> launches) {
    Sizes variables;
    std::vector<ArgumentValue> values = valuesFor(setting, kernel, variables);
    if (launches.empty())
      launches.emplace_back();
    bool isChanged = setting.grid || setting.block || !values.empty();
    std::vector<Launch> made;
    for (Launch &launch : launches) {
      reshape(launch, setting);
      for (const ArgumentValue &value : values)
        overwrite(launch, value);
      if (editFunctions(launch, setting, values, variables, isChanged))
        made.push_back(launch);
    }
    // If the host code would make no launch with these values, they are used all the same.
    return !isChanged ? std::vector<Launch>() : made.empty() ? launches : made;
  }

  std::vector<Problem> finish() {
    for (const auto &[given, isUsed] : used)
      if (!isUsed)
        problems.insert({given.first->location, "no " + describe(*given.first) +
                                                    " has a parameter '" + given.second + "'"});
    return {problems.begin(), problems.end()};
  }

private:
  static std::string describe(const LaunchSetting &setting) {
    return setting.kernel.empty() ? "kernel analysed in this file"
                                  : "kernel '" + setting.kernel + "'";
  }

  /// Derives what follows from the given values. One of `variables` that the host code
  /// has sets `isChanged`. Returns whether the host code may still make the launch.
  bool editFunctions(Launch &launch, const LaunchSetting &setting,
                     llvm::ArrayRef<ArgumentValue> values, const Sizes &variables,
                     bool &isChanged) {
    decltype(launch.background.functions) made, others;
    for (const auto &original : launch.background.functions) {
      auto function = std::make_shared<symbolic::LaunchFunction>(*original);
      for (const ArgumentValue &value : values)
        giveArgument(*function, value.parameter, value.field);
      for (const auto &[name, number] : variables)
        if (giveUnknown(*function, name, number))
          isChanged = used[{&setting, name}] = true;
      if (setting.grid)
        giveExtents(*function, function->grid, *setting.grid);
      if (setting.block)
        giveExtents(*function, function->block, *setting.block);
      (settle(*function) ? made : others).push_back(std::move(function));
    }
    launch.background.functions = made.empty() ? others : made;
    deriveValues(launch);
    return !made.empty() || others.empty();
  }

  /// The whole numbers whose names are no parameters are added to `variables`.
  std::vector<ArgumentValue> valuesFor(const LaunchSetting &setting,
                                       const clang::FunctionDecl &kernel, Sizes &variables) {
    std::vector<ArgumentValue> values;
    for (const auto &[name, text] : setting.arguments) {
      auto value = parseArgument(kernel, name, text);
      used[{&setting, name}] |= !value || value->has_value();
      if (!value)
        problems.insert({setting.location, llvm::toString(value.takeError())});
      else if (*value)
        values.push_back(**value);
      else if (int64_t number = 0; !llvm::StringRef(text).trim().getAsInteger(10, number))
        variables.push_back({name, number});
    }
    return values;
  }

  std::map<std::pair<const LaunchSetting *, std::string>, bool> used;
  std::set<Problem> problems;
};

} // namespace

std::vector<Problem> applyLaunchSettings(const Settings &settings,
                                         llvm::ArrayRef<const clang::FunctionDecl *> decls,
                                         llvm::MutableArrayRef<KernelFunction> kernels) {
  LaunchEditor editor;
  for (auto [decl, kernel] : llvm::zip(decls, kernels)) {
    if (decl->isTemplated())
      continue;
    if (auto found = settings.recorded.find(signatureOf(kernel.info.symbol));
        found != settings.recorded.end()) {
      kernel.launches =
          settings.onlyRecorded ? found->second : withUnrecorded(found->second, kernel.launches);
      continue;
    }
    for (LaunchOrigin origin : {LaunchOrigin::Configuration, LaunchOrigin::CommandLine}) {
      std::vector<Launch> edited;
      for (const LaunchSetting &setting : settings.launches)
        if (setting.origin == origin && isFor(setting, kernel.info))
          for (Launch &launch : editor.apply(setting, *decl, kernel.launches)) {
            if (auto same = llvm::find(edited, launch); same != edited.end())
              host::addFunctions(same->background, launch.background);
            else
              edited.push_back(std::move(launch));
          }
      if (!edited.empty())
        kernel.launches = std::move(edited);
    }
    for (const auto &[pattern, sizes] : settings.sizes)
      if (isFor({.kernel = pattern}, kernel.info)) {
        kernel.launches.resize(std::max<size_t>(kernel.launches.size(), 1));
        for (Launch &launch : kernel.launches)
          for (const Size &size : sizes)
            symbolic::setSize(launch.sizes, size.key, size.value);
      }
  }
  return editor.finish();
}

} // namespace warplint
