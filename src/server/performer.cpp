#include "server/performer.h"

#include "agent/screen.h"
#include "base/overloaded.h"
#include "server/chores.h"
#include "server/closing.h"
#include "server/measuring.h"
#include "server/stage_files.h"

namespace segue::server {
namespace {

namespace action = engine::action;
namespace input = engine::input;

struct Performer : Errand {
  void operator()(const action::DoChore& order) const { do_chore(*this, order); }
  void operator()(const action::Measure& order) const { measure(*this, order); }
  void operator()(const action::Close& /*order*/) const { close_flow(*this); }

  void operator()(const action::OpenTerminal& order) const {
    if (services.sessions.find(order.terminal) || !flow.terminals.at(order.terminal).alive) return;
    services.sessions.open({.id = order.terminal,
                            .project = flow.project,
                            .flow = flow.id,
                            .folder = order.folder,
                            .surroundings = surroundings(),
                            .launch = order.launch,
                            .resume = order.resume});
  }

  void operator()(const action::CloseTerminal& order) const {
    const Session* session = services.sessions.find(order.terminal);
    if (session && order.keep_screen) {
      teller()(
          input::ScreenKept{order.terminal, share(surroundings().mask(agent::unwrapped_screen(session->terminal())))});
    }
    services.sessions.close(order.terminal);
  }

  void operator()(const action::Deliver& order) const {
    Session* session = services.sessions.find(order.terminal);
    if (!session || !flow.wants(order.terminal, order.delivery.id) ||
        session->tracker().progress().delivery == order.delivery.id)
      return;
    agent::Delivery delivery = order.delivery;
    if (const size_t stage = flow.index.at(order.stage); flow.is_shell(stage)) {
      const Environment variables = stage_variables(flow, stage, files());
      delivery.text = share(write_script(services.sessions.scratch(order.terminal), delivery, variables));
    }
    session->offer(std::move(delivery));
  }

  void operator()(const action::Withdraw& order) const {
    Session* session = services.sessions.find(order.terminal);
    if (session && session->tracker().progress().delivery == order.delivery) session->withdraw();
  }

  void operator()(const action::RunCheck& order) const {
    const size_t stage = flow.index.at(order.stage);
    const JobOrder job{.name = order.check,
                       .command = order.command,
                       .folder = flow.place(stage).folder,
                       .started = order.started,
                       .reaps = true};
    run_job(job, stage_variables(flow, stage, files()), [order](const JobResult& result) {
      return input::CheckEnded{order.stage,  order.check,          result.succeeded,
                               result.cause, share(result.output), result.started};
    });
  }

  void operator()(const action::Stop& order) const {
    services.jobs.stop(order.job, [&sessions = services.sessions, order, tell = teller()] {
      const auto stopped = [order, tell] { tell(input::Stopped{order.stage}); };
      Session* session = sessions.find(order.terminal);
      session ? session->stop_work(stopped) : stopped();
    });
  }
};

/// The engine waits for an answer to most actions, so one that cannot be carried out is answered too.
engine::Input failure_of(const engine::Action& action, const std::string& cause) {
  using engine::Input;
  return std::visit(
      Overloaded{
          [&](const action::OpenTerminal& a) -> Input { return input::TerminalEnded{a.terminal, cause}; },
          [&](const action::Deliver& a) -> Input { return input::DeliveryFailed{a.stage, a.delivery.id, cause}; },
          [&](const action::DoChore& a) -> Input { return input::ChoreDone{a.stage, a.id, {.error = cause}}; },
          [&](const action::Measure& a) -> Input { return input::Measured{a.stage, a.attempt}; },
          [&](const action::RunCheck& a) -> Input {
            return input::CheckEnded{a.stage, a.check, false, cause, nullptr, false};
          },
          [&](const action::Stop& a) -> Input { return input::Stopped{a.stage}; },
          [&](const action::Close&) -> Input { return input::Closed{false, cause}; },
          [](const auto&) -> Input { return input::Tick{}; },
      },
      action);
}

}  // namespace

void perform(Services& services, const FlowState& flow, const engine::Action& action) {
  try {
    std::visit(Performer{{services, flow}}, action);
  } catch (const std::exception& error) {
    const Failure failure = describe(error);
    if (failure.code != ExitCode::bad_input) log(flow.id + ": " + failure.message);
    services.flows.tell(flow.id, failure_of(action, failure.message));
  }
}

void close_terminal(Services& services, const Session& session, const std::string& cause, const Task& then) {
  const auto close = [&services, id = session.id(), then] { services.sessions.close(id, then); };
  if (session.info().flow.empty()) return close();
  services.flows.tell(session.info().flow, input::TerminalEnded{session.id(), cause, /*closed=*/true});
  services.flows.when_committed(session.info().flow, close);
}

}  // namespace segue::server
