#include "plugin/parse/chevrons.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace warplint {
namespace {

/// Whether three `<` follow one another. It spares nearly all files the lexer.
bool mayHaveLaunch(llvm::StringRef text) {
  for (size_t at = text.find('<'); at != llvm::StringRef::npos; at = text.find('<', at + 1))
    if (llvm::StringRef rest = text.substr(at + 1).ltrim();
        rest.consume_front("<") && rest.ltrim().starts_with("<"))
      return true;
  return false;
}

class Joiner {
public:
  explicit Joiner(llvm::StringRef text) : text(text.str()) {}

  std::string join() {
    // Without CUDA's tokens, every chevron is in a `<`, `<<`, `>` or `>>`.
    LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
    language.LineComment = language.RawStringLiterals = true;
    const std::string original = text;
    Lexer lexer({}, language, original.data(), original.data(), original.data() + original.size());
    for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
      size_t end = lexer.getBufferLocation() - original.data();
      if (token.isAtStartOfLine() && std::exchange(isInDirective, token.is(tok::hash))) {
        endRun();
        endLaunch();
      }
      take(token, end - token.getLength(), end);
    }
    endRun();
    endLaunch();
    return std::move(text);
  }

private:
  void take(const Token &token, size_t start, size_t end) {
    if (token.isOneOf(tok::less, tok::lessless, tok::greater, tok::greatergreater)) {
      if (!run.empty() && text[run[0]] != text[start])
        endRun();
      for (size_t at = start; at < end; ++at)
        if (text[at] == '<' || text[at] == '>')
          run.push_back(at);
      return;
    }
    endRun();
    followsOperator = token.is(tok::raw_identifier) && token.getRawIdentifier() == "operator";
    if (!depth)
      return;
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
      ++*depth;
    else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)
                 ? (*depth)-- == 0
                 : token.is(tok::semi) && *depth == 0)
      endLaunch();
  }

  void endRun() {
    if (run.size() == 3 && text[run[0]] == '<' && !followsOperator) {
      endLaunch();
      gather(run);
      depth = 0;
    } else if (run.size() >= 3 && text[run[0]] == '>' && depth == 0U) {
      // Any earlier ones have closed templates.
      closers.assign(run.end() - 3, run.end());
    }
    run.clear();
  }

  void endLaunch() {
    if (!closers.empty())
      gather(closers);
    closers.clear();
    depth.reset();
  }

  /// Moves three chevrons side by side, if only blanks are between them.
  void gather(llvm::ArrayRef<size_t> places) {
    char chevron = text[places[0]];
    llvm::StringRef span = llvm::StringRef(text).slice(places[0], places[2] + 1);
    if (span.find_first_not_of("<> \t") != llvm::StringRef::npos)
      return;
    for (size_t at = places[0]; at <= places[2]; ++at)
      text[at] = at < places[0] + 3 ? chevron : ' ';
  }

  std::string text;
  /// The places of the chevrons since the last other token, and of those that may end the launch.
  llvm::SmallVector<size_t> run, closers;
  /// The brackets that are open since a launch began; none outside of one.
  std::optional<unsigned> depth;
  bool followsOperator = false, isInDirective = false;
};

class JoinedFile : public llvm::vfs::File {
public:
  explicit JoinedFile(std::unique_ptr<File> file) : file(std::move(file)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return file->status(); }
  llvm::ErrorOr<std::string> getName() override { return file->getName(); }
  std::error_code close() override { return file->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &name, int64_t size, bool needsNull, bool isVolatile) override {
    auto buffer = file->getBuffer(name, size, needsNull, isVolatile);
    // A precompiled preamble is no text.
    if (buffer && needsNull)
      if (std::optional<std::string> text = joinChevrons((*buffer)->getBuffer()))
        return llvm::MemoryBuffer::getMemBufferCopy(*text, (*buffer)->getBufferIdentifier());
    return buffer;
  }

private:
  std::unique_ptr<File> file;
};

class JoinedFiles : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file)
      return file;
    return std::make_unique<JoinedFile>(std::move(*file));
  }
};

} // namespace

std::optional<std::string> joinChevrons(llvm::StringRef text) {
  if (!mayHaveLaunch(text))
    return std::nullopt;
  std::string joined = Joiner(text).join();
  return joined != text ? std::optional(std::move(joined)) : std::nullopt;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withJoinedChevrons(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<JoinedFiles>(std::move(files));
}

} // namespace warplint
