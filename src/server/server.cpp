#include "server/server.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/overloaded.h"
#include "server/callers.h"
#include "server/notices.h"
#include "server/performer.h"

namespace segue::server {
namespace {

/// A server is made to die at any instruction, so it leaves the same way when it chooses to.
[[noreturn]] void leave() { std::_Exit(0); }

}  // namespace

Server::Server(const Home& home, Loop& loop, keeper::Link& link, keeper::Inheritance inheritance, Journal& journal)
    : memory_(std::move(inheritance.memory)),
      reaper_(loop, inheritance.keeper),
      arrivals_(loop),
      host_{home, loop, arrivals_, link, memory_, reaper_, inheritance.keeper},
      projects_(journal),
      flows_(
          loop, journal,
          {.on_loaded = [this](const FlowState& flow) { conductor_.on_loaded(flow); },
           .perform = [this](const FlowState& flow, const engine::Action& action) { perform(services_, flow, action); },
           .on_committed =
               [this](const FlowState& flow, size_t from, size_t to) {
                 conductor_.on_committed(flow, from, to);
                 if (flow.ended) retention_.review();
               }}),
      services_{host_,           journal,  surroundings_,
                sessions_,       jobs_,    flows_,
                projects_,       changes_, followers_,
                terminal_waits_, seen_,    [this](Departure departure, const Call& call) { depart(departure, call); }},
      clients_(loop, std::move(inheritance.listener),
               {.on_frame = [this](Client& client, const protocol::Frame& frame) { on_frame(client, frame); },
                .on_drained =
                    [this](Client& client) {
                      changes_.flush();
                      panes_.on_drained(client);
                    },
                .on_closed = [this](Client& client) { panes_.on_closed(client); },
                .identify = [this](pid_t pid) { return identify(pid, host_.keeper, sessions_, jobs_); }}) {
  for (const auto part :
       {running_handlers, reporting_handlers, inspecting_handlers, worktree_handlers, editing_handlers,
        terminal_handlers, library_handlers, agent_handlers, system_handlers, history_handlers}) {
    handlers_.merge(part());
  }
  journal.on_failure = [this](const std::string& failure) {
    followers_.dismiss({ExitCode::needs_person, failure});
    notify(services_, failure, "");
  };
  sessions_.add_observer(conductor_);
  sessions_.add_observer(terminal_waits_);
  adopt(std::move(inheritance.children));
  conductor_.take_over();
  keeper_poll_.watch({.readable = true});
  on_keeper();
}

void Server::adopt(std::vector<keeper::Child> children) {
  for (keeper::Child& child : children) {
    const std::string key = child.key;
    guarded([&] { Jobs::owns(key) ? jobs_.adopt(std::move(child)) : sessions_.adopt(std::move(child)); });
    if (Jobs::owns(key) || sessions_.find(key)) continue;
    // With no record of what was typed there, opening it again could deliver twice.
    const auto flow = flows_.resolve(key.substr(0, key.find('.')), "");
    if (!flow) continue;
    guarded([&] { flows_.tell(*flow, engine::input::TerminalEnded{key, "its terminal could not be taken up"}); });
    services_.journal.commit({}, [this, key] { host_.link.release(key); });
  }
}

void Server::on_keeper() {
  const auto events = host_.link.receive();
  if (!events) {
    log("the keeper has gone, and the terminals with it");
    leave();
  }
  const Overloaded route{[&](const keeper::Written& written) {
                           if (Session* session = sessions_.find(written.key)) session->on_written();
                         },
                         [&](const keeper::Exited& exited) {
                           if (Session* session = sessions_.find(exited.key)) session->on_exited(exited.status);
                           jobs_.on_exited(exited.key, exited.status);
                         }};
  for (const keeper::Event& event : *events) guarded([&] { std::visit(route, event); });
}

void Server::on_frame(Client& client, const protocol::Frame& frame) {
  if (frame.kind == protocol::Kind::pane) return panes_.on_frame(client, frame);
  if (frame.kind != protocol::Kind::request) throw protocol::Malformed();
  const Call call(client, frame.id, protocol::decode_request(frame.payload));
  call.attempt([&] { dispatch(call, frame.version); });
}

void Server::dispatch(const Call& call, uint16_t version) {
  const std::string& name = call.request().command;
  const auto handler = handlers_.find(name);
  if (handler == handlers_.end() || (version != protocol::version && !name.starts_with("server ") && name != "hook")) {
    throw UserError(
        "the server is of another version of Segue; `segue server restart` brings it up to date, and keeps all work");
  }
  const protocol::Command& command = *protocol::find_command(name);
  protocol::check_args(command, call.args());
  if (command.access > protocol::Access::anyone && call.client()->caller().access < command.access) {
    throw UserError(
        fmt::format("`segue {}` is for a person, and is refused inside an agent's terminal or a flow's command", name));
  }
  if (!command.repeatable) {
    if (seen_.contains(call.request().token)) {
      return call.finish({ExitCode::failed, "the server restarted during this command; look whether it took effect"});
    }
    seen_.add(call.request().token);
  }
  handler->second(services_, call);
  if (name == "config set") retention_.review();
}

void Server::depart(Departure departure, const Call& call) {
  const auto go = [this, departure, call] {
    if (departure == Departure::stop) {
      followers_.dismiss({ExitCode::failed, "the server was stopped"});
      host_.link.stop();
      call.finish();
    }
    leave();
  };
  flows_.flush();
  if (services_.journal.failure()) go();
  services_.journal.commit({}, go, [go](const std::string&) { go(); });
}

}  // namespace segue::server
