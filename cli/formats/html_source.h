#pragma once

#include "cli/formats/kernel_views.h"
#include "cli/formats/source_cache.h"

namespace warplint {

/// All that comes from the user passes through this on its way into a page.
std::string htmlText(llvm::StringRef raw);

/// Writes the parts of a page that quote source.
class HtmlSource {
public:
  HtmlSource(const Report &report, llvm::raw_ostream &out) : report(report), out(out) {}

  /// Its line, its brief notes, one picture, and its fixes as diffs.
  void writeFinding(const Finding &finding);

  /// The kernel's lines, each with its accesses, its minor findings and its measurements.
  void writeLines(const KernelView &view);

  void writeMeasurements(llvm::ArrayRef<const Measurement *> rows, bool namesKernel);

  /// The shapes that the pictures so far refer to. A page has them once, at its end.
  void writeShapes();

private:
  void writeFile(const KernelView &view, const std::string &file,
                 const std::map<unsigned, LineView> &lines);
  void writeLine(const std::string &file, unsigned number, bool isFlagged);
  void writePlainLines(const std::string &file, unsigned first, unsigned end);
  void writeHeadline(const Finding &finding, const std::string &message);
  void writeNotes(llvm::ArrayRef<Note> notes, const Location &place);
  void writeFix(const Fix &fix);
  void writeAccesses(const LineView &line);
  std::string describeAccess(const Access &access) const;
  void writePicture(const Request &request);

  const Report &report;
  llvm::raw_ostream &out;
  SourceCache sources;
  /// Each different picture, with its number.
  std::map<std::string, size_t> pictures;
  /// The accesses that the picture of a finding stands for.
  std::set<unsigned> drawn;
};

} // namespace warplint
