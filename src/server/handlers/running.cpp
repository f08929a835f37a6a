// Running and steering flows.
#include <fmt/core.h>

#include "engine/standing.h"
#include "server/followers.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/views.h"

namespace segue::server {
namespace {

namespace input = engine::input;
using engine::Verdict;

void run(Services& services, const Call& call) {
  if (call.arg("file").empty()) throw UserError("name a flow file or a routine to run");
  FlowOrder order = order_of(call, call.arg("file"));
  order.start = true;
  create_flow_for(services, call, std::move(order), [&services, call](const FlowState& flow) {
    if (call.args().has("detach")) {
      return call.answer(flow_view(services, flow), [](const protocol::FlowView& view) { return view.id + "\n"; });
    }
    if (!call.request().json) call.print(flow_heading(services.flows.summary(flow.id), ink_of(call)));
    services.followers.add(call, flow, 0);
  });
}

void wait(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  services.followers.add(call, flow, call.args().number("since").value_or(services.flows.committed(flow.id)));
}

void steer_flow(Services& services, const Call& call, const engine::Input& asked, std::string_view outcome) {
  steer(
      services, call, flow_of(services, call), [&] { return asked; },
      [call, outcome](const FlowState& flow) {
        call.print(fmt::format("{} {}\n", flow.id, outcome));
        call.finish();
      });
}

template <Verdict verdict>
void steer_stage(Services& services, const Call& call) {
  const auto asked = [&] {
    return input::Steer{call.arg("stage"), verdict, call.arg("message"), call.args().has("fresh")};
  };
  steer(services, call, flow_of(services, call), asked, [call](const FlowState& flow) {
    const size_t stage = stage_of(flow, call);
    const bool skipped = flow.stages[stage].result.skipped;
    call.print(fmt::format("{} {}: {}\n", flow.id, flow.stage(stage).id,
                           skipped ? "skipped" : label(engine::standing(flow, stage).state)));
    call.finish();
  });
}

/// It answers once the processes are gone.
void cancel(Services& services, const Call& call) {
  const input::Steer one{.stage = call.arg("stage"), .verdict = Verdict::cancel};
  const auto asked = [&] { return call.args().has("stage") ? engine::Input(one) : engine::Input(input::Cancel{}); };
  steer(services, call, flow_of(services, call), asked, [&services, call](const FlowState& flow) {
    services.followers.once_stopped(flow, [call, id = flow.id] {
      call.print(fmt::format("{}{}{} cancelled\n", id, call.args().has("stage") ? " " : "", call.arg("stage")));
      call.finish();
    });
  });
}

void report(Services& services, const Call& call) {
  const auto status = from_name<agent::Report>(call.arg("status"));
  if (!status) throw UserError(fmt::format("the status is done, failed or question, not '{}'", call.arg("status")));
  Session* session = services.sessions.find(call.client()->caller().terminal);
  if (!session) throw UserError("only a process in a stage's own terminal can report on it");
  if (!services.seen.contains(call.request().token) && !session->report(*status, call.arg("message"))) {
    throw UserError("this terminal has no stage under way, so there is nothing to report on");
  }
  services.seen.add(call.request().token);
  call.print("Reported. It takes effect when this turn ends.\n");
  call.finish();
}

}  // namespace

Handlers running_handlers() {
  return {
      {"run", run},
      {"wait", wait},
      {"pause",
       [](Services& s, const Call& c) { steer_flow(s, c, input::Pause{}, "paused: nothing new is delivered"); }},
      {"resume", [](Services& s, const Call& c) { steer_flow(s, c, input::Resume{}, "resumed"); }},
      {"cancel", cancel},
      {"approve", steer_stage<Verdict::approve>},
      {"return", steer_stage<Verdict::send_back>},
      {"reject", steer_stage<Verdict::reject>},
      {"stage done", steer_stage<Verdict::done>},
      {"stage skip", steer_stage<Verdict::skip>},
      {"stage redo", steer_stage<Verdict::redo>},
      {"stage report", report},
  };
}

}  // namespace segue::server
