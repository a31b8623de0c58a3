# Of Clang it takes the table of flags, the reader of compilation databases and the raw lexer.
# It parses nothing.
warplint_library(project RECURSE HEADERS support USES analysis/report
  SYSTEM clang/Basic/Version.h clang/Driver/ clang/Frontend/Utils.h clang/Lex/Lexer.h clang/Options/
  clang/Tooling/JSONCompilationDatabase.h llvm/BinaryFormat/)
target_include_directories(warplint_project SYSTEM PRIVATE ${WARPLINT_TOML_INCLUDE})
