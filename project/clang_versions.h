#pragma once

// All that differs between Clang 21 and 22 for us. The functions are templates so that each user
// includes only the parts of Clang that it needs.

#include <clang/Basic/Version.h>

#if CLANG_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Options/Options.h>
#else
#include <clang/Driver/Options.h>
#include <clang/Frontend/Utils.h>
#endif

#include <memory>

namespace clang {
class CUDAClusterDimsAttr;
} // namespace clang

namespace warplint {

#if CLANG_VERSION_MAJOR >= 22

namespace driver_options = clang::options;
using clang::getDriverOptTable;

/// Gives a `CompilerInstance` its file system, and a consumer of diagnostics that it does not own.
void connect(auto &compiler, const auto &files, auto &log) {
  compiler.setVirtualFileSystem(files);
  compiler.createDiagnostics(&log, /*ShouldOwnClient=*/false);
}

/// A `DiagnosticsEngine`, as `PrecompiledPreamble::Build` takes it.
auto &forPreamble(auto &diagnostics) { return diagnostics; }

auto typeOfRecord(const auto &record) {
  return record.getASTContext().getCanonicalTagType(&record);
}

const auto &declarationOf(const auto &typedefLoc) { return *typedefLoc.getDecl(); }

bool mayHaveClusterShape(const auto &kernel, auto & /*preprocessor*/) {
  return kernel.template hasAttr<clang::CUDAClusterDimsAttr>();
}

#else

namespace driver_options = clang::driver::options;
using clang::driver::getDriverOptTable;

void connect(auto &compiler, const auto &files, auto &log) {
  compiler.createDiagnostics(*files, &log, /*ShouldOwnClient=*/false);
  compiler.createFileManager(files);
}

auto &forPreamble(auto &diagnostics) { return *diagnostics; }

auto typeOfRecord(const auto &record) { return record.getASTContext().getRecordType(&record); }

const auto &declarationOf(const auto &typedefLoc) { return *typedefLoc.getTypedefNameDecl(); }

/// Clang 21 drops the attribute, so any kernel of a file that uses it may have it.
bool mayHaveClusterShape(const auto & /*kernel*/, auto &preprocessor) {
  const auto *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("__cluster_dims__"));
  return macro != nullptr && macro->isUsed();
}

#endif

/// A `PCHGenerator` that fills `buffer`, and leaves out the times of files.
template <class Writer> auto makeWriterWithoutTimes(auto &compiler, const auto &buffer) {
  auto make = [&](const auto &...codeGenOptions) {
    return std::make_unique<Writer>(compiler.getPreprocessor(), compiler.getModuleCache(), "", "",
                                    buffer, codeGenOptions...,
                                    compiler.getFrontendOpts().ModuleFileExtensions,
                                    /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  };
#if CLANG_VERSION_MAJOR >= 22
  return make(compiler.getCodeGenOpts());
#else
  return make();
#endif
}

} // namespace warplint
