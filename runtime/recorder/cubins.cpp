#include "runtime/recorder/cubins.h"

#include "runtime/recorder/vendor.h"

#include <cupti_pcsampling.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace warplint::recorder {

std::string Cubins::save(const std::string &name, const std::string &bytes) const {
  std::string path = folder_ + "/" + std::to_string(getpid()) + "-" + name + ".cubin";
  FILE *file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr)
    return "";
  bool whole = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && whole ? path : "";
}

void Cubins::loaded(const CUpti_ModuleResourceData &module) {
  std::string_view bytes(module.pCubin, module.cubinSize);
  if (!keepsAll_ && bytes.find(".debug_line") == std::string_view::npos)
    return;
  std::scoped_lock lock(mutex_);
  pending_[module.moduleId] = bytes;
  kernelFiles_.clear();
}

void Cubins::unloaded(const CUpti_ModuleResourceData &module) {
  std::scoped_lock lock(mutex_);
  pending_.erase(module.moduleId);
}

std::string Cubins::fileOf(uint32_t crc) {
  while (!files_.contains(crc)) {
    std::string bytes;
    {
      std::scoped_lock lock(mutex_);
      if (pending_.empty())
        return "";
      // The newest is likeliest: the driver loads a module when it is first used.
      bytes = std::move(pending_.extract(std::prev(pending_.end())).mapped());
    }
    CUpti_GetCubinCrcParams sum{CUpti_GetCubinCrcParamsSize, bytes.size(), bytes.data()};
    CUPTI(cuptiGetCubinCrc, &sum);
    auto [entry, isNew] = files_.try_emplace(static_cast<uint32_t>(sum.cubinCrc));
    if (isNew)
      entry->second = save("crc" + std::to_string(sum.cubinCrc), bytes);
  }
  return files_[crc];
}

std::string Cubins::fileNaming(const std::string &kernel) {
  std::scoped_lock lock(mutex_);
  auto [known, isNew] = kernelFiles_.try_emplace(kernel);
  if (!isNew)
    return known->second;
  std::string section = ".text." + kernel + '\0';
  const decltype(pending_)::value_type *found = nullptr;
  for (const auto &module : pending_) {
    if (memmem(module.second.data(), module.second.size(), section.data(), section.size()) ==
        nullptr)
      continue;
    if (found != nullptr && found->second != module.second)
      return "";
    found = &module;
  }
  if (found == nullptr)
    return "";
  std::string &file = moduleFiles_[found->first];
  if (file.empty())
    file = save("module" + std::to_string(found->first), found->second);
  return known->second = file;
}

} // namespace warplint::recorder
