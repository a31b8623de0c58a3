#include "cli/lsp/connection.h"

#include "support/json.h"

namespace warplint::lsp {

using llvm::lsp::ErrorCode;

llvm::Error protocolError(ErrorCode code, const llvm::Twine &message) {
  return llvm::make_error<llvm::lsp::LSPError>(validUtf8(message.str()), code);
}

std::optional<Message> Connection::next() {
  while (std::optional<std::string> text = frames.next()) {
    // An editor may pass on the bytes of a Latin-1 file as they are.
    llvm::Expected<llvm::json::Value> value = parseJson(validUtf8(*text));
    if (!value) {
      reply(nullptr, protocolError(ErrorCode::ParseError, llvm::toString(value.takeError())));
      continue;
    }
    llvm::json::Object *fields = value->getAsObject();
    Message message;
    if (llvm::json::Value *id = fields ? fields->get("id") : nullptr)
      message.id = std::move(*id);
    if (fields && fields->getString("method")) {
      message.method = *fields->getString("method");
      message.parameters = std::move((*fields)["params"]);
      return message;
    }
    if (!fields || !(fields->get("result") || fields->get("error")))
      reply(message.id.value_or(nullptr),
            protocolError(ErrorCode::InvalidRequest, "a message needs a method"));
  }
  return std::nullopt;
}

} // namespace warplint::lsp
