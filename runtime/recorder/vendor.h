// Calls into CUPTI and the driver. Both are loaded at run time, so that the user can name a CUPTI.
#pragma once

#include <cuda.h>
#include <cupti_result.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace warplint::recorder {

/// A vendor call that failed or does not exist. The message names it.
struct VendorError : std::runtime_error {
  VendorError(const std::string &message, CUptiResult result)
      : std::runtime_error(message), result(result) {}

  CUptiResult result;
};

void loadVendorLibraries(const std::string &cupti);

/// The address of a function of CUPTI or the driver.
void *vendorFunction(const char *name);

void checkCupti(const char *call, CUptiResult result);

} // namespace warplint::recorder

/// The function `name`, looked up once.
#define VENDOR(name)                                                                               \
  ([] {                                                                                            \
    static auto *function = ::warplint::recorder::vendorFunction(#name);                           \
    return reinterpret_cast<decltype(&(name))>(function);                                          \
  }())

/// Calls CUPTI, and throws a `VendorError` if that fails.
#define CUPTI(name, ...) ::warplint::recorder::checkCupti(#name, VENDOR(name)(__VA_ARGS__))

/// Declares a zeroed block of parameters for CUPTI that ends with the member `last`, as in
/// CUDA 13.0. The headers' own sizes grow with each release, and a CUPTI refuses those of a later
/// one.
#define CUPTI_PARAMS(Type, name, last)                                                             \
  Type name { offsetof(Type, last) + sizeof(decltype(Type::last)) }
