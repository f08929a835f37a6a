#include "server/performer.h"

#include <fmt/core.h>

#include "flow/limits.h"
#include "flow/template.h"
#include "git/git.h"
#include "server/planning.h"
#include "server/stage_files.h"

namespace segue::server {
namespace {

namespace action = engine::action;
namespace input = engine::input;

constexpr size_t diff_for_agent = 96 << 10;

/// A flow's result is the output of the stage that closes it.
std::string result_of(const FlowState& flow) {
  const size_t last = flow.closers.empty() ? flow.stages.size() - 1 : flow.closers.back();
  return std::string(view(flow.stages[last].output));
}

struct Performer {
  Services& services;
  const FlowState& flow;

  Path files() const { return services.host.home.scratch() / flow.id; }
  const SurroundingsStore::Kept& surroundings() const {
    if (const auto* kept = services.surroundings.find(flow.id)) return *kept;
    throw UserError("the flow's environment was lost");
  }
  Duration command_timeout() const {
    try {
      return flow::Library(services.host.home, flow.project).settings(flow::Scope::user).verify_timeout;
    } catch (const UserError&) {
      return flow::Settings{}
          .verify_timeout;  // a file broken in mid-flow is reported by the next command that reads it
    }
  }
  /// For callbacks, which may outlive this object and `flow`.
  auto teller() const {
    return [&flows = services.flows, id = flow.id](const engine::Input& input) { flows.tell(id, input); };
  }

  void operator()(const action::OpenTerminal& order) const {
    if (services.sessions.find(order.terminal) || !flow.terminals.at(order.terminal).alive) return;
    try {
      services.sessions.open({.id = order.terminal,
                              .project = flow.project,
                              .flow = flow.id,
                              .folder = flow.folder,
                              .surroundings = surroundings(),
                              .launch = order.launch,
                              .resume = order.resume});
    } catch (const std::exception& error) {
      teller()(input::TerminalEnded{order.terminal, describe(error).message});
    }
  }

  void operator()(const action::CloseTerminal& order) const { services.sessions.close(order.terminal); }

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

  void operator()(const action::TakeDiff& order) const {
    take_diff(services, flow, surroundings().environment, diff_for_agent,
              [tell = teller(), order, mask = surroundings().mask](std::string diff) {
                tell(input::DiffTaken{order.stage, share(mask(std::move(diff)))});
              });
  }

  /// The job is forgotten only once its result is on disk.
  void run_job(const JobOrder& order, std::function<engine::Input(const JobResult&)> to_input) const {
    services.jobs.run(order, [&services = services, id = flow.id, name = order.name, mask = surroundings().mask,
                              to_input = std::move(to_input)](JobResult result) {
      result.output = mask(std::move(result.output));
      services.flows.tell(id, to_input(result));
      services.flows.when_committed(id, [&services, name] { services.jobs.forget(name); });
    });
  }

  void operator()(const action::RunCheck& order) const {
    try {
      JobOrder job{order.check, order.command, flow.folder, surroundings(), order.started, command_timeout()};
      for (const auto& [name, value] : stage_variables(flow, flow.index.at(order.stage), files())) {
        job.surroundings.environment[name] = value;
      }
      run_job(job, [order](const JobResult& result) {
        return input::CheckEnded{order.stage, order.check, result.succeeded, result.cause, share(result.output)};
      });
    } catch (const std::system_error& error) {
      teller()(input::CheckEnded{order.stage, order.check, false, error.what()});
    }
  }

  void operator()(const action::Stop& order) const {
    services.jobs.stop(order.check, [&sessions = services.sessions, order, tell = teller()] {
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
                    .folder = flow.folder,
                    .surroundings = surroundings(),
                    .author = {"flow " + flow.id, "closing-" + flow.id},
                    .start = true};
    create_flow(
        services, std::move(order),
        [&services = services, id = flow.id](const std::string& next) {
          Performer{services, services.flows.at(id)}.run_on_close("started " + next);
        },
        [tell = teller()](const std::exception& error) { tell(input::Closed{false, describe(error).message}); });
  }

  void run_on_close(const std::string& so_far) const {
    const std::string& command = flow.plan->flow.on_close.run;
    if (command.empty()) return teller()(input::Closed{true, so_far.empty() ? "notified" : so_far});
    JobOrder job{flow.id + "-close", command, flow.folder, surroundings(), now(), command_timeout()};
    job.surroundings.environment.merge(flow::command_environment(*flow.plan));
    job.surroundings.environment["SEGUE_FLOW"] = flow.id;
    job.surroundings.environment["SEGUE_RESULT"] = tail(result_of(flow), flow::max_param_size);
    const std::string opening = fmt::format("{}{}`{}`", so_far, so_far.empty() ? "" : "; ", summary_line(command, 60));
    run_job(job, [opening](const JobResult& result) {
      if (result.succeeded) return input::Closed{true, opening + " succeeded"};
      return input::Closed{false, fmt::format("{} failed ({}) {}", opening, result.cause, tail(result.output, 400))};
    });
  }
};

}  // namespace

void perform(Services& services, const FlowState& flow, const engine::Action& action) {
  std::visit(Performer{services, flow}, action);
}

void take_diff(Services& services, const FlowState& flow, const Environment& environment, size_t limit,
               std::function<void(std::string)> then) {
  const auto text = std::make_shared<std::string>();
  const auto job = [text, environment, limit, folder = Path(flow.folder), base = flow.base] {
    try {
      const auto tree = base ? git::snapshot(folder, environment) : std::nullopt;
      if (!tree) return;
      const git::Diff diff = git::diff(folder, environment, *base, *tree, limit);
      if (!diff.patch.empty()) *text = fmt::format("{}\n\n{}", trim(diff.stat), diff.patch);
    } catch (const std::exception& error) {
      *text = "The diff could not be taken: " + describe(error).message;
    }
  };
  services.host.loop.work(job, [text, then = std::move(then)](const auto&) { then(std::move(*text)); });
}

void close_terminal(Services& services, const Session& session, const std::string& cause, const Task& then) {
  const auto close = [&services, id = session.id(), then] { services.sessions.close(id, then); };
  if (session.info().flow.empty()) return close();
  services.flows.tell(session.info().flow, input::TerminalEnded{session.id(), cause});
  services.flows.when_committed(session.info().flow, close);
}

}  // namespace segue::server
