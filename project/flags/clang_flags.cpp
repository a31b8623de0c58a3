#include "project/flags/clang_flags.h"

#include "project/flags/clang_options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

using namespace warplint::driver_options;

namespace warplint {
namespace {

using llvm::opt::Arg;

bool bearsOnParsing(const Arg &argument, Compiler compiler) {
  if (isAny(argument, {OPT_D, OPT_U, OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter, OPT_include,
                       OPT_imacros, OPT_isysroot, OPT__sysroot_EQ, OPT_nostdincxx}) ||
      isAny(argument, {OPT_std_EQ, OPT_pthread, OPT_funsigned_char, OPT_fsigned_char,
                       OPT_fshort_enums, OPT_fms_extensions, OPT_fgpu_rdc, OPT_fno_gpu_rdc,
                       OPT_ftemplate_depth_EQ, OPT_fconstexpr_depth_EQ, OPT_fchar8__t,
                       OPT_fno_char8__t, OPT_fexceptions, OPT_fno_exceptions}))
    return true;
  // The rest may be GCC's, with values that Clang rejects, or may load code or write files.
  return compiler == Compiler::Clang &&
         isAny(argument,
               {OPT_target, OPT_stdlib_EQ, OPT_gcc_toolchain, OPT_gcc_install_dir_EQ, OPT_nostdinc,
                OPT_fconstexpr_steps_EQ, OPT_fbracket_depth_EQ, OPT_fdeclspec, OPT_ffast_math,
                OPT_fgpu_default_stream_EQ, OPT_fgpu_defer_diag, OPT_fpack_struct_EQ,
                OPT_fcuda_short_ptr, OPT_fwrapv, OPT_frtti, OPT_fno_rtti});
}

/// By its spelling, as GCC has more of these than Clang's table knows.
bool hasSideEffect(llvm::StringRef word) {
  word = word.ltrim('-');
  return llvm::any_of(std::array{"M",
                                 "Werror",
                                 "pedantic-errors",
                                 "save-temps",
                                 "save-stats",
                                 "fplugin",
                                 "fpass-plugin",
                                 "load",
                                 "fixit",
                                 "fix-",
                                 "fdump-",
                                 "ftime-",
                                 "fopt-info",
                                 "fstack-usage",
                                 "fsave-optimization-record",
                                 "foptimization-record",
                                 "fproc-stat-report",
                                 "fcrash-diagnostics",
                                 "fdiagnostics-format",
                                 "gsplit-dwarf",
                                 "serialize-diag",
                                 "gen-cdb",
                                 "dependency-",
                                 "add-plugin",
                                 "plugin",
                                 "warning-as-error"},
                      [&](const char *start) { return word.starts_with(start); });
}

bool belongsInDeviceCompile(const Arg &argument) {
  if (isAny(argument, {OPT_INPUT, OPT__DASH_DASH, OPT_o, OPT_x, OPT_Action_Group, OPT_M_Group,
                       OPT_emit_llvm, OPT_offload_arch_EQ, OPT_no_offload_arch_EQ,
                       OPT_offload_host_only, OPT_offload_device_only, OPT_offload_host_device,
                       OPT_Xarch_host, OPT__HASH_HASH_HASH, OPT_v}))
    return false;
  if (isAny(argument, {OPT_Wp_COMMA, OPT_Xpreprocessor, OPT_Xarch_device, OPT_Xcuda_ptxas}))
    return llvm::none_of(argument.getValues(), hasSideEffect);
  return !hasSideEffect(argument.getSpelling().str() +
                        (isAny(argument, {OPT_W_Joined}) ? argument.getValue() : ""));
}

/// Macros that the flags imply, though the parse is not given those flags.
void addImpliedMacros(const llvm::opt::ArgList &arguments, CompileFlags &flags) {
  if (arguments.hasFlag(OPT_fopenmp, OPT_fopenmp_EQ, OPT_fno_openmp, false))
    llvm::append_values(flags.macros,
                        flags.compiler == Compiler::Clang ? "_OPENMP=202011" : "_OPENMP=201511");
  if (const Arg *level = arguments.getLastArg(OPT_O_Group); level && !isAny(*level, {OPT_O0}))
    flags.macros.emplace_back("__OPTIMIZE__");
  if (flags.compiler == Compiler::Nvcc && arguments.hasArg(OPT_ffast_math, OPT_Ofast))
    flags.macros.emplace_back("__FAST_MATH__");
}

void readTargets(const Arg &argument, CompileFlags &flags) {
  for (llvm::StringRef value : argument.getValues())
    for (llvm::StringRef name : llvm::split(value, ',')) {
      Target target{name.str(), name.str()};
      std::erase(flags.targets, target);
      if (isAny(argument, {OPT_no_offload_arch_EQ})) {
        if (name == "all")
          flags.targets.clear();
      } else if (name == "native") {
        flags.targetKeyword = name;
      } else if (name.starts_with("sm_")) {
        flags.targets.push_back(target);
      }
    }
}

/// What bears on parsing among flags that another flag passes on.
void readPassedOn(llvm::ArrayRef<std::string> words, Compiler compiler,
                  std::vector<std::string> &clang) {
  ParsedFlags parsed(words);
  for (const Arg *argument : parsed.arguments)
    if (bearsOnParsing(*argument, compiler)) {
      llvm::opt::ArgStringList rendered;
      argument->render(parsed.arguments, rendered);
      clang.insert(clang.end(), rendered.begin(), rendered.end());
    }
}

} // namespace

llvm::Error readClangFlags(llvm::ArrayRef<std::string> arguments, CompileFlags &flags) {
  ParsedFlags parsed(arguments);
  if (parsed.missing != 0)
    return llvm::createStringError("the flag '" + arguments[parsed.missingAt] +
                                   "' lacks its value");
  std::vector<std::string> forPreprocessor;
  for (const Arg *argument : parsed.arguments) {
    if (isAny(*argument, {OPT_offload_arch_EQ, OPT_no_offload_arch_EQ})) {
      readTargets(*argument, flags);
    } else if (isAny(*argument, {OPT_cuda_path_EQ})) {
      flags.toolkit = argument->getValue();
    } else if (isAny(*argument, {OPT_x})) {
      flags.namesCuda = llvm::StringRef(argument->getValue()) == "cuda";
    } else if (isAny(*argument, {OPT_o})) {
      flags.output = argument->getValue();
    } else if (isAny(*argument, {OPT_Xcuda_ptxas})) {
      readPtxasFlags(argument->getValue(), flags);
    } else if (isAny(*argument, {OPT_no_offload_inc})) {
      flags.clang.emplace_back("-nocudainc");
    } else if (isAny(*argument, {OPT_Wp_COMMA, OPT_Xpreprocessor})) {
      llvm::append_range(forPreprocessor, argument->getValues());
    } else if (isAny(*argument, {OPT_Xarch_device})) {
      readPassedOn({argument->getValue()}, flags.compiler, flags.clang);
    } else if (isAny(*argument, {OPT_Xarch__})) {
      readPassedOn({argument->getValue(1)}, flags.compiler,
                   flags.clangByArch[argument->getValue(0)]);
    } else if (bearsOnParsing(*argument, flags.compiler)) {
      llvm::opt::ArgStringList rendered;
      argument->render(parsed.arguments, rendered);
      flags.clang.insert(flags.clang.end(), rendered.begin(), rendered.end());
    }
  }
  // Both drivers put these after their own -D and -U.
  readPassedOn(forPreprocessor, flags.compiler, flags.clang);
  addImpliedMacros(parsed.arguments, flags);
  return llvm::Error::success();
}

std::vector<std::string> withoutSideEffects(llvm::ArrayRef<std::string> arguments) {
  ParsedFlags parsed(arguments);
  std::vector<const Arg *> all(parsed.arguments.begin(), parsed.arguments.end());
  std::vector<std::string> kept;
  unsigned pluginWords = 0;
  for (auto [at, argument] : llvm::enumerate(all)) {
    // As in `-Xclang -load -Xclang FILE`, where the second word is the value of the first.
    if (isAny(*argument, {OPT_Xclang})) {
      if (pluginWords == 0 && hasSideEffect(argument->getValue()))
        pluginWords = llvm::StringRef(argument->getValue()).starts_with("-f") ? 1 : 2;
      if (pluginWords > 0) {
        --pluginWords;
        continue;
      }
    }
    pluginWords = 0;
    size_t end = at + 1 < all.size() ? all[at + 1]->getIndex() : arguments.size();
    if (belongsInDeviceCompile(*argument))
      llvm::append_range(kept, arguments.take_front(end).drop_front(argument->getIndex()));
  }
  return kept;
}

std::vector<std::string> pluginFlags(llvm::ArrayRef<std::string> arguments) {
  std::vector<std::string> flags;
  for (llvm::ArrayRef<std::string> own; !arguments.empty();
       arguments = arguments.drop_front(own.size())) {
    bool isPassedOn = arguments[0] == "-Xclang" && arguments.size() > 1;
    llvm::StringRef word = arguments[isPassedOn ? 1 : 0];
    bool takesNext = isPassedOn &&
                     (word == "-load" || word == "-add-plugin" || word.starts_with("-plugin-arg-"));
    own = arguments.take_front(takesNext ? 4 : isPassedOn ? 2 : 1);
    if ((takesNext || word.starts_with("-fplugin") || word.starts_with("-fpass-plugin")) &&
        llvm::none_of(own, [](llvm::StringRef it) {
          return llvm::sys::path::filename(it).contains("warplint");
        }))
      llvm::append_range(flags, own);
  }
  return flags;
}

void readPtxasFlags(llvm::StringRef text, CompileFlags &flags) {
  for (auto [name, isForced] : {std::pair{"-dlcm", false},
                                {"--def-load-cache", false},
                                {"-flcm", true},
                                {"--force-load-cache", true}}) {
    llvm::StringRef value = text.rsplit(name).second.ltrim("=, ").take_front(2);
    if ((value != "ca" && value != "cg") || (flags.isLoadCacheForced && !isForced))
      continue;
    flags.loadCache = value == "ca" ? LoadCache::L1AndL2 : LoadCache::L2Only;
    flags.isLoadCacheForced = isForced;
  }
}

} // namespace warplint
