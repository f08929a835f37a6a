#include "server/call.h"

#include "server/planning.h"

namespace segue::server {

Call::Call(Client& client, uint32_t id, protocol::Request request)
    : shared_(std::make_shared<Shared>(Shared{client.weak_from_this(), id, std::move(request)})) {}

std::shared_ptr<Client> Call::client() const { return shared_->client.lock(); }

void Call::send(protocol::Kind kind, std::string_view payload) const {
  if (const auto to = client()) to->send(kind, shared_->id, payload);
}

void Call::print(std::string_view text) const {
  if (!text.empty()) send(protocol::Kind::output, text);
}

void Call::resume_as(const protocol::Request& request) const {
  send(protocol::Kind::resume, protocol::encode(request));
}

void Call::finish(const protocol::Done& done) const {
  send(protocol::Kind::done, protocol::encode(done));
  shared_->client.reset();
}

void Call::fail(const std::exception& error) const {
  const Failure failure = describe(error);
  protocol::Done done{.code = failure.code, .message = printable(failure.message)};
  if (const auto* missing = dynamic_cast<const flow::MissingCheck*>(&error)) {
    done.asks = "check";
    done.suggestion = printable(missing->suggestion);
  }
  if (dynamic_cast<const NeedsConsent*>(&error)) done.asks = "consent";
  if (failure.code != ExitCode::bad_input) log(request().command + ": " + failure.message);
  finish(done);
}

void Call::attempt(const Task& task) const {
  try {
    task();
  } catch (const std::exception& error) {
    fail(error);
  }
}

}  // namespace segue::server
