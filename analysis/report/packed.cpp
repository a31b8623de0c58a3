#include "analysis/report/packed.h"

#include "analysis/report/fields.h"

#include <llvm/Support/LEB128.h>

#include <bit>

namespace warplint {
namespace {

/// Walks a value's numbers and strings in a fixed order, for `Io` to store or to fill in.
template <class Io> struct Walker : Io {
  void required(llvm::StringRef, auto &field) { walk(field); }
  void added(llvm::StringRef, auto &field) { walk(field); }
  void optional(llvm::StringRef, auto &field) { walk(field); }

  template <class T> void walk(T &value) {
    if constexpr (std::is_same_v<T, std::string>) {
      this->text(value);
    } else if constexpr (std::is_same_v<T, double>) {
      auto bits = std::bit_cast<uint64_t>(value);
      this->number(bits);
      value = std::bit_cast<double>(bits);
    } else if constexpr (std::is_scalar_v<T>) {
      this->number(value);
    } else if constexpr (requires { value.has_value(); }) {
      bool isPresent = value.has_value();
      this->number(isPresent);
      if (isPresent)
        walk(value ? *value : value.emplace());
    } else if constexpr (requires { value.begin(); }) {
      if constexpr (requires { value.clear(); })
        this->size(value);
      for (auto &item : value)
        walk(item);
    } else if constexpr (std::is_same_v<T, Outcome>) {
      Report &report = value.report;
      walkAll(report.gpus, report.compiler, report.kernels, report.launches, report.accesses,
              report.findings, value.problems, value.notices, value.leftOut, value.files,
              value.shard);
    } else {
      fields(*this, value);
      if constexpr (std::is_same_v<T, Access>)
        walk(value.totals);
    }
  }

  void walkAll(auto &...values) { (walk(values), ...); }
};

struct Packer {
  void number(auto value) {
    std::array<uint8_t, 10> digits;
    bytes.append(reinterpret_cast<const char *>(digits.data()),
                 llvm::encodeULEB128(static_cast<uint64_t>(value), digits.data()));
  }

  void size(const auto &items) { number(items.size()); }

  void text(const std::string &value) {
    size(value);
    bytes += value;
  }

  std::string bytes;
};

struct Unpacker {
  template <class T> void number(T &value) {
    unsigned length = 0;
    value =
        static_cast<T>(llvm::decodeULEB128(rest.bytes_begin(), &length, rest.bytes_end(), &error));
    rest = rest.drop_front(length);
  }

  /// Every item takes a byte at least.
  void size(auto &items) {
    size_t count = 0;
    number(count);
    if (count > rest.size())
      error = "too long";
    items.resize(error == nullptr ? count : 0);
  }

  void text(std::string &value) {
    size(value);
    std::copy_n(rest.begin(), value.size(), value.begin());
    rest = rest.drop_front(value.size());
  }

  llvm::StringRef rest;
  const char *error = nullptr;
};

template <class T> std::string packValue(const T &value) {
  Walker<Packer> packer;
  packer.walk(const_cast<T &>(value));
  return std::move(packer.bytes);
}

} // namespace

std::string pack(const Outcome &outcome) { return packValue(outcome); }
std::string pack(const Finding &finding) { return packValue(finding); }
std::string pack(const std::vector<Access> &accesses) { return packValue(accesses); }

llvm::Expected<Outcome> unpack(llvm::Expected<std::string> bytes) {
  if (!bytes)
    return bytes.takeError();
  Walker<Unpacker> unpacker{{*bytes}};
  Outcome outcome;
  unpacker.walk(outcome);
  if (unpacker.error != nullptr || !unpacker.rest.empty())
    return llvm::createStringError("the result arrived damaged");
  return outcome;
}

} // namespace warplint
