#include "project/flags.h"

#include "project/nvcc_flags.h"

#include <clang/Options/Options.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

bool onlyClangTakes(llvm::StringRef argument) {
  return argument.starts_with("--cuda-") || argument.starts_with("--offload-") ||
         argument.starts_with("-fgpu-") || argument.starts_with("-fcuda-") ||
         argument.starts_with("-nocuda") || argument.starts_with("-nogpu") ||
         argument == "-Xclang" || argument == "-xcuda";
}

Compiler compilerOf(llvm::StringRef program, llvm::ArrayRef<std::string> arguments) {
  llvm::StringRef name = llvm::sys::path::filename(program);
  if (name.contains("nvcc"))
    return Compiler::Nvcc;
  bool isClang = name.contains("clang") || llvm::any_of(arguments, onlyClangTakes) ||
                 llvm::StringRef(" " + llvm::join(arguments, " ") + " ").contains(" -x cuda ");
  return isClang ? Compiler::Clang : Compiler::Nvcc;
}

bool bearsOnParsing(const llvm::opt::Arg &argument, Compiler compiler) {
  using namespace clang::options;
  const llvm::opt::Option &option = argument.getOption();
  auto isAny = [&](std::initializer_list<ID> ids) {
    return llvm::any_of(ids, [&](ID id) { return option.matches(id); });
  };
  if (isAny({OPT_D,
             OPT_U,
             OPT_I,
             OPT_isystem,
             OPT_iquote,
             OPT_idirafter,
             OPT_include,
             OPT_imacros,
             OPT_isysroot,
             OPT__sysroot_EQ,
             OPT_std_EQ,
             OPT_nostdincxx,
             OPT_pthread,
             OPT_funsigned_char,
             OPT_fsigned_char,
             OPT_fshort_enums,
             OPT_fms_extensions,
             OPT_fgpu_rdc,
             OPT_fno_gpu_rdc,
             OPT_ftemplate_depth_EQ,
             OPT_fconstexpr_depth_EQ,
             OPT_fchar8__t,
             OPT_fno_char8__t,
             OPT_fexceptions,
             OPT_fno_exceptions}))
    return true;
  // The rest may be GCC's, with values that Clang rejects, or may load code or write files.
  return compiler == Compiler::Clang &&
         isAny({OPT_target, OPT_stdlib_EQ, OPT_gcc_toolchain, OPT_gcc_install_dir_EQ, OPT_nostdinc,
                OPT_fconstexpr_steps_EQ, OPT_fbracket_depth_EQ, OPT_fdeclspec, OPT_ffast_math,
                OPT_fgpu_default_stream_EQ, OPT_fgpu_defer_diag, OPT_fpack_struct_EQ,
                OPT_fcuda_short_ptr, OPT_fwrapv, OPT_frtti, OPT_fno_rtti});
}

llvm::Error readClangFlags(llvm::ArrayRef<std::string> arguments, CompileFlags &flags) {
  using namespace clang::options;
  std::vector<const char *> words;
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  unsigned missingAt = 0;
  unsigned missing = 0;
  llvm::opt::InputArgList parsed = clang::getDriverOptTable().ParseArgs(
      words, missingAt, missing, llvm::opt::Visibility(ClangOption));
  if (missing != 0)
    return llvm::createStringError("the flag '" + arguments[missingAt] + "' lacks its value");

  for (const llvm::opt::Arg *argument : parsed) {
    const llvm::opt::Option &option = argument->getOption();
    if (option.matches(OPT_offload_arch_EQ)) {
      for (const char *value : argument->getValues())
        addArchitectures(value, flags);
    } else if (option.matches(OPT_cuda_path_EQ)) {
      flags.toolkit = argument->getValue();
    } else if (option.matches(OPT_Xcuda_ptxas)) {
      readPtxasFlags(argument->getValue(), flags);
    } else if (option.matches(OPT_no_offload_inc)) {
      flags.clang.emplace_back("-nocudainc");
    } else if (bearsOnParsing(*argument, flags.compiler)) {
      llvm::opt::ArgStringList rendered;
      argument->render(parsed, rendered);
      flags.clang.insert(flags.clang.end(), rendered.begin(), rendered.end());
    }
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> arguments,
                                                             llvm::vfs::FileSystem &files) {
  llvm::SmallVector<const char *, 64> words;
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, llvm::cl::TokenizeGNUCommandLine, &files);
  if (llvm::Error error = context.expandResponseFiles(words))
    return error;
  std::vector<std::string> expanded(words.begin(), words.end());
  for (llvm::StringRef word : expanded)
    if (word.starts_with("@") && llvm::is_contained(arguments, word))
      return llvm::createStringError("cannot read the options file '" + word.drop_front() + "'");
  return expanded;
}

llvm::Expected<CompileFlags> translateFlags(llvm::StringRef program,
                                            llvm::ArrayRef<std::string> arguments,
                                            llvm::vfs::FileSystem &files) {
  auto expanded = expandResponseFiles(arguments, files);
  if (!expanded)
    return expanded.takeError();
  CompileFlags flags{.compiler = compilerOf(program, *expanded)};
  if (flags.compiler == Compiler::Nvcc)
    if (llvm::Error error = readNvccFlags(*expanded, files, flags).moveInto(*expanded))
      return error;
  if (llvm::Error error = readClangFlags(*expanded, flags))
    return error;
  return flags;
}

} // namespace warplint
