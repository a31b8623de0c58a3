#include "project/configuration/compile_settings.h"

#include "project/configuration/configuration.h"
#include "project/configuration/values.h"

namespace warplint {

llvm::Expected<Settings> settingsForCompile(llvm::StringRef mainFile, llvm::StringRef targetCpu,
                                            const CompileOptions &options) {
  auto configuration =
      loadConfiguration(options.config.empty() ? findConfiguration(mainFile) : options.config);
  if (!configuration)
    return configuration.takeError();
  Settings settings = std::move(configuration->settings);
  AnalysisOptions &analysis = settings.analysis;
  analysis.compiler = configuration->compiler.value_or(Compiler::Clang);
  analysis.code = configuration->code.value_or(CodeChoice::Source);
  if (!options.code.empty())
    if (llvm::Error error = parseCode(options.code).moveInto(analysis.code))
      return error;
  analysis.gpus = configuration->gpus;
  if (!options.arch.empty() || analysis.gpus.empty())
    if (llvm::Error error =
            parseGpus(options.arch.empty() ? targetCpu : options.arch).moveInto(analysis.gpus))
      return error;
  if (llvm::Error error = applyChecks(options.checks, analysis))
    return error;
  return settings;
}

} // namespace warplint
