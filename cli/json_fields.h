#pragma once

#include "support/json.h"

#include <llvm/Support/JSON.h>

namespace warplint {

/// What the commands' JSON writers share.
struct JsonFields {
  explicit JsonFields(llvm::raw_ostream &out, unsigned indent = 0) : json(out, indent) {}

  void text(llvm::StringRef name, llvm::StringRef value) { json.attribute(name, validUtf8(value)); }

  void objects(llvm::StringRef name, const auto &items, const auto &writeFields) {
    json.attributeArray(name, [&] {
      for (const auto &item : items)
        json.object([&] { writeFields(item); });
    });
  }

  llvm::json::OStream json;
};

} // namespace warplint
