#pragma once

#include "plugin/rewrite/editor.h"
#include "plugin/rewrite/style.h"

namespace warplint {

/// Text under revision. Unlike an `Editor`'s, its edits nest: the text of a statement includes what
/// was replaced inside it, and can be wrapped, moved or copied. Lines end in '\n' until `commit`.
class Draft {
public:
  /// From `begin` up to `end`, in one file. Invalid where a macro hides the text.
  struct Span {
    clang::SourceLocation begin, end;
    auto operator<=>(const Span &other) const {
      return std::pair(begin.getRawEncoding(), end.getRawEncoding()) <=>
             std::pair(other.begin.getRawEncoding(), other.end.getRawEncoding());
    }
    bool operator==(const Span &) const = default;
  };

  /// What becomes of some statements in a row. It takes effect in `settle`, inner ones first.
  struct Surrounding {
    Lines before, after;
    /// If not empty, the statements run only under this condition.
    std::string condition;
    /// The last of the statements; null for only one.
    const clang::Stmt *last = nullptr;
    /// Stands in for the statements.
    std::optional<Lines> replacement;
  };

  Draft(Proof &proof, const Style &style) : proof(proof), style(style) {}

  /// Whether the text of `node` can be replaced: it is written out, or is a whole use of a macro.
  bool isWritten(const clang::Stmt &node) const;
  /// `node` in the parentheses around it, as a macro mostly brings some of its own.
  const clang::Expr &withParentheses(const clang::Expr &node, const Code &code) const;
  /// These refuse where it cannot. That of a statement includes its semicolon and its comment.
  Span spanOf(clang::SourceRange tokens);
  Span spanOfStatement(const clang::Stmt &statement);

  std::string text(Span span) const;
  std::string text(const clang::Stmt &node) { return text(spanOf(node.getSourceRange())); }
  /// The statements from `first` to `last`, without the indentation of the first.
  std::string lines(const clang::Stmt &first, const clang::Stmt &last);
  /// The same for what a block holds, with its comments; or for one statement without braces.
  std::string inside(const clang::Stmt &body);

  void replace(Span span, std::string replacement);
  void replace(const clang::Stmt &node, std::string replacement) {
    replace(spanOf(node.getSourceRange()), std::move(replacement));
  }
  void replaceInside(const clang::CompoundStmt &block, const Lines &lines);
  /// Replaces the name `old` at `span`, or in the text that has replaced the code around it.
  void rename(Span span, llvm::StringRef old, const std::string &name);
  /// Puts `value` in the place of `node`, in parentheses if its user binds more tightly.
  void substitute(const clang::Expr &node, const std::string &value, const Code &code);
  /// With the line, if the statement has one to itself.
  void remove(const clang::Stmt &statement, const Code &code);

  /// Whether an edit has taken this use of a variable away.
  bool isGone(const clang::DeclRefExpr &use) const;
  /// Removes the declarations, such as `int tx = threadIdx.x;`, of which all uses are gone.
  /// `added` is code that is yet to be put in, and may use them.
  void dropUnused(const clang::FunctionDecl &function, const Code &code,
                  llvm::StringRef added = "");

  Surrounding &around(const clang::Stmt &statement, const Code &code);
  /// The lines that a function is to start with.
  Lines &prologueOf(const clang::FunctionDecl &function, const Code &code);
  /// Puts `lines` before all that the prologue has so far.
  void startWith(const Lines &lines, const clang::FunctionDecl &function, const Code &code);

  /// A loop around the whole body of a function, after all other edits.
  struct Wrapper {
    Lines before;
    std::string head;
    Lines start;
  };
  Wrapper &wrapperOf(const clang::FunctionDecl &function) { return wrappers[&function]; }

  /// Makes the edits that `around` and `wrapperOf` have gathered.
  void settle();
  bool changes(Span span) const;
  /// Leaves the text of `span` as it was, and puts its edited copy behind it.
  void keepOriginal(Span span);

  /// Settles, and hands the lines that changed to `editor`.
  void commit(Editor &editor);

private:
  struct Pending {
    const clang::Stmt *parent = nullptr;
    Surrounding change;
    /// Its first lines go above the statement's comment.
    bool isPrologue = false;
  };

  const clang::SourceManager &sources() const;
  llvm::StringRef original(Span span) const;
  bool isInReplaced(clang::SourceLocation location) const;
  void apply(const clang::Stmt &first, const Pending &pending);

  Proof &proof;
  const Style &style;
  /// None overlaps another.
  std::map<Span, std::string> replaced;
  std::map<const clang::Stmt *, Pending> pending;
  std::map<const clang::FunctionDecl *, Wrapper> wrappers;
};

} // namespace warplint
