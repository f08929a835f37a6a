// One request, from its arrival to its answer. A handler that answers later keeps a copy.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "protocol/request.h"
#include "protocol/views.h"
#include "server/client.h"

namespace segue::server {

class Call {
 public:
  Call(Client& client, uint32_t id, protocol::Request request);

  const protocol::Request& request() const { return shared_->request; }
  const protocol::Args& args() const { return request().args; }
  const std::string& arg(std::string_view name) const { return args().get(name); }
  /// Null once the caller has gone or has been answered.
  std::shared_ptr<Client> client() const;

  void print(std::string_view text) const;
  /// Tells the client what to send instead if the connection is lost from here on.
  void resume_as(const protocol::Request& request) const;
  void finish(const protocol::Done& done = {}) const;
  void fail(const std::exception& error) const;

  /// Prints a view as JSON, or else the text that `present` makes of it.
  template <class View, class Present>
  void show(const View& view, Present present) const {
    print(request().json ? protocol::to_json_text(view) + "\n" : std::string(present(view)));
  }

  template <class View, class Present>
  void answer(const View& view, Present present) const {
    show(view, present);
    finish();
  }

  /// Runs a part of the handler, and answers with what it throws.
  void attempt(const Task& task) const;

 private:
  struct Shared {
    std::weak_ptr<Client> client;
    uint32_t id = 0;
    protocol::Request request;
  };

  void send(protocol::Kind kind, std::string_view payload) const;

  std::shared_ptr<Shared> shared_;
};

}  // namespace segue::server
