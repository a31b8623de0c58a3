#include "cli/jobs/progress.h"

#include "support/printable.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

constexpr const char *eraseLine = "\r\x1b[K";

} // namespace

Progress::Progress()
    : isShown(llvm::sys::Process::StandardErrIsDisplayed() &&
              llvm::sys::Process::GetEnv("TERM") != "dumb") {}

Progress::~Progress() {
  if (isShown)
    llvm::errs() << eraseLine;
}

void Progress::show(llvm::StringRef text) const {
  unsigned columns = llvm::sys::Process::StandardErrColumns();
  if (isShown)
    llvm::errs() << eraseLine + printable(text.take_front((columns == 0 ? 80 : columns) - 1));
}

void Progress::showFiles(size_t done, size_t total) const {
  constexpr size_t width = 30;
  if (total <= 1)
    return;
  size_t filled = width * done / total;
  show(llvm::formatv("[{0}{1}] {2} of {3} files", std::string(filled, '#'),
                     std::string(width - filled, '.'), done, total)
           .str());
}

} // namespace warplint
