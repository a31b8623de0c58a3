#include "project/database/file_kind.h"

#include "support/encoding.h"
#include "support/paths.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

/// Null for a pipe too, which could be read only once.
std::unique_ptr<llvm::MemoryBuffer> readUnlessSource(const std::string &path) {
  if (isHeader(path) ||
      llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c", ".ii"},
                         llvm::sys::path::extension(path)) ||
      !llvm::sys::fs::is_regular_file(path))
    return nullptr;
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file ? std::move(*file) : nullptr;
}

bool isPtx(llvm::StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  for (text = text.ltrim(); text.starts_with("//") || text.starts_with("/*"); text = text.ltrim())
    text = text.split(text.starts_with("//") ? "\n" : "*/").second;
  return text.starts_with(".version");
}

bool looksLikeSource(llvm::StringRef text) {
  return text.contains("__global__") || text.contains("__device__") || text.contains("#include");
}

} // namespace

FileKind kindOfFile(const std::string &path) {
  constexpr size_t sniffed = 1 << 16;
  std::unique_ptr<llvm::MemoryBuffer> file = readUnlessSource(path);
  llvm::StringRef head = file ? file->getBuffer().take_front(sniffed) : "";
  if (head.starts_with(llvm::ELF::ElfMagic) && head.size() >= sizeof(llvm::ELF::Elf64_Ehdr))
    return llvm::support::endian::read16le(
               head.data() + offsetof(llvm::ELF::Elf64_Ehdr, e_machine)) == llvm::ELF::EM_CUDA
               ? FileKind::Cubin
               : FileKind::Container;
  if (llvm::is_contained({llvm::file_magic::archive, llvm::file_magic::cuda_fatbinary},
                         llvm::identify_magic(head)))
    return FileKind::Container;
  if (isPtx(head))
    return FileKind::Ptx;
  return head.contains('\0') && !looksLikeSource(head) && !llvm::errorToBool(refuseUtf16(head))
             ? FileKind::Other
             : FileKind::Source;
}

bool isTritonCubin(llvm::StringRef path) {
  if (!path.consume_back(".cubin"))
    return false;
  std::unique_ptr<llvm::MemoryBuffer> description = readUnlessSource((path + ".json").str());
  return (description && description->getBuffer().contains("\"num_warps\"")) ||
         llvm::sys::fs::exists(path + ".ttir");
}

void explainOtherKind(const std::string &path, Outcome &outcome) {
  if (!outcome.report.kernels.empty() || llvm::none_of(outcome.problems, [](const Problem &it) {
        return it.fatal && it.location.line != 0;
      }))
    return;
  if (auto file = readUnlessSource(path); file && !looksLikeSource(file->getBuffer())) {
    outcome.problems = {{{path}, otherKindMessage}};
    outcome.notices.clear();
  }
}

} // namespace warplint
