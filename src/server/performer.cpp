#include "server/performer.h"

#include <fmt/core.h>

#include "flow/limits.h"
#include "flow/template.h"
#include "server/chores.h"
#include "server/measuring.h"
#include "server/planning.h"
#include "server/stage_files.h"

namespace segue::server {
namespace {

namespace action = engine::action;
namespace input = engine::input;

/// A flow's result is the output of the stage that closes it.
std::string result_of(const FlowState& flow) {
  const size_t last = flow.closers.empty() ? flow.index.at(flow.authored->flow.stages.back().id) : flow.closers.back();
  return std::string(view(flow.stages[last].output));
}

struct Performer : Errand {
  void operator()(const action::OpenTerminal& order) const {
    if (services.sessions.find(order.terminal) || !flow.terminals.at(order.terminal).alive) return;
    try {
      services.sessions.open({.id = order.terminal,
                              .project = flow.project,
                              .flow = flow.id,
                              .folder = order.folder,
                              .surroundings = surroundings(),
                              .launch = order.launch,
                              .resume = order.resume});
    } catch (const std::exception& error) {
      teller()(input::TerminalEnded{order.terminal, describe(error).message});
    }
  }

  void operator()(const action::CloseTerminal& order) const {
    const Session* session = services.sessions.find(order.terminal);
    if (session && order.keep_screen) {
      teller()(input::ScreenKept{order.terminal, share(surroundings().mask(session->terminal().screen_text()))});
    }
    services.sessions.close(order.terminal);
  }

  void operator()(const action::Deliver& order) const {
    const auto stage = flow.find(order.stage);
    Session* session = services.sessions.find(order.terminal);
    const bool wanted = stage && flow.stages[*stage].phase == engine::Phase::delivering &&
                        flow.stages[*stage].delivery == order.delivery.id;
    if (!wanted || !session || session->tracker().progress().delivery == order.delivery.id) return;
    try {
      agent::Delivery delivery = order.delivery;
      if (flow.is_shell(*stage)) {
        const Environment variables = stage_variables(flow, *stage, files());
        delivery.text = share(write_script(services.sessions.scratch(order.terminal), delivery, variables));
      }
      session->offer(std::move(delivery));
    } catch (const std::system_error& error) {
      teller()(input::DeliveryFailed{order.stage, order.delivery.id, error.what()});
    }
  }

  void operator()(const action::Withdraw& order) const {
    Session* session = services.sessions.find(order.terminal);
    if (session && session->tracker().progress().delivery == order.delivery) session->withdraw();
  }

  void operator()(const action::DoChore& order) const { do_chore(*this, order); }
  void operator()(const action::Measure& order) const { measure(*this, order); }

  void operator()(const action::RunCheck& order) const {
    try {
      const size_t stage = flow.index.at(order.stage);
      const JobOrder job{
          .name = order.check, .command = order.command, .folder = flow.place(stage).folder, .started = order.started};
      run_job(job, stage_variables(flow, stage, files()), [order](const JobResult& result) {
        return input::CheckEnded{order.stage, order.check, result.succeeded, result.cause, share(result.output)};
      });
    } catch (const std::system_error& error) {
      teller()(input::CheckEnded{order.stage, order.check, false, error.what()});
    }
  }

  void operator()(const action::Stop& order) const {
    services.jobs.stop(order.job, [&sessions = services.sessions, order, tell = teller()] {
      const auto stopped = [order, tell] { tell(input::Stopped{order.stage}); };
      Session* session = sessions.find(order.terminal);
      session ? session->stop_work(stopped) : stopped();
    });
  }

  void operator()(const action::Close& /*order*/) const {
    const flow::OnClose& on_close = flow.plan->flow.on_close;
    if (!on_close.flow.empty()) return chain(on_close.flow);
    run_on_close("");
  }

  void chain(const std::string& source) const {
    FlowOrder order{.source = source,
                    .options = {.result = std::string(tail(result_of(flow), flow::max_param_size))},
                    .folder = flow.place().folder,
                    .surroundings = surroundings(),
                    .author = {"flow " + flow.id, "closing-" + flow.id},
                    .start = true};
    create_flow(
        services, std::move(order),
        [&services = services, id = flow.id](const std::string& next) {
          Performer{{services, services.flows.at(id)}}.run_on_close("started " + next);
        },
        [tell = teller()](const std::exception& error) { tell(input::Closed{false, describe(error).message}); });
  }

  void run_on_close(const std::string& so_far) const {
    const std::string& command = flow.plan->flow.on_close.run;
    if (command.empty()) return teller()(input::Closed{true, so_far.empty() ? "notified" : so_far});
    const JobOrder job{.name = flow.id + "-close", .command = command, .folder = flow.place().folder, .started = now()};
    Environment variables = flow::command_environment(*flow.plan);
    variables["SEGUE_FLOW"] = flow.id;
    variables["SEGUE_RESULT"] = tail(result_of(flow), flow::max_param_size);
    const std::string opening = fmt::format("{}{}`{}`", so_far, so_far.empty() ? "" : "; ", summary_line(command, 60));
    run_job(job, variables, [opening](const JobResult& result) {
      if (result.succeeded) return input::Closed{true, opening + " succeeded"};
      return input::Closed{false, fmt::format("{} failed ({}) {}", opening, result.cause, tail(result.output, 400))};
    });
  }
};

}  // namespace

void perform(Services& services, const FlowState& flow, const engine::Action& action) {
  std::visit(Performer{{services, flow}}, action);
}

void close_terminal(Services& services, const Session& session, const std::string& cause, const Task& then) {
  const auto close = [&services, id = session.id(), then] { services.sessions.close(id, then); };
  if (session.info().flow.empty()) return close();
  services.flows.tell(session.info().flow, input::TerminalEnded{session.id(), cause, /*closed=*/true});
  services.flows.when_committed(session.info().flow, close);
}

}  // namespace segue::server
