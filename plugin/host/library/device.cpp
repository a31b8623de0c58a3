#include "plugin/host/library/call.h"

#include "project/settings.h"

using namespace clang;

namespace warplint::host {
namespace {

struct Property {
  /// Its number in `cudaDeviceAttr` and `CUdevice_attribute`.
  unsigned attribute;
  /// Its member of `cudaDeviceProp`, and for an array the index.
  StringRef member;
  unsigned index;
  uint64_t value;
  /// Otherwise `value` is only that of the device which is priced.
  bool isKnown = true;
};

/// The number of SMs is known only from `--gpu`, as the products of one architecture differ in it.
std::vector<Property> propertiesOf(const AnalysisOptions &options) {
  std::vector<Property> properties{
      {1, "maxThreadsPerBlock", 0, 1024}, {2, "maxThreadsDim", 0, 1024},
      {3, "maxThreadsDim", 1, 1024},      {4, "maxThreadsDim", 2, 64},
      {5, "maxGridSize", 0, INT32_MAX},   {6, "maxGridSize", 1, 65535},
      {7, "maxGridSize", 2, 65535},       {8, "sharedMemPerBlock", 0, 48 * 1024},
      {9, "totalConstMem", 0, 64 * 1024}, {10, "warpSize", 0, 32},
      {12, "regsPerBlock", 0, 64 * 1024}, {82, "regsPerMultiprocessor", 0, 64 * 1024}};
  const Device *device = options.device ? options.device : usualDevice(options.gpus[0]);
  if (!device)
    return {};
  properties.push_back({16, "multiProcessorCount", 0, device->sms, options.device != nullptr});
  if (!options.device && llvm::any_of(options.gpus, [&](const Gpu &gpu) {
        return gpu.capability != device->capability;
      }))
    return properties;
  uint64_t shared = uint64_t{device->sharedKiB} * 1024;
  properties.insert(
      properties.end(),
      {{39, "maxThreadsPerMultiProcessor", 0, 32 * device->warpsPerSm},
       {75, "major", 0, device->capability / 10},
       {76, "minor", 0, device->capability % 10},
       {81, "sharedMemPerMultiprocessor", 0, shared},
       {97, "sharedMemPerBlockOptin", 0, shared - (device->capability >= 80 ? 1024 : 0)},
       {106, "maxBlocksPerMultiProcessor", 0, device->blocksPerSm}});
  return properties;
}

} // namespace

bool LibraryCall::invokeDeviceQuery() {
  bool asksAll = isOneOf({"cudaGetDeviceProperties", "cudaGetDeviceProperties_v2"});
  bool asksOne = isOneOf({"cudaDeviceGetAttribute", "cuDeviceGetAttribute"});
  if (asksAll ? arguments.size() != 2 : !asksOne || arguments.size() != 3)
    return false;
  QualType type = typeOf(0)->getPointeeType();
  if (type.isNull() || interpreter.sizeOf(type) == 0 || (asksAll && !type->isRecordType()))
    return false;
  memory.write(arguments[0], interpreter.sizeOf(type), {});
  for (const Property &property : propertiesOf(interpreter.settings.analysis)) {
    Value value = property.isKnown ? terms.constant(property.value)
                                   : remembered(property.member, arguments.back());
    if (!property.isKnown) {
      interpreter.inputs.insert(value);
      interpreter.origins.noteLikely(value, static_cast<int64_t>(property.value));
    }
    if (asksOne && arguments[1]->isConstant(property.attribute))
      memory.store(arguments[0], 4, value);
    if (asksOne)
      continue;
    for (const FieldDecl *field : type->getAsRecordDecl()->fields())
      if (field->getName() == property.member) {
        uint64_t bytes =
            interpreter.sizeOf(QualType(field->getType()->getBaseElementTypeUnsafe(), 0));
        Value member = interpreter.fieldAddress(arguments[0], *field);
        memory.store(terms.advance(member, property.index * bytes), bytes, value);
      }
  }
  return give(terms.constant(0));
}

} // namespace warplint::host
