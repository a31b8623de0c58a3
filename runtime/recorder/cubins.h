#pragma once

#include <cupti_callbacks.h>

#include <map>
#include <mutex>
#include <string>

namespace warplint::recorder {

/// Keeps the loaded cubins, and hands them to `warplint-record` as files.
class Cubins {
public:
  /// Unless it `keepsAll`, only those with line tables are kept.
  Cubins(std::string folder, bool keepsAll) : folder_(std::move(folder)), keepsAll_(keepsAll) {}

  /// Safe inside CUPTI's module callbacks, where calling CUPTI can deadlock.
  void loaded(const CUpti_ModuleResourceData &module);
  void unloaded(const CUpti_ModuleResourceData &module);

  /// The file that holds the cubin with this checksum; empty if it was not kept.
  std::string fileOf(uint32_t crc);

  /// The same for the cubin that names `kernel`, where no measurement gives a checksum. Empty if
  /// several do, as the variants of a Triton kernel share its name.
  std::string fileNaming(const std::string &kernel);

private:
  /// Returns the path, or nothing if it cannot be written.
  std::string save(const std::string &name, const std::string &bytes) const;

  std::string folder_;
  bool keepsAll_;
  std::mutex mutex_;
  /// By module: those loaded since `fileOf` last looked.
  std::map<uint32_t, std::string> pending_;
  /// By checksum, by module and by kernel.
  std::map<uint32_t, std::string> files_;
  std::map<uint32_t, std::string> moduleFiles_;
  std::map<std::string, std::string> kernelFiles_;
};

} // namespace warplint::recorder
